"""What the figures share."""

from collections.abc import Generator
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from tdtui.experiments.chart import Chart, Plot, Series
from tdtui.experiments.pool import carry_out
from tdtui.experiments.training import RUNS, Training
from tdtui.learning.choosing import settings_for
from tdtui.settings import draw_seed, read
from tdtui.worlds.catalog import built_in
from tdtui.worlds.world import World


class Figure:
    """Make one, exhaust `work`, and ask for its `chart`, at the end or on the way."""

    name: ClassVar[str]
    title: ClassVar[str]
    notice: ClassVar[str]
    world_name: ClassVar[str]
    book_runs: ClassVar[int]
    episodes: ClassVar[int]
    shared: ClassVar[dict[str, Any]] = {}  # settings that all its curves have

    def __init__(self, runs: int | None = None, seed: int | None = None) -> None:
        self.runs: int = self.book_runs if runs is None else RUNS.read("runs", runs)
        self.seed: int = draw_seed() if seed is None else read("seed", seed)
        self.trainings: list[Training] = []
        self.plan()

    @cached_property
    def world(self) -> World:
        return built_in(self.world_name)

    def plan(self) -> None:
        """Ask for the trainings that the figure needs."""
        raise NotImplementedError

    def plots(self) -> list[Plot]:
        raise NotImplementedError

    def training(self, settings: dict[str, Any], **job: Any) -> Training:
        job = {"episodes": self.episodes, "runs": self.runs, **job}
        chosen = settings_for(self.world, seed=self.seed, **self.shared, **settings)
        self.trainings.append(Training(self.world, chosen, **job))
        return self.trainings[-1]

    def work(self, jobs: int | None = None, preview: bool = False) -> Generator[float, None, None]:
        return carry_out(self.trainings, jobs, preview)

    def settings(self) -> dict[str, Any]:
        job = {"world": self.world_name, "runs": self.runs, "episodes": self.episodes}
        return job | self.shared | {"seed": self.seed}

    def chart(self) -> Chart:
        truncated = sum(training.total.truncated for training in self.trainings)
        return Chart(self.name, self.title, self.plots(), self.settings(), self.notice, truncated)


def over(x: list[float], line: list[Training], measure: str, label: str, **style: Any) -> Series:
    """A point for each summing training: the measure's mean over all its episodes."""
    points = [training.overall(measure) for training in line]
    y, ci95 = np.array(points, float).T
    return Series(label, np.array(x), y, None if np.isnan(ci95).all() else ci95, **style)
