"""Objects whose whole state is numbers and flat arrays, so that it can be compiled and copied."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache
from typing import (
    Any,
    ClassVar,
    Final,
    NamedTuple,
    NewType,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from tdtui.arrays import Floats

Bits = NewType("Bits", int)  # an unsigned 64-bit integer
SCALARS: dict[Any, type] = {bool: bool, int: int, float: float, Bits: int}

Function = TypeVar("Function", bound=Callable[..., Any])
State = dict[str, Any]  # by the dotted path of each field


class Compilable:
    """A class whose methods run either as ordinary Python or compiled.

    Its fields are the attributes annotated as a number, a `NamedTuple` of numbers, a flat array or
    another `Compilable`. A `Final` field never changes, and the compiler treats it as a constant.
    """

    has_state: ClassVar[bool] = True  # do copies and saves need its fields?
    from_files: ClassVar[bool] = False  # can its state come from one? Then no index is trusted


def in_range(function: Function) -> Function:
    """Marks a function whose indices all lie from 0 to below the length, by construction.

    The compiler then leaves out their checks, which in a tight loop cost up to half of the time.
    """
    vars(function)["in_range"] = True
    return function


class Field(NamedTuple):
    name: str
    kind: Any  # a key of SCALARS, np.ndarray, or a subclass of tuple or Compilable
    final: bool
    is_part: bool
    is_tuple: bool


@cache
def fields(cls: type) -> tuple[Field, ...]:
    found = []
    for name, hint in get_type_hints(cls).items():
        final = get_origin(hint) is Final
        kind = get_args(hint)[0] if final else hint
        kind = get_origin(kind) or kind
        bases = getattr(kind, "__mro__", ())
        field = Field(name, kind, final, Compilable in bases, tuple in bases)
        if field.is_part or field.is_tuple or field.kind is np.ndarray or field.kind in SCALARS:
            found.append(field)
    return tuple(found)


def fields_of(owner: object) -> tuple[Field, ...]:
    cls: type = type(owner)
    return fields(cls)


def parts(owner: Compilable) -> Iterator[Compilable]:
    """Every object under `owner`, however deep."""
    for field in fields_of(owner):
        if field.is_part:
            part = getattr(owner, field.name)
            yield part
            yield from parts(part)


def leaves(owner: Compilable, prefix: str = "") -> Iterator[tuple[str, Compilable, Field]]:
    """Every field under `owner` that is not a part: its dotted path, its object, and itself."""
    for field in fields_of(owner):
        if field.is_part:
            yield from leaves(getattr(owner, field.name), f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, owner, field


def make_of(root: Compilable) -> Hashable:
    """All that a kernel is specialised to: classes, constants, and the types of the arrays."""
    details = []
    for _, owner, field in leaves(root):
        if field.kind is np.ndarray:
            details.append(getattr(owner, field.name).dtype)
        elif field.final:
            details.append(getattr(owner, field.name))
    return type(root), *map(type, parts(root)), *details


def capture(root: Compilable) -> State:
    """A copy of all that can change under `root`, as numbers and arrays."""
    state = {}
    for path, owner, field in leaves(root):
        if owner.has_state and not field.final:
            value = getattr(owner, field.name)
            if field.is_tuple:
                for item, number in zip(fields(field.kind), value, strict=True):
                    state[f"{path}.{item.name}"] = _copy(number, item)
            else:
                state[path] = _copy(value, field)
    return state


def restore(root: Compilable, state: Mapping[str, Any]) -> None:
    """A field that `state` lacks stays as it is."""
    for path, owner, field in leaves(root):
        own = getattr(owner, field.name)
        if field.is_tuple:
            items = zip(fields(field.kind), own, strict=True)
            numbers = (_copy(state.get(f"{path}.{item.name}", x), item) for item, x in items)
            setattr(owner, field.name, field.kind(*numbers))
        elif path in state and not field.final:
            value = _copy(state[path], field)
            if field.kind is np.ndarray:
                length = len(own) or len(value)  # a buffer that grows begins empty
                if (value.dtype, value.shape) != (own.dtype, (length,)):
                    raise ValueError(f"{path} does not fit")
            setattr(owner, field.name, value)


def _copy(value: Any, field: Field) -> Any:
    return value.copy() if field.kind is np.ndarray else SCALARS[field.kind](value)


# The compiler has its own forms of the functions below.


def check_index(index: int, length: int) -> None:
    if not 0 <= index < length:
        raise IndexError("outside a table")


def window(values: Floats, start: int, length: int) -> Floats:
    """Like a slice, but never cut short. So its length can be a constant, and loops unroll."""
    if not 0 <= start <= start + length <= len(values):
        raise IndexError("outside a table")
    return values[start : start + length]


def tell_parts(owner: Compilable, method: str) -> None:
    """Call this method of every part that has it."""
    cls: type = type(owner)
    for name in _part_names(cls):
        part = getattr(owner, name)
        if hasattr(part, method):
            getattr(part, method)()
        if _part_names(part.__class__):
            tell_parts(part, method)


@cache
def _part_names(cls: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(cls) if field.is_part)
