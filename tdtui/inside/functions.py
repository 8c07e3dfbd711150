"""What a learner's function takes, and what a `target` function is given."""

from __future__ import annotations

import inspect
from functools import lru_cache, partial
from typing import Any

TARGET_PARAMETERS = (
    "reward",
    "next_q",
    "other_q",
    "next_v",
    "next_action",
    "terminated",
    "truncated",
    "gamma",
    "epsilon",
)


def innermost(function: Any) -> Any:
    """What lies under `partial` and decorators, even one that forgot `functools.wraps`."""
    function = inspect.unwrap(function.func if isinstance(function, partial) else function)
    if inspect.isfunction(function) and function.__code__.co_argcount == 0:
        for held in inspect.getclosurevars(function).nonlocals.values():
            if inspect.isfunction(held) and held is not function:
                return innermost(held)
    return function


def parameters_of(function: Any) -> dict[str, inspect.Parameter]:
    is_plain = isinstance(function, (partial, type)) or inspect.ismethod(function)
    found = inspect.signature(function if is_plain else innermost(function)).parameters
    return {n: p for n, p in found.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}


def is_a_target(function: Any) -> bool:
    names = set(parameters_of(function)) if inspect.isfunction(innermost(function)) else set()
    return "reward" in names and not names & {"env", "episodes"}


def row_of(values: Any) -> Any:
    """A copy that the function may treat as an array or as a list."""
    try:
        import numpy
    except ImportError:
        return list(values)
    return numpy.array(values, float).view(_row_class())


@lru_cache(maxsize=None)
def _row_class() -> Any:
    import numpy

    class Row(numpy.ndarray):
        def __array_wrap__(self, array: Any, *_: Any) -> Any:
            return numpy.asarray(array)[()]

        def index(self, value: float) -> int:
            return list(self).index(value)

        def count(self, value: float) -> int:
            return list(self).count(value)

    return Row
