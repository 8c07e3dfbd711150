"""Every learner's whole history, on one pair of axes."""

import numpy as np

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, robust_range
from tdtui.drawing.plots import draw_plot
from tdtui.experiments.chart import Plot, Series
from tdtui.session.playback.snapshot import Snapshot
from tdtui.ui.panels.reward import pays_the_same, whole_history

FEWEST = 3  # episodes that make a curve


def has_curves(snapshot: Snapshot) -> bool:
    return any(lane.episodes >= FEWEST for lane in snapshot.lanes)


def draw_curves(canvas: Canvas, snapshot: Snapshot, title: str) -> None:
    lengths, best = pays_the_same(snapshot), snapshot.best_return
    note = "per episode" + ("" if best is None else f", best {brief(best)}")
    inside = canvas.framed(title, "always the same, so steps per episode" if lengths else note)
    series = []
    for lane in snapshot.lanes:
        assert lane.progress
        means = edges = np.zeros(0)
        if lane.episodes >= FEWEST:
            sums = lane.progress.lengths if lengths else lane.progress.sums
            points = max(1, min(inside.width // 4, max(10, lane.episodes // 25)))
            means, edges = whole_history(lane.progress, sums, points)
        series.append(Series("", edges[1:], means))
    ranges = np.array([robust_range(each.y) for each in series if len(each.y)] or [(0, 0)])
    low, high = ranges.min(), max(ranges.max(), ranges.max() if lengths or best is None else best)
    y_range = (low - (high - low) / 10, high) if low < high else None
    draw_plot(inside, Plot("", "episode", "", series, y_range), legend=False)


def draw_errors(canvas: Canvas, snapshot: Snapshot) -> None:
    series = [
        Series("", np.log10(lane.accuracy.steps + 1), lane.accuracy.rms)
        for lane in snapshot.lanes
        if lane.accuracy
    ]
    draw_plot(canvas, Plot("", "steps, as a power of 10", "", series), legend=False)
