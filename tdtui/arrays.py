"""Array types, and rows of unequal length kept in one flat array.

Row `i` of such an array is `values[first[i] : first[i + 1]]`.
"""

from typing import Any, TypeVar, cast

import numpy as np

Floats = np.ndarray[Any, np.dtype[np.float64]]
Ints = np.ndarray[Any, np.dtype[np.integer[Any]]]
Bools = np.ndarray[Any, np.dtype[np.bool_]]
Array = TypeVar("Array", bound=np.ndarray[Any, Any])


def offsets(lengths: Ints | list[int]) -> Ints:
    """`first` for rows of these lengths."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)


def owners(first: Ints) -> Ints:
    """The row that each entry belongs to."""
    return np.repeat(np.arange(len(first) - 1, dtype=np.int32), np.diff(first))


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The flat indices of rows that begin there and are that long, end to end."""
    first = offsets(lengths)
    return np.asarray(np.repeat(starts - first[:-1], lengths) + np.arange(first[-1]))


def per_row(operation: np.ufunc, values: Floats | Ints, first: Ints) -> Floats:
    """Each row reduced by `operation`, such as `np.maximum`. An empty row gives 0."""
    filled = first[1:] > first[:-1]
    result = np.zeros(len(filled))
    result[filled] = operation.reduceat(values, first[:-1][filled])
    return result


def argmax_per_row(values: Floats, first: Ints) -> Ints:
    """The flat index of the first largest entry of each row."""
    is_best = values == np.repeat(per_row(np.maximum, values, first), np.diff(first))
    candidates = np.where(is_best, np.arange(len(values)), len(values) - 1)
    return per_row(np.minimum, candidates, first).astype(np.int64)


def resized(values: Array, size: int) -> Array:
    """A copy that is cut to this size, or padded with zeros."""
    copy = np.zeros(size, values.dtype)
    copy[: len(values)] = values[:size]
    return cast(Array, copy)
