"""Which entry of which table a store goes to, and what stands beside it in its row."""

from __future__ import annotations

import math
from numbers import Real
from typing import Any, Hashable, NamedTuple, Sequence

WIDEST = 40  # entries in a row of action values
MOST_SENT = 10**6  # entries of a table


class Cell(NamedTuple):
    table: Any  # the object that owns it
    state: tuple[Any, ...]  # its keys, but for the last
    column: Any  # the last
    place: int  # in the row
    row: list[float]  # NaN where the table has no entry yet
    kind: str = "float64"  # of the numbers that it holds


def is_number(value: Any) -> bool:
    return type(value) in (float, int) or isinstance(value, Real)


def as_number(value: Any) -> float | None:
    """An array of one number counts too."""
    if is_number(value):
        return math.inf if isinstance(value, int) and abs(value) > 1e300 else float(value)
    if (
        hasattr(type(value), "__array_interface__")
        and value.size == 1
        and value.dtype.kind in "fiu"
    ):
        return float(value.item())
    return None


def plain(key: Any) -> Any:
    """As JSON can hold it."""
    if type(key) in (int, str, float, bool) or key is None:
        return key
    if isinstance(key, (tuple, list)):
        return [plain(each) for each in key[:WIDEST]]
    if isinstance(key, dict):
        return [plain(each) for each in key.values()]
    if hasattr(type(key), "tolist") and getattr(key, "size", 0) <= WIDEST:
        return plain(key.tolist())
    if hasattr(key, "__dict__") and "__eq__" in vars(type(key)):  # a state of their own making
        return plain([x for x in vars(key).values() if isinstance(x, (Real, str, tuple))])
    return str(getattr(key, "name", key))[:200]


def whole(table: Any) -> Any:
    """An array or nested lists, as nested lists. Other tables come to be known row by row."""
    if hasattr(type(table), "__array_interface__"):
        return table.tolist() if table.size <= MOST_SENT else None
    if isinstance(table, list):
        return [whole(each) for each in table] if len(table) <= MOST_SENT else None
    return as_number(table)


class Finder:
    def __init__(self) -> None:
        self.actions = 0  # how many the world has, if that is known
        self._columns: dict[int, dict[Hashable, None]] = {}  # of each dict that is keyed by pairs

    def find(self, root: Any, path: Sequence[Any], container: Any, key: Any) -> Cell | None:
        """`root`, indexed along `path`, gave `container`, which is about to be stored into."""
        if hasattr(type(container), "__array_interface__"):
            cell = self._in_array(container, key)
            if cell is None or hasattr(type(root), "__array_interface__"):
                return cell
            return cell._replace(table=root, state=(*path, *cell.state))
        if isinstance(container, dict):
            return self._in_dict(root, path, container, key)
        if isinstance(container, list) and hasattr(key, "__index__"):
            place = range(len(container))[key]
            return _in_row(root, tuple(path), place, place, container)
        if hasattr(type(container), "obj") or type(container).__module__.startswith("pandas"):
            return _in_frame(getattr(container, "obj", container), type(container).__name__, key)
        return None

    def _in_array(self, array: Any, key: Any) -> Cell | None:
        keys = key if isinstance(key, tuple) else (key,)
        if len(keys) != array.ndim or array.dtype.kind not in "fiu":
            return None
        numbers = [as_number(each) for each in keys]
        if None in numbers or not array.ndim:
            return None
        index = [int(x or 0) % size for x, size in zip(numbers, array.shape)]
        base = array.base
        if type(base) is type(array) and base.ndim > array.ndim and base.flags.c_contiguous:
            offset = _address(array) - _address(base)  # it is a view, such as Q[s]
            offset += sum(i * stride for i, stride in zip(index, array.strides))
            array, index = base, [offset // step % n for step, n in zip(base.strides, base.shape)]
        axis = array.ndim - 1
        if array.shape[axis] != self.actions and self.actions in array.shape:
            axis = array.shape.index(self.actions)
        column = index[axis]
        state = (*index[:axis], *index[axis + 1 :])
        if array.shape[axis] > WIDEST:
            return Cell(
                array, (*state, column), 0, 0, [array[tuple(index)].item()], array.dtype.name
            )
        row = array[(*index[:axis], slice(None), *index[axis + 1 :])].tolist()
        return Cell(array, state, column, column, row, array.dtype.name)

    def _in_dict(
        self, root: Any, path: Sequence[Any], table: dict[Any, Any], key: Any
    ) -> Cell | None:
        if isinstance(key, tuple) and len(key) > 1:
            if id(table) not in self._columns:
                self._columns[id(table)] = {}
                for known in table:
                    if isinstance(known, tuple) and len(self._columns[id(table)]) <= WIDEST:
                        self._columns[id(table)][known[-1] if known else None] = None
            columns = self._columns[id(table)]
            columns[key[-1]] = None
            if len(columns) <= WIDEST:
                row = [table.get((*key[:-1], column), math.nan) for column in columns]
                place = list(columns).index(key[-1])
                return _in_row(root, (*path, *key[:-1]), key[-1], place, row)
        elif len(table) <= WIDEST and (path or root is not table or len(table) == self.actions):
            keys = [*table] if key in table else [*table, key]
            row = [table.get(each, math.nan) for each in keys]
            return _in_row(root, tuple(path), key, keys.index(key), row)
        return _in_row(root, (*path, key), 0, 0, [table.get(key, math.nan)])


def _in_row(
    root: Any, state: tuple[Any, ...], column: Any, place: int, row: list[Any]
) -> Cell | None:
    if len(row) > WIDEST:
        state, column, place, row = (*state, column), 0, 0, row[place : place + 1]
    numbers = [as_number(each) for each in row]
    if numbers[place] is None:
        return None
    kind = "float32" if type(row[place]).__name__ == "float32" else "float64"
    return Cell(root, state, column, place, [math.nan if x is None else x for x in numbers], kind)


def _in_frame(frame: Any, indexer: str, key: Any) -> Cell | None:
    """Of pandas, as in `table.loc[state, action]`."""
    if not (isinstance(key, tuple) and len(key) == 2 and frame.ndim == 2):
        return None
    state, place = key
    if not indexer.startswith(("_iLoc", "_iAt")):
        state, place = frame.index.get_loc(state), frame.columns.get_loc(place)
    # Adding a row makes a new frame, so the frame itself cannot stand for the table.
    return _in_row(
        type(frame),
        (frame.index[state],),
        frame.columns[place],
        place,
        frame.values[state].tolist(),
    )


def _address(array: Any) -> int:
    return int(array.__array_interface__["data"][0])
