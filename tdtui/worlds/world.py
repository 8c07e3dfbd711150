"""A finite MDP as flat tables, whatever it was read from.

A *pair* is a state with one of its actions. An *outcome* is one way in which a pair can turn out.
"""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from tdtui.arrays import Bools, Floats, Ints, owners, per_row
from tdtui.errors import BadInput

NONE = -1  # in place of a state, an action, a pair or an outcome
MAX_STATES = 250_000
QUICK_STATES = 20_000  # a larger world is solved only when the user asks
MAX_OUTCOMES = 25_000_000

# What can be seen to happen in an outcome, as bits.
GOAL, FELL, SLIPPED, LULL, GUST, BUMPED = (1 << bit for bit in range(6))


class Definition(NamedTuple):
    """Plain text from which a world can be built again."""

    kind: Literal["toml", "map", "transitions", "gymnasium"]
    name: str
    text: str


class Recipe(NamedTuple):
    """How to make a Gymnasium world again from its id."""

    arguments: Mapping[str, Any]  # plain data only
    seed: int
    options: Mapping[str, Any] = {}


@dataclass(frozen=True, eq=False)
class Model:
    """The dynamics p(s′, r | s, a): `first` has a row of outcomes for each pair."""

    first: Ints
    probability: Floats
    next_state: Ints
    reward: Floats
    reward_sd: Floats
    terminated: Bools
    events: Ints
    landing: Ints  # the state touched: after a fall, the cliff and not the start
    starts: Ints
    start_probability: Floats

    def outcomes(self, pair: int) -> range:
        return range(self.first[pair], self.first[pair + 1])

    @cached_property
    def cumulative(self) -> Floats:
        """Running totals of `probability` within each pair."""
        total = np.concatenate([[0.0], np.cumsum(self.probability)])
        return np.asarray(total[1:] - total[self.first[:-1]].repeat(np.diff(self.first)))

    @cached_property
    def expected_reward(self) -> Floats:
        terms = self.probability * self.reward
        mean = per_row(np.add, terms, self.first)
        mean[abs(mean) < 1e-14 * per_row(np.add, abs(terms), self.first)] = 0  # a fair bet is free
        return mean


class Axis(NamedTuple):
    label: str
    first: int
    last: int


