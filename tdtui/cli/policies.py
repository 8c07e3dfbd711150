"""Values and a policy in the terminal: on the map where it fits, and else as a table."""

import numpy as np

from tdtui.cli.output import console, print_canvas, print_table, say, terminal
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import ARROWS, TILE_GLYPHS, arrow, arrows, exit_ink
from tdtui.drawing.numbers import fit, signed
from tdtui.experiments.learned import Learned

MOST_ROWS = 60


def print_policy(learned: Learned, heading: str = "best actions", most: int = MOST_ROWS) -> None:
    board, width = learned.world.board, console().width
    if board and board.axes and 2 * len(board.shown()[1]) + 6 <= width and learned.q is not None:
        _print_sheets(learned)
    elif (
        board
        and board.depth == 1
        and board.width * (3 if board.caption else 6) <= width
        and board.height <= MOST_ROWS
    ):
        _print_map(learned)
        if board.caption:
            others = sorted(learned.world.action_names - ARROWS.keys())
            say("; ".join([board.caption, *(f"{arrow(x)} {x}" for x in others if x[1:])]), "dim")
    else:
        _print_states(learned, heading, most)


def _print_sheets(learned: Learned) -> None:
    """Each action by its initial, with a blank where nothing tells them apart."""
    board, names = learned.world.board, learned.world.actions[0]
    assert board and board.axes
    rows, columns = board.shown()
    pitch = 3 if 3 * len(columns) + 6 <= console().width else 2
    width = pitch * len(columns) + 6
    side_by_side = max(1, console().width // width)
    for first in range(0, board.depth, side_by_side):
        canvas = Canvas(console().width, len(rows) + 2, terminal())
        for place, sheet in enumerate(range(board.depth)[first : first + side_by_side]):
            area = canvas.columns_from(place * width, width)
            area.write(4, 0, board.sheets[sheet], "bold")
            for x, column in enumerate(columns):
                area.write(3 + pitch * x, 1, str(column)[1 - pitch :].rjust(pitch), "dim")
                for y, row in enumerate(rows, start=2):
                    actions = learned.actions(board.state(row, column, sheet))
                    area.write(0, y, f"{row:3}", "dim")
                    if len(actions) == 1:
                        ink = f"line{names.index(actions[0]) % 6}"
                        area.put(2 + pitch * (x + 1), y, arrows(actions, 1), ink)
        print_canvas(canvas)
    key = ", ".join(f"{arrows([name], 1)} {name}" for name in names)
    say(f"down: {board.axes[0].label}; across: {board.axes[1].label}; {key}", "dim")


def _print_map(learned: Learned) -> None:
    world, board = learned.world, learned.world.board
    assert board
    width = min(8, console().width // board.width)
    canvas = Canvas(width * board.width, 2 * board.height, terminal())
    rewards, live = world.ending_rewards, learned.live
    decimals = 4 if abs(learned.v[np.isfinite(learned.v)]).max() <= 10 and width == 8 else 2
    for state in range(world.states):
        row, column = board.place(state)
        cell = canvas.part(width * column, 2 * row, width - 1, 2)
        tile = board.rows[row][column]
        glyph, ink = TILE_GLYPHS[board.roles[tile]]
        if tile in board.exits and world.live[state]:
            cell.tint(exit_ink(board.exits[tile]))
            cell.centre(0, "exit", None)
            cell.centre(1, fit(learned.v[state], width - 1, decimals), None)
        elif live[state]:
            moves = "+" if learned.undecided(state) else arrows(learned.actions(state), width - 1)
            start = "S " if board.roles[tile] == "start" and len(moves) + 3 < width else ""
            cell.centre(0, start + moves, "bold")
            cell.centre(1, fit(learned.v[state], width - 1, decimals))
            if world.model is None and learned.undecided(state) and not learned.v[state]:
                cell.fill(" ", "")  # it may never occur
        elif board.roles[tile] in ("goal", "hole"):
            cell.tint(ink)
            cell.centre(0, tile, ink)
            if state in rewards:
                cell.centre(1, signed(rewards[state]), ink)
        elif board.roles[tile] == "wall":
            cell.fill(glyph, ink)
        else:
            for y in range(2 if board.roles[tile] == "cliff" else 1):
                cell.put(0, y, glyph.center(width - 1), ink)
    print_canvas(canvas)


def _print_states(learned: Learned, heading: str, most: int) -> None:
    world = learned.world
    states = np.flatnonzero(world.live)
    if world.model is None and learned.v.any():  # most of its states may never occur
        states = np.flatnonzero(learned.v)
    rows = [
        [world.state_name(state), fit(learned.v[state], 24, 6), ", ".join(learned.actions(state))]
        for state in states[:most].tolist()
    ]
    print_table(["state", "value", heading], rows)
    if len(states) > most:
        say(f"… and {len(states) - most:,} more states; --json gives them all", "dim")
