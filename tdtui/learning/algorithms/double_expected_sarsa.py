"""Double Expected Sarsa, Exercise 6.13. One table gives the chances π₁, and the other the values:

    Q₁(S,A) ← Q₁(S,A) + α [R + γ Σₐ π₁(a|S′) Q₂(S′,a) − Q₁(S,A)]

π₁ is the policy that is ε-greedy on Q₁. On the toss of a coin, Q₁ and Q₂ swap roles.
"""

from tdtui.learning.kinds import DoubleControl
from tdtui.learning.update import Update


class DoubleExpectedSarsa(DoubleControl):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        Q1, Q2, gamma = self.Q1, self.Q2, self.gamma
        coin = self.random.below(2)  # 0 or 1
        picker = Q2 if coin else Q1  # it is also the one that is updated
        judge = Q1 if coin else Q2
        alpha = self.step_size.for_update(picker, s, a)

        if terminated:
            q_next = 0.0
        else:
            epsilon = self.exploration.at(s_next)  # for softmax, this is the temperature
            # The judge's values, each times the chance that the picker's policy gives its action.
            q_next = self.policy.weigh(judge[s_next], picker[s_next], epsilon)
        target = r + gamma * q_next
        old = picker[s][a]
        picker[s][a] = old + alpha * (target - old)

        self.Q[s][a] = (Q1[s][a] + Q2[s][a]) / 2  # the agent acts on their mean
        return picker.record(s, a, old, q_next, target, alpha, table=coin)
