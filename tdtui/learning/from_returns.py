"""What Monte Carlo and the n-step methods share: a visit waits for the rewards that follow it."""

from tdtui.learning.agent import Agent
from tdtui.learning.parts.returns import Visits
from tdtui.learning.update import Update


class FromReturns(Agent):
    visits: Visits

    def update_earliest(self, last_value: float) -> Update:
        """Move the earliest waiting visit toward its return. Each algorithm writes this one."""
        raise NotImplementedError

    def update_all(self, last_value: float) -> Update:
        """`last_value` stands for all that follows the last reward."""
        self.visits.work_out_returns(self.gamma, last_value)
        earliest = self.update_earliest(last_value)
        while len(self.visits) > 0:
            self.update_earliest(last_value)
        return earliest

    def cut_short(self, s: int) -> None:
        if len(self.visits) > 0:
            self.update_all(self.value_ahead(s))
