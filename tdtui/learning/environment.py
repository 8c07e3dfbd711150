"""The world's side of a step."""

from typing import Final, NamedTuple

import numpy as np

from tdtui.arrays import Bools, Floats, Ints
from tdtui.compiler.fields import Compilable
from tdtui.learning.chance import Random
from tdtui.learning.table import Rows
from tdtui.worlds.world import Model, World

NONE = -1  # in place of a state, an action or an outcome


class Transition(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool  # the episode is over, and nothing more is to be had
    truncated: bool  # the episode is only cut short, so the next state keeps its worth
    outcome: int = NONE  # which of the model's outcomes came about


class Environment(Compilable):
    random: Random

    def __init__(self) -> None:
        self.random = Random()

    def seed(self, seeds: Random) -> None:
        self.random.branch_from(seeds)

    def reset(self) -> int:
        """The first state of an episode."""
        raise NotImplementedError

    def step(self, state: int, action: int, out_of_time: bool) -> Transition:
        raise NotImplementedError


class Sampler(Environment):
    """Draws what happens from the world's model."""

    rows: Rows
    first: Final[Ints]
    cumulative: Final[Floats]
    next_state: Final[Ints]
    reward: Final[Floats]
    reward_sd: Final[Floats]
    terminated: Final[Bools]
    starts: Final[Ints]
    start_cumulative: Final[Floats]
    deterministic: Final[bool]
    noisy: Final[bool]

    def __init__(self, world: World, model: Model) -> None:
        super().__init__()
        self.rows = Rows(world)
        self.first = model.first
        self.cumulative = model.cumulative
        self.next_state = model.next_state
        self.reward = model.reward
        self.reward_sd = model.reward_sd
        self.terminated = model.terminated
        self.starts = model.starts
        self.start_cumulative = np.cumsum(model.start_probability)
        self.deterministic = world.deterministic
        self.noisy = bool(model.reward_sd.any())

    def reset(self) -> int:
        return int(self.starts[self.random.pick(self.start_cumulative)])

    def step(self, state: int, action: int, out_of_time: bool) -> Transition:
        outcome = pair = self.rows.pair(state, action)
        if not self.deterministic:
            first, stop = int(self.first[pair]), int(self.first[pair + 1])
            outcome = first + self.random.pick(self.cumulative[first:stop])
        reward = float(self.reward[outcome])
        if self.noisy and self.reward_sd[outcome] > 0:
            reward += self.reward_sd[outcome] * self.random.normal()
        next_state = int(self.next_state[outcome])
        terminated = bool(self.terminated[outcome])
        truncated = out_of_time and not terminated
        return Transition(state, action, reward, next_state, terminated, truncated, outcome)
