"""A vertical scale whose round numbers fall on evenly spaced rows."""

import math
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.numbers import round_up


class Scale(NamedTuple):
    low: float  # at the middle of the bottom row
    high: float  # and of the top one
    rows: int
    ticks: list[float]
    log: bool = False

    def down(self, values: Floats) -> Floats:
        """In rows from the top."""
        low, high = self.low, self.high
        if self.log:
            low, high, values = math.log(low), math.log(high), np.log(np.maximum(values, 1e-300))
        return (high - values) / (high - low) * (self.rows - 1)

    def row(self, value: float) -> int:
        return round(float(self.down(np.array(value))))


def scale_for(low: float, high: float, rows: int, log: bool = False, even: bool = True) -> Scale:
    """Unless it is to be `even`, it only has its two ends. A log scale needs a tenfold range."""
    log = log and low > 0 and high >= 10 * low
    if not even:
        return Scale(low, high, rows, [low, high], log)
    if log:
        powers = _tightest(math.log10(low), math.log10(high), rows, least_step=1)
        return Scale(10**powers.low, 10**powers.high, rows, [10**x for x in powers.ticks], True)
    return _tightest(low, high, rows, least_step=0)


def _tightest(low: float, high: float, rows: int, least_step: float) -> Scale:
    scales = []
    for rows_a_tick in range(2, rows):
        step = max(least_step, round_up((high - low) * rows_a_tick / (rows - 1)))
        unit = step / rows_a_tick
        first = math.floor(low / unit + 1e-9)
        marked = [n for n in range(first, first + rows) if n % rows_a_tick == 0]
        ticks = [n // rows_a_tick * step for n in marked if n * unit < high + step * 0.999]
        if (first + rows - 1) * unit >= high - unit / 3 and len(ticks) > 1:
            scales.append(Scale(first * unit, (first + rows - 1) * unit, rows, ticks))

    def waste(scale: Scale) -> float:
        return (scale.high - scale.low) * (1.3 if len(scale.ticks) < 3 else 1)

    return min(scales, key=waste, default=Scale(low, high, rows, [low, high]))
