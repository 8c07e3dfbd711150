"""Many runs of one algorithm with one set of settings."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import BinaryIO

import numpy as np

from tdtui.accepting import Range
from tdtui.arrays import Floats
from tdtui.background import interruptibly
from tdtui.errors import BadInput, unknown
from tdtui.experiments.block import Block
from tdtui.experiments.exam import Exam, NoExam
from tdtui.experiments.result import Result
from tdtui.experiments.tallies import Tallies, Tally
from tdtui.experiments.trace import Trace
from tdtui.learning.choosing import check_together, find_method
from tdtui.settings import Settings
from tdtui.worlds.world import World

EPISODES = Range(1, 10_000_000, whole=True)
RUNS = Range(1, 10**12, whole=True)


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
        summing: bool = False,
        evaluate: int | None = None,
        trace: BinaryIO | None = None,
    ) -> None:
        self.trace, self.summing = trace, summing
        self.world, self.settings, self.cumulative = world, settings, cumulative
        self.episodes: int = EPISODES.read("episodes", episodes)
        self.runs: int = RUNS.read("runs", runs)
        self.method = find_method(settings.algo)
        self.evaluate: int = 0 if evaluate is None else EPISODES.read("evaluate", evaluate)
        self.episodes_a_run = self.episodes + self.evaluate
        check_together(world, settings, self.method, self.episodes)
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
                policy = self.method.agent(world, self.settings).fixed_policy
                answer = interruptibly(partial(exact.evaluate, world, policy.chances, gamma))
                return np.where(world.reached_by(policy.acting() > 0), answer.v, np.nan)
            answer = interruptibly(partial(exact.solve, world, gamma, 0.0))
            return np.where(world.live, answer.v, np.nan)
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
        measures = self.truth, self.counting, self.cumulative, self.summing
        if self.trace:
            return Trace(self.trace, self.world, self.method, self.episodes, *measures)
        return Tallies(self.world, self.method, self.episodes, *measures)

    def block(self, runs: range) -> Block:
        exam = Exam(self.world, self.settings, self.evaluate) if self.evaluate else NoExam()
        return Block(self.world, self.settings, self.method, self.tallies(), exam, runs)

    def absorb(self, block: Block) -> None:
        total, more = self.total, block.recorder
        for name, tally in self._by_measure(more).items():
            self._by_measure(total)[name].merge(tally, total.runs, more.runs)
        total.runs += more.runs
        total.truncated += more.truncated
        total.learned += more.learned
        total.exam.merge(more.exam)
        self.steps += block.steps

    def _by_measure(self, tallies: Tallies) -> dict[str, Tally]:
        named = {"return": tallies.returns, "length": tallies.lengths, "rms_error": tallies.errors}
        named.setdefault(self.counted, tallies.uses)
        return {name: tally for name, tally in named.items() if tally.wanted}

    def overall(self, measure: str) -> tuple[float, float]:
        """For a summing training, the mean over all episodes and its interval, or NaN."""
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
            mean={name: tally.total[: self.episodes] / runs for name, tally in tallies.items()},
            ci95={
                name: half_width(tally.squares[: self.episodes], total.runs)
                for name, tally in tallies.items()
            },
            learned=total.learned / runs,
            method=self.method,
            greedy=self._greedy(),
            overall={name: self.overall(name) for name in tallies if self.summing},
        )

    def _greedy(self) -> dict[str, float] | None:
        exam = self.total.exam
        if not exam.episodes:
            return None
        return {
            "episodes": self.evaluate,
            "return": float(exam.returns.total[0]) / exam.episodes,
            "sd": float(np.sqrt(exam.returns.squares[0] / max(exam.episodes - 1, 1))),
            "length": exam.steps / exam.episodes,
            "truncated": exam.truncated,
        }


def half_width(squares: Floats, runs: int) -> Floats | None:
    """Of the 95% interval of a mean, from the sum of squared deviations (Student's t)."""
    if runs < 2:
        return None
    from scipy.special import stdtrit

    return np.asarray(stdtrit(runs - 1, 0.975) * np.sqrt(squares / (runs - 1) / runs))
