"""Objects whose whole state is numbers and flat arrays, so that it can be compiled and saved."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, Final, NamedTuple, NewType, get_args, get_origin, get_type_hints

import numpy as np

Bits = NewType("Bits", int)  # an unsigned 64-bit integer
SCALARS: dict[Any, type] = {bool: bool, int: int, float: float, Bits: int}


class Compilable:
    """A class whose methods run either as ordinary Python or compiled.

    Its fields are the attributes annotated as a number, a flat array or another `Compilable`.
    A `Final` field never changes, so it is not saved, and the compiler treats it as a constant.
    """

    saved: ClassVar[bool] = True  # are its fields part of the state?
    checks_indices: ClassVar[bool] = (
        False  # when compiled; needed if its state can come from a file
    )


class Field(NamedTuple):
    name: str
    kind: Any  # a key of SCALARS, np.ndarray or Compilable
    final: bool


def fields(owner: Compilable) -> tuple[Field, ...]:
    cls: type = type(owner)
    return _fields(cls)


@cache
def _fields(cls: type) -> tuple[Field, ...]:
    found = []
    for name, hint in get_type_hints(cls).items():
        final = get_origin(hint) is Final
        kind = get_args(hint)[0] if final else hint
        kind = get_origin(kind) or kind
        if isinstance(kind, type) and issubclass(kind, Compilable):
            found.append(Field(name, Compilable, final))
        elif kind is np.ndarray or kind in SCALARS:
            found.append(Field(name, kind, final))
    return tuple(found)


def leaves(owner: Compilable, prefix: str = "") -> Iterator[tuple[str, Compilable, Field]]:
    """Every number and array under `owner`: its dotted path, the object that has it, its field."""
    for field in fields(owner):
        if field.kind is Compilable:
            yield from leaves(getattr(owner, field.name), f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, owner, field


def capture(root: Compilable) -> dict[str, Any]:
    """A copy of all that can change under `root`."""
    return {
        path: _copy(getattr(owner, field.name), field)
        for path, owner, field in leaves(root)
        if owner.saved and not field.final
    }


def restore(root: Compilable, state: Mapping[str, Any]) -> None:
    for path, owner, field in leaves(root):
        if field.final or not owner.saved:
            continue
        value, own = _copy(state[path], field), getattr(owner, field.name)
        # A buffer that grows begins empty, and can take any length.
        if field.kind is np.ndarray and (value.dtype, value.shape) != (
            own.dtype,
            (len(own) or len(value),),
        ):
            raise ValueError(f"{path} does not fit")
        setattr(owner, field.name, value)


def _copy(value: Any, field: Field) -> Any:
    return value.copy() if field.kind is np.ndarray else SCALARS[field.kind](value)
