"""What is added up over the episodes of many runs."""

import math
from typing import Final

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.compiler.fields import Compilable, in_range
from tdtui.learning.agent import Agent
from tdtui.learning.catalog import Method
from tdtui.learning.environment import Transition
from tdtui.learning.loop import FOR_EVER, Recorder, Run
from tdtui.worlds.world import NONE, World


class Tally(Compilable):
    """For each episode, a measure's sum over runs and its squared deviations (Youngs–Cramer)."""

    wanted: Final[bool]
    cumulative: Final[bool]  # tally each run's sum so far, in place of the episode's own number
    summing: Final[bool]  # also tally each run's whole sum
    so_far: float
    total: Floats
    squares: Floats

    def __init__(
        self, episodes: int, wanted: bool = True, cumulative: bool = False, summing: bool = False
    ) -> None:
        self.wanted, self.cumulative, self.summing = wanted, cumulative, summing and wanted
        self.so_far = 0.0
        places = episodes + 1 if summing else episodes  # the last is for the sum
        self.total, self.squares = np.zeros((2, places if wanted else 0))

    @in_range
    def add(self, episode: int, x: float, earlier_runs: float, weight: float) -> None:
        if self.cumulative or self.summing:
            self.so_far = x + (self.so_far if episode else 0.0)
        self.add_at(episode, self.so_far if self.cumulative else x, earlier_runs, weight)

    def end_run(self, earlier_runs: float, weight: float) -> None:
        if self.summing:
            self.add_at(len(self.total) - 1, self.so_far, earlier_runs, weight)

    @in_range
    def add_at(self, place: int, x: float, earlier_runs: float, weight: float) -> None:
        deviation = earlier_runs * x - self.total[place]
        self.squares[place] += weight * deviation * deviation
        self.total[place] += x

    def merge(self, other: "Tally", runs: int, other_runs: int) -> None:
        if runs:
            gap = other.total / other_runs - self.total / runs
            self.squares += gap * gap * (runs * other_runs / (runs + other_runs))
        self.squares += other.squares
        self.total += other.total


class ExamResults(Compilable):
    """Of the episodes that were played after learning, in all runs together."""

    episodes: int
    steps: int
    truncated: int
    returns: Tally  # with one place for them all

    def __init__(self) -> None:
        self.episodes = self.steps = self.truncated = 0
        self.returns = Tally(1)

    def add(self, total_reward: float, length: int, truncated: bool) -> None:
        earlier = float(self.episodes)
        weight = 1 / (earlier * (earlier + 1)) if earlier else 0.0
        self.returns.add(0, total_reward, earlier, weight)
        self.episodes += 1
        self.steps += length
        self.truncated += truncated

    def merge(self, other: "ExamResults") -> None:
        if other.episodes:
            self.returns.merge(other.returns, self.episodes, other.episodes)
        self.episodes += other.episodes
        self.steps += other.steps
        self.truncated += other.truncated


class Tallies(Recorder):
    runs: int  # finished
    weight: float  # of this run's deviations in a tally
    truncated: int
    returns: Tally
    lengths: Tally
    errors: Tally
    uses: Tally  # of the pair that the world counts
    judged: Final[Ints]  # the states whose error is measured
    truth: Final[Floats]
    counted_state: int
    counted_action: int
    used: bool
    learned: Floats  # the sum of the runs' final tables
    exam: ExamResults

    def __init__(
        self,
        world: World,
        method: Method,
        episodes: int,
        truth: Floats | None,  # NaN for a state that is not judged
        counting: bool,
        cumulative: bool,
        summing: bool,
    ) -> None:
        self.episodes, self.runs, self.truncated = episodes, 0, 0
        self.exam = ExamResults()
        self.weight = 0.0
        self.returns = Tally(episodes, True, cumulative, summing)
        self.lengths = Tally(episodes, True, cumulative, summing)
        self.errors = Tally(episodes, truth is not None, cumulative, summing)
        self.uses = Tally(episodes, counting, cumulative, summing)
        self.truth = np.zeros(0) if truth is None else truth
        self.judged = np.flatnonzero([] if truth is None else np.isfinite(truth))
        self.counted_state, self.counted_action = world.counted or (NONE, NONE)
        self.used = False
        self.learned = np.zeros(world.states if method.predicts else world.pairs)

    @property
    def most_steps(self) -> int:
        """Between two calls of `flush`."""
        return FOR_EVER

    def flush(self, run: Run) -> None:
        """Write out any notes that are waiting."""

    def note_move(self, run: Run, t: Transition) -> None:
        self.note_use(t)

    def note_use(self, t: Transition) -> None:
        if self.uses.wanted:
            self.used |= (t.state == self.counted_state) & (t.action == self.counted_action)

    def note_episode(self, run: Run, t: Transition) -> None:
        episode, runs = run.episodes, float(self.runs)
        self.truncated += t.truncated
        self.returns.add(episode, run.total_reward, runs, self.weight)
        self.lengths.add(episode, float(run.length), runs, self.weight)
        if self.errors.wanted:
            self.errors.add(episode, self.rms_error(run.agent), runs, self.weight)
        if self.uses.wanted:
            self.uses.add(episode, 1.0 if self.used else 0.0, runs, self.weight)
            self.used = False

    @in_range
    def note_run(self, agent: Agent) -> None:
        learned = agent.learned()
        for entry in range(len(learned)):
            self.learned[entry] += learned[entry]
        self.returns.end_run(float(self.runs), self.weight)
        self.lengths.end_run(float(self.runs), self.weight)
        self.errors.end_run(float(self.runs), self.weight)
        self.uses.end_run(float(self.runs), self.weight)
        self.runs += 1
        self.weight = 1 / (self.runs * (self.runs + 1.0))

    @in_range
    def rms_error(self, agent: Agent) -> float:
        total = 0.0
        for i in range(len(self.judged)):
            error = agent.value(self.judged[i]) - self.truth[self.judged[i]]
            total += error * error
        return math.sqrt(total / len(self.judged))
