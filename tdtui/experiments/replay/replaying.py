"""Feeding given transitions to the very agent that learns in the simulator."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from tdtui.arrays import offsets
from tdtui.errors import BadInput, naming, unknown
from tdtui.experiments.replay.reading import FirstValue, Step, table_numbers
from tdtui.learning.catalog import METHODS, Method, NextValue
from tdtui.learning.choosing import check_together
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.step_sizes.constant import Constant
from tdtui.learning.update import Update
from tdtui.settings import Settings
from tdtui.spreadsheet import check_spellings
from tdtui.worlds.world import NONE, Definition, World, check_size

REPORTED = ("old", "target", "error", "new", "alpha")


class Replayed(NamedTuple):
    step: Step
    update: Update
    was_a_tie: bool  # between best actions whose values in the other table differ


class Scripted(Random):
    """Gives the draws that the file dictates: which table, then which of the tied actions."""

    def __init__(self) -> None:
        super().__init__()
        self.draws: list[int] = []

    def below(self, n: int) -> int:
        return self.draws.pop(0)


class Replay:
    def __init__(
        self,
        steps: Sequence[Step],
        first_values: Sequence[FirstValue],
        method: Method,
        settings: Settings,
        given: Collection[str],
    ) -> None:
        """A trace's own α and ε serve, unless they are among the settings that were `given`."""
        if not method.one_step:
            names = ", ".join(name for name, each in METHODS.items() if each.one_step)
            raise BadInput(f"replay applies a one-step rule: {names}, or your own")
        self.steps, self.method, self.settings, self.given = steps, method, settings, given
        self.tables = table_numbers({s.table for s in steps} | {v.table for v in first_values})
        self.world = _world_of(steps, first_values, method)
        self.states = {name: state for state, name in enumerate(self.world.names)}
        episodes = 1 + sum(step.truncated or not step.next_state for step in steps[:-1])
        check_together(self.world, settings, method, episodes)
        self.agent = method.agent(self.world, settings)
        self.agent.random = Random(settings.seed)
        self.agent.begin_run()
        self.coin, self.script = self.agent.random, Scripted()
        self.agent.random = self.script
        self.has_first_values = bool(first_values)
        for first in first_values:
            self._set(first)

    def _set(self, first: FirstValue) -> None:
        agent, s = self.agent, self.states[first.state]
        if self.method.predicts:
            agent.V[s] = first.value
            return
        row, table = slice(None), self.tables.get(first.table)
        if first.action:
            a = self._number(s, first.action)
            row = slice(a, a + 1)
        for number in range(agent.table_count):
            if table in (None, number) or agent.table_count == 1:
                agent.table(number)[s][row] = first.value
        agent.Q[s][:] = np.mean([agent.table(n)[s] for n in range(agent.table_count)], axis=0)

    def _number(self, s: int, action: str) -> int:
        if self.method.predicts:
            return 0
        if action not in self.world.actions[s]:
            raise unknown(f"action in {self.world.state_name(s)},", action, self.world.actions[s])
        return self.world.actions[s].index(action)

    def updates(self) -> Iterator[Replayed]:
        agent, episode = self.agent, 1
        for step, following in zip_longest(self.steps, self.steps[1:]):
            agent.begin_episode(episode)
            try:
                yield self._learn(step, following)
                agent.step_size.check()
                agent.exploration.check()
            except BadInput:
                with naming(f"line {step.line}"):
                    raise
            if step.truncated or not step.next_state:
                agent.end_episode()
                episode += 1

    def _learn(self, step: Step, following: Step | None) -> Replayed:
        agent, terminated = self.agent, not step.next_state
        s, s_next = self.states[step.state], self.states[step.next_state or step.state]
        a = self._number(s, step.action)
        agent.note_choice(s)
        self._take_from_a_trace(step, s)
        agent.next_action = NONE
        if self.method.picks_ahead and not terminated:
            agent.next_action = self._number(s_next, _next_action(step, following))
        was_a_tie = agent.table_count == 2 and self._dictate(step, s_next)
        update = agent.learn(s, a, step.reward, s_next, terminated, step.truncated)
        return Replayed(step, update, was_a_tie)

    def _take_from_a_trace(self, step: Step, s: int) -> None:
        agent = self.agent
        if step.alpha is not None and "alpha" not in self.given:
            assert isinstance(agent.step_size, Constant)
            agent.step_size.size = step.alpha
        if step.epsilon is not None and not {"epsilon", "temperature"} & set(self.given):
            agent.exploration.level = step.epsilon
        if step.rho is not None and self.method.predicts:
            policy = agent.fixed_policy
            policy.behaviour = policy.behaviour if len(policy.behaviour) else policy.chances.copy()
            policy.chances[s] = step.rho

    def _dictate(self, step: Step, s_next: int) -> bool:
        """A tie goes to the row's next action, or else the first. Returns whether it mattered."""
        table = self.tables[step.table] if step.table else self.coin.below(2)
        picker, judge = (self.agent.table(number)[s_next] for number in (table, 1 - table))
        best = np.flatnonzero(picker == picker.max())
        names = [self.world.actions[s_next][a] for a in best.tolist()]
        is_named = step.next_action in names
        self.script.draws = [table, names.index(step.next_action) if is_named else 0]
        picks = self.method.leans_on is NextValue.JUDGED and bool(step.next_state)
        return picks and not is_named and bool(np.ptp(judge[best]))

    def as_json(self) -> dict[str, Any]:
        """This makes the updates."""
        updates = []
        for _, update, _ in self.updates():
            numbers = {name: float(getattr(update, name)) for name in REPORTED}
            updates.append(
                numbers | ({"table": update.table} if self.agent.table_count == 2 else {})
            )
        return {"algo": self.method.name, "updates": updates, **self.learned()}

    def learned(self) -> dict[str, Any]:
        """By the names of the states and actions."""
        world, agent = self.world, self.agent
        if self.method.predicts:
            return {"v": dict(zip(world.names, agent.V.values.tolist(), strict=True))}
        tables = {"q": agent.Q}
        if agent.table_count == 2:
            tables |= {"q1": agent.table(0), "q2": agent.table(1)}
        return {
            key: {
                name: dict(zip(actions, row, strict=True))
                for name, actions, row in zip(
                    world.names, world.actions, world.split(table.values), strict=True
                )
            }
            for key, table in tables.items()
        }


