"""Copies of how things stood, from which any later step can be replayed."""

from collections import deque
from typing import Generic, TypeVar

import numpy as np

MOST = 512
FEWEST = 6  # however large they are
BYTES = 64 * 2**20

T = TypeVar("T")


class Checkpoints(Generic[T]):
    """Within a budget. When it is spent, they thin out evenly, sparing the first and the newest."""

    def __init__(self) -> None:
        self.kept: dict[int, T] = {}
        self._sizes: dict[int, int] = {}
        self._newest: deque[int] = deque(maxlen=4)

    def add(self, step: int, copy: T, size: int) -> None:
        self.kept[step], self._sizes[step] = copy, size
        self._newest.append(step)
        while len(self.kept) > MOST or (self.bytes > BYTES and len(self.kept) > FEWEST):
            steps = np.array(sorted(self.kept))
            gaps = np.append(steps[1:], steps[-1]) - np.append(0, steps[:-1])
            spared = np.isin(steps, [0, *self._newest])
            self._drop(int(steps[np.lexsort([gaps, spared])[0]]))

    @property
    def bytes(self) -> int:
        return sum(self._sizes.values())

    def latest(self, step: int) -> tuple[int, T | None]:
        """The last one at or before `step`. Step 0 needs none."""
        found = max((each for each in self.kept if each <= step), default=0)
        return found, self.kept.get(found)

    def ladder(self, step: int, least_gap: int, budget: int) -> dict[int, T]:
        """A few to save with a run at `step`: the last before it, then ever sparser ones."""
        last_before, copy = self.latest(step - 1)
        rungs = {last_before: copy} if copy and last_before else {}
        for at in sorted(self.kept, key=lambda at: abs(at - step)):
            gap = max(least_gap, min(abs(at - step) // 2, step // 8))
            if self._sizes[at] <= budget and all(abs(at - rung) >= gap for rung in [0, *rungs]):
                rungs[at] = self.kept[at]
                budget -= self._sizes[at]
        return rungs

    def drop_after(self, step: int) -> None:
        for later in [each for each in self.kept if each > step]:
            self._drop(later)

    def _drop(self, step: int) -> None:
        del self.kept[step], self._sizes[step]
