"""A program's world as one of ours: Gymnasium's own picture, or one made from what was seen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from tdtui.arrays import offsets
from tdtui.errors import BadInput
from tdtui.session.sources.program.places import Place, Walk
from tdtui.text import printable
from tdtui.worlds.catalog import find_world
from tdtui.worlds.inferring import ROLES, Hop, names_of_moves, rows_of, width_of
from tdtui.worlds.mdp import Result, tabulate
from tdtui.worlds.world import Board, Definition, Model, World

PICTURED = ("FrozenLake", "CliffWalking", "Taxi", "Blackjack")
BLACKJACK = range(32), range(11), range(2)
NUDGE = 0.1  # the most that a check takes off a reward
LARGEST_GRID = 100_000  # cells


class Atlas:
    """When the program comes to a new place, the world is made again, with other numbers."""

    def __init__(self, facts: Mapping[str, Any], seen: Sequence[Walk], claimed: Any) -> None:
        """`seen` is what the check saw, and `claimed` the world's own table P, if it has one."""
        self.name, self.seen, self.claimed = printable(facts.get("name", "")), seen, claimed
        self._places = dict.fromkeys(p for w in seen for p in (w.before, w.after) if p is not None)
        taken = {walk.action for walk in seen}
        counted = range(facts.get("actions") or 0)
        self.actions: list[Any] = [*counted, *_in_order(taken - set(counted))]
        self._numbers: dict[Place, int] = {}
        self._world = self._pictured(facts)

    @property
    def world(self) -> World:
        if self._world is None:
            self._world = self._from_what_was_seen()
        return self._world

    @property
    def numbers(self) -> dict[Place, int]:
        """Of the states in `world`."""
        if self._world is None:
            self._world = self._from_what_was_seen()
        return self._numbers

    def meet(self, place: Place) -> None:
        if place not in self._places:
            self._places[place] = None
            if place not in self._numbers:
                self._world = None

    def action(self, action: Any) -> int:
        if action not in self.actions:
            self.actions.append(action)
            self._world = None
        return self.actions.index(action)

    def _pictured(self, facts: Mapping[str, Any]) -> World | None:
        if not (facts.get("is_gymnasium") and self.name.startswith(PICTURED)):
            return None
        with suppress(BadInput):
            world = find_world(self.name, facts["arguments"])
            world.close()
            axes = BLACKJACK if self.name.startswith("Blackjack") else [range(world.states)]
            self._numbers = {place: state for state, place in enumerate(product(*axes))}
            if self._places.keys() <= self._numbers.keys() and len(self.actions) == world.width:
                return replace(world, env=None, model=self._if_true(world.model))
        return None

    def _if_true(self, model: Model | None) -> Model | None:
        """Only if it could have given every step that was seen."""
        for walk in self.seen if model else ():
            assert model
            pair = self._numbers[walk.before] * len(self.actions) + self.action(walk.action)
            if walk.after is not None and not any(
                model.next_state[o] == self._numbers[walk.after]
                and abs(model.reward[o] - (walk.reward or 0.0)) < NUDGE
                for o in model.outcomes(pair)
            ):
                return None
        return model

    def _from_what_was_seen(self) -> World:
        places = _in_order(self._places)
        if self.claimed and {*places} <= {(state,) for state in range(len(self.claimed))}:
            places = [(state,) for state in range(len(self.claimed))]
        cells = _cells(places, self.seen)
        height, width = (1 + max(c[i] for c in cells.values()) for i in (0, 1)) if cells else (0, 0)
        names = [", ".join(map(str, place)) for place in places]
        self._numbers = {place: state for state, place in enumerate(places)}
        if cells:
            self._numbers = {place: row * width + column for place, (row, column) in cells.items()}
            names = [str(state) for state in range(width)] if height == 1 else []
        states = height * width or len(places)
        world = World(
            name=self.name,
            definition=Definition("gymnasium", self.name, str(len(places))),
            first=offsets(np.full(states, len(self.actions))),
            actions=[self._action_names(cells)] * states,
            model=self._if_true(self._claimed_model(states)),
            names=[printable(name) for name in names],
        )
        endings = world.terminal_rewards if world.model else self._endings()
        if not cells:
            return replace(world, ends=list(endings))
        starts = {self._numbers[walk.before] for walk in _first_walks(self.seen)}
        board = Board(rows_of(height, width, list(starts), endings), ROLES)
        return replace(world, board=board, ends=list(endings))

    def _endings(self) -> dict[int, float]:
        """What it pays to come to each state that is never acted in."""
        acted_in = {walk.before for walk in self.seen}
        ends = {w.after: w.reward or 0.0 for w in self.seen if w.terminated and w.after is not None}
        return {self._numbers[place]: r for place, r in ends.items() if place not in acted_in}

    def _claimed_model(self, states: int) -> Model | None:
        rows, width = self.claimed or [], len(self.actions)
        is_whole = len(rows) == states and all(len(row) == width and all(row) for row in rows)
        if not is_whole or any(self._numbers.get((state,)) != state for state in range(states)):
            return None
        outcomes = [each for row in rows for pair in row for each in pair]
        if not all(len(each) == 4 and each[1] in range(states) for each in outcomes):
            return None
        pairs = [
            [Result(p, int(to), reward, bool(ends)) for p, to, reward, ends in pair]
            for row in rows
            for pair in row
        ]
        starts = Counter(self._numbers[walk.before] for walk in _first_walks(self.seen))
        return tabulate(pairs, dict(starts))

    def _action_names(self, cells: Mapping[Place, tuple[int, int]]) -> list[str]:
        steps = [(w.before, w.action, w.after) for w in self.seen if cells and w.after is not None]
        hops = [Hop(cells[before], action, cells[after]) for before, action, after in steps]
        return names_of_moves(self.actions, hops) or [printable(str(a)) for a in self.actions]


def _in_order(things: Any) -> list[Any]:
    try:
        return sorted(things)
    except TypeError:
        return sorted(things, key=str)


def _first_walks(seen: Sequence[Walk]) -> list[Walk]:
    ended = [True, *(walk.terminated or walk.truncated for walk in seen)]
    return [walk for walk, begins in zip(seen, ended, strict=False) if begins]


def _cells(places: Sequence[Place], seen: Sequence[Walk]) -> dict[Place, tuple[int, int]]:
    """Each place's row and column. Empty if they do not lie on a grid."""
    if not all(type(part) is int and part >= 0 for place in places for part in place):
        return {}
    cells: dict[Place, tuple[int, int]] = {}
    if all(len(place) == 2 for place in places):
        cells = {place: (place[0], place[1]) for place in places}
    elif all(len(place) == 1 for place in places):
        width = width_of((walk.before[0], walk.after[0]) for walk in seen if walk.after)
        width = places[-1][0] + 1 if width == 1 else width  # a line lies on its side
        cells = {place: divmod(place[0], width) for place in places if width}
    area = np.prod(np.max(list(cells.values()), axis=0) + 1.0) if cells else 0
    return cells if area <= min(LARGEST_GRID, 400 + 20 * len(places)) else {}
