"""Example 6.2 and Figure 6.2: TD(0) against Monte Carlo on the five-state walk."""

from collections.abc import Generator
from functools import cached_property

import numpy as np

from tdtui.arrays import Floats
from tdtui.experiments.chart import Plot, Series, curve
from tdtui.experiments.figures.figure import Figure
from tdtui.experiments.tallies import Tally
from tdtui.experiments.training import half_width
from tdtui.learning.environment import Environment, environment_for
from tdtui.learning.parts.random import Random
from tdtui.text import plural
from tdtui.worlds.world import NONE

STATES = 5
FIRST_VALUE = 0.5


class Walk(Figure):
    world_name = "random-walk"
    book_runs = 100
    episodes = 100
    shared = {"gamma": 1.0, "q0": FIRST_VALUE}

    @cached_property
    def truth(self) -> Floats:
        from tdtui.planning.exact import solve

        return solve(self.world, 1.0).v[:STATES]

    def error(self, v: Floats) -> Floats:
        return np.asarray(np.sqrt(((v - self.truth) ** 2).mean(axis=-1)))


class RandomWalk(Walk):
    name = "random-walk"
    title = "Example 6.2: TD(0) and Monte Carlo on the random walk"
    notice = (
        "TD(0) gets closer to the true values, and sooner, than Monte Carlo does at any α here."
    )

    def plan(self) -> None:
        self.stages = [
            self.training({"algo": "td0", "alpha": 0.1}, episodes=episodes, runs=1)
            for episodes in (1, 10, 100)
        ]
        self.curves = {
            f"{label} α {alpha}": self.training(
                {"algo": algo, "alpha": alpha}, measures=["rms_error"]
            )
            for label, algo, alphas in (
                ("TD", "td0", (0.05, 0.1, 0.15)),
                ("MC", "mc", (0.01, 0.02, 0.03, 0.04)),
            )
            for alpha in alphas
        }

    def plots(self) -> list[Plot]:
        x = np.arange(float(STATES))
        values = [Series("0 episodes", x, np.full(STATES, FIRST_VALUE))]
        for stage in self.stages:
            label = plural(stage.episodes, "episode")
            values.append(Series(label, x, stage.result().v[:STATES]))
        values.append(Series("true values", x, self.truth, dashed=True))
        errors = [
            self.from_the_start(curve(label, each.result(), "rms_error", dashed="MC" in label))
            for label, each in self.curves.items()
        ]
        names = tuple(self.world.names[:STATES])
        return [
            Plot("values", "state", "value, in one run of TD(0)", values, (0, 1), x_names=names),
            Plot("rms_error", "episode", "RMS error", errors, (0, 0.25)),
        ]

    def from_the_start(self, errors: Series) -> Series:
        """The same curve, beginning with the error of the first values."""
        first = self.error(np.full(STATES, FIRST_VALUE))
        ci95 = None if errors.ci95 is None else np.r_[0.0, errors.ci95]
        x, y = np.r_[0.0, errors.x], np.r_[first, errors.y]
        return Series(errors.label, x, y, ci95, errors.colour, errors.dashed)


class Batch(Walk):
    name = "batch"
    title = "Figure 6.2: batch TD(0) and batch Monte Carlo on the random walk"
    notice = (
        "Monte Carlo fits the past returns best, yet TD(0) predicts better from the same episodes: "
        "it solves the Markov chain that they imply."
    )

    def plan(self) -> None:
        self.tallies = {"TD": Tally(self.episodes), "MC": Tally(self.episodes)}
        self.done = 0

    def work(self, jobs: int | None = None, preview: bool = False) -> Generator[float, None, None]:
        env, seeds = environment_for(self.world), Random(Random(self.seed).bits())
        while self.done < self.runs:
            env.seed(seeds)
            for tally, v in zip(self.tallies.values(), self.one_run(env), strict=True):
                run = Tally(self.episodes)
                run.total = self.error(v.reshape(self.episodes, STATES))
                tally.merge(run, self.done, 1)
            self.done += 1
            yield self.done / self.runs

    def one_run(self, env: Environment) -> tuple[Floats, Floats]:
        """Both methods' values after each episode. Each batch gets its own copy of the states,
        so that one call solves them all."""
        from tdtui.planning.batch import Experience, batch_mc, batch_td

        episodes = [_walk(env) for _ in range(self.episodes)]
        data = Experience.of(episodes, gamma=1.0)
        sizes = np.cumsum([len(episode) for episode in episodes])
        steps = np.concatenate([np.arange(size) for size in sizes])
        shift = np.repeat(np.arange(self.episodes) * STATES, sizes)
        onward = np.where(data.next_state[steps] == NONE, NONE, data.next_state[steps] + shift)
        batches = Experience(
            data.state[steps] + shift, data.reward[steps], onward, data.returns[steps]
        )
        states = self.episodes * STATES
        return batch_td(batches, states, 1.0, FIRST_VALUE), batch_mc(batches, states, FIRST_VALUE)

    def plots(self) -> list[Plot]:
        x, runs = np.arange(1.0, self.episodes + 1), self.done
        series = [
            Series(label, x, t.total / (runs or np.nan), half_width(t.squares, runs))
            for label, t in self.tallies.items()
        ]
        return [Plot("rms_error", "episodes in the batch", "RMS error", series, (0, 0.25))]


def _walk(env: Environment) -> list[tuple[int, float]]:
    steps, state = [], env.reset()
    while True:
        t = env.step(state, 0, False)
        steps.append((state, t.reward))
        if t.terminated:
            return steps
        state = t.next_state
