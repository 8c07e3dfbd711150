"""Values and a policy as a PNG or SVG file: on the map where there is one, and else as bars."""

import textwrap
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, to_rgba
from matplotlib.figure import Figure, SubFigure

from tdtui.drawing.glyphs import arrows
from tdtui.drawing.house_style import COLOURS, house_style
from tdtui.drawing.numbers import brief
from tdtui.experiments.learned import Learned
from tdtui.worlds.world import Board, World

LABELLED = 30  # cells along a side, or states, up to which each gets its own text
TILES = {"wall": "#555555", "cliff": "#a94442", "hole": "#a94442", "goal": "#3c8d55"}


def write_policies(
    file: BinaryIO, tables: Sequence[Learned], title: str, kind: str, dpi: int = 150
) -> None:
    width, height = size_of(tables[0].world)
    with house_style():
        figure = Figure(figsize=(width, height * len(tables) + 0.5), layout="constrained")
        figure.suptitle(textwrap.shorten(title, 80, placeholder="…"), fontweight="bold")
        draw_policies(figure, tables)
        figure.savefig(file, format=kind, dpi=dpi, metadata={"Description": title})


def size_of(world: World) -> tuple[float, float]:
    """In inches."""
    board = _board_of(world)
    if board is None:
        return 9.0, 4.0
    rows, columns = map(len, board.shown())
    cell = min(0.9, 14 / (columns * board.depth), 9 / rows)
    return max(6, cell * columns * board.depth + 2), cell * rows + 1


def draw_policies(figure: Figure | SubFigure, tables: Sequence[Learned]) -> None:
    world, board = tables[0].world, _board_of(tables[0].world)
    counted = world.live & ~world.is_exit
    finite = np.concatenate([each.v[counted & np.isfinite(each.v)] for each in tables])
    scale = Normalize(finite.min(), max(finite.max(), finite.min() + 1e-9))
    panels = figure.subplots(len(tables), board.depth if board else 1, squeeze=False)
    for learned, row in zip(tables, panels, strict=True):
        for sheet, axes in enumerate(row):
            heading = [learned.title if sheet == 0 else "", board.sheets[sheet] if board else ""]
            axes.set_title("\n".join(filter(None, heading)))
            if board:
                _draw_map(axes, learned, sheet, scale)
            else:
                _draw_bars(axes, learned)
    if board:
        figure.colorbar(panels[0, 0].images[0], ax=panels, label="value", shrink=0.8)


def _board_of(world: World) -> Board | None:
    return world.board if world.board and world.board.depth <= 2 else None


def _draw_map(axes: Axes, learned: Learned, sheet: int, scale: Normalize) -> None:
    live, board = learned.live, learned.world.board
    assert board
    rows, columns = board.shown()
    states = np.array([[board.state(row, column, sheet) for column in columns] for row in rows])
    tiles = np.array([[board.rows[row][column] for column in columns] for row in rows])
    edges: Any = columns[0] - 0.5, columns[-1] + 0.5, rows[-1] + 0.5, rows[0] - 0.5
    values = np.where(live[states], learned.v[states], np.nan)
    axes.imshow(values, colormaps["Blues"], scale, extent=edges)
    scenery = np.zeros((*states.shape, 4))
    for tile, role in board.roles.items():
        scenery[(tiles == tile) & ~live[states]] = to_rgba(TILES.get(role, "#eeeeee"))
    for tile, reward in board.exits.items():
        scenery[tiles == tile] = to_rgba(TILES["hole" if reward < 0 else "goal"])
    axes.imshow(scenery, extent=edges)
    down, across = (axis.label for axis in board.axes) if board.axes else ("row", "column")
    axes.set(xlabel=across, ylabel=down)
    if max(states.shape) > LABELLED:
        return
    axes.set(xticks=columns, yticks=rows)
    size = min(12, 170 / max(states.shape))
    for (y, x), state in np.ndenumerate(states):
        tile = str(tiles[y, x])
        text, dark = "" if board.roles[tile] == "wall" else tile, True
        if tile in board.exits:
            text = f"exit\n{brief(learned.v[state])}" if live[state] else ""
        elif live[state]:
            move = "" if learned.undecided(state) else arrows(learned.actions(state), 4)
            start = "S " if board.roles[tile] == "start" else ""
            text, dark = f"{start}{move}\n{brief(learned.v[state])}", scale(learned.v[state]) > 0.6
        colour = "white" if dark else "black"
        axes.text(columns[x], rows[y], text, ha="center", va="center", size=size, color=colour)


def _draw_bars(axes: Axes, learned: Learned) -> None:
    world = learned.world
    states = np.flatnonzero(world.live & np.isfinite(learned.v))
    axes.set(xlabel="state", ylabel="value")
    if len(states) > LABELLED:
        axes.plot(states, learned.v[states], ".", color=COLOURS[0], rasterized=len(states) > 5000)
        return
    names = []
    for state in states.tolist():
        has_a_choice = len(world.actions[state]) > 1 and not learned.undecided(state)
        choice = ", ".join(learned.actions(state)) if has_a_choice else ""
        names.append(f"{world.state_name(state)[:16]}\n{choice[:16]}".strip())
    bars = axes.bar(range(len(states)), learned.v[states], color=COLOURS[0], tick_label=names)
    axes.bar_label(bars, [brief(value) for value in learned.v[states]], padding=2)
