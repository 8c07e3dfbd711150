"""A chart as a PNG or SVG file. It needs no display."""

import math
import textwrap
from typing import Any, BinaryIO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from tdtui.drawing.house_style import COLOURS, house_style
from tdtui.drawing.policy_image import draw_policies, size_of
from tdtui.experiments.chart import Chart, Plot, spell_settings, thinned
from tdtui.text import TIE, plural

MARKERS = "osD^vP*Xph"
MOST_POINTS, MOST_NAMES = 2000, 20


def write_image(file: BinaryIO, chart: Chart, kind: str, dpi: int = 150) -> None:
    with house_style():
        across = len(chart.plots) if len(chart.plots) <= 3 else math.ceil(len(chart.plots) / 2)
        down = math.ceil(len(chart.plots) / across)
        width = 3.5 + 5 * across
        heights = [
            4.4 * down,
            *([min(6.0, size_of(chart.learned.world)[1])] if chart.learned else []),
        ]
        figure = Figure(figsize=(width, 1.2 + sum(heights)), layout="constrained")
        parts = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        if chart.learned:
            draw_policies(parts[1], [chart.learned])
        figure.suptitle(textwrap.shorten(chart.title, 80, placeholder="…"), fontweight="bold")
        for index, plot in enumerate(chart.plots):
            following = chart.plots[index + 1 : index + 2]
            with_legend = [_names(each) for each in following] != [_names(plot)]
            _draw(parts[0].add_subplot(down, across, index + 1), plot, with_legend)
        notes = (textwrap.fill(note, int(width * 13)) for note in (chart.notice, _remarks(chart)))
        figure.supxlabel("\n".join(notes).strip(), fontsize=9, color="#444444")
        description = {"Description": spell_settings(chart.settings)}
        figure.savefig(file, format=kind, dpi=dpi, metadata=description)


def _names(plot: Plot) -> list[str]:
    return [] if plot.board else [series.label for series in plot.series]


def _remarks(chart: Chart) -> str:
    remarks = []
    if any(series.ci95 is not None for plot in chart.plots for series in plot.series):
        remarks.append("Bands are 95% intervals.")
    if chart.truncated:
        remarks.append(f"{plural(chart.truncated, 'episode')} cut short.")
    settings = spell_settings(chart.settings).split(", ")
    return " ".join([*remarks, ", ".join(each.replace(" ", TIE) for each in settings)])


def _colours(plot: Plot) -> list[Any]:
    """Too many for the usual ones get a ramp, so that none is used twice."""
    if len(plot.series) <= len(COLOURS) or plot.series[0].colour is not None:
        return COLOURS
    return list(matplotlib.colormaps["turbo"](np.linspace(0.03, 0.97, len(plot.series))))


def _draw(axes: Axes, plot: Plot, with_legend: bool) -> None:
    lines, colours = [], _colours(plot)
    for index, series in enumerate(plot.series):
        shade = index if series.colour is None else series.colour
        colour = colours[shade % len(colours)]
        x, y = thinned(series.x, MOST_POINTS), thinned(series.y, MOST_POINTS)
        if plot.board:
            x, y = x + 0.16 * index - 0.08, y + 0.16 * index - 0.08
        lines += axes.plot(
            x,
            y,
            "--" if series.dashed else "-",
            color=colour,
            linewidth=1.4,
            marker=MARKERS[shade % len(MARKERS)] if plot.series[1:] or len(x) < 30 else None,
            markersize=4,
            markevery=1 if len(x) < 30 else len(x) // 10,
        )
        if series.ci95 is not None:
            half = thinned(series.ci95, MOST_POINTS)
            fill, along, at = (
                (axes.fill_betweenx, y, x) if plot.intervals_on_x else (axes.fill_between, x, y)
            )
            fill(along, at - half, at + half, color=colour, alpha=0.2, linewidth=0)
    y_label = f"{plot.y_label}\n({plot.note})" if plot.note else plot.y_label
    axes.set(xlabel=plot.x_label, ylabel=y_label, ylim=plot.y_range, title=plot.title)
    names = [series.label for series in plot.series]
    if plot.board:
        _draw_board(axes, plot)
        axes.legend(lines, names, frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.3))
        return
    if plot.x_names:
        axes.set_xticks(range(len(plot.x_names)), plot.x_names)
    elif all((series.x == series.x.round()).all() for series in plot.series):
        axes.xaxis.set_major_locator(
            MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5])
        )
    axes.grid(alpha=0.2)
    if with_legend:  # beside the plot, where it covers nothing
        title = f"the first {MOST_NAMES} of {len(names):,}" if len(names) > MOST_NAMES else None
        axes.legend(
            lines[:MOST_NAMES],
            names[:MOST_NAMES],
            title=title,
            fontsize=9,
            frameon=False,
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
        )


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
