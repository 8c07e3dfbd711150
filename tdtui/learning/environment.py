"""The world's side of a step."""

import math
from typing import Any, Final, NamedTuple

import numpy as np

from tdtui.arrays import Bools, Floats, Ints
from tdtui.compiler.fields import Compilable, in_range, window
from tdtui.compiler.outside import Outside, call_out
from tdtui.errors import BadInput
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.tables import Rows
from tdtui.user_code import blame
from tdtui.worlds.world import NONE, Model, World


class Transition(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool  # the episode is over, and nothing more is to be had
    truncated: bool  # the episode is only cut short, so the next state keeps its worth
    outcome: int = NONE  # which of the model's outcomes came about


NO_TRANSITION = Transition(NONE, NONE, 0.0, NONE, False, False)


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

    @in_range
    def reset(self) -> int:
        return int(self.starts[self.random.pick(self.start_cumulative)])

    @in_range
    def step(self, state: int, action: int, out_of_time: bool) -> Transition:
        outcome = pair = self.rows.start(state) + action
        if not self.deterministic:
            first = int(self.first[pair])
            count = int(self.first[pair + 1]) - first
            outcome = first + self.random.pick(window(self.cumulative, first, count))
        reward = float(self.reward[outcome])
        if self.noisy and self.reward_sd[outcome] > 0:
            reward += self.reward_sd[outcome] * self.random.normal()
        next_state = int(self.next_state[outcome])
        terminated = bool(self.terminated[outcome])
        truncated = out_of_time and not terminated
        return Transition(state, action, reward, next_state, terminated, truncated, outcome)


STEP, RESET, FORGET_SEED = range(3)  # what a `Link` can be asked
NEEDS_A_SEED = -1  # its answer, in place of a first state


class Link(Outside):
    """To an environment's own code."""

    def __init__(self, world: World) -> None:
        super().__init__(4)
        self.world = world

    def ask(self, question: int, number: int) -> int:
        """Returns a state. The rest of a step's answer is left on the slate."""
        self.slate[0], self.slate[1] = question, number
        call_out(self)
        return int(self.slate[0])

    def work(self) -> None:
        env = self.world.env
        slate: Any = self.slate.data  # quicker than the array, one number at a time
        question, number = slate[0], int(slate[1])
        try:
            if question == STEP:
                slate[0], slate[1], slate[2], slate[3] = env.step(number)
                if not math.isfinite(slate[1]):
                    raise ValueError(f"its reward was {slate[1]}")
            elif question == FORGET_SEED:
                env.seeded = False
            elif number != NONE or env.seeded:
                slate[0] = env.reset(None if number == NONE else number)
            else:
                slate[0] = NEEDS_A_SEED
        except Exception as error:
            raise BadInput(f"{self.world.name} failed: {blame(error)}") from error


class Stepper(Environment):
    """For a world that has no model: all that is known of it comes from `reset` and `step`."""

    link: Link

    def __init__(self, world: World) -> None:
        super().__init__()
        self.link = Link(world)

    def seed(self, seeds: Random) -> None:
        self.random.branch_from(seeds)
        self.link.ask(FORGET_SEED, NONE)

    def reset(self) -> int:
        state = self.link.ask(RESET, NONE)
        if state == NEEDS_A_SEED:
            state = self.link.ask(RESET, int(self.random.bits() >> 33))
        return state

    def step(self, state: int, action: int, out_of_time: bool) -> Transition:
        next_state, answer = self.link.ask(STEP, action), self.link.slate
        reward, terminated = float(answer[1]), bool(answer[2])
        truncated = (bool(answer[3]) or out_of_time) and not terminated
        return Transition(state, action, reward, next_state, terminated, truncated, NONE)


def environment_for(world: World) -> Environment:
    return Sampler(world, world.model) if world.model else Stepper(world)
