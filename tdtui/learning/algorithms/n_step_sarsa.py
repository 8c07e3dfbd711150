"""n-step Sarsa, section 7.2. The visit made n steps ago moves toward n rewards, then an estimate:

Q(S,A) ← Q(S,A) + α [G − Q(S,A)]        G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ Q(Sₙ,Aₙ)
"""

from tdtui.learning.from_returns import FromReturns
from tdtui.learning.kinds import Control
from tdtui.learning.parts.returns import LastVisits
from tdtui.learning.update import NO_UPDATE, Update


class NStepSarsa(Control, FromReturns):
    picks_ahead = True  # when you drive, its update has to wait for your next move

    visits: LastVisits

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        visits = self.visits
        visits.add(s, a, r)
        q_next = 0.0
        if not terminated:
            a_next = self.choose_next(s_next)  # A′ is kept, and the next step takes it
            q_next = self.Q[s_next][a_next]
        if terminated or truncated:  # the last few visits have no more rewards to wait for
            return self.update_all(q_next)
        update = NO_UPDATE
        while len(visits) >= visits.n:  # once, unless n has just been lowered
            visits.work_out_earliest_return(self.gamma, q_next)
            update = self.update_earliest(q_next)
        return update

    def update_earliest(self, q_last: float) -> Update:
        Q, reward_count = self.Q, len(self.visits)
        s, a, G = self.visits.pop()  # with the return that was worked out for it
        alpha = self.step_size.for_update(Q, s, a)
        old = Q[s][a]
        Q[s][a] = old + alpha * (G - old)
        return Q.record(s, a, old, q_last, G, alpha, self.next_action, reward_count)
