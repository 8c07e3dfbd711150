"""A run that writes down every step, one JSON object a line."""

from typing import Any, BinaryIO

import msgspec

from tdtui.experiments.block import Block
from tdtui.experiments.training import Training
from tdtui.learning.agent import Update
from tdtui.learning.algorithms.double_q import DoubleQ
from tdtui.learning.environment import NONE, Transition


class TracedBlock(Block):
    file: BinaryIO

    @property
    def compiles(self) -> bool:
        return False

    def saw_update(self, t: Transition, update: Update) -> None:
        agent = self.agent
        line: dict[str, Any] = {
            "episode": self.episodes + 1,
            "state": t.state,
            "action": t.action,
            "reward": float(t.reward),
            "next_state": t.next_state,
            "terminated": t.terminated,
            "truncated": t.truncated,
            "epsilon": agent.epsilon,
        }
        if agent.one_step:
            for name in ("old", "target", "error", "new"):
                line[name] = float(getattr(update, name))
        if agent.picks_ahead:
            line["next_action"] = None if agent.next_action == NONE else agent.next_action
        if isinstance(agent, DoubleQ):
            line["table"] = agent.coin
        self.file.write(msgspec.json.encode(line) + b"\n")


def trace_to(file: BinaryIO, training: Training) -> None:
    """Have this training, which has not begun, write its steps to `file`."""
    training.block_type = type("Traced", (TracedBlock,), {"file": file})
    training.total = training.block(range(0))
