"""Every step as a line of JSON. Compiled code fills a sheet, and Python writes that out."""

import math
from functools import cache
from typing import Any, BinaryIO

import msgspec
import numpy as np

from tdtui.arrays import Floats
from tdtui.compiler.fields import window
from tdtui.experiments.tallies import Tallies
from tdtui.learning.catalog import NextValue
from tdtui.learning.environment import Transition
from tdtui.learning.loop import Run
from tdtui.learning.update import Update
from tdtui.worlds.world import NONE

STEPS = 4096  # on a sheet
COLUMNS = (
    *("episode", "state", "action", "reward", "next_state", "terminated", "truncated", "level"),
    *("alpha", "rho", "old", "target", "new", "next_action", "table", "picked"),
)
WIDTH = len(COLUMNS)


class Trace(Tallies):
    sheet: Floats
    rows: int  # that are filled
    level: float

    def __init__(self, file: BinaryIO, *measuring: Any) -> None:
        super().__init__(*measuring)
        self.file, self.sheet, self.rows, self.level = file, np.zeros(STEPS * WIDTH), 0, 0.0

    def note_move(self, run: Run, t: Transition) -> None:
        self.note_use(t)
        self.level = run.agent.exploration.level  # before A′ is chosen with another

    def note_update(self, run: Run, t: Transition, update: Update) -> None:
        row = window(self.sheet, self.rows * WIDTH, WIDTH)
        self.rows += 1
        row[0], row[1], row[2], row[3] = run.episodes + 1, t.state, t.action, t.reward
        row[4], row[5], row[6], row[7] = t.next_state, t.terminated, t.truncated, self.level
        row[8], row[9] = math.nan if update.state == NONE else update.alpha, update.rho
        row[10], row[11], row[12] = update.old, update.target, update.new
        row[13], row[14], row[15] = run.agent.next_action, update.table, update.next_action

    @property
    def most_steps(self) -> int:
        return STEPS

    def flush(self, run: Run) -> None:
        filled = self.sheet.reshape(STEPS, WIDTH)[: self.rows]
        columns = _columns(dict(zip(COLUMNS, filled.T, strict=True)), run)
        lines = map(_line_type(tuple(columns)), *(column.tolist() for column in columns.values()))
        self.file.write(msgspec.json.Encoder().encode_lines(lines))
        self.rows = 0


def _columns(noted: dict[str, Floats], run: Run) -> dict[str, Any]:
    """NaN is written as null."""

    def whole(name: str) -> Any:
        return noted[name].astype(int)

    def action(name: str) -> Any:
        return np.where(noted[name] == NONE, np.array(None), whole(name))

    softmax = run.settings.is_softmax
    columns = {name: whole(name) for name in ("episode", "state", "action")}
    columns |= {"reward": noted["reward"], "next_state": whole("next_state")}
    columns |= {name: noted[name] != 0 for name in ("terminated", "truncated")}
    columns |= {"epsilon": noted["level"] * (math.nan if softmax else 1), "alpha": noted["alpha"]}
    if softmax:
        columns["temperature"] = noted["level"]
    if run.settings.is_off_policy:
        columns["rho"] = noted["rho"]
    if not run.world.width:
        first, next_state = run.world.first, whole("next_state")
        columns["next_actions"] = first[next_state + 1] - first[next_state]
    if run.method.one_step:
        old, target = noted["old"], noted["target"]
        columns |= {"old": old, "target": target, "error": target - old, "new": noted["new"]}
    if run.method.picks_ahead:
        columns["next_action"] = action("next_action")
    if run.agent.table_count > 1:
        columns["table"] = whole("table")
    if run.method.leans_on is NextValue.JUDGED:
        columns["picked"] = action("picked")
    return columns


@cache
def _line_type(names: tuple[str, ...]) -> type:
    return msgspec.defstruct("Line", names, gc=False)
