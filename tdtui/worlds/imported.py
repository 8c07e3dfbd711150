"""What is kept of a Gymnasium world: plain data, so that a save can hold it."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from tdtui.arrays import offsets
from tdtui.text import printable
from tdtui.worlds.mdp import Result, tabulate
from tdtui.worlds.world import Axis, Board, Definition, World, check_size


class Imported(msgspec.Struct, omit_defaults=True):
    states: int
    actions: list[str]
    names: list[str] = []
    max_steps: int | None = None
    # The picture, where there is one.
    rows: list[str] = []
    roles: dict[str, str] = {}
    sheets: list[str] = msgspec.field(default_factory=lambda: [""])
    fences: frozenset[int] = frozenset()
    axes: tuple[Axis, Axis] | None = None
    caption: str = ""
    masks: dict[int, tuple[int, ...]] = {}  # the legal actions, of each state that lacks some
    provenance: str = ""
    # The model, where it can be trusted.
    pairs: list[list[Result]] = []
    starts: dict[int, float] = {}


def read_imported(definition: Definition, env: Any = None) -> World:
    data = msgspec.json.decode(definition.text, type=Imported)
    check_size(data.states, data.states * len(data.actions))
    board = Board(data.rows, data.roles, (), data.sheets, data.fences, data.axes)
    every, names = tuple(range(len(data.actions))), [printable(name) for name in data.actions]
    legal = [data.masks.get(state, every) for state in range(data.states)]
    named = {actions: [names[action] for action in actions] for actions in set(legal)}
    pairs = data.pairs
    if pairs and data.masks:
        pairs = [pairs[s * len(every) + a] for s, actions in enumerate(legal) for a in actions]
    return World(
        name=printable(definition.name),
        about=printable(data.provenance),
        definition=definition,
        first=offsets(list(map(len, legal))),
        actions=[named[actions] for actions in legal],
        model=tabulate(pairs, data.starts) if pairs else None,
        names=[printable(name) for name in data.names],
        board=replace(board, caption=printable(data.caption)) if data.rows else None,
        defaults={"max_steps": data.max_steps} if data.max_steps else {},
        own_numbers=np.concatenate(legal) if data.masks else None,
        provenance=printable(data.provenance),
        env=None if pairs else env,
    )
