"""Random numbers that are the same interpreted and compiled (SplitMix64)."""

import math

from tdtui.arrays import Floats
from tdtui.compiler.fields import Bits, Compilable, in_range

ALL_BITS = 0xFFFFFFFFFFFFFFFF
GOLDEN_RATIO = 0x9E3779B97F4A7C15


def scramble(z: int) -> int:
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & ALL_BITS
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & ALL_BITS
    return z ^ z >> 31


class Random(Compilable):
    state: Bits

    def __init__(self, state: int = 0) -> None:
        self.state = Bits(state)

    def bits(self) -> int:
        self.state = (self.state + GOLDEN_RATIO) & ALL_BITS  # type: ignore[assignment]
        return scramble(self.state)

    def branch_from(self, parent: "Random") -> None:
        """Begin a stream of its own."""
        self.state = parent.bits()  # type: ignore[assignment]

    def skip(self, draws: int) -> None:
        self.state = Bits((self.state + draws * GOLDEN_RATIO) & ALL_BITS)

    def uniform(self) -> float:
        return (self.bits() >> 11) * 2.0**-53

    def below(self, n: int) -> int:
        return int(self.bits() >> 32) * int(n) >> 32

    def normal(self) -> float:
        """Marsaglia's polar method."""
        while True:
            x = 2 * self.uniform() - 1
            y = 2 * self.uniform() - 1
            radius = x * x + y * y
            if 0 < radius < 1:
                return x * math.sqrt(-2 * math.log(radius) / radius)

    @in_range
    def pick(self, cumulative: Floats) -> int:
        """An index, drawn by bisecting the running totals of its probabilities."""
        count = len(cumulative)
        if count == 1:
            return 0
        u = self.uniform()
        if count <= 3:  # as a slip or a gust has; neither comparison waits for the other
            return int(u >= cumulative[0]) + int(u >= cumulative[count - 2]) * (count - 2)
        index = 0
        while count > 1:
            half = count >> 1
            index += half * int(u >= cumulative[index + half - 1])
            count -= half
        return index
