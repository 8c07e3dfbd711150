"""Small bar charts."""

import re

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import level

RISING = " ▁▂▃▄▅▆▇█"
HANGING = " ▔▔▀▀▀▀██"


def draw_bars(canvas: Canvas, values: Floats, low: float, high: float) -> None:
    """One a column, from the bottom. A value below the scale gets a mark, and no bar."""
    heights = [
        1 + level(value, low, high, 8 * canvas.height) if value >= low else 0
        for value in values.tolist()
    ]
    _draw_columns(canvas, heights, RISING, "good")
    for x in np.flatnonzero(values < low).tolist():
        canvas.put(x, canvas.height - 1, "▼", "bad")


def draw_signed(canvas: Canvas, values: Floats, largest: float) -> None:
    """Positive values rise from the middle, and negative ones hang from it."""
    half = canvas.height // 2
    canvas.put(0, half - 1, "▁" * canvas.width, "frame")
    for sign, top, blocks, ink in ((1, 0, RISING, "good"), (-1, half, HANGING, "bad")):
        heights = [level(sign * value, 0, largest, 8 * half + 1) for value in values.tolist()]
        _draw_columns(canvas.part(0, top, canvas.width, half), heights, blocks, ink)


def _draw_columns(canvas: Canvas, eighths: list[int], blocks: str, ink: str) -> None:
    """What lies between the bars is left as it is."""
    for step in range(canvas.height):
        y = canvas.height - 1 - step if blocks is RISING else step
        floor = 8 * step
        line = "".join([" " if h <= floor else blocks[min(8, h - floor)] for h in eighths])
        for bars in re.finditer(r"\S+", line):
            canvas.put(bars.start(), y, bars[0], ink)
