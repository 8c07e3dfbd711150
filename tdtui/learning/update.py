"""The record of one update. The screen, the trace and the checker all read it."""

from typing import NamedTuple

from tdtui.worlds.world import NONE


class Update(NamedTuple):
    """new = old + α · ρ · (target − old) · trace"""

    state: int  # whose estimate moved, or NONE if the step updated nothing
    action: int  # NONE when the estimate is V
    old: float
    next_value: float  # the estimate that the target leans on
    target: float
    alpha: float
    new: float
    next_action: int  # the one action whose value is `next_value`, or NONE
    rewards: int  # how many the target holds
    trace: float
    table: int  # 1 for the second of two
    rho: float  # ρ, which is 1 unless another policy acts

    @property
    def error(self) -> float:
        """δ, the TD error."""
        return self.target - self.old

    @property
    def share(self) -> float:
        """Of δ, by which the estimate moved."""
        return self.alpha * self.rho * self.trace


NO_UPDATE = Update(NONE, NONE, 0.0, 0.0, 0.0, 0.0, 0.0, NONE, 0, 1.0, 0, 1.0)
