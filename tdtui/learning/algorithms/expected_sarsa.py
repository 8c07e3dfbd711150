"""Expected Sarsa, section 6.6. It learns from every next action, each weighted by its chance:

Q(S,A) ← Q(S,A) + α [R + γ Σₐ π(a|S′) Q(S′,a) − Q(S,A)]
"""

from tdtui.learning.kinds import Control
from tdtui.learning.update import Update


class ExpectedSarsa(Control):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        Q, gamma = self.Q, self.gamma
        alpha = self.step_size.for_update(Q, s, a)

        if terminated:
            q_next = 0.0
        else:
            epsilon = self.exploration.at(s_next)  # for softmax, this is the temperature
            q_next = self.policy.expectation(Q[s_next], epsilon)
        target = r + gamma * q_next
        old = Q[s][a]
        Q[s][a] = old + alpha * (target - old)

        return Q.record(s, a, old, q_next, target, alpha)