def _next_action(step: Step, following: Step | None) -> str:
    if step.next_action:
        return step.next_action
    if following and following.state == step.next_state and not step.truncated:
        return following.action
    raise BadInput(
        f"the rule needs the action taken in {step.next_state}, and the next row does not begin "
        "there; add a column next_action"
    )


def _world_of(steps: Sequence[Step], first_values: Sequence[FirstValue], method: Method) -> World:
    """It only lends names. Every state has every action, unless a trace says that it has fewer."""
    named = [name for step in steps for name in (step.state, step.next_state)]
    states = _in_order([*named, *(first.state for first in first_values)])
    named = [name for step in steps for name in (step.action, step.next_action)]
    actions = _in_order([*named, *(first.action for first in first_values)])
    check_spellings(actions, "action")
    if method.predicts:
        actions = ["go on"]
        if len({first.state for first in first_values}) < len(first_values):
            raise BadInput(f"{method.title} learns V, so give one first value for each state")
    elif lacking := next((step for step in steps if not step.action), None):
        raise BadInput(f"line {lacking.line}: {method.title} needs its action; td0 needs none")
    counts = {step.next_state: step.next_actions for step in steps if step.next_actions}
    if counts and not method.predicts:
        for step in steps:  # a start may never be a next state
            counts[step.state] = max(counts.get(step.state) or 0, int(step.action) + 1)
        each = [[str(a) for a in range(counts.get(name) or 1)] for name in states]
    else:
        each = [actions] * len(states)
    check_size(len(states), sum(map(len, each)))
    first = offsets(list(map(len, each)))
    return World("the transitions", Definition("map", "", ""), first, each, None, names=states)


def _in_order(names: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(filter(None, names)))
    are_numbers = all(name.isdecimal() and len(name) < 20 for name in distinct)
    return sorted(distinct, key=int) if are_numbers else distinct
