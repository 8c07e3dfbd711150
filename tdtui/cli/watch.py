"""Watch temporal-difference learning, step by step. Inside, press ? for the keys."""

import argparse
import sys
from contextlib import redirect_stdout

from tdtui.cli.arguments import COMMANDS, Parser, env_args, given_settings, listed
from tdtui.errors import BadInput
from tdtui.learning.choosing import world_and_seed
from tdtui.session.lessons.playing import begin_lesson
from tdtui.session.saving.resuming import resumed
from tdtui.session.session import Session
from tdtui.session.setup import new_session
from tdtui.ui.launch import launch


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"tdtui {version('td-learning-tui')}")
        parser.exit()


def parser() -> Parser:
    others = "\n".join(f"  tdtui {name:8} {meaning}" for name, meaning in COMMANDS.items())
    parser = Parser("", __doc__, f"other commands, each with its own --help:\n{others}")
    parser.add_world(optional=True)
    parser.add_playing()
    parser.add_argument("--race", type=listed, metavar="A,B", help="two to four algorithms at once")
    parser.add_argument("--lesson", metavar="NAME|FILE", help="a guided lesson; see tdtui list")
    parser.add_argument("--resume", nargs="?", const="", metavar="RUN", help="continue a saved run")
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
        if args.world or args.race or given or args.env_arg or args.resume is not None:
            raise BadInput("a lesson brings its own world and settings, so give --lesson alone")
        return begin_lesson(args.lesson)
    if args.resume is not None:
        return resumed(args.resume, args.world, env_args(args), given, args.race or ())
    world, given = world_and_seed(args.world or "cliff", env_args(args), given)
    return new_session(world, given, args.race or ())
