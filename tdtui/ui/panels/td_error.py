"""The TD error: the latest as a number, over a bar for each of the last few steps."""

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, fit, round_up, signed
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane
from tdtui.session.view.pseudocode import Stage
from tdtui.session.view.rounding import Rounding
from tdtui.text import plural
from tdtui.ui.panels.sparks import draw_bars, draw_signed

FINEST = 0.01  # the scale never zooms in further, so that a settled run looks flat
MARGIN = 6


def draw_td_error(canvas: Canvas, snapshot: Snapshot) -> None:
    lane = snapshot.lane
    if lane.sweep:
        _draw_changes(canvas, lane)
        return
    recent = np.nan_to_num(lane.errors[-max(1, canvas.width - 4 - MARGIN) :])
    recent[abs(recent) < FINEST / 200] = 0
    has_bars = canvas.height >= 5 and len(recent) > 0
    notes = [f"last {plural(len(recent), 'step')}", f"last {len(recent)}"] if has_bars else []
    inside = canvas.framed("TD error", *notes)
    is_fresh = _draw_latest(inside, lane)
    if not has_bars:
        return
    largest, rows = _scale(recent), (inside.height - 1) // 2 * 2
    inks = ["error"] * (len(recent) - 1) + ["change" if is_fresh else "error"]
    draw_signed(inside.part(MARGIN, 1, inside.width, rows), recent, largest, inks)
    for y, value in ((1, largest), (rows, -largest)):
        inside.write(0, y, signed(value).rjust(MARGIN - 1), "dim")


def _draw_latest(canvas: Canvas, lane: Lane) -> bool:
    """Returns whether there is one."""
    told = lane.explanation
    if told is None or told.update is None or not told.shows(Stage.ERROR):
        under_way = told is not None and told.update is not None
        canvas.line(0, 0, ("δ = ", "dim"), ("still to come" if under_way else "none yet", "dim"))
        return False
    rounding = Rounding.of(told.update)
    error = rounding.rounded(told.update.error)
    number = [
        ("δ = ", "dim"),
        (rounding.signed(told.update.error), "error bold" if error else "bold"),
    ]
    words = ["as expected", ""]
    if error:
        how = "better" if error > 0 else "worse"
        words = [f"{how} than expected", how, ""]
    canvas.line(0, 0, *canvas.fitting(*([*number, (f"  {each}", "dim")] for each in words)))
    return told.waiting is None


def _scale(errors: Floats) -> float:
    """One fall of 100 must not flatten every other bar."""
    sizes = abs(errors[errors != 0])
    if not len(sizes):
        return 1.0
    usual = np.quantile(sizes, 0.75, method="lower")
    return round_up(max(FINEST, sizes[sizes <= 4 * usual].max()))


def _draw_changes(canvas: Canvas, lane: Lane) -> None:
    inside = canvas.framed("Largest change", "by sweep")
    recent = lane.errors[-max(1, inside.width - MARGIN) :]
    if not len(recent):
        return
    inside.line(0, 0, (fit(recent[-1], 10, 4), "error bold"), (" last sweep", "dim"))
    bars = inside.rows_from(1, 8)
    draw_bars(bars.columns_from(MARGIN), recent, 0, recent.max(), "error")
    if bars.height > 1:
        bars.write(0, 0, brief(recent.max())[: MARGIN - 1].rjust(MARGIN - 1), "dim")
        bars.write(MARGIN - 2, bars.height - 1, "0", "dim")
