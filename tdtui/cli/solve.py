"""The exact values of the best policy, or of a given one, by dynamic programming."""

import argparse

from tdtui import api
from tdtui.cli.arguments import Parser, env_args, given_settings
from tdtui.cli.exports import Exports
from tdtui.cli.output import print_json, say
from tdtui.cli.progress import working


def parser() -> Parser:
    parser = Parser("solve", __doc__)
    parser.add_world()
    parser.add_argument("--gamma", metavar="X", help="discount")
    parser.add_argument(
        "--epsilon", default=0, metavar="X", help="for the best ε-greedy policy (0)"
    )
    parser.add_argument("--max-steps", metavar="K", help="the best return within K steps")
    parser.add_argument("--seed", default=0, metavar="N", help="for a world that draws its map (0)")
    parser.add_argument("--policy", metavar="P", help="for its values: random, optimal or a file")
    parser.add_argument("--csv", metavar="FILE", help="also write the values")
    parser.add_argument("--plot", metavar="FILE", help="also write a picture, .png or .svg")
    return parser


def run(args: argparse.Namespace) -> None:
    with Exports(args) as exports, working() as progress:
        given = given_settings(args)
        solution = api.solve(args.world, env_args=env_args(args), progress=progress, **given)
        learned, name = solution.table(), solution.world.name
        exports.write_tables([learned], name, {"world": name, "of": learned.title})
    if args.json:
        print_json(solution.as_json())
        return

    from tdtui.cli.policies import print_policy

    say(f"{name}: {learned.title}", "bold")
    if solution.world.provenance:
        say(solution.world.provenance, "dim")
    if limit := solution.step_limit:
        say(f"value of the start: {solution.start_value:.6f} with no limit on steps (see below)")
        say(
            f"This world stops an episode at {limit.max_steps:,} steps, and within those it "
            f"is {limit.start_value:.6f}. Add --max-steps {limit.max_steps} for those values."
        )
    else:
        say(f"value of the start: {solution.start_value:.6f}")
    say()
    print_policy(learned, "actions" if solution.given else "best actions")
    if solution.max_steps and not solution.given:
        say(
            f"Each is the best action with {solution.max_steps:,} steps to go. "
            "With fewer left, another may be better.",
            "dim",
        )
