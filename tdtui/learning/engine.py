"""Advances a run in short bursts: interpreted at first, compiled as soon as it can be."""

from collections.abc import Callable
from concurrent.futures import Future
from time import perf_counter
from typing import Any

import numpy as np

from tdtui.background import in_background
from tdtui.compiler.fields import leaves
from tdtui.learning.run import Run

Advance = Callable[[Any, int], None]
LONGEST_BURST = 2_000_000  # steps

_kernels: dict[object, Future[Advance]] = {}


class Engine:
    """For runs of one make: the same classes, in worlds of the same shape."""

    def __init__(self, run: Run, seconds: float) -> None:
        self._example = run
        self._seconds = seconds
        self._burst = 64  # in steps of the cheapest kind
        self._make: object = tuple(
            (type(owner), value.dtype if field.kind is np.ndarray else field.final and value)
            for _, owner, field in leaves(run)
            for value in [getattr(owner, field.name)]
        )

    def compile(self) -> Future[Advance]:
        """Start compiling, or loading from the cache, unless that has been done."""
        if self._make not in _kernels:
            _kernels[self._make] = in_background(self._build)
        return _kernels[self._make]

    def _build(self) -> Advance:
        if not self._example.compiles:
            return _interpret
        from tdtui.compiler.kernel import Kernel

        return Kernel(self._example)

    @property
    def ready(self) -> bool:
        return self._make in _kernels and _kernels[self._make].done()

    def advance(self, run: Run, limit: int = LONGEST_BURST) -> None:
        """Take at most `limit` steps, and no more than fit in about `seconds`."""
        cost = run.agent.step_cost(run.max_steps)
        whole = min(max(1, self._burst // cost), LONGEST_BURST)
        steps = min(limit, whole)
        advance = self.compile().result() if self.ready else _interpret
        run.agent.make_room(min(steps, run.max_steps))
        before, started = run.steps, perf_counter()
        advance(run, steps)
        if run.steps - before == whole:
            growth = min(8, self._seconds / max(perf_counter() - started, 1e-6))
            self._burst = min(max(1, int(growth * whole * cost)), 20 * LONGEST_BURST)


def _interpret(run: Run, steps: int) -> None:
    with np.errstate(over="ignore", invalid="ignore"):  # `Run.check_finite` reports it
        run.advance(steps)
