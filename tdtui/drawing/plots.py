"""A plot with axes, in Braille dots or in ASCII."""

from itertools import pairwise
from string import ascii_uppercase

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import TILE_GLYPHS, arrow
from tdtui.drawing.numbers import brief, ticks
from tdtui.drawing.terminal_style import LINES
from tdtui.experiments.chart import Plot, Series, thinned
from tdtui.worlds.grid import MOVES

MARKS = ascii_uppercase  # on the curves, so that colour is not needed
ASCII_DOTS = "*o+x#%"
DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
ARROWS = {shift: arrow(move) for move, shift in MOVES.items()}


def ink_of(series: Series, index: int) -> str:
    return f"line{(index if series.colour is None else series.colour) % len(LINES)}"


def height_for(plot: Plot, usual: int) -> int:
    return plot.board.height + 2 if plot.board else usual


def draw_plot(canvas: Canvas, plot: Plot, legend: bool = True) -> None:
    if plot.board:
        _draw_paths(canvas, plot)
        return
    top = _draw_legend(canvas, plot) if legend else 0
    height = canvas.height - top - 2
    x_range = _extent([series.x for series in plot.series])
    y_range = plot.y_range or _extent([series.y for series in plot.series])
    if height < 2 or x_range is None or y_range is None:
        canvas.centre(canvas.height // 2, "nothing to show yet", "dim")
        return

    y_ticks = ticks(*y_range, max(4, height // 2 + 1))
    margin = max(len(brief(tick)) for tick in y_ticks) + 1
    area = _Area(canvas.part(margin + 1, top, canvas.width, height), x_range, y_range)
    for y in range(height):
        canvas.put(margin, top + y, "│", "frame")
    for tick in y_ticks:
        y = top + int(area.down(np.array(tick))) // 4
        canvas.line(0, y, (brief(tick).rjust(margin), "dim"), ("┤", "frame"))
    canvas.put(margin, top + height, "└" + "─" * canvas.width, "frame")
    _draw_x_labels(canvas.part(margin + 1, top + height, canvas.width, 2), plot, area)

    for series in plot.series:
        area.band(series, plot.intervals_on_x)
    for index, series in enumerate(plot.series):
        area.curve(series, ink_of(series, index), ASCII_DOTS[index % len(ASCII_DOTS)])
    for index, series in enumerate(plot.series if len(plot.series) > 1 else []):
        area.mark(series, index, len(plot.series), _mark(plot, index))


class _Area:
    """The inside of the axes. A cell holds 2 × 4 dots."""

    def __init__(self, canvas: Canvas, x: tuple[float, float], y: tuple[float, float]) -> None:
        self.canvas, self.x_range, self.y_range = canvas, x, y
        self.dots: dict[tuple[int, int], int] = {}

    def across(self, x: Floats) -> Floats:
        low, high = self.x_range
        return (x - low) / (high - low) * (2 * self.canvas.width - 1)

    def down(self, y: Floats) -> Floats:
        low, high = self.y_range
        return np.clip((high - y) / (high - low) * (4 * self.canvas.height - 1), -8, 4000)

    def points(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        most = 2 * self.canvas.width
        x, y = self.across(thinned(x, most)), self.down(thinned(y, most))
        known = np.isfinite(x + y)
        return x[known], y[known]

    def band(self, series: Series, on_x: bool) -> None:
        """The 95% interval, where it reaches past the curve's own cells."""
        if series.ci95 is None:
            return
        low, high = self.x_range if on_x else self.y_range
        cell = (high - low) / (self.canvas.width if on_x else self.canvas.height)
        wide = np.where(series.ci95 > 0.75 * cell, series.ci95, np.nan)
        for side in (-wide, wide):
            x, y = self.points(series.x + side * on_x, series.y + side * (not on_x))
            for column, row in zip(x.round() // 2, y.round() // 4, strict=True):
                self.canvas.put(int(column), int(row), "·", "frame")

    def curve(self, series: Series, ink: str, plain_dot: str) -> None:
        x, y = self.points(series.x, series.y)
        if not len(x):
            return
        along = np.r_[0, np.maximum(abs(np.diff(x)), abs(np.diff(y))).cumsum()]
        stops = np.r_[np.arange(0, along[-1], 2.0 if series.dashed else 1.0), along[-1]]
        xs, ys = (np.interp(stops, along, part).round().astype(int).tolist() for part in (x, y))
        for across, down in zip(xs, ys, strict=True):
            cell = across // 2, down // 4
            self.dots[cell] = self.dots.get(cell, 0) | DOTS[down % 4][across % 2]
            ascii_dot = "'--."[down % 4] if series.dashed else plain_dot
            dot = ascii_dot if self.canvas.terminal.ascii else chr(0x2800 + self.dots[cell])
            self.canvas.put(*cell, dot, ink)

    def mark(self, series: Series, index: int, among: int, mark: str) -> None:
        x, y = self.points(series.x, series.y)
        inside = (y >= 0) & (y < 4 * self.canvas.height)
        if inside.any():
            x, y = x[inside], y[inside]
            for lap in range(2):
                at = x[0] + (x[-1] - x[0]) * (lap + (index + 1) / (among + 1)) / 2
                cell = round(at) // 2, round(np.interp(at, x, y)) // 4
                self.canvas.put(*cell, mark, f"{ink_of(series, index)} bold")


def _mark(plot: Plot, index: int) -> str:
    letter = MARKS[index % len(MARKS)]
    return letter.lower() if plot.x_names else letter  # those may be capital letters too


def _extent(arrays: list[Floats]) -> tuple[float, float] | None:
    values = np.concatenate([thinned(array, 100_000) for array in arrays] or [np.zeros(0)])
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    low, high = float(values.min()), float(values.max())
    slack = max(0.5, abs(low) / 10) * (high - low <= 1e-9 * abs(low))
    return low - slack, high + slack


def _draw_legend(canvas: Canvas, plot: Plot) -> int:
    """Returns the number of rows used."""
    x, y = canvas.write(0, 0, plot.y_label, "bold") + 3, 0
    for index, series in enumerate(plot.series):
        text = f"{_mark(plot, index)} {series.label}" if plot.series[1:] else series.label
        if x + canvas.measure(text) > canvas.width:
            x, y = 0, y + 1
        if y > canvas.height // 3:
            return y
        x = canvas.write(x, y, text, ink_of(series, index)) + 2
    return y + 1


def _draw_x_labels(canvas: Canvas, plot: Plot, area: _Area) -> None:
    values = list(range(len(plot.x_names))) or ticks(*area.x_range, max(2, canvas.width // 7))
    free = 0
    for index, tick in enumerate(values):
        text = plot.x_names[index] if plot.x_names else brief(tick)
        x = round(float(area.across(np.array(tick)))) // 2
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
