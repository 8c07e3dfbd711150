"""Values and a policy in the terminal: on the map where it fits, and else as a table."""

import numpy as np

from tdtui.cli.output import console, print_canvas, print_table, say, terminal
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import TILE_GLYPHS, arrows
from tdtui.drawing.numbers import fit, signed
from tdtui.experiments.learned import Learned

MOST_ROWS = 60


def print_policy(learned: Learned, heading: str = "best actions") -> None:
    board = learned.world.board
    if board and board.depth == 1 and board.width * 6 <= console().width:
        _print_map(learned)
    else:
        _print_states(learned, heading)


def _print_map(learned: Learned) -> None:
    world, board = learned.world, learned.world.board
    assert board
    width = min(8, console().width // board.width)
    canvas = Canvas(width * board.width, 2 * board.height, terminal())
    rewards = world.ending_rewards
    for state in range(world.states):
        row, column = board.place(state)
        cell = canvas.part(width * column, 2 * row, width - 1, 2)
        tile = board.rows[row][column]
        glyph, ink = TILE_GLYPHS[board.roles[tile]]
        if world.live[state]:
            cell.centre(0, arrows(learned.actions(state), width - 1), "bold")
            cell.centre(1, fit(learned.v[state], width - 1))
        elif board.roles[tile] in ("goal", "hole"):
            cell.tint(ink)
            cell.centre(0, tile, ink)
            if state in rewards:
                cell.centre(1, signed(rewards[state]), ink)
        else:
            for y in range(2 if board.roles[tile] in ("wall", "cliff") else 1):
                cell.put(0, y, glyph.center(width - 1), ink)
    print_canvas(canvas)


def _print_states(learned: Learned, heading: str) -> None:
    world = learned.world
    states = np.flatnonzero(world.live)
    if world.model is None and learned.v.any():  # most of its states may never occur
        states = np.flatnonzero(learned.v)
    rows = [
        [world.state_name(state), fit(learned.v[state], 24, 6), ", ".join(learned.actions(state))]
        for state in states[:MOST_ROWS].tolist()
    ]
    print_table(["state", "value", heading], rows)
    if len(states) > MOST_ROWS:
        say(f"… and {len(states) - MOST_ROWS:,} more states; --json gives them all", "dim")
