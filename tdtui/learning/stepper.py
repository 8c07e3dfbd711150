"""A world that has no model: all that is known of it comes from `reset` and `step`."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from tdtui.errors import BadInput, describe
from tdtui.learning.chance import Random
from tdtui.learning.environment import Environment, Transition
from tdtui.worlds.world import World


class Stepper(Environment):
    seeded: bool

    def __init__(self, world: World) -> None:
        super().__init__()
        self.world = world
        self.seeded = False

    def seed(self, seeds: Random) -> None:
        super().seed(seeds)
        self.seeded = False

    def reset(self) -> int:
        with self.reported():
            state = self.world.env.reset(None if self.seeded else self.random.bits() >> 33)
        self.seeded = True
        return int(state)

    def step(self, state: int, action: int, out_of_time: bool) -> Transition:
        with self.reported():
            next_state, reward, terminated, truncated = self.world.env.step(action)
            if not math.isfinite(reward):
                raise ValueError(f"its reward was {reward}")
        truncated = (truncated or out_of_time) and not terminated
        return Transition(state, action, reward, next_state, terminated, truncated)

    @contextmanager
    def reported(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise BadInput(f"{self.world.name} failed: {describe(error)}") from error
