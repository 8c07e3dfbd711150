"""Monte Carlo control, section 5.4, with a constant α. When the episode ends, every visit moves
toward its return, the earliest first:

Q(S,A) ← Q(S,A) + α [G − Q(S,A)]        G = R₁ + γ R₂ + γ² R₃ + …
"""

from tdtui.learning.from_returns import FromReturns
from tdtui.learning.kinds import Control
from tdtui.learning.update import NO_UPDATE, Update


class MonteCarloControl(Control, FromReturns):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        self.visits.add(s, a, r)
        if terminated:
            return self.update_all(0.0)
        if truncated:  # an estimate stands for the rewards that were cut off
            return self.update_all(self.Q[s_next][self.choose_next(s_next)])
        return NO_UPDATE

    def update_earliest(self, q_last: float) -> Update:
        Q, reward_count = self.Q, len(self.visits)
        s, a, G = self.visits.pop()  # with the return that was worked out for it
        alpha = self.step_size.for_update(Q, s, a)
        old = Q[s][a]
        Q[s][a] = old + alpha * (G - old)
        return Q.record(s, a, old, q_last, G, alpha, self.next_action, reward_count)
