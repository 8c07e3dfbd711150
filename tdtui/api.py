"""The Python interface. The commands are thin callers of it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np

from tdtui.arrays import Floats
from tdtui.errors import BadInput
from tdtui.experiments.training import Result, Training
from tdtui.files import atomic_write
from tdtui.learning.run import settings_for
from tdtui.worlds.catalog import find_world
from tdtui.worlds.world import World

if TYPE_CHECKING:
    import gymnasium

__all__ = ["BadInput", "Result", "Solution", "make_env", "solve", "train", "watch"]

AnyWorld: TypeAlias = "str | PathLike[str] | gymnasium.Env[Any, Any] | World"


class Given(TypedDict, total=False):
    """Settings, as the commands take them. One that is left out has the world's default."""

    algo: str
    alpha: float
    gamma: float
    epsilon: float
    epsilon_decay: float
    epsilon_min: float
    q0: float | Literal["random"]
    seed: int
    max_steps: int
    n: int
    lambda_: float
    traces: Literal["accumulating", "replacing"]
    planning: int


@dataclass(frozen=True, eq=False)
class Solution:
    """What `tdtui.solve` returns."""

    world: World
    gamma: float
    epsilon: float
    start_value: float
    v: Floats
    flat_q: Floats
    policy: list[list[int]]  # all the best actions of each state

    @property
    def q(self) -> Floats:
        """`q[state, action]`"""
        return self.world.matrix(self.flat_q)

    def as_json(self) -> dict[str, Any]:
        return {
            "world": self.world.name,
            "gamma": self.gamma,
            "epsilon": self.epsilon,
            "start_value": self.start_value,
            "v": self.v,
            "q": self.world.split(self.flat_q),
            "policy": self.policy,
            **self.world.labels(),
        }


def train(
    world: AnyWorld,
    *,
    episodes: int = 500,
    runs: int = 1,
    jobs: int | None = None,
    measures: Sequence[str] = (),
    trace: str | PathLike[str] | None = None,
    env_args: Mapping[str, Any] | None = None,
    progress: Callable[[float], None] | None = None,
    **settings: Unpack[Given],
) -> Result:
    """Learn with no screen. `progress` is called now and then with the share that is done."""
    from tdtui.experiments.pool import carry_out
    from tdtui.experiments.trace import trace_to

    found = find_world(world, env_args)
    measures = [measures] if isinstance(measures, str) else measures
    training = Training(found, settings_for(found, **settings), episodes, runs, measures)
    with ExitStack() as stack:
        if trace is not None:
            if training.runs > 1:
                raise BadInput("a trace follows one run, so leave runs at 1")
            trace_to(stack.enter_context(atomic_write(Path(trace))), training)
        for share in stack.enter_context(closing(carry_out([training], jobs))):
            if progress:
                progress(share)
    return training.result()


def solve(
    world: AnyWorld,
    *,
    gamma: float | None = None,
    epsilon: float = 0.0,
    env_args: Mapping[str, Any] | None = None,
) -> Solution:
    """The optimal values and policy or, with ε above 0, those of the best ε-greedy policy."""
    from tdtui.learning import exact

    found = find_world(world, env_args)
    settings = settings_for(found, gamma=gamma, epsilon=epsilon)
    answer = exact.solve(found, settings.gamma, settings.epsilon)
    policy: list[list[int]] = [[] for _ in range(found.states)]
    pairs = np.flatnonzero(answer.best)
    states = found.state_of_pair[pairs]
    for state, action in zip(states.tolist(), (pairs - found.first[states]).tolist(), strict=True):
        policy[state].append(action)
    return Solution(
        found, settings.gamma, settings.epsilon, answer.start_value, answer.v, answer.q, policy
    )


def watch(
    world: AnyWorld = "cliff",
    *,
    play: bool = False,
    speed: float | Literal["max"] | None = None,
    race: Sequence[str] = (),
    ascii: bool = False,
    env_args: Mapping[str, Any] | None = None,
    **settings: Unpack[Given],
) -> None:
    """Open the simulator. It needs a terminal, and returns when the user quits."""
    from tdtui.session.setup import new_session
    from tdtui.ui.launch import launch

    launch(new_session(find_world(world, env_args), settings, race), play, speed, ascii)


def make_env(world: AnyWorld, render_mode: str | None = None) -> "gymnasium.Env[int, int]":
    """A built-in world or a world file as a Gymnasium environment, with its step limit."""
    from gymnasium.wrappers import TimeLimit

    from tdtui.worlds.to_gymnasium import WorldEnv

    found = find_world(world)
    env, limit = WorldEnv(found, render_mode), found.defaults.get("max_steps")
    return TimeLimit(env, limit) if limit else env
