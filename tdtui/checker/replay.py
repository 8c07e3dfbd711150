"""Replays recorded steps through a theory, trying every way that hidden choices could have gone:
Double Q's coins and tie-breaks, and an A′ that was never taken."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats, offsets
from tdtui.checker.evidence import STATES, Call, Trial
from tdtui.checker.mistakes import Theory
from tdtui.learning.agent import Agent
from tdtui.learning.environment import Transition
from tdtui.learning.parts.random import Random
from tdtui.settings import Settings
from tdtui.worlds.world import NONE, Definition, World

CLOSE = 1e-4  # loose enough for float32, and far below any difference in the probes
MOST_ACCOUNTS = 2000


class Situation(NamedTuple):
    """One update, about to be made."""

    tables: Floats  # [table, entry]
    t: Transition
    next_action: int  # if it is known
    alpha: float
    gamma: float
    epsilon: float
    actions: int


class Way(NamedTuple):
    """How it could go."""

    situation: Situation
    table: int
    entry: int
    target: float
    tables: Floats


class Undecided(Exception):
    pass


class Scripted(Random):
    """Makes the choices that it is told to, and asks when it has run out."""

    def __init__(self, choices: list[int]) -> None:
        self.choices = list(choices)

    def uniform(self) -> float:
        return 0.0  # whenever ε allows exploring, any action could have been drawn

    def below(self, n: int) -> int:
        if not self.choices:
            raise Undecided(n)
        return self.choices.pop(0)


def ways(theory: Theory, situation: Situation, choices: tuple[int, ...] = ()) -> Iterator[Way]:
    agent = _agent(theory, situation.actions)
    tables = situation.tables.copy()
    if theory.method.predicts:
        [agent.V.values] = tables
    else:
        for number, values in enumerate(tables):
            agent.table(number).values = values
    agent.step_size.tune(Settings(alpha=situation.alpha))
    agent.exploration.level, agent.gamma = situation.epsilon, theory.discount(situation.gamma)
    agent.next_action, agent.random = situation.next_action, Scripted(list(choices))
    t = theory.as_seen(situation.t)
    try:
        update = agent.learn(t.state, t.action, t.reward, t.next_state, t.terminated, t.truncated)
    except Undecided as undecided:
        for choice in range(undecided.args[0]):
            yield from ways(theory, situation, (*choices, choice))
    else:
        entry = _entry(theory, situation.actions, update.state, update.action)
        yield Way(situation, update.table, entry, update.target, tables)


def closest(theory: Theory, trial: Trial, exact: bool, greedy: bool = False) -> list[Way] | None:
    """The course of updates that ends nearest to the learner's tables.

    With `exact`, only one that gives them. With `greedy`, only one in which every action was a
    best one, just before or just after the update that preceded it.
    """
    theirs = np.array(trial.tables, float)
    last_update = {
        _entry(theory, trial.actions, t.state, t.action): i for i, t in enumerate(trial.steps)
    }
    accounts: list[tuple[int, list[Way], Floats]] = [(0, [], np.zeros_like(theirs))]
    for i, t in enumerate(trial.steps):
        goes_on = not (t.terminated or t.truncated) and i + 1 < len(trial.steps)
        next_action = trial.steps[i + 1].action if goes_on else NONE
        settings = trial.alpha, trial.gamma, trial.epsilon, trial.actions
        distinct = {}
        for misses, course, tables in accounts:
            earlier = [way.situation.tables for way in course[-1:]]
            if greedy and not any(_is_best(t, each, trial.actions) for each in [tables, *earlier]):
                continue
            for way in ways(theory, Situation(tables, t, next_action, *settings)):
                final = last_update[way.entry] == i
                miss = final and not agree(way.tables[:, way.entry], theirs[:, way.entry])
                if not (exact and miss):
                    key = way.tables.tobytes(), greedy and tables.tobytes()
                    distinct[key] = misses + miss, [*course, way], way.tables
        accounts = sorted(distinct.values(), key=lambda account: account[0])
        accounts = accounts if exact else accounts[:MOST_ACCOUNTS]
    return next(
        (course for _, course, tables in accounts if not exact or agree(tables, theirs)), None
    )


def ways_of_call(theory: Theory, call: Call) -> list[Way]:
    """For a `target` function, whose Double Q form always updates the first table."""
    actions = len(call.next_q)
    rows = [call.next_q, call.other_q][: theory.method.algorithm.table_count]
    tables = np.array([[call.next_v] if theory.method.predicts else row for row in rows])
    tables = np.tile(tables, STATES)
    t = Transition(0, 0, call.reward, 1, call.terminated, call.truncated)
    situation = Situation(tables, t, call.next_action, 1.0, call.gamma, call.epsilon, actions)
    return [way for way in ways(theory, situation) if way.table == 0]


def agree(ours: Floats | float, theirs: Floats | float) -> bool:
    return bool(np.all(np.abs(ours - theirs) <= CLOSE))


def _entry(theory: Theory, actions: int, state: int, action: int) -> int:
    return state if theory.method.predicts else state * actions + action


def _is_best(t: Transition, tables: Floats, actions: int) -> bool:
    row = tables.sum(axis=0).reshape(STATES, actions)[t.state]
    return bool(row[t.action] >= row.max() - CLOSE)


@cache
def _agent(theory: Theory, actions: int) -> Agent:
    names = [[""] * actions] * STATES
    world = World(
        "probe", Definition("map", "", ""), offsets([actions] * STATES), names, model=None
    )
    return theory.method.agent(world, Settings())
