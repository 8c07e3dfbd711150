"""The compiled `advance` method of an object, specialised to its classes and constants.

A call packs the object's fields into a frame of 8-byte slots. The kernel copies them to its
stack, runs without the GIL, and copies them back.
"""

import struct
from collections.abc import Iterator
from functools import cache
from operator import attrgetter
from threading import Lock
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tdtui.compiler import spans  # noqa: F401  (it teaches Numba about rows)
from tdtui.compiler.cache import load_or_compile, name_for
from tdtui.compiler.calling_out import reachable
from tdtui.compiler.fields import Bits, Compilable, Field, fields, leaves, parts
from tdtui.compiler.objects import type_of
from tdtui.compiler.outside import Outside
from tdtui.compiler.types import Object, Span

SLOTS = {bool: ["?7x"], int: ["q"], float: ["d"], Bits: ["Q"], np.ndarray: ["Q", "q"]}

_lock = Lock()
_layouts: dict[str, Object] = {}


class Kernel:
    """Call it with `root`, or any object of the same make, and a number of steps."""

    def __init__(self, root: Compilable) -> None:
        codes: list[str] = []
        self._results = []  # for each field that can change: its object, itself, and its slots
        for path, _, field in leaves(root):
            first = len(codes)
            codes += _codes(field)
            if field.kind is not np.ndarray and not field.final:
                place = path.rpartition(".")[0]
                getter = attrgetter(place) if place else None
                self._results.append((getter, field, slice(first, len(codes))))
        self._frame = struct.Struct("=" + "".join(codes))
        self._values = attrgetter(*(path for path, _, _ in leaves(root)))
        with _lock:
            layout = type_of(root, root.from_files)
            name = name_for(str(layout), map(type, [root, *parts(root)]))
            _layouts[name] = layout
            self._calls_out = any(isinstance(part, Outside) for part in parts(root))
            self._function = _compile(name, self._calls_out)

    def __call__(self, root: Compilable, steps: int) -> None:
        if not self._calls_out:
            self._run(root, steps)
            return
        with reachable([part for part in parts(root) if isinstance(part, Outside)]):
            if not self._run(root, steps):
                raise KeyboardInterrupt  # unless `work` raised: it came just outside the guard

    def _run(self, root: Compilable, steps: int) -> bool:
        values: list[Any] = []
        for value in self._values(root):
            if type(value) is np.ndarray:
                values += value.ctypes.data if len(value) else 0, len(value)
            else:
                values += value if isinstance(value, tuple) else (value,)
        frame = np.empty(len(values), np.int64)
        self._frame.pack_into(frame.data, 0, *values)
        has_finished: bool = self._function(frame.ctypes.data, steps)
        results = self._frame.unpack(frame.data)
        for owner, field, slots in self._results:
            value = field.kind(*results[slots]) if field.is_tuple else results[slots.start]
            setattr(owner(root) if owner else root, field.name, value)
        return has_finished


def _codes(field: Field) -> list[str]:
    if field.is_tuple:
        return [code for item in fields(field.kind) for code in _codes(item)]
    return SLOTS[field.kind]


@cache
def _compile(name: str, calls_out: bool) -> Any:
    def kernel(frame: int, steps: int) -> bool:
        root = _load(name, frame)
        root.advance(steps)
        _store(name, frame, root)
        return True

    def kernel_that_may_fail(frame: int, steps: int) -> bool:
        """It leaves the object as Python would have: as far as it had come."""
        root, has_finished = _load(name, frame), True
        try:
            root.advance(steps)
        except Exception:
            has_finished = False
        _store(name, frame, root)
        return has_finished

    return load_or_compile(kernel_that_may_fail if calls_out else kernel, name)


def _slots(builder: Any, frame: Any) -> Iterator[Any]:
    while True:
        yield frame
        frame = builder.add(frame, frame.type(8))


@intrinsic(prefer_literal=True)
def _load(_typing: Any, key: Any, frame: Any) -> Any:
    root = _layouts[key.literal_value]

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        slots = _slots(builder, args[1])

        def read(kind: Any) -> Any:
            if isinstance(kind, Object):
                pointer = cgutils.alloca_once(builder, context.get_value_type(kind.struct))
                for name, member in kind.members.items():
                    builder.store(read(member), kind.address(builder, pointer, name))
                return pointer
            if isinstance(kind, Span):
                halves = [read(types.CPointer(kind.dtype)), read(types.int64)]
                return cgutils.make_anonymous_struct(builder, halves)
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [read(item) for item in kind])
            slot = builder.inttoptr(next(slots), context.get_data_type(kind).as_pointer())
            return context.unpack_value(builder, kind, slot)

        return read(root)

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
            elif isinstance(kind, types.BaseTuple):
                for index, item in enumerate(kind):
                    write(item, builder.extract_value(value, index))
            else:
                slot = builder.inttoptr(next(slots), context.get_data_type(kind).as_pointer())
                context.pack_value(builder, kind, value, slot)

        write(root, args[2])
        return context.get_dummy_value()

    return types.none(key, frame, root), generate
