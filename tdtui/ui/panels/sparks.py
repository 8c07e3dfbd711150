"""Small bar charts, one value to a column."""

from itertools import groupby

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import level

BLOCKS = " ▁▂▃▄▅▆▇█"
PLAIN_HANGING = " ''||||||"


def draw_bars(canvas: Canvas, values: Floats, low: float, high: float, ink: str) -> None:
    """From the bottom. The lowest value still has a sliver."""
    eighths = [1 + level(value, low, high, 8 * canvas.height) for value in values.tolist()]
    _draw_columns(canvas, eighths, [ink] * len(eighths), hanging=False)


def draw_signed(canvas: Canvas, values: Floats, largest: float, inks: list[str]) -> None:
    """Positive values rise from the middle, and negative ones hang from it."""
    half = canvas.height // 2
    canvas.put(0, half - 1, "▁" * canvas.width, "frame")
    for sign, top in ((1, 0), (-1, half)):
        sizes = (sign * values).tolist()
        eighths = [max(1, level(x, 0, largest, 8 * half + 1)) if x > 0 else 0 for x in sizes]
        _draw_columns(canvas.rows_from(top, half), eighths, inks, hanging=sign < 0)
    for x, value in enumerate(values.tolist()):
        if abs(value) > 1.001 * largest:  # off the scale
            canvas.put(x, 0 if value > 0 else 2 * half - 1, "▲" if value > 0 else "▼", inks[x])


def _draw_columns(canvas: Canvas, eighths: list[int], inks: list[str], hanging: bool) -> None:
    """What lies between the bars is left as it is."""
    for step in range(canvas.height):
        y = step if hanging else canvas.height - 1 - step
        cells = [
            _block(min(8, max(0, size - 8 * step)), ink, hanging, canvas.terminal.ascii)
            for size, ink in zip(eighths, inks, strict=True)
        ]
        x = 0
        for ink, run in groupby(cells, key=lambda cell: cell[1]):
            glyphs = "".join(glyph for glyph, _ in run)
            if ink:
                canvas.put(x, y, glyphs, ink)
            x += len(glyphs)


def _block(eighths: int, ink: str, hanging: bool, ascii: bool) -> tuple[str, str]:
    if not eighths:
        return " ", ""
    if not hanging:
        return BLOCKS[eighths], ink
    if ascii:
        return PLAIN_HANGING[eighths], ink
    return BLOCKS[8 - eighths], f"{ink} reverse"  # there are no blocks that hang by eighths
