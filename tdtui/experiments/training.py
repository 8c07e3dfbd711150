"""Many runs of one algorithm with one set of settings, and what came of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from tdtui.arrays import Floats
from tdtui.background import interruptibly
from tdtui.errors import BadInput, unknown
from tdtui.experiments.block import Block, Tallies, Tally
from tdtui.experiments.trace import Trace
from tdtui.learning.catalog import Method
from tdtui.learning.choosing import find_method
from tdtui.settings import Range, Settings
from tdtui.worlds.world import World

EPISODES = Range(1, 10_000_000, whole=True)
RUNS = Range(1, 10**12, whole=True)


@dataclass(frozen=True, eq=False)
class Result:
    """What `tdtui.train` returns. Curves have one entry an episode, averaged over the runs."""

    world: World
    settings: Settings
    runs: int
    episodes: int
    steps: int
    seconds: float
    truncated: int
    mean: dict[str, Floats]
    ci95: dict[str, Floats | None]  # half-widths; None for a single run
    learned: Floats
    method: Method

    @property
    def q(self) -> Floats | None:
        """The final `q[state, action]`, averaged over the runs. None after prediction."""
        return None if self.method.predicts else self.world.matrix(self.learned)

    @property
    def v(self) -> Floats:
        """The final V after prediction, else the largest of each state's action values."""
        return self.learned if self.q is None else self.q.max(axis=1)

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "world": self.world.name,
            "algo": self.settings.algo,
            "settings": self.settings.as_dict(),
            "runs": self.runs,
            "episodes": self.episodes,
            "steps": self.steps,
            "seconds": self.seconds,
            "truncated": self.truncated,
            "mean": self.mean,
            "ci95": self.ci95,
            **self.world.labels(),
        }
        if self.runs == 1 and self.method.predicts:
            data["v"] = self.learned
        elif self.runs == 1:
            data["q"] = self.world.split(self.learned)
        return data


class Training:
    """The work is cut into blocks of runs. Their sizes depend on nothing but the work, and they
    are added up in order, so that any number of threads gives the same result."""

    def __init__(
        self,
        world: World,
        settings: Settings,
        episodes: int = 500,
        runs: int = 1,
        measures: Sequence[str] = (),
        cumulative: bool = False,
        trace: BinaryIO | None = None,
    ) -> None:
        self.trace = trace
        self.world, self.settings, self.cumulative = world, settings, cumulative
        self.episodes: int = EPISODES.read("episodes", episodes)
        self.runs: int = RUNS.read("runs", runs)
        self.method = find_method(settings.algo)
        self.counted = world.actions[world.counted[0]][world.counted[1]] if world.counted else ""
        offered = ["return", "length", "rms_error", *filter(None, [self.counted])]
        for measure in measures:
            if measure not in offered:
                raise unknown("measure", measure, offered)
        self.counting = self.counted in measures
        self.truth = self._truth() if "rms_error" in measures else None
        self.total = self.tallies()
        self.steps, self.seconds = 0, 0.0

    def _truth(self) -> Floats:
        from tdtui.planning import exact

        world, gamma = self.world, self.settings.gamma
        try:
            if self.method.predicts:
                pi = self.method.agent(world, self.settings).fixed_policy.chances
                return interruptibly(lambda report: exact.evaluate(world, pi, gamma, report)).v
            return interruptibly(lambda report: exact.solve(world, gamma, report=report)).v
        except BadInput as error:
            raise BadInput(f"rms_error needs exact values, but {error}") from None

    def shares(self) -> Iterator[range]:
        """The runs of each block. The first is alone, so that there is soon something to show."""
        worth_a_call = 100_000 // (self.episodes * self.world.pairs)
        size = max(1, worth_a_call, min(self.runs // 64, 1_000_000 // self.episodes))
        yield range(1)
        for first in range(1, self.runs, size):
            yield range(first, min(first + size, self.runs))

    def tallies(self) -> Tallies:
        measures = self.truth, self.counting, self.cumulative
        if self.trace:
            return Trace(self.trace, self.world, self.method, self.episodes, *measures)
        return Tallies(self.world, self.method, self.episodes, *measures)

    def block(self, runs: range) -> Block:
        return Block(self.world, self.settings, self.method, self.tallies(), runs)

    def absorb(self, block: Block) -> None:
        total, more = self.total, block.recorder
        for name, tally in self._by_measure(more).items():
            self._by_measure(total)[name].merge(tally, total.runs, more.runs)
        total.runs += more.runs
        total.truncated += more.truncated
        total.learned += more.learned
        self.steps += block.steps

    def _by_measure(self, tallies: Tallies) -> dict[str, Tally]:
        named = {"return": tallies.returns, "length": tallies.lengths, "rms_error": tallies.errors}
        named.setdefault(self.counted, tallies.uses)
        return {name: tally for name, tally in named.items() if tally.wanted}

    def overall(self, measure: str) -> tuple[float, float]:
        """For a cumulative training, the mean over all episodes and its interval, or NaN."""
        tally, runs = self._by_measure(self.total)[measure], self.total.runs
        ci95 = half_width(tally.squares[-1:], runs)
        mean = tally.total[-1] / (runs or np.nan)
        return mean / self.episodes, np.nan if ci95 is None else ci95[0] / self.episodes

    def result(self) -> Result:
        """Of the runs that have finished. Before the first one, every mean is NaN."""
        total, tallies = self.total, self._by_measure(self.total)
        runs = total.runs or np.nan
        return Result(
            world=self.world,
            settings=self.settings,
            runs=total.runs,
            episodes=self.episodes,
            steps=self.steps,
            seconds=self.seconds,
            truncated=total.truncated,
            mean={name: tally.total / runs for name, tally in tallies.items()},
            ci95={name: half_width(tally.squares, total.runs) for name, tally in tallies.items()},
            learned=total.learned / runs,
            method=self.method,
        )


def half_width(squares: Floats, runs: int) -> Floats | None:
    """Of the 95% interval of a mean, from the sum of squared deviations (Student's t)."""
    if runs < 2:
        return None
    from scipy.special import stdtrit

    return np.asarray(stdtrit(runs - 1, 0.975) * np.sqrt(squares / (runs - 1) / runs))
