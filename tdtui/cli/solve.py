"""The exact values and the best policy, by dynamic programming."""

import argparse

from tdtui import api
from tdtui.cli.arguments import Parser, env_args
from tdtui.cli.output import print_json, say
from tdtui.cli.progress import working
from tdtui.experiments.learned import Learned


def parser() -> Parser:
    parser = Parser("solve", __doc__)
    parser.add_world()
    parser.add_argument("--gamma", metavar="X", help="discount")
    parser.add_argument(
        "--epsilon", default=0, metavar="X", help="for the best ε-greedy policy (0)"
    )
    parser.add_argument("--max-steps", metavar="K", help="the best return within K steps")
    parser.add_argument("--seed", default=0, metavar="N", help="for a world that draws its map (0)")
    return parser


def run(args: argparse.Namespace) -> None:
    given = {name: getattr(args, name) for name in ("gamma", "epsilon", "max_steps", "seed")}
    with working() as progress:
        solution = api.solve(args.world, env_args=env_args(args), progress=progress, **given)
    if args.json:
        print_json(solution.as_json())
        return

    from tdtui.cli.policies import print_policy

    kind = "the optimum"
    if solution.epsilon:
        kind = f"the best ε-greedy policy, ε {solution.epsilon:g}"
    within = f", within {solution.max_steps:,} steps" if solution.max_steps else ""
    say(f"{solution.world.name}: {kind}, γ {solution.gamma:g}{within}", "bold")
    if limit := solution.step_limit:
        say(f"value of the start: {solution.start_value:.6f} with no limit on steps (see below)")
        say(
            f"This world stops an episode at {limit.max_steps:,} steps, and within those the best "
            f"is {limit.start_value:.6f}. Add --max-steps {limit.max_steps} for those values."
        )
    else:
        say(f"value of the start: {solution.start_value:.6f}")
    say()
    answer = solution.answer
    print_policy(Learned(solution.world, "", kind, answer.v, answer.q, answer.earning))
    if solution.max_steps:
        say(
            f"Each is the best action with {solution.max_steps:,} steps to go. "
            "With fewer left, another may be better.",
            "dim",
        )
