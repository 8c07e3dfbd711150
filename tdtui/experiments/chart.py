"""A chart as data, ready to be drawn in a terminal, plotted to a file or written as a table."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tdtui.arrays import Floats
from tdtui.experiments.learned import Learned
from tdtui.experiments.result import Result
from tdtui.settings import spell_value
from tdtui.worlds.world import Board

MEASURE_LABELS = {
    "return": "sum of rewards in the episode",
    "length": "steps in the episode",
    "rms_error": "RMS error",
}


@dataclass(frozen=True)
class Series:
    label: str
    x: Floats
    y: Floats
    ci95: Floats | None = None  # half-widths
    colour: int | None = None  # series that belong together share one
    dashed: bool = False
    mark: str = ""  # its letter in a terminal, if not the next of the alphabet


@dataclass(frozen=True)
class Plot:
    name: str
    x_label: str
    y_label: str
    series: list[Series]
    y_range: tuple[float, float] | None = None
    x_names: tuple[str, ...] = ()  # for x = 0, 1, 2 …
    intervals_on_x: bool = False
    log_y: bool = False
    title: str = ""  # where several plots show the same measure
    note: str = ""  # on what has been done to the data
    board: Board | None = None  # then each series is a path on it: x is the column and y the row


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    plots: list[Plot]
    settings: dict[str, Any] = field(default_factory=dict)
    notice: str = ""
    truncated: int = 0
    learned: Learned | None = None  # to draw under the plots

    def as_json(self) -> dict[str, Any]:
        series = [
            {"plot": plot.name, "label": s.label, "x": s.x, "y": s.y, "ci95": s.ci95}
            for plot in self.plots
            for s in plot.series
        ]
        return {
            "name": self.name,
            "settings": self.settings,
            "series": series,
            "truncated": self.truncated,
            "notice": self.notice,
        }


def curve(label: str, result: Result, measure: str, **style: Any) -> Series:
    """A measure against the episode's number."""
    episodes = np.arange(1, result.episodes + 1, dtype=float)
    return Series(label, episodes, result.mean[measure], result.ci95[measure], **style)


def spell_settings(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name} {spell_value(value)}" for name, value in settings.items())


def thinned(values: Floats, most: int) -> Floats:
    """At most this many values, each the mean of a stretch."""
    if len(values) <= most:
        return values
    edges = np.linspace(0, len(values), most + 1).astype(int)
    return np.asarray(np.add.reduceat(values, edges[:-1]) / np.diff(edges))
