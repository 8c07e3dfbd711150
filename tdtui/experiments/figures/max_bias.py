"""Figure 6.5."""

import numpy as np

from tdtui.experiments.chart import Plot, Series, curve
from tdtui.experiments.figures.figure import Figure


class MaxBias(Figure):
    name = "max-bias"
    title = "Figure 6.5: maximization bias"
    notice = (
        "Going left loses 0.1 on average, but the largest of ten noisy estimates looks good. "
        "Q-learning falls for it; Double Q-learning hardly does."
    )
    world_name = "max-bias"
    book_runs = 10_000
    episodes = 300
    shared = {"alpha": 0.1, "gamma": 1.0, "epsilon": 0.1}

    def plan(self) -> None:
        for algo in ("q-learning", "double-q"):
            self.training({"algo": algo}, measures=["left"])

    def plots(self) -> list[Plot]:
        series = [curve(each.method.title, each.result(), "left") for each in self.trainings]
        floor = np.full(self.episodes, self.shared["epsilon"] / 2)
        series.append(Series("optimal", series[0].x, floor, dashed=True))
        return [Plot("left", "episode", "share of runs that go left from A", series, (0, 1))]
