"""The exact values and the best policy, by dynamic programming."""

import argparse
from concurrent.futures import wait

import numpy as np

from tdtui import api
from tdtui.background import in_background
from tdtui.cli.arguments import Parser, env_args
from tdtui.cli.output import console, look, print_canvas, print_json, print_table, say, working

MOST_ROWS = 60


def parser() -> Parser:
    parser = Parser("solve", __doc__)
    parser.add_world()
    parser.add_argument("--gamma", metavar="X", help="discount")
    parser.add_argument(
        "--epsilon", default=0, metavar="X", help="for the best ε-greedy policy (0)"
    )
    return parser


def run(args: argparse.Namespace) -> None:
    def solve() -> api.Solution:
        return api.solve(
            args.world, gamma=args.gamma, epsilon=args.epsilon, env_args=env_args(args)
        )

    with working():
        solving = in_background(solve)  # Ctrl+C cannot reach into the linear solver
        while not wait([solving], 0.1).done:
            pass
    solution = solving.result()
    if args.json:
        print_json(solution.as_json())
        return
    kind = (
        f"the best ε-greedy policy, ε {solution.epsilon:g}" if solution.epsilon else "the optimum"
    )
    say(f"{solution.world.name}: {kind}, γ {solution.gamma:g}", "bold")
    say(f"value of the start: {solution.start_value:.6f}")
    say()
    board = solution.world.board
    if board and board.depth == 1 and board.width * 6 <= console().width:
        _print_map(solution)
    else:
        _print_states(solution)


def _print_map(solution: api.Solution) -> None:
    from tdtui.drawing.canvas import Canvas
    from tdtui.drawing.glyphs import TILE_GLYPHS, arrows
    from tdtui.drawing.numbers import fit

    world, board = solution.world, solution.world.board
    assert board
    width = min(8, console().width // board.width)
    canvas = Canvas(width * board.width, 2 * board.height, look())
    for state, best in enumerate(solution.policy):
        row, column = board.place(state)
        cell = canvas.part(width * column, 2 * row, width - 1, 2)
        if best:
            cell.centre(0, arrows([world.actions[state][a] for a in best], width - 1), "key")
            cell.centre(1, fit(solution.v[state], width - 1))
        else:
            glyph, ink = TILE_GLYPHS[board.roles[board.rows[row][column]]]
            for y in range(2):
                cell.put(0, y, (glyph if y == 0 or glyph in "█▼" else "").center(width - 1), ink)
    print_canvas(canvas)


def _print_states(solution: api.Solution) -> None:
    world = solution.world
    states = np.flatnonzero(world.live).tolist()
    rows = [
        [
            world.state_name(state),
            f"{solution.v[state]:.6f}",
            ", ".join(world.actions[state][action] for action in solution.policy[state]),
        ]
        for state in states[:MOST_ROWS]
    ]
    print_table(["state", "value", "best actions"], rows)
    if len(states) > MOST_ROWS:
        say(f"… and {len(states) - MOST_ROWS:,} more states; --json gives them all", "dim")
