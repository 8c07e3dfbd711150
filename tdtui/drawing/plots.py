"""A plot with axes, in Braille dots or in ASCII."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from string import ascii_uppercase

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import TILE_GLYPHS, arrow
from tdtui.drawing.numbers import brief, ticks
from tdtui.drawing.scales import Scale, scale_for
from tdtui.drawing.terminal_style import LINES
from tdtui.experiments.chart import Plot, Series, thinned
from tdtui.worlds.grid import MOVES

MARKS = ascii_uppercase  # on the curves, so that colour is not needed
ROWS_FOR_AXES = 9  # a smaller plot only has its ends labelled
ASCII_DOTS = "*o+x#%"
DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
ARROWS = {shift: arrow(move) for move, shift in MOVES.items()}


def ink_of(series: Series, index: int) -> str:
    return f"line{(index if series.colour is None else series.colour) % len(LINES)}"


def height_for(plot: Plot, usual: int) -> int:
    return plot.board.height + 2 if plot.board else usual


def draw_plot(
    canvas: Canvas,
    plot: Plot,
    legend: bool = True,
    inks: Sequence[str] = (),
    spell: Callable[[float], str] = brief,
) -> "Area | None":
    """A series in the ink "frame" is only a guide, and goes under the others."""
    if plot.board:
        _draw_paths(canvas, plot)
        return None
    canvas = canvas.rows_from(_draw_legend(canvas, plot) if legend else 0)
    x_range = _extent([series.x for series in plot.series])
    y_range = plot.y_range or _extent([series.y for series in plot.series])
    if canvas.height < 3 or x_range is None or y_range is None:
        return None

    has_axes = canvas.height >= ROWS_FOR_AXES
    rows = canvas.height - (2 if has_axes else 1)
    scale = scale_for(*y_range, rows, plot.log_y, even=has_axes)
    labels = {scale.row(tick): spell(tick) for tick in scale.ticks}
    margin = max(3, *map(len, labels.values()))
    area = Area(canvas.part(margin + 1, 0, canvas.width, rows), x_range, scale)
    for y in range(rows):
        canvas.write(0, y, labels.get(y, "").rjust(margin), "dim")
        if has_axes:
            canvas.put(margin, y, "┤" if y in labels else "│", "frame")
    below = canvas.part(margin + 1, rows, canvas.width, 2)
    if has_axes:
        canvas.put(margin, rows, "└" + "─" * canvas.width, "frame")
        _draw_x_ticks(below, plot, area)
    else:
        first, last = (brief(x) for x in x_range)
        below.write(0, 0, first, "dim")
        ends = below.columns_from(len(first) + 1)
        [(text, _)] = ends.fitting([(f"{plot.x_label} {last}", "")], [(last, "")])
        ends.right(0, text, "dim")

    inks = inks or [ink_of(series, index) for index, series in enumerate(plot.series)]
    solid = [index for index, series in enumerate(plot.series) if inks[index] != "frame"]
    for index, series in sorted(enumerate(plot.series), key=lambda each: each[0] in solid):
        area.curve(series, inks[index], ASCII_DOTS[index % len(ASCII_DOTS)])
    for index in solid if len(solid) > 1 else []:
        area.mark(
            plot.series[index], (index + 1) / (len(solid) + 1), _mark(plot, index), inks[index]
        )
    return area


class Area:
    """The inside of the axes. A cell holds 2 × 4 dots."""

    def __init__(self, canvas: Canvas, x_range: tuple[float, float], scale: Scale) -> None:
        self.canvas, self.x_range, self.scale = canvas, x_range, scale

    def across(self, x: Floats) -> Floats:
        low, high = self.x_range
        return (x - low) / (high - low) * (2 * self.canvas.width - 1)

    def column(self, x: float) -> int:
        return round(float(self.across(np.array(x)))) // 2

    def points(self, series: Series) -> tuple[Floats, Floats]:
        """In dots, from the top left."""
        most = 2 * self.canvas.width
        x = self.across(thinned(series.x, most))
        y = np.clip(4 * self.scale.down(thinned(series.y, most)) + 1.5, -8, 4000)
        known = np.isfinite(x + y)
        return x[known], y[known]

    def curve(self, series: Series, ink: str, plain_dot: str) -> None:
        x, y = self.points(series)
        if not len(x):
            return
        along = np.r_[0, np.maximum(abs(np.diff(x)), abs(np.diff(y))).cumsum()]
        stops = np.r_[np.arange(0, along[-1], 2.0 if series.dashed else 1.0), along[-1]]
        xs, ys = (np.interp(stops, along, part).round().astype(int).tolist() for part in (x, y))
        cells: dict[tuple[int, int], int] = {}
        for across, down in zip(xs, ys, strict=True):
            cell = across // 2, down // 4
            cells[cell] = cells.get(cell, 0) | DOTS[down % 4][across % 2]
        if series.dashed:
            plain_dot = "-"
        for cell, dots in cells.items():
            self.canvas.put(
                *cell, plain_dot if self.canvas.terminal.ascii else chr(0x2800 + dots), ink
            )

    def mark(self, series: Series, share: float, mark: str, ink: str) -> None:
        """`share` says how far along each half of the curve."""
        x, y = self.points(series)
        inside = (y >= 0) & (y < 4 * self.canvas.height)
        if inside.any():
            x, y = x[inside], y[inside]
            for half in range(2):
                at = x[0] + (x[-1] - x[0]) * (half + share) / 2
                self.canvas.put(
                    round(at) // 2, round(np.interp(at, x, y)) // 4, mark, f"{ink} bold"
                )


def _mark(plot: Plot, index: int) -> str:
    letter = plot.series[index].mark or MARKS[index % len(MARKS)]
    return letter.lower() if plot.x_names else letter  # those may be capital letters too


def _extent(arrays: list[Floats]) -> tuple[float, float] | None:
    values = np.concatenate([thinned(array, 100_000) for array in arrays] or [np.zeros(0)])
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    low, high = float(values.min()), float(values.max())
    is_flat = high - low <= 1e-9 * abs(low)
    slack = max(1.0, abs(low) / 10) if is_flat else 0.0
    return low - slack, high + slack


def _draw_legend(canvas: Canvas, plot: Plot) -> int:
    """Returns the number of rows used."""
    heading = f"{plot.title}: {plot.y_label}" if plot.title else plot.y_label
    note = f" ({plot.note})" if plot.note else ""
    y = canvas.prose(0, (heading, "bold"), (note, "dim")) - 1
    x = canvas.width if y else canvas.measure(heading + note) + 3
    if sum(canvas.measure(series.label) + 4 for series in plot.series) > canvas.width - x:
        x, y = 0, y + 1
    for index, series in enumerate(plot.series):
        text = f"{_mark(plot, index)} {series.label}" if plot.series[1:] else series.label
        if x + canvas.measure(text) > canvas.width:
            x, y = 0, y + 1
        if y > canvas.height // 3:
            return y
        x = canvas.write(x, y, text, ink_of(series, index)) + 2
    return y + 1


def _draw_x_ticks(canvas: Canvas, plot: Plot, area: Area) -> None:
    values = list(range(len(plot.x_names))) or ticks(*area.x_range, max(5, canvas.width // 9))
    if all((series.x == series.x.round()).all() for series in plot.series):  # they are counts
        values = [tick for tick in values if tick == round(tick)]
    free = 0
    for index, tick in enumerate(values):
        text = plot.x_names[index] if plot.x_names else brief(tick)
        x = area.column(tick)
        start = min(max(0, x - len(text) // 2), canvas.width - len(text))
        if start >= free:
            canvas.put(x, 0, "┬", "frame")
            free = canvas.write(start, 1, text, "dim") + 1
    canvas.right(0, f" {plot.x_label} ", "dim", margin=2)


def _draw_paths(canvas: Canvas, plot: Plot) -> None:
    assert plot.board
    board, cell = plot.board, 3 if canvas.width >= 76 else 2
    canvas.write(0, 0, plot.y_label, "bold")
    for index, series in enumerate(plot.series):
        area = canvas.part(index * (cell * board.width + 2), 1, canvas.width, board.height + 1)
        for row, tiles in enumerate(board.rows):
            for column, tile in enumerate(tiles):
                glyph, ink = TILE_GLYPHS[board.roles[tile]]
                area.put(cell * column, row, glyph.center(cell), ink)
        places = zip(series.y.astype(int), series.x.astype(int), strict=True)
        for (row, column), (next_row, next_column) in pairwise(places):
            glyph = ARROWS.get((next_row - row, next_column - column), "○")
            area.put(cell * column, row, glyph.center(cell), f"{ink_of(series, index)} bold")
        area.write(0, board.height, series.label, ink_of(series, index))
