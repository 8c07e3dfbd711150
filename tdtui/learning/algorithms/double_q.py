"""Double Q-learning, section 6.7. One table picks the best next action, and the other values it:

    Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmaxₐ Q₁(S′,a)) − Q₁(S,A)]

On the toss of a coin, Q₁ and Q₂ swap roles.
"""

from tdtui.learning.kinds import DoubleControl
from tdtui.learning.parts.greedy import argmax
from tdtui.learning.update import Update
from tdtui.worlds.world import NONE


class DoubleQ(DoubleControl):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        Q1, Q2, gamma = self.Q1, self.Q2, self.gamma
        coin = self.random.below(2)  # 0 or 1
        picker = Q2 if coin else Q1  # it is also the one that is updated
        judge = Q1 if coin else Q2
        alpha = self.step_size.for_update(picker, s, a)

        if terminated:
            best, q_next = NONE, 0.0
        else:
            best = argmax(picker[s_next], self.random)  # ties are broken at random
            q_next = judge[s_next][best]
        target = r + gamma * q_next
        old = picker[s][a]
        picker[s][a] = old + alpha * (target - old)

        # The book acts on Q₁ + Q₂. Their mean ranks the actions in the same way.
        self.Q[s][a] = (Q1[s][a] + Q2[s][a]) / 2
        return picker.record(s, a, old, q_next, target, alpha, best, table=coin)
