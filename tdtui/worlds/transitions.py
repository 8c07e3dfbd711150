"""A finite MDP as columns of numbers, with a row for each outcome: from a table, or arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np

from tdtui.arrays import Bools, Floats, Ints, offsets, per_row
from tdtui.errors import BadInput
from tdtui.text import LARGEST, printable
from tdtui.worlds.mdp import ROUNDING
from tdtui.worlds.world import GOAL, Definition, Model, World, check_size

ENDLESS_STEPS = 100  # in an episode, where nothing else would end one
TYPES = ("<i4", "<i4", "<i4", "<f8", "<f8", "|b1")  # of the columns, when they are stored


class Columns(NamedTuple):
    state: Ints
    action: Ints
    next_state: Ints
    probability: Floats
    reward: Floats
    ends: Bools  # even if the next state is not terminal

    def chosen(self, rows: Ints | Bools) -> "Columns":
        return Columns._make(np.asarray(column)[rows] for column in self)


class Stored(msgspec.Struct):
    states: list[str]
    actions: list[str]
    start: int
    columns: list[bytes]
    keeps_numbers: bool = False  # an action has one number in all states, even if some lack it


class BadRow(BadInput):
    def __init__(self, row: int, message: str) -> None:
        super().__init__(message)
        self.row = row


def define(
    name: str, columns: Columns, states: Sequence[str], actions: Sequence[str], start: int
) -> Definition:
    """Checked, in order, and with no rows from a terminal state."""
    check_size(len(states), len(columns.state))
    for what, values, low, high in (
        ("probability", columns.probability, 0, 1 + ROUNDING),
        ("reward", columns.reward, -LARGEST, LARGEST),
    ):
        for row in np.flatnonzero(~((low <= values) & (values <= high)))[:1].tolist():
            raise BadRow(row, f"a {what} must be from {low:g} to {high:.2g}, not {values[row]:g}")
    order = np.lexsort((columns.action, columns.state))
    order = order[columns.probability[order] > 0]
    columns = columns.chosen(order)
    first = _pairs(columns)
    totals = per_row(np.add, columns.probability, first)
    for pair in np.flatnonzero(abs(totals - 1) > ROUNDING)[:1]:
        state, action = states[columns.state[first[pair]]], actions[columns.action[first[pair]]]
        raise BadRow(
            int(order[first[pair]]),
            f"the probabilities of action {action!r} from state {state!r} "
            f"add up to {totals[pair]:g}, not 1",
        )
    is_free_loop = (columns.state == columns.next_state) & (columns.reward == 0)
    goes_on = np.bincount(columns.state[~is_free_loop], minlength=len(states)) > 0
    if not goes_on[start]:
        raise BadInput(
            f"the start, {states[start]!r}, is terminal, so an episode cannot begin there; "
            "name another with --start"
        )
    kept = zip(columns.chosen(goes_on[columns.state]), TYPES, strict=True)
    stored = Stored(
        list(states), list(actions), start, [np.asarray(c, t).tobytes() for c, t in kept]
    )
    stored.keeps_numbers = list(actions) == list(map(str, range(min(len(actions), 1000))))
    return Definition("transitions", name, msgspec.json.encode(stored).decode())


def read_transitions(definition: Definition) -> World:
    stored = msgspec.json.decode(definition.text, type=Stored)
    read = zip(stored.columns, TYPES, strict=True)
    columns, states = Columns(*(np.frombuffer(c, t).copy() for c, t in read)), len(stored.states)
    check_size(states, len(columns.state))
    named = np.concatenate([columns.state, columns.next_state, [stored.start]])
    if named.min() < 0 or named.max() >= states or (np.diff(columns.state) < 0).any():
        raise ValueError("a transition leaves the world")  # only in a damaged save
    first = _pairs(columns)
    counts = np.bincount(columns.state[first[:-1]], minlength=states)
    terminated = columns.ends | (counts == 0)[columns.next_state]
    totals = per_row(np.add, columns.probability, first)
    model = Model(
        first=first,
        probability=columns.probability / totals.repeat(np.diff(first)),
        next_state=columns.next_state,
        reward=columns.reward,
        reward_sd=np.zeros(len(terminated)),
        terminated=terminated,
        events=(GOAL * terminated).astype(np.int8),
        landing=columns.next_state,
        starts=np.array([stored.start]),
        start_probability=np.ones(1),
    )
    names = np.array([printable(name) for name in stored.actions], object)
    actions, rows = names[columns.action[first[:-1]]].tolist(), offsets(counts).tolist()
    defaults: dict[str, Any] = {}
    world = World(
        name=printable(definition.name),
        definition=definition,
        first=offsets(counts),
        actions=[actions[start:stop] for start, stop in pairwise(rows)],
        model=model,
        names=[printable(name) for name in stored.states],
        defaults=defaults,
        own_numbers=columns.action[first[:-1]] if stored.keeps_numbers else None,
    )
    if not world.ending_rewards:
        defaults["max_steps"] = ENDLESS_STEPS
    return world


def _pairs(columns: Columns) -> Ints:
    """Where the rows of each state and action begin."""
    changes = (np.diff(columns.state) != 0) | (np.diff(columns.action) != 0)
    starts = np.flatnonzero(np.concatenate([[len(columns.state) > 0], changes]))
    return np.append(starts, len(columns.state)).astype(np.int32)
