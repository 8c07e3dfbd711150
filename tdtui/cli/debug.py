"""Watch your own script or notebook learn in the simulator, beside the book's updates.

The file is run as ordinary Python, with your permissions: debug only files that you trust.
"""

import argparse
from contextlib import ExitStack

from tdtui import settings
from tdtui.checker.checking import checkable
from tdtui.checker.live.running import running
from tdtui.checker.source import read_source
from tdtui.cli.arguments import Parser
from tdtui.cli.progress import working
from tdtui.session.session import Session
from tdtui.session.sources.program.source import Program
from tdtui.session.view.choices import View
from tdtui.ui.launch import launch, need_a_terminal


def parser() -> Parser:
    parser = Parser("debug", __doc__)
    parser.add_argument("file", metavar="FILE", help=".py or .ipynb; FILE:NAME picks a function")
    parser.add_own_code()
    parser.add_playing()
    parser.add_argument(
        "--seed", default=0, metavar="N", help="for whatever the code leaves unseeded"
    )
    return parser


def run(args: argparse.Namespace) -> int:
    algo, seed = args.algo and checkable(args.algo), settings.read("seed", args.seed)
    source = read_source(args.file, args.args)
    need_a_terminal()
    with ExitStack() as stack:
        with working() as progress:
            progress("checking it")
            process = stack.enter_context(running(source, algo, args.python, seed))
            session = Session(Program(process, algo, seed), View(pseudocode=True))
        return launch(session, args.play, args.speed, args.ascii)
