"""Compiled code means what it means in Python, or is refused with its file and line."""

import inspect
from typing import Final

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core.errors import TypingError

from tdtui.arrays import Floats, Ints
from tdtui.compiler.fields import Bits, Compilable
from tdtui.compiler.kernel import Kernel
from tdtui.compiler.subset import Unsupported
from tdtui.learning.parts.tables import ActionValues
from tdtui.settings import Settings
from tdtui.worlds.catalog import built_in


class Probe(Compilable):
    Q: ActionValues
    out: Floats
    counts: Ints
    i: int
    j: int
    bits: Bits
    fixed: Final[int]

    def __init__(self, i=0, j=0, row=(3, -1, 4, 2)):
        self.Q = ActionValues(built_in("gridworld"), Settings())
        self.Q.values[:] = np.arange(64) + 100
        self.Q[1][:] = row
        self.out, self.counts = np.zeros(12), np.arange(3, dtype=np.int32)
        self.i, self.j, self.bits, self.fixed = i, j, Bits(2**63), 1


class Slices(Probe):
    def advance(self, s):
        row, i, j, out = self.Q[s], self.i, self.j, self.out
        out[0], out[1], out[2] = sum(row[i:j]), len(row[i:]), sum(row[:j])
        out[3], out[4], out[5] = max(row), min(row), sum(row)
        out[6], out[7], out[8] = row[-1], max(row[1:]), min(row[:-1][-2:])
        out[9], out[10] = sum(self.counts[i:]), max(self.counts)
        row[i:j] = 0.5
        out[-1] = sum(self.Q.values)


class Indices(Probe):
    def advance(self, s):
        self.Q[self.i][self.j] += 1
        self.out[0] = max(self.Q[self.i][self.j : self.j + 1])


def outcome(advance, probe):
    try:
        advance(probe, 1)
    except (IndexError, ValueError):
        return "an error"
    return probe.out.tolist(), probe.Q.values.tolist()


@given(st.integers(-7, 7), st.integers(-7, 7), st.lists(st.floats(-9, 9), min_size=4, max_size=4))
def test_slices_and_reductions(i, j, row):
    compiled = outcome(Kernel(Slices()), Slices(i, j, row))
    assert compiled == outcome(Slices.advance, Slices(i, j, row)) != "an error"


def test_indices_count_from_the_end_and_one_that_is_outside_is_an_error():
    kernel = Kernel(Indices())
    for i, j in np.ndindex(19, 12):
        assert outcome(kernel, Indices(i - 1, j - 6)) == outcome(
            Indices.advance, Indices(i - 1, j - 6)
        )
    assert outcome(kernel, Indices(1, -2))[0][0] == 5
    assert outcome(kernel, Indices(1, 4)) == outcome(kernel, Indices(16, 0)) == "an error"


# In each, the last line is the one to be refused.


def a_step_in_a_slice(self, s):
    self.out[0] = sum(self.Q[s][::2])


def a_float_as_an_index(self, s):
    self.out[0] = self.Q[s][s / 2]


def a_bool_as_an_index(self, s):
    self.out[0] = self.Q[s][s > 0]


def arithmetic_on_a_row(self, s):
    self.out[0] = sum(self.Q[s] * 2)


def comparing_rows(self, s):
    self.out[0] = self.Q[s] == self.Q[0]


def a_row_as_a_condition(self, s):
    self.out[0] = 1 if self.Q[s] else 0


def a_row_into_a_slice(self, s):
    self.out[:4] = self.Q[s]


def a_method_of_numpy(self, s):
    self.out[0] = self.Q[s].max()


def a_loop_over_a_row(self, s):
    self.out[0] = sum([value for value in self.Q[s]])  # noqa: C416


def max_with_a_default(self, s):
    self.out[0] = max(self.Q[s], default=0)


def an_allocation(self, s):
    self.out[0] = np.zeros(3)[s]


def numbas_own_random_numbers(self, s):
    self.out[0] = np.random.rand()


def a_float_into_a_whole_field(self, s):
    self.i = s / 2


def replacing_an_array(self, s):
    self.out = self.Q[s]


def changing_a_constant(self, s):
    self.fixed = s


def a_negative_power(self, s):
    self.out[0] = 2**-s


def signed_against_unsigned(self, s):
    self.out[0] = self.bits == s


def a_missing_field(self, s):
    self.out[0] = self.nothing


REFUSED = [
    function
    for function in list(globals().values())
    if inspect.isfunction(function)
    and list(inspect.signature(function).parameters) == ["self", "s"]
]


@pytest.mark.parametrize("function", REFUSED, ids=lambda function: function.__name__)
def test_what_is_outside_the_subset_is_refused_with_its_line(function):
    class Refused(Probe):
        advance = function

    Refused.__qualname__ = function.__name__
    with pytest.raises((Unsupported, TypingError)) as refusal:  # Numba 0.59 wraps ours in its own
        Kernel(Refused())
    assert f"test_subset.py, line {function.__code__.co_firstlineno + 1}," in str(refusal.value)
    assert refusal.type is TypingError or "\n" not in str(refusal.value)
