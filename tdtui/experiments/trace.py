"""Writes down every step, one JSON object a line."""

from typing import Any, BinaryIO

import msgspec

from tdtui.experiments.tallies import Tallies
from tdtui.learning.catalog import NextValue
from tdtui.learning.environment import Transition
from tdtui.learning.loop import Run
from tdtui.learning.update import Update
from tdtui.worlds.world import NONE


class Trace(Tallies):
    def __init__(self, file: BinaryIO, *measuring: Any) -> None:
        super().__init__(*measuring)
        self.file = file

    def note_move(self, run: Run, t: Transition) -> None:
        super().note_move(run, t)
        self.level = float(run.agent.exploration.level)  # before A′ is chosen with another

    def note_update(self, run: Run, t: Transition, update: Update) -> None:
        agent, softmax = run.agent, run.settings.is_softmax
        line: dict[str, Any] = {
            "episode": run.episodes + 1,
            "state": t.state,
            "action": t.action,
            "reward": float(t.reward),
            "next_state": t.next_state,
            "terminated": t.terminated,
            "truncated": t.truncated,
            "epsilon": None if softmax else self.level,
            "alpha": None if update.state == NONE else float(update.alpha),
        }
        if softmax:
            line["temperature"] = self.level
        if run.settings.is_off_policy:
            line["rho"] = update.rho
        if not run.world.width:
            line["next_actions"] = len(run.world.actions[t.next_state])
        if run.method.one_step:
            for name in ("old", "target", "error", "new"):
                line[name] = float(getattr(update, name))
        if run.method.picks_ahead:
            line["next_action"] = None if agent.next_action == NONE else agent.next_action
        if agent.table_count > 1:
            line["table"] = update.table
        if run.method.leans_on is NextValue.JUDGED:
            line["picked"] = None if update.next_action == NONE else update.next_action
        self.file.write(msgspec.json.encode(line) + b"\n")
