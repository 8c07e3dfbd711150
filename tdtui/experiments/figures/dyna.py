"""Figure 8.2."""

from tdtui.experiments.chart import Plot, curve
from tdtui.experiments.figures.figure import Figure


class Dyna(Figure):
    name = "dyna"
    title = "Figure 8.2: Dyna-Q in the maze"
    notice = (
        "The more it plans between real steps, the fewer episodes it needs to find a short way."
    )
    world_name = "maze"
    book_runs = 30
    episodes = 50
    shared = {"algo": "dyna-q", "alpha": 0.1, "gamma": 0.95, "epsilon": 0.1}

    def plan(self) -> None:
        for planning in (0, 5, 50):
            self.training({"planning": planning})

    def plots(self) -> list[Plot]:
        series = [
            curve(f"{each.settings.planning} planning steps", each.result(), "length")
            for each in self.trainings
        ]
        return [Plot("length", "episode", "steps in the episode", series, (0, 850))]
