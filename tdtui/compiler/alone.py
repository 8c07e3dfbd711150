"""Compiles someone else's function by itself, on NumPy's arrays, as a shortcut for `Outside`."""

import ctypes
import inspect
import math
import warnings
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

import numba

from tdtui.arrays import Floats
from tdtui.compiler.plain import things_used_by

SIGNATURE = numba.int64(numba.types.CPointer(numba.float64))

_kept: list[Any] = []  # a kernel knows only their addresses


class Shortcut:
    def __init__(self, compiled: Any) -> None:
        _kept.append(compiled)
        self._compiled, self.address = compiled, int(compiled.address)

    def works_on(self, slate: Floats) -> bool:
        return bool(self._compiled.ctypes(slate.ctypes.data_as(ctypes.POINTER(ctypes.c_double))))


def compiled_alone(
    function: Callable[..., Any],
    places: Mapping[str, int],
    unpack: Callable[[Any, int], tuple[Any, ...]],
    room: int,
    size: int,
    answer: int,
) -> Shortcut | None:
    """`unpack(slate, room)` gives the arguments, of which `function` takes those at these `places`.

    Its result goes to `slate[answer]`. An error, or a result that is not finite, is left to Python.
    """
    scope = {"function": _jitted(function), "unpack": numba.njit(unpack, inline="always")}
    keywords = ", ".join(f"{name}=given[{place}]" for name, place in places.items())
    source = f"def call(slate):\n given = unpack(slate, {room})\n return function({keywords})"
    exec(source, scope)
    call = numba.njit(scope["call"])

    def shortcut(pointer: Any) -> int:
        slate = numba.carray(pointer, size)
        try:
            result = float(call(slate))
        except Exception:
            return 0
        slate[answer] = result
        return 1 if math.isfinite(result) else 0

    try:
        with warnings.catch_warnings(action="ignore"):
            return Shortcut(numba.cfunc(SIGNATURE)(shortcut))
    except Exception:  # whatever Numba cannot do, Python still can
        return None


def _jitted(function: Any) -> Any:
    """With its own helpers compiled too, and every index checked."""
    helpers = {name: _jitted(x) for name, x in things_used_by(function) if inspect.isfunction(x)}
    scope = function.__globals__ | helpers
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return numba.njit(copy, boundscheck=True)
