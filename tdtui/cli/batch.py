"""Batch TD(0) beside batch Monte Carlo, on recorded episodes: one a line, as in A,0,B,0."""

import argparse
from pathlib import Path

import numpy as np

from tdtui.background import interruptibly
from tdtui.cli.arguments import Parser
from tdtui.cli.output import print_json, print_table, say
from tdtui.cli.progress import working
from tdtui.errors import naming
from tdtui.planning.batch import Experience, batch_mc, batch_td
from tdtui.planning.episodes import BOOK_EXAMPLE, read_episodes
from tdtui.settings import read
from tdtui.text import read_text
from tdtui.worlds.world import NONE

MOST_ROWS = 60


def parser() -> Parser:
    parser = Parser("batch", __doc__)
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="without one, the book's A/B example"
    )
    parser.add_argument("--gamma", default=1, metavar="X", help="discount (1)")
    return parser


def run(args: argparse.Namespace) -> None:
    gamma = read("gamma", args.gamma)
    with working() as progress:
        text = BOOK_EXAMPLE if args.file is None else read_text(Path(args.file))
        with naming(args.file):
            names, episodes = read_episodes(text)
        data = Experience.of(episodes, gamma)
        td = interruptibly(
            lambda report: batch_td(data, len(names), gamma, report=report), progress
        )
        td, mc = td + 0.0, batch_mc(data, len(names))
    if args.json:
        print_json({k: dict(zip(names, v, strict=True)) for k, v in (("td0", td), ("mc", mc))})
        return

    say(f"{args.file or 'Example 6.4'}: {len(episodes):,} episodes, γ {gamma:g}", "bold")
    if args.file is None:
        say("   ".join(BOOK_EXAMPLE.split()), "dim")
    visits = np.bincount(data.state)
    rows = [
        [name, f"{visits[s]:,}", f"{td[s]:.6g}", f"{mc[s]:.6g}"]
        for s, name in enumerate(names[:MOST_ROWS])
    ]
    say()
    print_table(["state", "visits", "batch TD(0)", "batch Monte Carlo"], rows)
    if len(names) > MOST_ROWS:
        say(f"… and {len(names) - MOST_ROWS:,} more states; --json gives them all", "dim")
    say()
    say("Monte Carlo averages the returns that followed each state.")
    say("TD(0) gives the exact values of the Markov chain that the data imply:")
    _print_chain(data, names)


def _print_chain(data: Experience, names: list[str]) -> None:
    moves = np.column_stack([data.state, data.next_state, data.reward])[data.state < MOST_ROWS]
    distinct, counts = np.unique(moves, axis=0, return_counts=True)
    visits = np.bincount(data.state)
    rows = [
        [
            names[int(s)],
            "(end)" if to == NONE else names[int(to)],
            f"{r:g}",
            f"{n / visits[int(s)]:.1%}",
        ]
        for (s, to, r), n in zip(distinct[:MOST_ROWS], counts, strict=False)
    ]
    print_table(["from", "to", "reward", "chance"], rows)
    if len(distinct) > MOST_ROWS:
        say("… and more", "dim")
