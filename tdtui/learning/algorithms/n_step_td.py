"""n-step TD, section 7.1. The visit made n steps ago moves toward n rewards and then an estimate:

V(S) ← V(S) + α [G − V(S)]        G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ V(Sₙ)
"""

from tdtui.learning.from_returns import FromReturns
from tdtui.learning.kinds import Prediction
from tdtui.learning.parts.returns import LastVisits
from tdtui.learning.update import NO_UPDATE, Update


class NStepTD(Prediction, FromReturns):
    visits: LastVisits

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        visits = self.visits
        visits.add(s, a, r)
        v_next = 0.0 if terminated else self.V[s_next]
        if terminated or truncated:  # the last few visits have no more rewards to wait for
            return self.update_all(v_next)
        update = NO_UPDATE
        while len(visits) >= visits.n:  # once, unless n has just been lowered
            visits.work_out_earliest_return(self.gamma, v_next)
            update = self.update_earliest(v_next)
        return update

    def update_earliest(self, v_last: float) -> Update:
        V, reward_count = self.V, len(self.visits)
        s, _, G = self.visits.pop()  # with the return that was worked out for it
        alpha = self.step_size.for_update(V, s)
        old = V[s]
        V[s] = old + alpha * (G - old)
        return V.record(s, old, v_last, G, alpha, reward_count)
