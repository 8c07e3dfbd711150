"""Figure 7.2."""

from functools import cached_property

from tdtui.experiments.chart import Plot
from tdtui.experiments.figures.figure import Figure, over
from tdtui.worlds.reader import read_world
from tdtui.worlds.world import Definition, World

STATES = 19
ALPHAS = [0.01, 0.025, *(round(0.05 * i, 2) for i in range(1, 21))]


class NStep(Figure):
    name = "n-step"
    title = "Figure 7.2: n-step TD on a 19-state walk"
    notice = "A middling n does best: neither one-step TD nor anything close to Monte Carlo."
    world_name = "19-state walk"
    book_runs = 100
    episodes = 10
    shared = {"algo": "n-step-td", "gamma": 1.0, "q0": 0.0}

    @cached_property
    def world(self) -> World:
        pays = {0: -1, STATES + 1: 1}
        moves = ",".join(
            f'{{from={s}, action="walk", to={to}, probability=0.5, reward={pays.get(to, 0)}}}'
            for s in range(1, STATES + 1)
            for to in (s - 1, s + 1)
        )
        text = f"start={(STATES + 1) // 2}\nterminal={list(pays)}\ntransitions=[{moves}]"
        return read_world(Definition("toml", self.world_name, text))

    def plan(self) -> None:
        self.lines = {
            n: [
                self.training({"n": n, "alpha": alpha}, measures=["rms_error"], cumulative=True)
                for alpha in ALPHAS
            ]
            for n in (2**power for power in range(10))
        }

    def plots(self) -> list[Plot]:
        series = [over(ALPHAS, line, "rms_error", f"n = {n}") for n, line in self.lines.items()]
        y_label = "RMS error over the first 10 episodes"
        return [Plot("rms_error", "α", y_label, series, (0.25, 0.55))]
