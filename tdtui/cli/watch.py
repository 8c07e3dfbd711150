"""Watch temporal-difference learning, step by step. Inside, press ? for the keys."""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path

from tdtui.cli.arguments import COMMANDS, Parser, env_args, given_settings, listed
from tdtui.errors import BadInput
from tdtui.learning.algorithms import find_algorithm
from tdtui.session import guide, save_format, store
from tdtui.session.session import Session
from tdtui.session.setup import new_session, planner_named
from tdtui.ui.launch import launch
from tdtui.user_code import names_a_file
from tdtui.worlds.catalog import find_world


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"tdtui {version('td-learning-tui')}")
        parser.exit()


def parser() -> Parser:
    others = "\n".join(f"  tdtui {name:8} {meaning}" for name, meaning in COMMANDS.items())
    parser = Parser("", __doc__, f"other commands, each with its own --help:\n{others}")
    parser.add_world(optional=True)
    parser.add_argument("--play", action="store_true", help="begin playing, not paused")
    parser.add_argument("--speed", metavar="N|max", help="steps a second")
    parser.add_argument("--race", type=listed, metavar="A,B", help="two to four algorithms at once")
    parser.add_argument("--lesson", metavar="NAME", help="a guided lesson; see tdtui list")
    parser.add_argument(
        "--resume", nargs="?", const="", metavar="FILE", help="continue a saved run"
    )
    parser.add_argument("--ascii", action="store_true", help="send nothing but ASCII")
    parser.add_argument("--version", action=Version, nargs=0, help="show the version")
    parser.add_settings()
    return parser


def run(args: argparse.Namespace) -> int:
    with redirect_stdout(sys.stderr):
        session = _session(args)
    return launch(session, args.play, args.speed, args.ascii)


def _session(args: argparse.Namespace) -> Session:
    given = given_settings(args)
    if args.lesson is not None:
        if args.world or args.race or given or args.resume is not None:
            raise BadInput("a lesson brings its own world and settings, so give --lesson alone")
        return guide.begin_lesson(args.lesson)
    if args.resume is not None:
        return _resumed(args, given)
    return new_session(find_world(args.world or "cliff", env_args(args)), given, args.race or ())


def _resumed(args: argparse.Namespace, given: dict[str, str]) -> Session:
    """Settings given beside --resume are changes, made at the step where the run left off."""
    if fixed := given.keys() & {"seed", "q0"}:
        raise BadInput(f"a resumed run has already begun, so --{min(fixed)} cannot apply")
    algo = given.pop("algo", "")
    rules = [find_algorithm(name) for name in [algo, *(args.race or ())] if names_a_file(name)]
    world = find_world(args.world, env_args(args)) if args.world else None
    path = store.find_save(args.resume)
    session = save_format.read(path, world, rules)
    if world and world.name != session.run.world.name:
        raise BadInput(f"the run in {path} is on {session.run.world.name}, not {world.name}")
    if args.race and not rules:
        raise BadInput("a resumed run keeps its learners, so --race cannot apply")
    used = session.timeline.used
    named_again = names_a_file(algo) and Path(algo).name in {Path(name).name for name in used}
    if algo and not named_again:
        session.switch(planner_named(algo) or find_algorithm(algo).name)
    session.tune(given)
    return session
