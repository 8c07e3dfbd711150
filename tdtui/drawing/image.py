"""A chart as a PNG or SVG file. It needs no display."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tdtui.experiments.chart import Chart, Plot, spell_settings, thinned

# Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
COLOURS += ["#882255", "#999933", "#888888"]
MARKERS = "osD^vP*Xph"
MOST_POINTS = 2000
STYLE: Any = {
    "text.parse_math": False,  # a $ in a user's name is only a $
    "text.usetex": False,
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 11,
}


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore"):
        yield


def write_image(file: BinaryIO, chart: Chart, kind: str) -> None:
    with house_style():
        width = 4 + 4.5 * len(chart.plots)
        figure = Figure(figsize=(width, 5.6), layout="constrained")
        figure.suptitle(textwrap.shorten(chart.title, 80, placeholder="…"), fontweight="bold")
        for index, plot in enumerate(chart.plots, start=1):
            _draw(figure.add_subplot(1, len(chart.plots), index), plot)
        settings = spell_settings(chart.settings)
        unbroken = ", ".join(each.replace(" ", "\xa0") for each in settings.split(", "))
        has_bands = any(s.ci95 is not None for plot in chart.plots for s in plot.series)
        remarks = "Bands are 95% intervals. " * has_bands
        remarks += f"{chart.truncated:,} episodes were cut short. " * bool(chart.truncated)
        notes = (
            textwrap.fill(note, int(width * 13)) for note in (chart.notice, remarks + unbroken)
        )
        figure.supxlabel("\n".join(notes).strip(), fontsize=9, color="#444444")
        figure.savefig(file, format=kind, dpi=150, metadata={"Description": settings})


def _draw(axes: Axes, plot: Plot) -> None:
    lines = []
    for index, series in enumerate(plot.series):
        shade = index if series.colour is None else series.colour
        colour = COLOURS[shade % len(COLOURS)]
        x, y = thinned(series.x, MOST_POINTS), thinned(series.y, MOST_POINTS)
        if plot.board:
            x, y = x + 0.16 * index - 0.08, y + 0.16 * index - 0.08
        lines += axes.plot(
            x,
            y,
            "--" if series.dashed else "-",
            color=colour,
            linewidth=1.4,
            marker=MARKERS[shade % len(MARKERS)],
            markersize=4,
            markevery=1 if len(x) < 30 else len(x) // 10,
        )
        if series.ci95 is not None:
            half = thinned(series.ci95, MOST_POINTS)
            fill, along, at = (
                (axes.fill_betweenx, y, x) if plot.intervals_on_x else (axes.fill_between, x, y)
            )
            fill(along, at - half, at + half, color=colour, alpha=0.2, linewidth=0)
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label, ylim=plot.y_range)
    if plot.x_names:
        axes.set_xticks(range(len(plot.x_names)), plot.x_names)
    names = [series.label for series in plot.series]
    if plot.board:
        _draw_board(axes, plot)
        axes.legend(lines, names, frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.3))
    else:
        axes.grid(alpha=0.2)
        axes.legend(lines, names, fontsize=9, ncols=1 + len(names) // 8, framealpha=0.85)


def _draw_board(axes: Axes, plot: Plot) -> None:
    assert plot.board
    board = plot.board
    for row, column in np.ndindex(board.height, board.width):
        tile = board.rows[row][column]
        face = "#cccccc" if board.roles[tile] == "cliff" else "white"
        axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fc=face, ec="#bbbbbb"))
        if tile in "SG":
            axes.text(column, row + 0.3, tile, ha="center", va="center", fontweight="bold")
    axes.set(xlim=(-0.5, board.width - 0.5), ylim=(board.height - 0.5, -0.5), aspect="equal")
    axes.set(ylabel="row", title=plot.y_label, yticks=range(board.height))
