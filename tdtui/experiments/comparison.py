"""Trainings side by side: every combination of some settings, on the same seeds."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from tdtui.errors import BadInput
from tdtui.experiments.chart import MEASURE_LABELS, Chart, Plot, Series, curve
from tdtui.experiments.training import EPISODES, Result
from tdtui.learning.choosing import settings_for
from tdtui.settings import Settings, differences
from tdtui.worlds.world import World

MAX_COMBINATIONS = 1000
MAX_EPISODES = 20_000_000  # in all the curves together, which take about 70 bytes each
MAX_ENTRIES = 50_000_000  # in all the final tables


def combinations(
    world: World, choices: Mapping[str, Sequence[Any]], episodes: int
) -> list[Settings]:
    if (count := math.prod(map(len, choices.values()))) > MAX_COMBINATIONS:
        raise BadInput(f"that makes {count:,} combinations, and the limit is {MAX_COMBINATIONS:,}")
    if (total := count * EPISODES.read("episodes", episodes)) > MAX_EPISODES:
        raise BadInput(
            f"{count:,} combinations make curves of {total:,} episodes in all, and the limit is "
            f"{MAX_EPISODES:,}; compare fewer at a time"
        )
    if (total := count * world.pairs) > MAX_ENTRIES:
        raise BadInput(
            f"{count:,} combinations make tables of {total:,} values in all, and the limit is "
            f"{MAX_ENTRIES:,}; compare fewer at a time"
        )
    return [
        settings_for(world, **dict(zip(choices, values, strict=True)))
        for values in product(*choices.values())
    ]


def settings_in_use(results: Sequence[Result]) -> dict[str, list[Any]]:
    """The values that each setting takes, leaving out those that no algorithm here reads."""
    read = {name for result in results for name in result.method.settings}
    each = [result.settings.as_dict() for result in results]
    names = [name for name in each[0] if name in read]
    return {name: list(dict.fromkeys(settings[name] for settings in each)) for name in names}


def labels(results: Sequence[Result]) -> list[str]:
    """Each result's algorithm, and the settings in which it differs from the others."""
    phrases = differences([result.settings for result in results], [*settings_in_use(results)])
    return [
        ", ".join([result.method.title, *own]) for result, own in zip(results, phrases, strict=True)
    ]


def learning_curves(results: Sequence[Result]) -> Chart:
    first = results[0]
    plots = []
    for measure in first.mean:
        series = [curve(*each, measure) for each in zip(labels(results), results, strict=True)]
        y_label = MEASURE_LABELS.get(measure, f"share of runs that go {measure}")
        y_range = _without_outliers(series) if measure in ("return", "length") else None
        if y_range and any(s.y.min() < y_range[0] or s.y.max() > y_range[1] for s in series):
            y_label += " (outliers cut off)"
        plots.append(Plot(measure, "episode", y_label, series, y_range))
    settings = {name: v[0] if len(v) == 1 else v for name, v in settings_in_use(results).items()}
    return Chart(
        name=first.world.name,
        title=f"Learning on {first.world.name}",
        plots=plots,
        settings={"runs": first.runs, "episodes": first.episodes, **settings},
        truncated=sum(result.truncated for result in results),
    )


def _without_outliers(series: list[Series]) -> tuple[float, float] | None:
    """The first few episodes can be a hundred times worse than the rest, and would flatten it."""
    if len(series[0].y) < 50:
        return None
    low = min(float(np.quantile(s.y, 0.04)) for s in series)
    high = max(float(np.quantile(s.y, 0.96)) for s in series)
    margin = (high - low) / 3
    low = max(low - margin, min(s.y.min() for s in series))
    high = min(high + margin, max(s.y.max() for s in series))
    return (low - margin / 10, high + margin / 10) if margin else None
