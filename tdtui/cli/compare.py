"""Train over every combination of comma-separated settings, on the same seeds."""

import argparse
from contextlib import closing

from tdtui.cli import report
from tdtui.cli.arguments import Parser, env_args, given_settings, listed
from tdtui.cli.exports import Exports
from tdtui.cli.output import print_json
from tdtui.cli.progress import working
from tdtui.experiments.comparison import combinations
from tdtui.experiments.pool import carry_out
from tdtui.experiments.training import Training
from tdtui.learning.choosing import world_and_seed
from tdtui.worlds.catalog import find_world, is_gymnasium_id


def parser() -> Parser:
    example = "example:\n  tdtui compare cliff --algo sarsa,q-learning --alpha 0.1,0.5 --runs 200"
    parser = Parser("compare", __doc__, example)
    parser.add_world()
    parser.add_job()
    parser.add_settings("settings, each one value or several with commas between")
    return parser


def run(args: argparse.Namespace) -> None:
    choices = {name: listed(text) for name, text in given_settings(args).items()}
    with Exports(args) as exports, working() as progress:
        first_seed = {"seed": choices.get("seed", [None])[0]}
        world, given = world_and_seed(args.world, env_args(args), first_seed)
        worlds = {given["seed"]: exports.enter_context(closing(world))}
        choices.setdefault("seed", [given["seed"]])
        trainings = []
        for settings in combinations(world, choices, args.episodes):
            if settings.seed not in worlds and is_gymnasium_id(args.world):  # it may draw its map
                made = find_world(args.world, env_args(args), settings.seed)
                worlds[settings.seed] = exports.enter_context(closing(made))
            job = args.episodes, args.runs, args.measure
            trainings.append(Training(worlds.get(settings.seed, world), settings, *job))
        with closing(carry_out(trainings, args.jobs)) as work:
            for share in work:
                progress(share)
        results = [training.result() for training in trainings]
        report.export(exports, results, args)
    if args.json:
        print_json([report.as_json(result, args) for result in results])
    else:
        report.print_report(results, args)
