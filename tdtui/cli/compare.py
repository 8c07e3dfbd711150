"""Train over every combination of comma-separated settings, on the same seeds."""

import argparse
from contextlib import closing
from dataclasses import replace
from typing import Any

from tdtui.cli import report
from tdtui.cli.arguments import Parser, as_python, assignments, given_settings, listed
from tdtui.cli.exports import Exports
from tdtui.cli.output import print_json
from tdtui.cli.progress import working
from tdtui.errors import BadInput, unknown
from tdtui.experiments.comparison import check_count, combinations
from tdtui.experiments.pool import carry_out
from tdtui.experiments.training import Training
from tdtui.learning.choosing import settings_for, unused_policy, world_and_seed
from tdtui.settings import SETTINGS, draw_seed
from tdtui.worlds.catalog import names_code
from tdtui.worlds.options import GRID_RULES, OPTIONS
from tdtui.worlds.world import World

UNSWEPT = OPTIONS.keys() - GRID_RULES.keys() - {"start"}  # their own values have commas
EXAMPLES = """examples:
  tdtui compare cliff --algo sarsa,q-learning --alpha 0.1,0.5 --runs 200
  tdtui compare cliff --algo sarsa,q-learning --alpha 0.1,0.3,0.5,0.9 --against alpha --runs 200"""


def parser() -> Parser:
    parser = Parser("compare", __doc__, EXAMPLES)
    parser.add_world()
    parser.add_job()
    parser.add_argument("--against", metavar="NAME", help="plot a score against this setting")
    parser.add_settings("settings, each one value or several with commas between")
    return parser


def run(args: argparse.Namespace) -> None:
    given = given_settings(args).items()
    choices = {name: [x] if name in UNSWEPT else listed(x) for name, x in given}
    arguments = {name: listed(x) for name, x in assignments(args.env_arg, "--env-arg").items()}
    if args.against is not None:
        args.against = _varied(args.against, choices | arguments)
    with Exports(args) as exports, working() as progress:
        trainings = _trainings(args, choices, arguments, exports)
        with closing(carry_out(trainings, args.jobs)) as work:
            for share in work:
                progress(share)
        results = [training.result() for training in trainings]
        report.export(exports, results, args)
    if args.json:
        print_json([report.as_json(result, args) for result in results])
    else:
        report.print_report(results, args)


def _varied(typed: str, choices: dict[str, list[str]]) -> str:
    name = typed if typed in choices else typed.lower().lstrip("-").replace("-", "_")
    if name not in SETTINGS | OPTIONS and name not in choices:
        raise unknown("setting", typed, [*choices, *SETTINGS, *OPTIONS])
    if len(choices.get(name, ())) < 2:
        raise BadInput(f"to plot against {name}, give it several values, with commas between")
    return name


def _trainings(
    args: argparse.Namespace,
    choices: dict[str, list[str]],
    arguments: dict[str, list[str]],
    exports: Exports,
) -> list[Training]:
    swept = [name for name, values in arguments.items() if values[1:]]
    pairs = combinations({"env": combinations(arguments), "given": combinations(choices)})
    worlds: dict[str, World] = {}
    trainings, drawn = [], draw_seed()
    for texts, given in (pair.values() for pair in pairs):
        # A Gymnasium world may draw its map from the seed.
        own: dict[str, Any] = {name: x for name, x in given.items() if name in OPTIONS}
        key = repr([texts, own, names_code(args.world) and given.get("seed")])
        if key not in worlds:
            env_args = {name: as_python(text) for name, text in texts.items()}
            world, _ = world_and_seed(
                args.world, env_args, own | {"seed": given.get("seed", drawn)}
            )
            check_count(world, len(pairs), args.episodes)
            shown = {name: texts[name] for name in swept}
            shown |= {
                name: env_args[name] for name in swept if type(env_args[name]) in (int, float)
            }
            worlds[key] = replace(world, options={**world.options, **shown})
            exports.enter_context(closing(world))
        learner = {name: x for name, x in given.items() if name not in OPTIONS}
        settings = settings_for(
            worlds[key], **{"seed": worlds[key].defaults.get("seed", drawn)} | learner
        )
        job = {"summing": args.against is not None, "evaluate": args.evaluate}
        trainings.append(
            Training(worlds[key], settings, args.episodes, args.runs, args.measure, **job)
        )
    if reason := unused_policy([training.settings for training in trainings]):
        raise BadInput(reason)
    return trainings
