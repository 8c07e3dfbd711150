"""A comparison as one score for each combination, plotted against one of its settings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tdtui.experiments.chart import MEASURE_LABELS, Chart, Plot, Series
from tdtui.experiments.comparison import label_of, labels, settings_of
from tdtui.experiments.curves import chart_of
from tdtui.experiments.result import Result
from tdtui.settings import spell_value


def scores_against(results: Sequence[Result], name: str, asked: Sequence[str] = ()) -> Chart:
    """A measure's score is its mean over all the episodes, as in the book's Figure 6.3."""
    plots = []
    for measure in asked or ["return"]:
        y_label = f"{MEASURE_LABELS.get(measure, measure)}, mean of all episodes"
        scores = [result.overall[measure] for result in results]
        plots.append(_plot(results, name, measure, y_label, scores))
    if results[0].greedy:
        scores = [(result.greedy["return"], np.nan) for result in results if result.greedy]
        plots.append(_plot(results, name, "greedy", "return of the greedy policy", scores))
    chart = chart_of(results, plots)
    return replace(chart, title=f"{chart.title}, by {label_of(name)}")


def _plot(
    results: Sequence[Result],
    name: str,
    measure: str,
    y_label: str,
    scores: list[tuple[float, float]],
) -> Plot:
    values = [settings_of(result)[name] for result in results]
    distinct = list(dict.fromkeys(values))
    are_numbers = all(type(value) in (int, float) for value in distinct)
    lines: dict[str, list[tuple[float, float, float]]] = {}
    for label, value, score in zip(labels(results, name), values, scores, strict=True):
        x = value if are_numbers else distinct.index(value)
        lines.setdefault(label, []).append((x, *score))
    series = []
    for label, points in lines.items():
        x, y, ci95 = np.array(sorted(points), float).T
        series.append(Series(label, x, y, None if np.isnan(ci95).all() else ci95))
    names = () if are_numbers else tuple(map(spell_value, distinct))
    return Plot(measure, label_of(name), y_label, series, x_names=names)
