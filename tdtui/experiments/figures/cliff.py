"""Example 6.6 and Figure 6.3: the cliff."""

from typing import Any

import numpy as np

from tdtui.experiments.chart import Plot, Series, curve
from tdtui.experiments.figures.figure import Figure, over
from tdtui.experiments.result import Result
from tdtui.planning.paths import greedy_path

ALPHAS = [round(0.05 * i, 2) for i in range(2, 21)]


class Cliff(Figure):
    name = "cliff"
    title = "Example 6.6: Sarsa and Q-learning on the cliff"
    notice = (
        "Q-learning finds the shortest path but falls off it when it explores, "
        "so Sarsa, on its safer path, earns more."
    )
    world_name = "cliff"
    book_runs = 500
    episodes = 500
    shared = {"alpha": 0.5, "gamma": 1.0, "epsilon": 0.1}

    def plan(self) -> None:
        for algo in ("sarsa", "q-learning"):
            self.training({"algo": algo})

    def plots(self) -> list[Plot]:
        results = [training.result() for training in self.trainings]
        returns = [curve(result.method.title, result, "return") for result in results]
        paths = [self.path(result) for result in results if result.runs]
        board = self.world.board
        return [
            Plot("return", "episode", "sum of rewards in the episode", returns, (-100, 0)),
            Plot("paths", "column", "greedy paths from the mean Q", paths, board=board),
        ]

    def path(self, result: Result) -> Series:
        board, model = self.world.board, self.world.model
        assert board and model
        moves = greedy_path(self.world, result.learned).moves
        ends = [model.landing[self.world.first[s] + action] for s, action in moves.items()]
        rows, columns = np.array([board.place(s) for s in [model.starts[0], *ends]], float).T
        return Series(f"{result.method.title} path", columns, rows)


class StepSize(Figure):
    name = "step-size"
    title = "Figure 6.3: interim and asymptotic performance on the cliff, by α"
    notice = (
        "Expected Sarsa does best at every α, even at 1, where the noise of its sampled next "
        "action ruins Sarsa."
    )
    world_name = "cliff"
    book_runs = 50_000
    episodes = 100
    shared = {"gamma": 1.0, "epsilon": 0.1}

    def plan(self) -> None:
        self.long = {"episodes": 100_000, "runs": min(self.runs, 10)}
        self.lines = {
            (stage, algo): [
                self.training({"algo": algo, "alpha": alpha}, summing=True, **job)
                for alpha in ALPHAS
            ]
            for stage, job in (("interim", {}), ("asymptotic", self.long))
            for algo in ("sarsa", "q-learning", "expected-sarsa")
        }

    def settings(self) -> dict[str, Any]:
        return super().settings() | {f"asymptotic_{name}": n for name, n in self.long.items()}

    def plots(self) -> list[Plot]:
        series = [
            over(ALPHAS, line, "return", label, colour=i % 3, dashed=stage == "interim")
            for i, ((stage, _), line) in enumerate(self.lines.items())
            for label in [f"{line[0].method.title}, {stage}"]
        ]
        return [Plot("return", "α", "sum of rewards per episode", series, (-160, 0))]
