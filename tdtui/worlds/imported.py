"""What is kept of a Gymnasium world: plain data, so that a save can hold it."""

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
    # The model, where it can be trusted.
    pairs: list[list[Result]] = []
    starts: dict[int, float] = {}


def read_imported(definition: Definition, env: Any = None) -> World:
    data = msgspec.json.decode(definition.text, type=Imported)
    check_size(data.states, data.states * len(data.actions))
    board = Board(data.rows, data.roles, (), data.sheets, data.fences, data.axes)
    return World(
        name=printable(definition.name),
        definition=definition,
        first=offsets(np.full(data.states, len(data.actions))),
        actions=[[printable(name) for name in data.actions]] * data.states,
        model=tabulate(data.pairs, data.starts) if data.pairs else None,
        names=[printable(name) for name in data.names],
        board=board if data.rows else None,
        defaults={"max_steps": data.max_steps} if data.max_steps else {},
        env=None if data.pairs else env,
    )
