"""Conditions on which a run stops, checked after each step at compiled speed."""

import math
from typing import TYPE_CHECKING, Final

import numpy as np

from tdtui.arrays import Bools, Ints
from tdtui.compiler.fields import Compilable
from tdtui.learning.agent import Agent
from tdtui.learning.environment import Transition
from tdtui.learning.loop import FOR_EVER, Run
from tdtui.learning.parts.reasons import EXPLORING
from tdtui.worlds.world import GOAL, NONE, World

if TYPE_CHECKING:
    from tdtui.planning.bellman import Answer


class Optimality(Compilable):
    """Is every action that the greedy policy can come to take, from the start, a best one?"""

    has_state = False

    wanted: bool
    best: Final[Bools]
    may_linger: Final[Bools]  # states from which an optimal policy need not reach an end
    starts: Final[Ints]
    first: Final[Ints]
    next_state: Final[Ints]
    terminated: Final[Bools]
    found: Final[Ints]  # by the latest search, in order
    searches: int
    found_in: Final[Ints]  # the search that last found each state
    ends: Final[Bools]

    def __init__(self, world: World, answer: "Answer | None" = None, gamma: float = 1) -> None:
        model = world.model
        self.wanted, self.searches = answer is not None, 0
        nothing = np.zeros(0, np.int32)
        self.best = answer.best if answer else nothing.astype(bool)
        self.may_linger = (
            (answer.v == 0) | np.isinf(answer.v) | (gamma < 1) if answer else self.best
        )
        self.starts = model.starts if model else nothing
        self.first = model.first if model else nothing
        self.next_state = model.next_state if model else nothing
        self.terminated = model.terminated if model else self.best
        self.found = np.zeros(len(self.may_linger), np.int64)
        self.found_in = np.zeros(len(self.may_linger), np.int64)
        self.ends = np.zeros(len(self.may_linger), bool)

    def holds(self, agent: Agent, updated: int) -> bool:
        """`updated` is the one state whose values have changed, or NONE if any may have."""
        if updated != NONE and self.found_in[updated] != self.searches:
            return False  # the last search failed without looking at it
        self.searches += 1
        count = done = 0
        for i in range(len(self.starts)):
            count = self.find(self.starts[i], count)
        while done < count:
            state = self.found[done]
            done += 1
            for action in range(len(agent.Q[state])):
                if agent.Q[state][action] == max(agent.Q[state]):
                    pair = agent.Q.entry(state, action)
                    if not self.best[pair]:
                        return False
                    for outcome in range(self.first[pair], self.first[pair + 1]):
                        if not self.terminated[outcome]:
                            count = self.find(self.next_state[outcome], count)
        return self.never_circles(agent, count)

    def find(self, state: int, count: int) -> int:
        if self.found_in[state] == self.searches:
            return count
        self.found_in[state] = self.searches
        self.ends[state] = self.may_linger[state]
        self.found[count] = state
        return count + 1

    def never_circles(self, agent: Agent, count: int) -> bool:
        """At γ 1, best actions can go round in a circle and never collect what they promise."""
        while True:
            news = waiting = False
            for i in range(count - 1, -1, -1):
                state = self.found[i]
                if not self.ends[state]:
                    self.ends[state] = self.leads_on(agent, state)
                    news |= bool(self.ends[state])
                    waiting |= not self.ends[state]
            if not (news and waiting):
                return not waiting

    def leads_on(self, agent: Agent, state: int) -> bool:
        for action in range(len(agent.Q[state])):
            if agent.Q[state][action] == max(agent.Q[state]):
                pair = agent.Q.entry(state, action)
                for outcome in range(self.first[pair], self.first[pair + 1]):
                    if self.terminated[outcome] or self.ends[self.next_state[outcome]]:
                        return True
        return False


class Stop(Compilable):
    """With no condition given, it never stops."""

    has_state = False

    armed: bool
    hit: bool
    event: int  # GOAL or FELL
    exploring: bool
    error: float
    gap: float  # between Sarsa's target and Q-learning's; the run checks this one
    state: int
    episodes: int  # finished
    optimality: Optimality
    one_step: bool
    events: Final[Ints]
    landing: Final[Ints]

    def __init__(
        self,
        world: World,
        event: int = 0,
        exploring: bool = False,
        error: float = math.inf,
        gap: float = math.inf,
        state: int = NONE,
        episodes: int = FOR_EVER,
        optimality: Optimality | None = None,
    ) -> None:
        self.event, self.exploring, self.error, self.gap = event, exploring, error, gap
        self.state, self.episodes = state, episodes
        self.optimality = optimality or Optimality(world)
        self.armed = self.hit = self.one_step = False
        self.events = world.model.events if world.model else np.zeros(0, np.int8)
        self.landing = world.model.landing if world.model else np.zeros(0, np.int32)

    def check(self, run: Run, move: Transition, reason: int, error: float) -> None:
        events, landing = GOAL * int(move.terminated), move.next_state
        if move.outcome != NONE:
            events, landing = self.events[move.outcome], self.landing[move.outcome]
        self.hit = bool(
            (run.episodes >= self.episodes)
            | (events & self.event != 0)
            | (self.exploring & (reason == EXPLORING))
            | (abs(error) > self.error)
            | (run.state == self.state)
            | (landing == self.state)
        )
        if self.optimality.wanted:
            self.hit |= self.optimality.holds(run.agent, move.state if self.one_step else NONE)
