"""Monte Carlo control, section 5.4, with a constant α. When the episode ends, every visit moves
toward its return, the earliest first:

Q(S,A) ← Q(S,A) + α [G − Q(S,A)]        G = R₁ + γ R₂ + γ² R₃ + …
"""

from tdtui.learning.kinds import Control
from tdtui.learning.parts.returns import Visits
from tdtui.learning.update import NO_UPDATE, Update


class MonteCarloControl(Control):
    visits: Visits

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

    def update_all(self, q_last: float) -> Update:
        self.visits.work_out_returns(self.gamma, q_last)
        earliest = self.update_earliest(q_last)
        while len(self.visits) > 0:
            self.update_earliest(q_last)
        return earliest

    def cut_short(self, s: int) -> None:
        """For when the user switches algorithm in mid-episode."""
        if len(self.visits) > 0:
            self.update_all(self.Q[s][self.choose_next(s)])