@dataclass(frozen=True, eq=False)
class Board:
    """How states lie on a map: state = (row * width + column) * depth + sheet."""

    rows: Sequence[str]
    roles: Mapping[str, str]  # of each tile: floor, start, wall, goal, hole, cliff or exit
    wind: Sequence[int] = ()
    sheets: Sequence[str] = ("",)  # what else a state says, such as where Taxi's passenger is
    fences: frozenset[int] = frozenset()  # cells with a barrier on their right
    axes: tuple[Axis, Axis] | None = None  # where it is a table of rows and columns, not a map
    exits: Mapping[str, float] = field(default_factory=dict)  # what leaving by each such tile pays
    slip: float = 0.0
    caption: str = ""  # what its rows and columns measure

    @property
    def depth(self) -> int:
        return len(self.sheets)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def shown(self) -> tuple[range, range]:
        """The rows and the columns that are worth drawing."""
        if self.axes is None:
            return range(self.height), range(self.width)
        down, across = self.axes
        return range(down.first, down.last + 1), range(across.first, across.last + 1)

    def place(self, state: int) -> tuple[int, int]:
        return divmod(state // self.depth, self.width)

    def state(self, row: int, column: int, sheet: int = 0) -> int:
        return (row * self.width + column) * self.depth + sheet


@dataclass(frozen=True, eq=False)
class World:
    name: str
    definition: Definition
    first: Ints  # a row of pairs for each state
    actions: Sequence[Sequence[str]]  # the names of each state's actions
    model: Model | None  # None where the world only offers `reset` and `step`
    about: str = ""
    tip: str = ""  # what to try, shown under the grid
    names: Sequence[str] = ()  # of the states, where their places on a board do not name them
    board: Board | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict)
    counted: tuple[int, int] | None = None  # a state and action whose use is a measure
    own_numbers: Ints | None = None  # of each pair's action, where a state's may have gaps
    provenance: str = ""  # whether an environment's table P was trusted, and why
    ends: Sequence[int] = ()  # states that are known to be terminal, where there is no model
    path: Path | None = None  # of the user's file
    env: Any = None  # the numbered environment to step, where there is no model
    options: Mapping[str, Any] = field(default_factory=dict)  # that the user gave with its name
    recipe: Recipe | None = None  # for that environment, unless a program passed it ready made

    def __repr__(self) -> str:
        return f"<World {self.name}: {self.states:,} states>"

    @property
    def states(self) -> int:
        return len(self.first) - 1

    @property
    def pairs(self) -> int:
        return int(self.first[-1])

    @property
    def is_own_grid(self) -> bool:
        """Is it a grid from a world file, whose map and rules can be changed?"""
        return self.board is not None and self.definition.kind != "gymnasium"

    @cached_property
    def width(self) -> int:
        """The number of actions if all states have the same, else 0."""
        counts = np.diff(self.first)
        return int(counts[0]) if (counts == counts[0]).all() else 0

    @cached_property
    def most_actions(self) -> int:
        return int(np.diff(self.first).max())

    @property
    def file_name(self) -> str:
        return re.sub(r"[^\w-]+", "-", self.name)[:40]

    @cached_property
    def action_names(self) -> set[str]:
        return set().union(*self.actions)

    @property
    def deterministic(self) -> bool:
        """Is each pair known to have just one outcome?"""
        return self.model is not None and len(self.model.reward) == self.pairs

    @cached_property
    def state_of_pair(self) -> Ints:
        return owners(self.first)

    @cached_property
    def live(self) -> Bools:
        """The states that the agent can come to act in."""
        return self.reached_by(np.ones(self.pairs, bool))

    def reached_by(self, pairs: Bools) -> Bools:
        """The states that it can come to act in, if it takes only these pairs."""
        if self.model is None:
            return ~np.isin(np.arange(self.states), self.ends)
        first = self.model.first[self.first].tolist()
        stops = self.model.terminated | ~pairs.repeat(np.diff(self.model.first))
        onward = np.where(stops, self.model.starts[0], self.model.next_state)
        frontier = self.model.starts.tolist()
        seen = set(frontier)
        while frontier:
            state = frontier.pop()
            found = set(onward[first[state] : first[state + 1]].tolist()) - seen
            seen |= found
            frontier += found
        live = np.zeros(self.states, bool)
        live[list(seen)] = True
        return live

    @cached_property
    def is_exit(self) -> Bools:
        if self.board is None or not self.board.exits:
            return np.zeros(self.states, bool)
        return np.isin(list("".join(self.board.rows)), list(self.board.exits))

    @cached_property
    def ending_rewards(self) -> dict[int, float]:
        """What it pays to come to each state that ends an episode."""
        if self.model is None:
            return {}
        ends = self.model.terminated & self._possible
        return dict(
            zip(self.model.landing[ends].tolist(), self.model.reward[ends].tolist(), strict=True)
        )

    @property
    def terminal_rewards(self) -> dict[int, float]:
        """Of those states, the ones that are never acted in."""
        return {state: x for state, x in self.ending_rewards.items() if not self.live[state]}

    @cached_property
    def likely_scenery(self) -> Bools:
        """With no model, the goals, holes and cliffs of its picture, where it may never act."""
        if self.model or self.board is None or self.board.depth > 1:
            return np.zeros(self.states, bool)
        roles = [self.board.roles[tile] for tile in "".join(self.board.rows)]
        return np.isin(roles, ["goal", "hole", "cliff"])

    @cached_property
    def tile_rewards(self) -> dict[str, float]:
        """What it pays to step onto each kind of tile that a step can reach."""
        model, board = self.model, self.board
        if model is None or board is None or board.depth > 1:
            return {}
        tiles = np.array(list("".join(board.rows)))
        arrives = self._possible & (model.events & BUMPED == 0)
        arrives &= ~(model.terminated & self.is_exit[model.landing])
        falls = arrives & (model.events & FELL != 0) & ~model.terminated
        rewards = {}
        for tile, role in board.roles.items():
            onto = arrives & (tiles == tile)[model.landing]
            if role != "cliff":
                onto &= ~falls
            elif not onto.any():  # Gymnasium does not say where a fall began
                onto = falls
            if onto.any():
                rewards[tile] = float(model.reward[onto.argmax()])
        return rewards

    @cached_property
    def pays_the_same(self) -> bool:
        """Does every episode, as in a maze? Then only their lengths show any progress."""
        model = self.model
        if model is None or model.reward_sd.any():
            return False
        if model.reward[~model.terminated & self._possible].any():
            return False
        return len(np.unique(model.reward[model.terminated & self._possible])) == 1

    @cached_property
    def _possible(self) -> Bools:
        """The outcomes of the live states."""
        assert self.model
        return self.live.repeat(np.diff(self.model.first[self.first]))

    def twin(self) -> "World":
        """The same world for another learner, which must not share an environment with this one."""
        try:
            return self if self.env is None else replace(self, env=deepcopy(self.env))
        except Exception as error:
            raise BadInput(f"{self.name} cannot be copied for a second learner: {error}") from error

    def close(self) -> None:
        if self.env is not None:
            self.env.close()

    def is_largest(self, table: Floats) -> Bools:
        """Which entries of a flat table are the largest of their states."""
        return np.asarray(table == per_row(np.maximum, table, self.first)[self.state_of_pair])

    def row(self, state: int) -> slice:
        """Where a state's entries lie in a flat table of action values."""
        return slice(self.first[state], self.first[state + 1])

    def split(self, table: Floats | Ints | Bools) -> list[list[Any]]:
        """A flat table as a list for each state."""
        values, first = table.tolist(), self.first.tolist()
        return [values[start:stop] for start, stop in pairwise(first)]

    def matrix(self, table: Floats) -> Floats:
        """A flat table as `[state, action]`. An action that a state lacks is worth −∞."""
        matrix = np.zeros((self.states, self.columns.max() + 1))
        matrix[np.diff(self.first) > 0] = -np.inf
        matrix[self.state_of_pair, self.columns] = table
        return matrix

    @cached_property
    def columns(self) -> Ints:
        """The number by which the user knows each pair's action."""
        if self.own_numbers is not None:
            return self.own_numbers
        return np.arange(self.pairs) - self.first[self.state_of_pair]

    def labels(self) -> dict[str, Any]:
        """The names of the states and of their actions, where a map does not give them."""
        return {"states": self.names, "actions": self.actions} if self.names else {}

    @cached_property
    def state_names(self) -> list[str]:
        return [self.state_name(state) for state in range(self.states)]

    def state_name(self, state: int) -> str:
        if self.names:
            return self.names[state]
        return "({},{})".format(*self.board.place(state)) if self.board else str(state)


def check_size(states: int, outcomes: int = 0) -> None:
    if states > MAX_STATES:
        raise BadInput(f"the world has {states:,} states, and the limit is {MAX_STATES:,}")
    if outcomes > MAX_OUTCOMES:
        raise BadInput(
            f"the world's actions have {outcomes:,} outcomes, and the limit is {MAX_OUTCOMES:,}"
        )
