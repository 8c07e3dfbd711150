"""The Python interface. The commands are thin callers of it."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from tdtui.arrays import Floats
from tdtui.background import Report, interruptibly, unheard
from tdtui.errors import BadInput
from tdtui.experiments.training import RUNS, Result, Training
from tdtui.files import atomic_write, check_outputs
from tdtui.learning.choosing import settings_for, world_and_seed
from tdtui.settings import Settings
from tdtui.worlds.catalog import find_world
from tdtui.worlds.world import World

if TYPE_CHECKING:
    import gymnasium

    from tdtui.planning.bellman import Answer

__all__ = ["BadInput", "Result", "Solution", "make_env", "solve", "train", "watch"]

AnyWorld: TypeAlias = "str | PathLike[str] | gymnasium.Env[Any, Any] | World"


class StepLimit(NamedTuple):
    """What the world's own limit on an episode's steps leaves of the start's value."""

    max_steps: int
    start_value: float


@dataclass(frozen=True, eq=False)
class Solution:
    """What `tdtui.solve` returns."""

    world: World
    gamma: float
    epsilon: float
    max_steps: int | None
    answer: "Answer"
    step_limit: StepLimit | None  # where the world has one that changes the answer

    @property
    def start_value(self) -> float:
        return self.answer.start_value

    @property
    def v(self) -> Floats:
        return self.answer.v

    @cached_property
    def q(self) -> Floats:
        """`q[state, action]`"""
        return self.world.matrix(self.answer.q)

    @cached_property
    def policy(self) -> list[list[int]]:
        """All the best actions of each state."""
        rows = self.world.split(self.answer.best)
        return [[action for action, is_best in enumerate(row) if is_best] for row in rows]

    @cached_property
    def best_action(self) -> list[int | None]:
        """One for each state, which together really earn `v`. None where the agent never acts."""
        actions = (self.answer.route - self.world.first[:-1]).tolist()
        return [a if live else None for a, live in zip(actions, self.world.live, strict=True)]

    def as_json(self) -> dict[str, Any]:
        return {
            "world": self.world.name,
            "gamma": self.gamma,
            "epsilon": self.epsilon,
            "max_steps": self.max_steps,
            "start_value": self.start_value,
            "step_limit": self.step_limit and self.step_limit._asdict(),
            "v": self.v,
            "q": self.world.split(self.answer.q),
            "policy": self.policy,
            "best_action": self.best_action,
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
    **settings: Any,
) -> Result:
    """Learn with no screen. `progress` is called now and then with the share that is done.

    The settings are the commands' own. One that is left out has the world's default.
    """
    from tdtui.experiments.pool import carry_out

    measures = [measures] if isinstance(measures, str) else measures
    if trace is not None and RUNS.read("runs", runs) > 1:
        raise BadInput("a trace follows one run, so leave runs at 1")
    check_outputs([trace], [world, *(env_args or {}).values()])
    found, settings = world_and_seed(world, env_args, settings)
    with ExitStack() as stack:
        stack.callback(found.close)
        file = None if trace is None else stack.enter_context(atomic_write(Path(trace)))
        chosen = settings_for(found, **settings)
        training = Training(found, chosen, episodes, runs, measures, trace=file)
        for share in stack.enter_context(closing(carry_out([training], jobs))):
            if progress:
                progress(share)
    return training.result()


def solve(
    world: AnyWorld,
    *,
    gamma: float | None = None,
    epsilon: float = 0.0,
    max_steps: int | None = None,
    env_args: Mapping[str, Any] | None = None,
    seed: int = 0,
    progress: Report = unheard,
) -> Solution:
    """The optimal values and policy or, with ε above 0, those of the best ε-greedy policy.

    With `max_steps`, the best that can be had within that many steps.
    """
    from tdtui.planning import exact
    from tdtui.planning.traps import Unbounded

    found, _ = world_and_seed(world, env_args, {"seed": seed})
    found.close()
    chosen = Settings().changed(found.defaults)
    chosen = chosen.changed({"gamma": gamma, "epsilon": epsilon, "max_steps": max_steps})
    problem, limit = (chosen.gamma, chosen.epsilon), chosen.max_steps

    def work(report: Report) -> Solution:
        if max_steps is not None:
            answer = exact.solve_within(found, limit, *problem, report)
            return Solution(found, *problem, limit, answer, None)
        try:
            answer = exact.solve(found, *problem, report)
        except Unbounded as error:
            raise BadInput(f"{error}, or limit the steps with --max-steps") from None
        if "max_steps" in found.defaults:
            within = exact.start_value_within(found, limit, *problem, answer, report)
            if not math.isclose(within, answer.start_value, rel_tol=1e-7, abs_tol=1e-12):
                return Solution(found, *problem, None, answer, StepLimit(limit, within))
        return Solution(found, *problem, None, answer, None)

    return interruptibly(work, progress)


def watch(
    world: "AnyWorld | None" = None,
    *,
    play: bool = False,
    speed: float | Literal["max"] | None = None,
    race: Sequence[str] = (),
    ascii: bool = False,
    env_args: Mapping[str, Any] | None = None,
    resume: str | PathLike[str] | None = None,
    **settings: Any,
) -> None:
    """Open the simulator. It needs a terminal, and returns when the user quits."""
    from tdtui.session.saving.resuming import resumed
    from tdtui.session.setup import new_session
    from tdtui.ui.launch import launch

    if resume is None:
        world = "cliff" if world is None else world
        session = new_session(*world_and_seed(world, env_args, settings), race)
    else:
        session = resumed(str(resume), world, env_args or {}, settings, race)
    launch(session, play, speed, ascii or None)


def make_env(world: AnyWorld, render_mode: str | None = None) -> "gymnasium.Env[int, int]":
    """A built-in world or a world file as a Gymnasium environment, with its step limit."""
    from gymnasium.wrappers import TimeLimit

    from tdtui.worlds.to_gymnasium import WorldEnv

    found = find_world(world)
    env, limit = WorldEnv(found, render_mode), found.defaults.get("max_steps")
    return TimeLimit(env, limit) if limit else env
