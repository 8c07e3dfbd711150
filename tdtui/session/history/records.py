"""What a run keeps for the screen. None of it grows with the length of the run."""

import math
from typing import Final

import numpy as np

from tdtui.arrays import Bools, Floats, Ints
from tdtui.compiler.fields import Compilable
from tdtui.learning.agent import Agent
from tdtui.learning.environment import NO_TRANSITION, Transition
from tdtui.learning.loop import Recorder, Run
from tdtui.learning.update import NO_UPDATE, Update
from tdtui.worlds.world import FELL, NONE, World

RECENT = 256  # steps or episodes that are kept one by one; a power of 2
BUCKETS = 512
COUNTED = 64  # beside the world's events: the step took the action whose use is a measure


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
    epsilon: float  # or the temperature, for the choice in S′
    next_rows: Floats  # Q(S′, ·) before the update, in each of the agent's tables
    next_v: float  # V(S′), likewise
    steps_to_come: int  # before anyone can look: what they will overwrite is not worth noting

    visits: Ints  # by state
    trail: Ints  # rings, by step
    outcomes: Ints
    rewards: Floats
    errors: Floats
    rewarded: bool  # has any reward not been 0?

    events: Final[Ints]  # of each outcome
    happened: int  # the events of this episode so far
    returns: PerEpisode
    lengths: PerEpisode
    fell: Bools  # a ring, by episode
    uses: PerEpisode  # 1 for an episode that took the counted action
    uses_noted: int  # in how many episodes; an older save has none for its past

    def __init__(self, world: World) -> None:
        self.move, self.update, self.reason, self.chosen = NO_TRANSITION, NO_UPDATE, NONE, NONE
        self.epsilon, self.next_v = 0.0, math.nan
        self.next_rows = np.zeros(2 * world.most_actions)
        self.steps_to_come = 0
        self.visits = np.zeros(world.states, np.int64)
        self.trail = np.zeros(RECENT, np.int64)
        self.outcomes = np.full(RECENT, NONE)
        self.rewards = np.full(RECENT, math.nan)
        self.errors = np.zeros(RECENT)
        self.rewarded = False
        self.events, self.happened = _events(world), 0
        self.returns, self.lengths, self.uses = PerEpisode(), PerEpisode(), PerEpisode()
        self.fell, self.uses_noted = np.zeros(RECENT, bool), 0

    def note_move(self, run: Run, t: Transition) -> None:
        self.visits[t.state] += 1
        self.happened |= self.events[t.outcome]
        self.rewarded |= t.reward != 0
        if self.steps_to_come < RECENT:
            slot = (run.steps - 1) & (RECENT - 1)
            self.trail[slot], self.outcomes[slot], self.rewards[slot] = t.state, t.outcome, t.reward
            if self.steps_to_come == 0:
                self.reason = run.agent.reason
                self.note_next_rows(run.agent, t.next_state)

    def note_next_rows(self, agent: Agent, s_next: int) -> None:
        self.next_v = agent.V[s_next]
        self.epsilon = agent.exploration.at(s_next)
        self.next_rows[:] = 0.0
        for number in range(agent.table_count):
            row = agent.table(number)[s_next]
            for a in range(len(row)):
                self.next_rows[number * len(row) + a] = row[a]

    def note_update(self, run: Run, t: Transition, update: Update) -> None:
        if self.steps_to_come < RECENT:
            error = math.nan if update.state == NONE else update.target - update.old
            self.errors[(run.steps - 1) & (RECENT - 1)] = error
            if self.steps_to_come == 0:
                self.move, self.update = t, update
                self.chosen = run.agent.next_action

    def note_episode(self, run: Run, t: Transition) -> None:
        self.returns.add(run.episodes, run.total_reward)
        self.lengths.add(run.episodes, float(run.length))
        self.fell[run.episodes & (RECENT - 1)] = self.happened & FELL != 0
        self.uses.add(self.uses_noted, 1.0 if self.happened & COUNTED else 0.0)
        self.uses_noted += 1
        self.happened = 0


def _events(world: World) -> Ints:
    if world.model is None:
        return np.zeros(1, np.int8)  # for the outcome NONE, which is −1
    if world.counted is None:
        return world.model.events
    state, action = world.counted
    events = world.model.events.copy()
    events[world.model.outcomes(world.first[state] + action)] |= COUNTED
    return events


def latest(ring: np.ndarray, count: int) -> np.ndarray:
    """The entries of a ring that has been written `count` times, oldest first."""
    return ring[np.arange(max(0, count - RECENT), count) % RECENT]
