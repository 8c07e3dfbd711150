"""The learning curves of finished trainings, made fit to read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tdtui.arrays import Floats
from tdtui.experiments.chart import MEASURE_LABELS, Chart, Plot, Series, curve
from tdtui.experiments.comparison import labels, settings_in_use
from tdtui.experiments.result import Result

MOST_TOGETHER = 6  # curves, beyond which each algorithm gets a plot of its own
MOST_PLOTS = 6
SMOOTH_ENOUGH = 0.02  # the noise that may be left, as a share of the height of the plot
WINDOWS: list[int] = [size * 10**power for power in range(7) for size in (1, 2, 5)]


def learning_curves(results: Sequence[Result], asked: Sequence[str] = ()) -> Chart:
    """Of the measures that were `asked` for or else of the return or, if that never changes, of
    the episodes' length."""
    first = results[0]
    returns = np.concatenate([result.mean["return"] for result in results])
    usual = "length" if returns.min() == returns.max() and first.episodes > 1 else "return"
    measures = [measure for measure in first.mean if measure in asked] or [usual]
    plots = [plot for measure in measures for plot in _plots(results, measure, len(measures))]
    return chart_of(results, plots)


def chart_of(results: Sequence[Result], plots: list[Plot]) -> Chart:
    first = results[0]
    settings = {name: v[0] if len(v) == 1 else v for name, v in settings_in_use(results).items()}
    return Chart(
        name=first.world.name,
        title=f"Learning on {first.world.name}",
        plots=plots,
        settings={"runs": first.runs, "episodes": first.episodes, **settings},
        truncated=sum(result.truncated for result in results),
    )


def _plots(results: Sequence[Result], measure: str, measures: int) -> list[Plot]:
    series = [curve(*each, measure) for each in zip(labels(results), results, strict=True)]
    y_label = MEASURE_LABELS.get(measure, f"share of runs that go {measure}")
    window = 1 if measure == "rms_error" else _window(series)  # it has no luck of its own
    series = [_smoothed(each, window) for each in series]
    notes = [f"smoothed over {window:,} episodes"] if window > 1 else []
    y_range = _without_outliers(series) if measure in ("return", "length") else None
    if y_range and any(s.y.min() < y_range[0] or s.y.max() > y_range[1] for s in series):
        notes.append("outliers are off the scale")
    plot = Plot(measure, "episode", y_label, series, y_range, note=", ".join(notes))

    titles = list(dict.fromkeys(result.method.title for result in results))
    if len(series) <= MOST_TOGETHER or not 1 < len(titles) <= MOST_PLOTS // measures:
        return [plot]
    everything = np.concatenate([each.y for each in series])
    everything = everything[np.isfinite(everything)]
    if y_range is None and len(everything) and everything.min() < everything.max():
        margin = np.ptp(everything) / 20
        plot = replace(plot, y_range=(everything.min() - margin, everything.max() + margin))
    return [_part(plot, results, title) for title in titles]


def _part(plot: Plot, results: Sequence[Result], title: str) -> Plot:
    """One algorithm's curves, so that a setting has the same colour in every plot."""
    own = [
        replace(series, label=series.label.removeprefix(f"{title}, "))
        for series, result in zip(plot.series, results, strict=True)
        if result.method.title == title
    ]
    return replace(plot, series=own, title=title)


def _window(series: list[Series]) -> int:
    """The fewest episodes whose mean is more trend than noise."""
    episodes = len(series[0].y)
    allowed = [window for window in WINDOWS if window <= episodes // 5]
    if len(allowed) < 2 or not all(np.isfinite(each.y).all() for each in series):
        return 1
    trends = [_smoothed(each, allowed[-1]) for each in series]
    low, high = _without_outliers(trends) or (0.0, 0.0)
    later = episodes // 4  # the early change is learning, and not noise
    noise = max(float(np.diff(each.y[later:]).std()) / 2**0.5 for each in series)
    fine = (window for window in allowed if noise / window**0.5 <= SMOOTH_ENOUGH * (high - low))
    return next(fine, allowed[-1])


def _smoothed(series: Series, window: int) -> Series:
    """It loses its intervals, which were those of single episodes."""
    if window == 1:
        return series
    return replace(series, y=_centred_mean(series.y, window), ci95=None)


def _centred_mean(values: Floats, window: int) -> Floats:
    """The window narrows toward the first episode, so that the early rise stays where it was."""
    episodes, totals = np.arange(len(values)), np.r_[0, values.cumsum()]
    start = episodes - np.minimum(window // 2, episodes // 2)
    stop = np.minimum(start + np.minimum(window, episodes + 1), len(values))
    return np.asarray((totals[stop] - totals[start]) / (stop - start))


def _without_outliers(series: list[Series]) -> tuple[float, float] | None:
    """The first few episodes can be a hundred times worse than the rest, and would flatten it."""
    if len(series[0].y) < 50:
        return None
    low = min(float(np.quantile(s.y, 0.04)) for s in series)
    high = max(float(np.quantile(s.y, 0.96)) for s in series)
    margin = (high - low) / 3
    low = max(low - 4 * margin, min(s.y.min() for s in series))
    high = min(high + 4 * margin, max(s.y.max() for s in series))
    return (low - margin / 10, high + margin / 10) if margin else None
