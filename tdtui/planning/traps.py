"""What only matters at γ = 1, where a return is finite only if the episode ends or comes to rest.

To *rest* is to go on for ever without gaining or paying. A *trap* is a state from which no policy
is sure to do either. It is worth −∞.
"""

import numpy as np

from tdtui.arrays import Bools
from tdtui.errors import BadInput
from tdtui.planning.dynamics import Dynamics
from tdtui.worlds.world import NONE, World


class Unbounded(BadInput):
    def __init__(self, world: World, state: int) -> None:
        super().__init__(
            f"at γ 1 the value of state {world.state_name(int(state))} is unbounded: "
            "rewards or costs can go on for ever from there; use a γ below 1"
        )


class Traps:
    def __init__(self, dynamics: Dynamics, gamma: float) -> None:
        world = dynamics.world
        self.resting = dynamics.lasting(dynamics.live & (dynamics.reward == 0) & (gamma == 1))
        self.can_rest = dynamics.states_with(self.resting)
        self.states = np.zeros(world.states, bool)
        self.safe = dynamics.live  # the pairs that risk no trap
        while True:
            self.escape, _ = dynamics.toward_an_end_or_rest(self.safe, self.resting)
            found = world.live & (self.escape == NONE) & ~self.states
            if gamma < 1 or not found.any():
                break
            self._add(dynamics, found)
        for start in dynamics.model.starts[self.states[dynamics.model.starts]]:
            raise Unbounded(world, start)

    def _add(self, dynamics: Dynamics, found: Bools) -> None:
        """These states are traps, and so is any whose only ways onward risk one."""
        edges = dynamics.onward.tocoo()
        moving = self.resting | (dynamics.ending > 0)
        moving[edges.row[edges.col != dynamics.state[edges.row]]] = True
        onward = dynamics.lasting(self.safe & moving & ~found[dynamics.state])
        self.states = dynamics.world.live & ~dynamics.states_with(onward)
        self.safe = dynamics.live & (dynamics.onward @ self.states.astype(float) == 0)
        self.safe &= ~self.states[dynamics.state]
