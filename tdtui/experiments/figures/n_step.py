"""Figure 7.2."""

from tdtui.experiments.chart import Plot
from tdtui.experiments.figures.figure import Figure, over

ALPHAS = [0.01, 0.025, *(round(0.05 * i, 2) for i in range(1, 21))]


class NStep(Figure):
    name = "n-step"
    title = "Figure 7.2: n-step TD on a 19-state walk"
    notice = "A middling n does best: neither one-step TD nor anything close to Monte Carlo."
    world_name = "random-walk-19"
    book_runs = 100
    episodes = 10
    shared = {"algo": "n-step-td", "gamma": 1.0, "q0": 0.0}

    def plan(self) -> None:
        self.lines = {
            n: [
                self.training({"n": n, "alpha": alpha}, measures=["rms_error"], summing=True)
                for alpha in ALPHAS
            ]
            for n in (2**power for power in range(10))
        }

    def plots(self) -> list[Plot]:
        series = [over(ALPHAS, line, "rms_error", f"n = {n}") for n, line in self.lines.items()]
        y_label = "RMS error over the first 10 episodes"
        return [Plot("rms_error", "α", y_label, series, (0.25, 0.55))]
