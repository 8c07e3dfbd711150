"""Small bar charts."""

import math

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import level

RISING = " ▁▂▃▄▅▆▇█"
HANGING = " ▔▔▀▀▀▀██"


def draw_bars(canvas: Canvas, values: Floats, low: float, high: float, ink: str = "good") -> None:
    """One a column, from the bottom. A value below the scale gets a mark, and no bar."""
    for x, value in enumerate(values.tolist()):
        eighths = 1 + level(value, low, high, 8 * canvas.height)
        if value < low:
            canvas.put(x, canvas.height - 1, "▼", "bad")
        elif math.isfinite(value):
            _column(canvas, x, eighths, RISING, ink)


def draw_signed(canvas: Canvas, values: Floats, largest: float) -> None:
    """Positive values rise from the middle, and negative ones hang from it."""
    half = canvas.height // 2
    above, below = (canvas.part(0, y, canvas.width, half) for y in (0, half))
    above.put(0, half - 1, "▁" * canvas.width, "frame")
    for x, value in enumerate(values.tolist()):
        eighths = level(abs(value), 0, largest, 8 * half + 1)
        if value > 0:
            _column(above, x, eighths, RISING, "good")
        elif value < 0:
            _column(below, x, eighths, HANGING, "bad")


def _column(canvas: Canvas, x: int, eighths: int, blocks: str, ink: str) -> None:
    for step in range(min(canvas.height, math.ceil(eighths / 8))):
        y = canvas.height - 1 - step if blocks is RISING else step
        canvas.put(x, y, blocks[min(8, eighths - 8 * step)], ink)
