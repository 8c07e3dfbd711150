"""The compiled `advance` method of an object, specialised to its classes and constants.

A call packs the object's fields into a frame of 8-byte slots. The kernel copies them to its
stack, runs without the GIL, and copies them back.
"""

import hashlib
import struct
from collections.abc import Iterator
from functools import cache
from operator import attrgetter
from pathlib import Path
from pickle import UnpicklingError
from threading import Lock
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tdtui.compiler.fields import Bits, Compilable, leaves
from tdtui.compiler.objects import Object, type_of
from tdtui.compiler.spans import Span

SLOTS = {bool: "?7x", int: "q", float: "d", Bits: "Q", np.ndarray: "Qq"}

_lock = Lock()
_layouts: dict[str, tuple[Object, dict[str, Any]]] = {}


class Kernel:
    """Call it with `root`, or any object of the same make, and a number of steps."""

    def __init__(self, root: Compilable) -> None:
        constants = {
            path: getattr(owner, field.name)
            for path, owner, field in leaves(root)
            if field.final and field.kind is not np.ndarray
        }
        self._frame = struct.Struct("=" + "".join(SLOTS[field.kind] for *_, field in leaves(root)))
        self._values = attrgetter(*(path for path, _, _ in leaves(root)))
        self._results = []  # for each number that can change: its object, its name and its slot
        slot = 0
        for path, _, field in leaves(root):
            if field.kind is not np.ndarray and not field.final:
                owner = path.rpartition(".")[0]
                self._results.append((attrgetter(owner) if owner else None, field.name, slot))
            slot += 2 if field.kind is np.ndarray else 1
        with _lock:
            layout = type_of(root, root.checks_indices), constants
            key = hashlib.sha256(f"{_source_digest()}{layout}".encode()).hexdigest()[:24]
            _layouts[key] = layout
            self._function = _compile(key)

    def __call__(self, root: Compilable, steps: int) -> None:
        values: list[Any] = []
        for value in self._values(root):
            values += (value.ctypes.data, len(value)) if type(value) is np.ndarray else (value,)
        frame = np.empty(len(values), np.int64)
        self._frame.pack_into(frame.data, 0, *values)
        self._function(frame.ctypes.data, steps)
        results = self._frame.unpack(frame.data)
        for owner, name, slot in self._results:
            setattr(owner(root) if owner else root, name, results[slot])


@cache
def _source_digest() -> str:
    """Numba's cache watches one file, but a kernel is made of many."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256(numba.__version__.encode())
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in ("ui", "cli", "checker"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


@cache
def _compile(key: str) -> Any:
    def kernel(frame: int, steps: int) -> None:
        root = _load(key, frame)
        root.advance(steps)
        _store(key, frame, root)

    # A cache file of its own, so that two programs compiling at once cannot mix up their kernels.
    kernel.__qualname__ = f"kernel_{key}"
    options = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    try:
        return numba.njit("void(int64, int64)", cache=True, **options)(kernel)
    except (RuntimeError, OSError, EOFError, UnpicklingError):  # nowhere to cache, or a bad file
        return numba.njit("void(int64, int64)", **options)(kernel)


def _slots(builder: Any, frame: Any) -> Iterator[Any]:
    while True:
        yield frame
        frame = builder.add(frame, frame.type(8))


@intrinsic(prefer_literal=True)
def _load(_typing: Any, key: Any, frame: Any) -> Any:
    root, constants = _layouts[key.literal_value]

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        slots = _slots(builder, args[1])

        def read(kind: Any, path: str) -> Any:
            if isinstance(kind, Object):
                pointer = cgutils.alloca_once(builder, context.get_value_type(kind.struct))
                for name, member in kind.members.items():
                    value = read(member, f"{path}.{name}".lstrip("."))
                    builder.store(value, kind.address(builder, pointer, name))
                return pointer
            if isinstance(kind, Span):
                parts = [read(types.CPointer(kind.dtype), path), read(types.int64, path)]
                return cgutils.make_anonymous_struct(builder, parts)
            slot = builder.inttoptr(next(slots), context.get_data_type(kind).as_pointer())
            if path in constants:
                return context.get_constant(kind, constants[path])
            return context.unpack_value(builder, kind, slot)

        return read(root, "")

    return root(key, frame), generate


@intrinsic(prefer_literal=True)
def _store(_typing: Any, key: Any, frame: Any, root: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        slots = _slots(builder, args[1])

        def write(kind: Any, value: Any) -> None:
            if isinstance(kind, Object):
                for name, member in kind.members.items():
                    write(member, builder.load(kind.address(builder, value, name)))
            elif isinstance(kind, Span):
                next(slots), next(slots)
            else:
                slot = builder.inttoptr(next(slots), context.get_data_type(kind).as_pointer())
                context.pack_value(builder, kind, value, slot)

        write(root, args[2])
        return context.get_dummy_value()

    return types.none(key, frame, root), generate
