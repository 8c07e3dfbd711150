"""Is it learning? What is worth measuring in this world, and its curve."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, percent
from tdtui.drawing.plots import Area, draw_plot
from tdtui.experiments.chart import Plot, Series
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane, Progress, Tally

WINDOWS = (1, 2, 5, 10, 20, 50, 100)  # episodes, or buckets of them, in a moving mean


class Measure(NamedTuple):
    title: str
    tally: Callable[[Progress], Tally]
    ink: str
    best: float | None = None
    is_share: bool = False  # of the episodes, each of which counts as 0 or 1
    log: bool = False
    note: str = "per episode"

    def spell(self, value: float) -> str:
        return percent(round(value, 2)) if self.is_share else brief(value)


class Curve(NamedTuple):
    episodes: Floats
    means: Floats
    window: int  # the episodes in the last of those means


def measure_of(snapshot: Snapshot) -> Measure:
    lane, world = snapshot.lane, snapshot.lane.world
    if world.counted:
        state, action = world.counted
        names, best, note = world.actions[state], None, "per episode"
        if lane.true_values and not lane.true_values.best[world.first[state] + action]:
            note = "a mistake"
            if isinstance(lane.settings.epsilon, float) and not lane.settings.is_softmax:
                best = lane.settings.epsilon / len(names)  # exploring alone takes it that often
        title = f"Takes {names[action]}"
        return Measure(
            title, lambda progress: progress.uses, "measure", best, is_share=True, note=note
        )
    if world.pays_the_same:
        return Measure("Steps", lambda progress: progress.lengths, "measure", log=True)
    return Measure("Reward", lambda progress: progress.returns, "reward", snapshot.best_return)


def greedy_score(lane: Lane, measure: Measure) -> str:
    """What an episode would come to with no exploring. Empty where that is not known."""
    score = lane.greedy
    if score is None or measure.is_share:
        return ""
    if math.isinf(score.steps):
        return "stuck"
    return brief(score.steps if measure.log else round(score.total, 9))


def shows_error(snapshot: Snapshot) -> bool:
    """A fixed policy never earns more, so there progress is in the values alone."""
    return all(lane.predicts and lane.accuracy for lane in snapshot.lanes)


def curves_of(snapshot: Snapshot, measure: Measure) -> list[Curve]:
    """Each learner's moving mean, all over about the same number of episodes."""
    tallies = [(lane, measure.tally(lane.progress)) for lane in snapshot.lanes if lane.progress]
    fewest = min((tally for _, tally in tallies), key=lambda tally: tally.counts.sum())
    buckets = max(window for window in WINDOWS if window <= max(1, len(fewest.sums) / 4))
    window = buckets * int(fewest.counts[:1].sum() or 1)
    return [_moving_mean(tally, window, lane.episodes) for lane, tally in tallies]


def _moving_mean(tally: Tally, window: int, episodes: int) -> Curve:
    if not len(tally.sums):
        return Curve(tally.sums, tally.sums, 0)
    span = min(len(tally.sums), max(1, round(window / tally.counts[0])))
    totals, counts = np.r_[0, tally.sums.cumsum()], np.r_[0, tally.counts.cumsum()]
    sizes = counts[span:] - counts[:-span]
    unnoted = episodes - counts[-1]
    return Curve(counts[span:] + unnoted, (totals[span:] - totals[:-span]) / sizes, int(sizes[-1]))


def draw_curves(canvas: Canvas, snapshot: Snapshot, measure: Measure, curves: list[Curve]) -> None:
    known = np.concatenate([curve.means for curve in curves])
    if max(len(curve.means) for curve in curves) < 2 or not np.isfinite(known).all():
        return
    series = [Series("", curve.episodes, curve.means) for curve in curves]
    inks = [f"line{index}" for index in range(len(curves))] if curves[1:] else [measure.ink]
    low, high = float(known.min()), float(known.max())
    if measure.best is not None and np.isfinite(measure.best):
        low, high = min(low, measure.best), max(high, measure.best)
        episodes = np.concatenate([curve.episodes for curve in curves])
        ends = np.array([episodes.min(), episodes.max()])
        series.append(Series("", ends, np.full(2, measure.best), dashed=True))
        inks.append("frame")
    if not measure.log:  # the first episodes can be so bad that they would flatten the rest
        later = np.concatenate([curve.means[(len(curve.means) + 5) // 8 :] for curve in curves])
        low = max(low, high - 2.5 * (high - later.min())) if later.min() < high else low
    if measure.is_share:
        low, high = 0.0, 1.0
    plot = Plot("", "episode", "", series, (low, high) if low < high else None, log_y=measure.log)
    area = draw_plot(canvas, plot, legend=False, inks=inks, spell=measure.spell)
    if area and inks[-1] == "frame":
        assert measure.best is not None
        _label_best(area, measure.best, measure.spell)
    if area and not curves[1:]:
        _mark_switches(area, snapshot.lane)


def draw_errors(canvas: Canvas, snapshot: Snapshot) -> None:
    known = [lane.accuracy for lane in snapshot.lanes if lane.accuracy]
    series = [Series("", accuracy.steps, accuracy.rms) for accuracy in known]
    errors = np.concatenate([accuracy.rms for accuracy in known])
    largest = float(errors[np.isfinite(errors)].max(initial=0))
    if largest and len(known[0].rms) > 1:
        inks = [] if known[1:] else ["measure"]
        draw_plot(canvas, Plot("", "step", "", series, (0, largest)), legend=False, inks=inks)


def _label_best(area: Area, best: float, spell: Callable[[float], str]) -> None:
    """On its line, where no curve is."""
    canvas, y = area.canvas, area.scale.row(best)
    label = "best" if best in area.scale.ticks else f"┄ best: {spell(best)}"
    inks = [canvas.ink_at(x, y) for x in range(canvas.width)]
    for x in range(canvas.width - len(label)):
        if set(inks[x : x + len(label) + 1]) <= {"frame", ""}:
            canvas.write(x, y, f"{label} ", "dim")
            return


def _mark_switches(area: Area, lane: Lane) -> None:
    assert lane.progress
    canvas = area.canvas
    for episode, title in lane.progress.marks[-20:]:
        x, name = max(0, area.column(episode)), title.removesuffix("-learning")
        for y in range(canvas.height):
            if canvas.ink_at(x, y) in ("", "frame"):
                canvas.put(x, y, "┊", "dim")
        start = x + 1 if x + len(name) < canvas.width else max(0, x - len(name))
        canvas.write(start, canvas.height - 1, name, "dim")
