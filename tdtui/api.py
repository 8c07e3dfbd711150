"""The Python interface. The commands are thin callers of it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from tdtui.background import Report, interruptibly, unheard
from tdtui.errors import BadInput
from tdtui.experiments.solution import solution_of
from tdtui.experiments.training import RUNS, Training
from tdtui.files import atomic_write, check_outputs
from tdtui.learning.choosing import (
    from_the_user,
    name_of,
    settings_for,
    unused_policy,
    world_and_seed,
)
from tdtui.results import Result, Solution
from tdtui.settings import Settings
from tdtui.worlds.catalog import find_world
from tdtui.worlds.options import checked_options
from tdtui.worlds.world import World

if TYPE_CHECKING:
    import gymnasium

    from tdtui.checker.verdict import Verdict


AnyWorld: TypeAlias = "str | PathLike[str] | gymnasium.Env[Any, Any] | Sequence[str] | World"


def train(
    world: AnyWorld,
    *,
    episodes: int = 500,
    runs: int = 1,
    jobs: int | None = None,
    measures: Sequence[str] = (),
    evaluate: int | None = None,
    trace: str | PathLike[str] | None = None,
    env_args: Mapping[str, Any] | None = None,
    progress: Callable[[float], None] | None = None,
    **settings: Any,
) -> Result:
    """Learn with no screen. `progress` is called now and then with the share that is done.

    The settings are the commands' own. One that is left out has the world's default.
    """
    from tdtui.experiments.pool import carry_out

    settings["algo"] = name_of(settings.get("algo"))
    measures = [measures] if isinstance(measures, str) else measures
    if trace is not None and RUNS.read("runs", runs) > 1:
        raise BadInput("a trace follows one run, so leave runs at 1")
    check_outputs([trace], [world, *(env_args or {}).values(), *settings.values()])
    found, settings = world_and_seed(world, env_args, settings)
    with ExitStack() as stack:
        stack.callback(found.close)
        file = None if trace is None else stack.enter_context(atomic_write(Path(trace)))
        chosen = settings_for(found, **settings)
        if reason := unused_policy([chosen]):
            raise BadInput(reason)
        training = Training(found, chosen, episodes, runs, measures, evaluate=evaluate, trace=file)
        for share in stack.enter_context(closing(carry_out([training], jobs))):
            if progress:
                progress(share)
    return Result(**vars(training.result()))


def solve(
    world: AnyWorld,
    *,
    gamma: float | None = None,
    epsilon: float = 0.0,
    max_steps: int | None = None,
    env_args: Mapping[str, Any] | None = None,
    seed: int = 0,
    policy: Any = None,
    progress: Report = unheard,
    **options: Any,
) -> Solution:
    """The optimal values and policy or, with ε above 0, those of the best ε-greedy policy.

    With `max_steps`, the best that can be had within that many steps. With `policy`, its values.
    """
    found, _ = world_and_seed(world, env_args, {"seed": seed} | checked_options(options))
    found.close()
    asked = {"gamma": gamma, "epsilon": epsilon, "max_steps": max_steps, "policy": policy}
    chosen = Settings().changed({**found.defaults, "policy": None}).changed(from_the_user(asked))
    solution = interruptibly(partial(solution_of, found, chosen, max_steps is not None), progress)
    return Solution(**vars(solution))


def mdp(P: Any, R: Any, start: int = 0) -> World:
    """A world from `P[action, from, to]`, and `R[from, action]` or `R[action, from, to]`."""
    from tdtui.worlds.matrices import world_of

    return world_of(P, R, start)


def replay(file: str | PathLike[str] | None = None, **settings: Any) -> dict[str, Any]:
    """Apply a one-step rule to the transitions in a file. Gives what `tdtui replay --json` does."""
    from tdtui.experiments.replay.request import replay_of

    settings["algo"] = name_of(settings.get("algo"))
    return replay_of(file, settings).as_json()


def check(
    code: "Callable[..., Any] | str | PathLike[str]",
    algo: str | None = None,
    *,
    strict: bool = False,
    python: str | None = None,
) -> "Verdict":
    """Say which algorithm a function or a file is, and what is wrong with it. It is run."""
    from tdtui.checker.checking import checkable, examine
    from tdtui.checker.functions import check_function
    from tdtui.checker.source import read_source

    algo = algo and checkable(algo)
    if isinstance(code, str | PathLike):
        verdict = examine(read_source(str(code)), algo, python).verdict
    else:
        verdict = check_function(code, algo)
    return verdict.strictly() if strict else verdict


def watch(
    world: "AnyWorld | None" = None,
    *,
    play: bool = False,
    speed: float | Literal["max"] | None = None,
    race: Sequence[str | Callable[..., Any]] = (),
    ascii: bool = False,
    env_args: Mapping[str, Any] | None = None,
    resume: str | PathLike[str] | None = None,
    **settings: Any,
) -> None:
    """Open the simulator. It needs a terminal, and returns when the user quits."""
    from tdtui.session.saving.resuming import resumed
    from tdtui.session.setup import new_session
    from tdtui.ui.launch import launch

    settings = {name: name_of(x) if name == "algo" else x for name, x in settings.items()}
    racers = list(map(name_of, race))
    if len({name for name in racers if name.endswith("()")}) < len(set(filter(callable, race))):
        raise BadInput("the functions in a race need names of their own")
    if resume is None:
        world = "cliff" if world is None else world
        session = new_session(*world_and_seed(world, env_args, settings), racers)
    else:
        session = resumed(str(resume), world, env_args or {}, settings, racers)
    launch(session, play, speed, ascii or None)


def make_env(
    world: AnyWorld, render_mode: str | None = None, **options: Any
) -> "gymnasium.Env[int, int]":
    """A built-in world or a world file as a Gymnasium environment, with its step limit."""
    from gymnasium.wrappers import TimeLimit

    from tdtui.worlds.to_gymnasium import WorldEnv

    found = find_world(world, options=options)
    env, limit = WorldEnv(found, render_mode), found.defaults.get("max_steps")
    return TimeLimit(env, limit) if limit else env
