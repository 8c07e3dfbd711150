"""Example 6.5."""

import numpy as np

from tdtui.experiments.chart import Plot, Series
from tdtui.experiments.figures.figure import Figure


class Windy(Figure):
    name = "windy"
    title = "Example 6.5: Sarsa in the windy gridworld"
    notice = "The curve steepens: the more the agent has learned, the sooner it reaches the goal."
    world_name = "windy"
    book_runs = 1
    episodes = 170
    shared = {"alpha": 0.5, "gamma": 1.0, "epsilon": 0.1}

    def plan(self) -> None:
        self.training({"algo": "sarsa"}, cumulative=True)

    def plots(self) -> list[Plot]:
        result = self.trainings[0].result()
        episodes = np.arange(1.0, self.episodes + 1)
        series = Series("Sarsa", result.mean["length"], episodes, result.ci95["length"])
        return [Plot("episodes", "time steps", "episodes finished", [series], intervals_on_x=True)]
