"""Writes down every step, one JSON object a line."""

from typing import Any, BinaryIO

import msgspec

from tdtui.experiments.block import Tallies
from tdtui.learning.environment import Transition
from tdtui.learning.loop import Run
from tdtui.learning.update import Update
from tdtui.worlds.world import NONE


class Trace(Tallies):
    def __init__(self, file: BinaryIO, *measuring: Any) -> None:
        super().__init__(*measuring)
        self.file = file

    def note_update(self, run: Run, t: Transition, update: Update) -> None:
        agent = run.agent
        line: dict[str, Any] = {
            "episode": run.episodes + 1,
            "state": t.state,
            "action": t.action,
            "reward": float(t.reward),
            "next_state": t.next_state,
            "terminated": t.terminated,
            "truncated": t.truncated,
            "epsilon": agent.policy.epsilon,
        }
        if run.method.one_step:
            for name in ("old", "target", "error", "new"):
                line[name] = float(getattr(update, name))
        if run.method.picks_ahead:
            line["next_action"] = None if agent.next_action == NONE else agent.next_action
        if agent.table_count > 1:
            line["table"] = update.table
        self.file.write(msgspec.json.encode(line) + b"\n")
