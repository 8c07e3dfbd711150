"""Many runs of one algorithm with one set of settings, and what came of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tdtui.arrays import Floats
from tdtui.errors import BadInput, unknown
from tdtui.experiments.block import Block, Tally
from tdtui.learning.agent import Agent
from tdtui.learning.algorithms import find_algorithm
from tdtui.settings import Range, Settings
from tdtui.worlds.world import World

EPISODES = Range("episodes", "in each run", 1, 10_000_000, whole=True)
RUNS = Range("runs", "to average over", 1, 10**12, whole=True)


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
    algorithm: type[Agent]

    @property
    def q(self) -> Floats | None:
        """The final `q[state, action]`, averaged over the runs. None after prediction."""
        return None if self.algorithm.predicts else self.world.matrix(self.learned)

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
        if self.runs == 1 and self.algorithm.predicts:
            data["v"] = self.learned
        elif self.runs == 1:
            data["q"] = self.world.split(self.learned)
        return data


class Training:
    """The work is cut into blocks of runs. Their sizes depend on nothing but the work, and they
    are added up in order, so that any number of threads gives the same result."""

    block_type: type[Block] = Block

    def __init__(
        self,
        world: World,
        settings: Settings,
        episodes: int = 500,
        runs: int = 1,
        measures: Sequence[str] = (),
        cumulative: bool = False,
    ) -> None:
        self.world, self.settings, self.cumulative = world, settings, cumulative
        self.episodes: int = EPISODES.read("episodes", episodes)
        self.runs: int = RUNS.read("runs", runs)
        self.algorithm = find_algorithm(settings.algo)
        self.counted = world.actions[world.counted[0]][world.counted[1]] if world.counted else ""
        offered = ["return", "length", "rms_error", *filter(None, [self.counted])]
        for measure in measures:
            if measure not in offered:
                raise unknown("measure", measure, offered)
        self.counting = self.counted in measures
        self.truth = self._truth() if "rms_error" in measures else None
        self.total = self.block(range(0))
        self.seconds = 0.0

    def _truth(self) -> Floats:
        from tdtui.learning import exact

        try:
            if self.algorithm.predicts:
                policy = self.algorithm(self.world, self.settings).policy.values
                return exact.evaluate(self.world, policy, self.settings.gamma).v
            return exact.solve(self.world, self.settings.gamma).v
        except BadInput as error:
            raise BadInput(f"rms_error needs exact values, but {error}") from None

    def shares(self) -> Iterator[range]:
        """The runs of each block. The first is alone, so that there is soon something to show."""
        worth_a_call = 100_000 // (self.episodes * self.world.pairs)
        size = max(1, worth_a_call, min(self.runs // 64, 1_000_000 // self.episodes))
        yield range(1)
        for first in range(1, self.runs, size):
            yield range(first, min(first + size, self.runs))

    def block(self, runs: range) -> Block:
        measuring = self.truth, self.counting, self.cumulative
        return self.block_type(
            self.world, self.settings, self.algorithm, self.episodes, runs, *measuring
        )

    def absorb(self, block: Block) -> None:
        total = self.total
        for name, tally in self._tallies(block).items():
            self._tallies(total)[name].merge(tally, total.runs, block.runs)
        total.runs += block.runs
        total.steps += block.steps
        total.truncated += block.truncated
        total.learned += block.learned

    def _tallies(self, block: Block) -> dict[str, Tally]:
        named = {"return": block.returns, "length": block.lengths, "rms_error": block.errors}
        named.setdefault(self.counted, block.uses)
        return {name: tally for name, tally in named.items() if tally.wanted}

    def overall(self, measure: str) -> tuple[float, float]:
        """For a cumulative training, the mean over all episodes and its interval, or NaN."""
        tally, runs = self._tallies(self.total)[measure], self.total.runs
        ci95 = half_width(tally.squares[-1:], runs)
        mean = tally.total[-1] / (runs or np.nan)
        return mean / self.episodes, np.nan if ci95 is None else ci95[0] / self.episodes

    def result(self) -> Result:
        """Of the runs that have finished. Before the first one, every mean is NaN."""
        total, tallies = self.total, self._tallies(self.total)
        runs = total.runs or np.nan
        return Result(
            world=self.world,
            settings=self.settings,
            runs=total.runs,
            episodes=self.episodes,
            steps=total.steps,
            seconds=self.seconds,
            truncated=total.truncated,
            mean={name: tally.total / runs for name, tally in tallies.items()},
            ci95={name: half_width(tally.squares, total.runs) for name, tally in tallies.items()},
            learned=total.learned / runs,
            algorithm=self.algorithm,
        )


def half_width(squares: Floats, runs: int) -> Floats | None:
    """Of the 95% interval of a mean, from the sum of squared deviations (Student's t)."""
    if runs < 2:
        return None
    from scipy.special import stdtrit

    return np.asarray(stdtrit(runs - 1, 0.975) * np.sqrt(squares / (runs - 1) / runs))
