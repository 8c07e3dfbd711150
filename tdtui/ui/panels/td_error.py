"""The TD error: the latest as a number and a bar, and those before it."""

import numpy as np

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, fit, level, robust_range
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.sparks import draw_bars, draw_signed

NOISE = 1e-11  # what rounding leaves of a value that has settled
FINEST = 0.01  # the scale never zooms in further, so that a settled run looks flat


def draw_td_error(canvas: Canvas, lane: Lane) -> None:
    recent = lane.errors[-max(1, canvas.width - 4) :]
    if lane.sweep:
        _draw_changes(canvas, lane)
        return
    known = lane.errors[~np.isnan(lane.errors)]
    largest = max(FINEST, robust_range(abs(recent[abs(recent) > NOISE]))[1])
    inside = canvas.framed("TD error", f"±{brief(largest)}")
    error = float(known[-1]) if len(known) and abs(known[-1]) > NOISE else 0.0
    fresh = len(recent) and not np.isnan(recent[-1])
    ink = "dim" if not fresh else "bold " + ("bad" if error < 0 else "good" if error else "")
    tiny = 0 < abs(error) < 0.005 and largest < 0.05
    number = f"{error:+.1e}" if tiny or abs(error) >= 1e4 else f"{error:+.2f}"
    x = inside.line(0, 0, ("δ = ", "dim"), (f"{number:8}", ink))
    half = (inside.width - x - 2) // 2
    length = level(abs(error), 0, largest, half + 1) if fresh else 0
    middle = inside.width - half - 1
    bar = "█" * (length - 1) + ("▶" if abs(error) > largest else "█") * bool(length)
    if error < 0:
        inside.put(middle - length, 0, bar[::-1].replace("▶", "◀"), "bad")
    else:
        inside.put(middle + 1, 0, bar, "good")
    inside.put(middle, 0, "│", "frame")
    if inside.height >= 3:
        draw_signed(inside.part(0, 1, inside.width, inside.height - 1), recent, largest)


def _draw_changes(canvas: Canvas, lane: Lane) -> None:
    inside = canvas.framed("Largest change")
    recent = lane.errors[-max(1, inside.width) :]
    if len(recent):
        inside.write(0, 0, f"{fit(recent[-1], 10, 4)} in the last sweep")
        draw_bars(inside.part(0, 1, inside.width, inside.height - 1), recent, 0, recent.max())
