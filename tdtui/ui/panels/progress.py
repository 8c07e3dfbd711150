"""How the episodes have gone: the latest one by one, over the curve of the whole run."""

from itertools import product

import numpy as np

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.numbers import brief, count, robust_range
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.curves import (
    Curve,
    Measure,
    curves_of,
    draw_curves,
    draw_errors,
    greedy_score,
    measure_of,
    shows_error,
)
from tdtui.ui.panels.sparks import draw_bars

MARGIN = 6
NO_EPISODE = "Each episode will add a bar here. Press {key:episode} to finish this one."


def draw_progress(canvas: Canvas, snapshot: Snapshot) -> None:
    lane, is_race = snapshot.lane, len(snapshot.lanes) > 1
    if shows_error(snapshot):
        _draw_error(canvas, snapshot)
        return
    measure = measure_of(snapshot)
    curves = curves_of(snapshot, measure)
    if is_race:
        note = f"per episode, mean of the last {curves[snapshot.view.lane].window:,}"
        inside = canvas.framed(measure.title, note if lane.episodes else "", "per episode")
        draw_curves(inside, snapshot, measure, curves)
        if max(each.episodes for each in snapshot.lanes) < 2:
            inside.paragraph(0, "Each learner gets a curve, once it has ended two episodes.", "dim")
        return

    inside = canvas.framed(measure.title, measure.note)
    _draw_foot(canvas.part(1, canvas.height - 1, canvas.width - 2, 1), lane, measure)
    [curve] = curves
    if not len(curve.means):
        so_far = brief(lane.total_reward), "reward bold"
        inside.line(0, 0, ("reward so far ", "dim"), so_far)
        if measure.best is not None:
            inside.write(0, 1, f"best {measure.spell(measure.best)}", "dim")
        if len(inside.wrapped((NO_EPISODE, ""))) <= inside.height - 3:
            inside.paragraph(3, NO_EPISODE, "dim")
        return
    y = _draw_latest(inside.rows_from(0, max(1, min(inside.height // 4, 4))), lane, measure)
    y += 1 if inside.height > 13 else 0
    if len(curve.means) > 1 and (curve.window > 1 or inside.height > y + 3):
        inside.line(0, y, *inside.fitting(*_captions(curve, measure)))
        draw_curves(inside.rows_from(y + 1), snapshot, measure, curves)


def _draw_foot(canvas: Canvas, lane: Lane, measure: Measure) -> None:
    """On the frame: the key to ✗, and the greedy score."""
    has_falls = lane.progress is not None and lane.progress.fell[-canvas.width :].any()
    keys = [[(" ✗", "danger"), (f" {words} ", "dim")] for words in ("had a fall", "fall")]
    score = greedy_score(lane, measure)
    names = ["greedy policy:", "if greedy:"] if score else []
    scores = [[(f" {name} ", "dim"), (f"{score} ", "bold")] for name in names]
    ways = product(scores or [[]], keys if has_falls else [[]])
    canvas.line(0, 0, *canvas.fitting(*(one + other for one, other in ways), *scores[-1:]))


def _captions(curve: Curve, measure: Measure) -> list[list[Phrase]]:
    if curve.window == 1:
        return [[("all so far:", "dim")]]
    mean, window = (measure.spell(curve.means[-1]), f"{measure.ink} bold"), count(curve.window)
    wordings = [f"mean of the last {curve.window:,}", f"mean of last {window}", f"mean of {window}"]
    return [[(f"{text}: ", "dim"), mean] for text in wordings]


def _draw_latest(canvas: Canvas, lane: Lane, measure: Measure) -> int:
    """A bar for each episode, and ✗ for one with a fall. Returns the rows that it took."""
    assert lane.progress
    recent = measure.tally(lane.progress).recent
    last = brief(recent[-1])
    if measure.is_share:
        last = "yes" if recent[-1] else "no"
    if canvas.height > 2:
        bars = canvas.part(MARGIN, 1, canvas.width, canvas.height)
        shown = min(len(recent), bars.width)
        wordings = f"each of the last {shown}; latest ", f"last {shown}; latest "
        canvas.line(0, 0, *canvas.fitting(*([(text, "dim"), (last, "bold")] for text in wordings)))
    else:
        canvas.write(0, 0, "last", "dim")
        bars = canvas.part(5, 0, canvas.width - 6 - max(4, len(last)), 1)
        shown = min(len(recent), bars.width)
        canvas.write(6 + shown, 0, last, "bold")
    if not shown:
        return 1

    recent, fell = recent[-shown:], lane.progress.fell[-shown:]
    low, high = robust_range(recent[~fell] if not fell.all() else recent)
    if measure.is_share:
        low, high = 0.0, 1.0
    elif low >= high:
        low, high = (2 * high, high) if high < 0 else (0.0, high or 1.0)
    draw_bars(bars, np.where(fell, low, recent), low, high, measure.ink)
    for x in np.flatnonzero(fell).tolist():
        bars.put(x, bars.height - 1, "✗", "danger")
    if bars.height == 1:
        return 1
    for y, value in ((1, high), (canvas.height - 1, low)):
        canvas.write(0, y, brief(value)[: MARGIN - 1].rjust(MARGIN - 1), "dim")
    return canvas.height


def _draw_error(canvas: Canvas, snapshot: Snapshot) -> None:
    accuracy = snapshot.lane.accuracy
    assert accuracy
    inside = canvas.framed("Error", "RMS distance from the true values", "from the truth", "RMS")
    if len(snapshot.lanes) == 1:
        inside.line(0, 0, ("now ", "dim"), (brief(accuracy.rms[-1]), "bold"))
        inside = inside.rows_from(1)
    draw_errors(inside, snapshot)
