"""What a run keeps for the screen. None of it grows with the length of the run."""

import math

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.compiler.fields import Compilable
from tdtui.learning.agent import Agent
from tdtui.learning.environment import NO_TRANSITION, Transition
from tdtui.learning.loop import Recorder, Run
from tdtui.learning.update import NO_UPDATE, Update
from tdtui.worlds.world import NONE, World

RECENT = 256  # steps or episodes that are kept one by one; a power of 2
BUCKETS = 512


class PerEpisode(Compilable):
    """A number for each episode: the latest as they are, and all in ever wider buckets."""

    recent: Floats
    sums: Floats
    doublings: int

    def __init__(self) -> None:
        self.recent = np.zeros(RECENT)
        self.sums = np.zeros(BUCKETS)
        self.doublings = 0

    def add(self, episode: int, number: float) -> None:
        self.recent[episode & (RECENT - 1)] = number
        if episode >> self.doublings == BUCKETS:
            for i in range(BUCKETS):
                self.sums[i] = self.sums[2 * i] + self.sums[2 * i + 1] if 2 * i < BUCKETS else 0.0
            self.doublings += 1
        self.sums[episode >> self.doublings] += number

    def buckets(self, episodes: int) -> tuple[Floats, Floats]:
        """The sum of each bucket that is in use, and how many episodes it holds."""
        starts = np.arange(0, episodes, 1 << self.doublings)
        return self.sums[: len(starts)].copy(), np.diff(starts, append=episodes).astype(float)


class Records(Recorder):
    # The last step that has been learned from.
    move: Transition
    reason: int  # for its action
    update: Update
    chosen: int  # A′, if it was chosen before the update
    epsilon: float
    next_rows: Floats  # Q(S′, ·) before the update, in each of the agent's tables
    may_be_seen: bool  # is this step the last of a burst? Only then are those rows worth copying

    visits: Ints  # by state
    trail: Ints  # rings, by step
    outcomes: Ints
    errors: Floats
    returns: PerEpisode
    lengths: PerEpisode
    rewarded: bool  # has any reward not been 0?

    def __init__(self, world: World) -> None:
        self.move, self.update, self.reason, self.chosen = NO_TRANSITION, NO_UPDATE, NONE, NONE
        self.epsilon = 0.0
        self.next_rows = np.zeros(2 * world.most_actions)
        self.may_be_seen = True
        self.visits = np.zeros(world.states, np.int64)
        self.trail = np.zeros(RECENT, np.int64)
        self.outcomes = np.full(RECENT, NONE)
        self.errors = np.zeros(RECENT)
        self.returns, self.lengths = PerEpisode(), PerEpisode()
        self.rewarded = False

    def note_move(self, run: Run, t: Transition) -> None:
        self.visits[t.state] += 1
        self.trail[(run.steps - 1) & (RECENT - 1)] = t.state
        self.outcomes[(run.steps - 1) & (RECENT - 1)] = t.outcome
        self.rewarded |= t.reward != 0
        if self.may_be_seen:
            self.reason = run.agent.reason
            self.note_next_rows(run.agent, t.next_state)

    def note_next_rows(self, agent: Agent, s_next: int) -> None:
        self.next_rows[:] = 0.0
        for number in range(agent.table_count):
            row = agent.table(number)[s_next]
            for a in range(len(row)):
                self.next_rows[number * len(row) + a] = row[a]

    def note_update(self, run: Run, t: Transition, update: Update) -> None:
        error = math.nan if update.state == NONE else update.target - update.old
        self.errors[(run.steps - 1) & (RECENT - 1)] = error
        if self.may_be_seen:
            self.move, self.update = t, update
            self.chosen, self.epsilon = run.agent.next_action, run.agent.policy.epsilon

    def note_episode(self, run: Run, t: Transition) -> None:
        self.returns.add(run.episodes, run.total_reward)
        self.lengths.add(run.episodes, float(run.length))


def latest(ring: np.ndarray, count: int) -> np.ndarray:
    """The entries of a ring that has been written `count` times, oldest first."""
    return ring[np.arange(max(0, count - RECENT), count) % RECENT]
