"""Advances a run in short bursts: interpreted at first, compiled as soon as it can be."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from threading import Lock
from time import perf_counter
from typing import Any

import numpy as np

from tdtui.background import in_background
from tdtui.compiler.fields import make_of
from tdtui.errors import BadInput, describe
from tdtui.learning.loop import Run
from tdtui.learning.own_target import WithOwnTarget, shortcut_for
from tdtui.learning.parts.traces import Traces

Advance = Callable[[Any, int], None]
LONGEST_BURST = 2_000_000  # steps

_kernels: dict[Hashable, Future[Advance]] = {}
_first_failure = Lock()  # taken once, and never given back


class Engine:
    """For runs of one make: the same classes, in worlds of the same shape."""

    def __init__(self, run: Run, seconds: float) -> None:
        self._make = make_for(run)
        self._seconds = seconds
        self._burst = 64  # in steps of the cheapest kind

    def compile(self, run: Run) -> Future[Advance]:
        """Start compiling, or loading from the cache, unless that has been done."""
        if self._make not in _kernels:
            _kernels[self._make] = in_background(lambda: _build(run))
        return _kernels[self._make]

    @property
    def ready(self) -> bool:
        return self._make in _kernels and _kernels[self._make].done()

    def advance(self, run: Run, limit: int = LONGEST_BURST) -> None:
        """Take at most `limit` steps, and no more than fit in about `seconds`."""
        cost = step_cost(run)
        whole = min(max(1, self._burst // cost), LONGEST_BURST)
        steps = min(limit, whole)
        advance = self.compile(run).result() if self.ready else _interpret
        for part in run.agent.parts:
            part.make_room(min(steps, run.max_steps))
        before, started = run.work_done(), perf_counter()
        advance(run, steps)
        if run.work_done() - before == whole:
            growth = min(8, self._seconds / max(perf_counter() - started, 1e-6))
            self._burst = min(max(1, int(growth * whole * cost)), 20 * LONGEST_BURST)


def step_cost(run: Run) -> int:
    """At worst, as a multiple of a one-step rule's."""
    return 1 + sum(part.cost(run.max_steps) for part in run.agent.parts)


def runs_others_code(run: Run) -> bool:
    """Code that may draw from global generators, keep state, or never return."""
    return not run.method.is_plain or run.world.model is None


def make_for(run: Run) -> Hashable:
    """Runs of one make can share an engine."""
    return make_of(run), run.method if run.method.is_own else None


def check_run(run: Run) -> None:
    for part in run.agent.parts:
        part.check()
    if run.method.can_diverge and not np.isfinite(run.agent.learned()).all():
        advice = (
            "lower α or λ, or use replacing traces" if run.method.has(Traces) else "lower α or γ"
        )
        raise BadInput(f"the values of {run.method.title} have grown without bound; {advice}")


def _build(run: Run) -> Advance:
    try:
        from tdtui.compiler.kernel import Kernel

        kernel = Kernel(run)
        if isinstance(run.agent, WithOwnTarget):
            return _with_shortcut(kernel, shortcut_for(run.agent.own) if run.method.is_plain else 0)
        return kernel
    except Exception as error:
        if _first_failure.acquire(blocking=False):
            cause = describe(error).partition("\n")[0][:200]
            logging.getLogger("tdtui").warning(
                "The compiler failed, so learning is slower; the results are the same. %s", cause
            )
        return _interpret


def _with_shortcut(kernel: Advance, shortcut: int) -> Advance:
    def advance(run: Any, steps: int) -> None:
        run.agent.own.shortcut = shortcut
        with np.errstate(over="ignore", invalid="ignore"):
            kernel(run, steps)

    return advance


def _interpret(run: Run, steps: int) -> None:
    with np.errstate(over="ignore", invalid="ignore"):  # `check_run` reports it
        run.advance(steps)
