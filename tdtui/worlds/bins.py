"""`--bins`: each continuous number of an observation, cut into equal parts."""

import math
import re
from typing import Any, NamedTuple

from tdtui.accepting import Range
from tdtui.errors import BadInput
from tdtui.text import LARGEST
from tdtui.worlds.world import MAX_STATES

COUNT, BOUND = Range(1, MAX_STATES, whole=True), Range(-LARGEST, LARGEST)


class Bins(NamedTuple):
    """Of one number. One that is out of range goes in the nearest bin."""

    parts: int
    low: float = math.nan  # NaN where the space is to say
    high: float = math.nan

    def of(self, number: float) -> int:
        if self.parts == 1:
            return 0
        share = (min(max(number, self.low), self.high) - self.low) / (self.high - self.low)
        return min(int(share * self.parts), self.parts - 1)

    def __str__(self) -> str:
        return (
            str(self.parts)
            if math.isnan(self.low)
            else f"{self.parts}:{self.low:.12g}:{self.high:.12g}"
        )


class BinCounts:
    """What `--bins` accepts. From Python it may be a list, with (N, low, high) for a range."""

    placeholder = "N,M"

    def read(self, name: str, given: Any) -> str:
        if isinstance(given, list | tuple):
            ranges = (each if isinstance(each, list | tuple) else [each] for each in given)
            given = ",".join(":".join(map(str, each)) for each in ranges)
        return ",".join(map(str, read_bins(str(given))))


def read_bins(text: str) -> list[Bins]:
    found = []
    for each in re.split(r"\s*[,x×]\s*|\s+", text.strip(" []()")):
        count, *bounds = each.split(":")
        bins = Bins(COUNT.read("bins", count), *(BOUND.read("a bound", x) for x in bounds[:2]))
        if bounds and not (len(bounds) == 2 and bins.low < bins.high):
            raise BadInput(f"bins with a range are N:LOW:HIGH, as in 6:-3:3, not {each[:40]!r}")
        found.append(bins)
    return found
