"""A whole run as plain data: what a timeline is built from, and what a save holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tdtui.arrays import Floats
from tdtui.compiler.fields import State
from tdtui.learning.catalog import Method
from tdtui.session.history.log import Log
from tdtui.settings import Settings
from tdtui.worlds.world import World

States = list[State]  # one for each learner


@dataclass(frozen=True, eq=False)
class History:
    world: World  # as it was at first
    settings: list[Settings]  # likewise, for each learner
    log: Log = field(default_factory=Log)
    step: int = 0  # where the user is
    furthest: int = 0
    checkpoints: dict[int, States] = field(default_factory=dict)
    samples: dict[int, list[Floats]] = field(default_factory=dict)
    rules: Sequence[Method] = ()  # the user's own

    def settings_at(self, step: int) -> list[Settings]:
        """After any changes that were made there."""
        return self.log.applied_to(self.settings, step + 1)
