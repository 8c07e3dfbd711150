"""A block of consecutive runs, and the tallies of their episodes."""

import math
from typing import Final

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.compiler.fields import Compilable
from tdtui.learning.agent import Agent
from tdtui.learning.environment import NONE, Transition
from tdtui.learning.run import Run
from tdtui.settings import Settings
from tdtui.worlds.world import World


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


class Block(Run):
    episodes_wanted: int
    runs_wanted: int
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
        settings: Settings,
        algorithm: type[Agent],
        episodes: int,
        runs: range,
        truth: Floats | None,
        counting: bool,
        cumulative: bool = False,
    ) -> None:
        super().__init__(world, settings, algorithm)
        self.episodes_wanted = episodes
        self.runs_wanted = len(runs)
        self.runs = self.truncated = 0
        self.weight = 0.0
        self.returns = Tally(episodes, True, cumulative)
        self.lengths = Tally(episodes, True, cumulative)
        self.errors = Tally(episodes, truth is not None, cumulative)
        self.uses = Tally(episodes, counting, cumulative)
        self.judged = np.flatnonzero(world.live)
        self.truth = np.zeros(0) if truth is None else truth
        self.counted_state, self.counted_action = world.counted or (NONE, NONE)
        self.used = False
        self.learned = np.zeros(len(self.agent.estimates()))
        self.seeds.skip(2 * runs.start)
        self.episodes = episodes  # so that `advance` begins a run

    def advance(self, steps: int) -> None:
        stop = self.steps + steps
        while self.runs < self.runs_wanted and self.steps < stop:
            if self.episodes == self.episodes_wanted:
                self.begin_run()
            while self.episodes < self.episodes_wanted and self.steps < stop:
                self.step()
            if self.episodes == self.episodes_wanted:
                self.end_run()

    def saw_move(self, t: Transition) -> None:
        if self.uses.wanted:
            self.used |= (t.state == self.counted_state) & (t.action == self.counted_action)

    def saw_episode(self, t: Transition) -> None:
        episode, runs = self.episodes - 1, float(self.runs)
        self.truncated += t.truncated
        self.returns.add(episode, self.total_reward, runs, self.weight)
        self.lengths.add(episode, float(self.length), runs, self.weight)
        if self.errors.wanted:
            self.errors.add(episode, self.rms_error(), runs, self.weight)
        if self.uses.wanted:
            self.uses.add(episode, 1.0 if self.used else 0.0, runs, self.weight)
            self.used = False
        if self.episodes < self.episodes_wanted:
            self.begin_episode()

    def end_run(self) -> None:
        learned = self.agent.learned()
        for entry in range(len(learned)):
            self.learned[entry] += learned[entry]
        self.runs += 1
        self.weight = 1 / (self.runs * (self.runs + 1.0))

    def rms_error(self) -> float:
        total = 0.0
        for i in range(len(self.judged)):
            error = self.agent.value(self.judged[i]) - self.truth[self.judged[i]]
            total += error * error
        return math.sqrt(total / len(self.judged))

    @property
    def finished(self) -> bool:
        return self.runs == self.runs_wanted
