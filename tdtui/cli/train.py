"""Learn with no screen, and report how it went and what was learned."""

import argparse

from tdtui import api
from tdtui.cli import report
from tdtui.cli.arguments import Parser, env_args, given_settings
from tdtui.cli.exports import Exports
from tdtui.cli.learned import print_learned, scores_of
from tdtui.cli.output import print_json
from tdtui.cli.progress import working


def parser() -> Parser:
    parser = Parser("train", __doc__)
    parser.add_world()
    parser.add_job()
    parser.add_argument("--trace", metavar="FILE", help="write every step of one run as JSON lines")
    parser.add_settings()
    return parser


def run(args: argparse.Namespace) -> None:
    with Exports(args) as exports, working() as progress:
        result = api.train(
            args.world,
            episodes=args.episodes,
            runs=args.runs,
            jobs=args.jobs,
            measures=args.measure,
            evaluate=args.evaluate,
            trace=args.trace,
            env_args=env_args(args),
            progress=progress,
            **given_settings(args),
        )
        scores = {} if args.json else scores_of(result, progress)
        report.export(exports, [result], args)
    if args.json:
        print_json(report.as_json(result, args))
    else:
        report.print_report([result], args)
        print_learned(result, scores)
