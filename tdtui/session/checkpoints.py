"""Copies of a run's state, from which any later step can be replayed."""

from collections import deque
from typing import Any

import numpy as np

MOST = 512
BYTES = 64 * 2**20

States = list[dict[str, Any]]  # one for each learner


class Checkpoints:
    """Within a fixed budget. When it is spent, they thin out evenly, sparing the newest."""

    def __init__(self) -> None:
        self._states: dict[int, States] = {}
        self._sizes: dict[int, int] = {}
        self._newest: deque[int] = deque(maxlen=4)

    def add(self, step: int, states: States) -> None:
        self._states[step] = states
        self._sizes[step] = sum(getattr(v, "nbytes", 80) for each in states for v in each.values())
        self._newest.append(step)
        while len(self._states) > MOST or self.bytes > BYTES:
            steps = np.array(sorted(self._states))
            gaps = np.append(steps[1:], steps[-1]) - np.append(0, steps[:-1])
            self._drop(int(steps[np.lexsort([gaps, np.isin(steps, self._newest)])[0]]))

    @property
    def bytes(self) -> int:
        return sum(self._sizes.values())

    def latest(self, step: int) -> tuple[int, States | None]:
        """The last one at or before `step`. Step 0 needs none."""
        found = max((each for each in self._states if each <= step), default=0)
        return found, self._states.get(found)

    def drop_after(self, step: int) -> None:
        for later in [each for each in self._states if each > step]:
            self._drop(later)

    def _drop(self, step: int) -> None:
        del self._states[step], self._sizes[step]
