"""A setting that follows a formula in n, a count, and k, the episode."""

import math

import numpy as np

from tdtui.arrays import Floats
from tdtui.compiler.fields import Compilable, in_range
from tdtui.formula import Formula
from tdtui.settings import SCHEDULES

REMEMBERED = 4096  # values; a power of 2


class Schedule(Compilable):
    """Working a formula out takes longer than a step, so it remembers the latest values."""

    has_state = False

    formula: Formula
    highest: float
    memory: Floats  # in threes: n, k and the value
    stray: Floats  # the first n and k at which it left its range

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text, self.formula = name, text, Formula(text)
        self.highest = float(SCHEDULES[name].high)
        self.memory, self.stray = np.full(3 * REMEMBERED, math.nan), np.full(2, math.nan)

    @in_range
    def at(self, n: float, k: float) -> float:
        n = n if self.formula.uses_n else 0.0
        k = k if self.formula.uses_k else 0.0
        memory, place = self.memory, 3 * (int(n + 61 * k) & (REMEMBERED - 1))
        if memory[place] != n or memory[place + 1] != k:
            memory[place], memory[place + 1] = n, k
            memory[place + 2] = self.work_out(n, k)
        return float(memory[place + 2])

    def work_out(self, n: float, k: float) -> float:
        value = self.formula.at(n, k)
        if 0 <= value <= self.highest:
            return value
        if math.isnan(self.stray[0]):
            self.stray[0], self.stray[1] = n, k
        return 0.0  # until `check` stops the run

    def check(self) -> None:
        if not math.isnan(self.stray[0]):
            raise SCHEDULES[self.name].strayed(self.name, self.text, *self.stray.tolist())
