"""A block of consecutive runs, and the tallies of their episodes."""

import math
from typing import Final

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.compiler.fields import Compilable, in_range
from tdtui.generators import OwnGenerators
from tdtui.learning.agent import Agent
from tdtui.learning.catalog import Method
from tdtui.learning.environment import Transition
from tdtui.learning.loop import Recorder, Run
from tdtui.settings import Settings
from tdtui.worlds.world import NONE, World


class Tally(Compilable):
    """For each episode, a measure's sum over runs and its squared deviations (Youngs–Cramer)."""

    wanted: Final[bool]
    cumulative: Final[bool]  # tally each run's sum so far, in place of the episode's own number
    so_far: float
    total: Floats
    squares: Floats

    def __init__(self, episodes: int, wanted: bool = True, cumulative: bool = False) -> None:
        self.wanted, self.cumulative, self.so_far = wanted, cumulative, 0.0
        self.total = np.zeros(episodes * wanted)
        self.squares = np.zeros(episodes * wanted)

    @in_range
    def add(self, episode: int, x: float, earlier_runs: float, weight: float) -> None:
        if self.cumulative:
            x = self.so_far = x + (self.so_far if episode else 0.0)
        deviation = earlier_runs * x - self.total[episode]
        self.squares[episode] += weight * deviation * deviation
        self.total[episode] += x

    def merge(self, other: "Tally", runs: int, other_runs: int) -> None:
        if runs:
            gap = other.total / other_runs - self.total / runs
            self.squares += gap * gap * (runs * other_runs / (runs + other_runs))
        self.squares += other.squares
        self.total += other.total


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

    def __init__(
        self,
        world: World,
        method: Method,
        episodes: int,
        truth: Floats | None,
        counting: bool,
        cumulative: bool,
    ) -> None:
        self.runs = self.truncated = 0
        self.weight = 0.0
        self.returns = Tally(episodes, True, cumulative)
        self.lengths = Tally(episodes, True, cumulative)
        self.errors = Tally(episodes, truth is not None, cumulative)
        self.uses = Tally(episodes, counting, cumulative)
        self.truth = np.zeros(0) if truth is None else truth
        self.judged = np.flatnonzero([] if truth is None else world.live & np.isfinite(truth))
        self.counted_state, self.counted_action = world.counted or (NONE, NONE)
        self.used = False
        self.learned = np.zeros(world.states if method.predicts else world.pairs)

    def note_move(self, run: Run, t: Transition) -> None:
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
        self.runs += 1
        self.weight = 1 / (self.runs * (self.runs + 1.0))

    @in_range
    def rms_error(self, agent: Agent) -> float:
        total = 0.0
        for i in range(len(self.judged)):
            error = agent.value(self.judged[i]) - self.truth[self.judged[i]]
            total += error * error
        return math.sqrt(total / len(self.judged))


class Block(Run):
    recorder: Tallies
    runs_wanted: int

    def __init__(
        self, world: World, settings: Settings, method: Method, tallies: Tallies, runs: range
    ) -> None:
        super().__init__(world, settings, method, tallies)
        self.first_seeds = self.seeds.state
        self.assign(tallies, runs)

    def assign(self, tallies: Tallies, runs: range) -> None:
        """Make ready for these runs. Each begins by forgetting, so a block can be used again."""
        self.recorder, self.runs_wanted, self.steps = tallies, len(runs), 0
        self.episodes = self.episodes_wanted = len(tallies.returns.total)  # so a run is to begin
        self.seeds.state = self.first_seeds
        self.seeds.skip(2 * runs.start)  # each run takes two
        self.generators = OwnGenerators(self.settings.seed, runs.start)

    def advance(self, steps: int) -> None:
        stop = self.steps + steps
        while self.recorder.runs < self.runs_wanted and self.steps < stop:
            if self.episodes == self.episodes_wanted:
                self.begin_run()
            while self.episodes < self.episodes_wanted and self.steps < stop:
                self.step()
            if self.episodes == self.episodes_wanted:
                self.recorder.note_run(self.agent)

    @property
    def finished(self) -> bool:
        return self.recorder.runs == self.runs_wanted

    @property
    def episodes_done(self) -> int:
        return self.recorder.runs * self.episodes_wanted + self.episodes % self.episodes_wanted
