"""From an observation, however it is nested, to the number of a state.

Spaces go by their names, so that those of the old `gym` serve as well as Gymnasium's.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.bins import Bins, read_bins
from tdtui.worlds.world import MAX_STATES

NO_BOUND = 1e30  # some spaces give the largest float in place of ∞
MOST_NUMBERS = 64


class Continuous(NamedTuple):
    low: float
    high: float

    @property
    def is_bounded(self) -> bool:
        return -NO_BOUND < self.low < self.high < NO_BOUND


class NeedsBins(BadInput):
    pass


class Numbering:
    def __init__(self, space: Any, bins: str | None) -> None:
        self.space = space
        declared = list(numbers_of(space))
        self.continuous = [each for each in declared if isinstance(each, Continuous)]
        cuts = iter(_cuts(self.continuous, bins))
        self.bins = [next(cuts) if isinstance(each, Continuous) else None for each in declared]
        self.axes = [
            each if isinstance(each, range) else range(cut.parts if cut else 0)
            for each, cut in zip(declared, self.bins, strict=True)
        ]
        self.states = math.prod(axis.stop - axis.start for axis in self.axes)
        if self.states > MAX_STATES:
            count = f"{self.states:,}" if self.states < 1e15 else "a vast number of"
            advice = "; use fewer --bins" if bins else ""
            raise BadInput(f"it has {count} states, and the limit is {MAX_STATES:,}{advice}")
        self._is_flat = all(_kind(x) == "Discrete" for x in getattr(space, "spaces", [space]))
        self._known: dict[Any, int] = {}

    def number(self, observation: Any) -> int:
        if self._is_flat:
            try:
                return self._known[observation]
            except KeyError:
                self._known[observation] = self._number(observation)
            except TypeError:  # it is an array or a list
                pass
        return self._number(observation)

    def _number(self, observation: Any) -> int:
        parts = _flattened(self.space, observation)
        if len(parts) != len(self.axes):
            raise ValueError(f"the observation {observation} is outside its declared space")
        state = 0
        for part, axis, bins in zip(parts, self.axes, self.bins, strict=True):
            index = bins.of(part) if bins else int(part)
            if index not in axis:
                raise ValueError(f"the observation {observation} is outside its declared space")
            state = state * len(axis) + index - axis.start
        return state

    def names(self) -> list[str]:
        return [str(parts[0] if len(parts) == 1 else parts) for parts in product(*self.axes)]


def numbers_of(space: Any) -> Iterator[range | Continuous]:
    match _kind(space):
        case "Discrete":
            start = int(getattr(space, "start", 0))
            yield range(start, start + int(space.n))
        case "Tuple" | "Dict":
            for part in _parts(space):
                yield from numbers_of(part)
        case "MultiDiscrete" | "MultiBinary" | "Box" if math.prod(space.shape) > MOST_NUMBERS:
            raise BadInput(
                f"an observation has {math.prod(space.shape):,} numbers, which no table could hold"
            )
        case "MultiDiscrete":
            starts = np.broadcast_to(getattr(space, "start", 0), space.shape)
            yield from map(range, starts.flat, (starts + space.nvec).flat)
        case "MultiBinary":
            yield from [range(2)] * math.prod(space.shape)
        case "Box":
            for low, high in zip(
                space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True
            ):
                is_whole = space.dtype.kind in "iub"
                yield range(low, high + 1) if is_whole else Continuous(low, high)
        case _:
            raise BadInput(
                f"its observations have a {type(space).__name__} space, which is not finite"
            )


def continuous_in(space: Any, observation: Any) -> list[float]:
    pairs = zip(numbers_of(space), _flattened(space, observation), strict=False)
    return [float(x) for declared, x in pairs if isinstance(declared, Continuous)]


def _kind(space: Any) -> str:
    known = ("Discrete", "Tuple", "Dict", "MultiDiscrete", "MultiBinary", "Box")
    return next((cls.__name__ for cls in type(space).__mro__ if cls.__name__ in known), "")


def _parts(space: Any) -> Sequence[Any]:
    return list(space.spaces.values() if _kind(space) == "Dict" else space.spaces)


def _flattened(space: Any, observation: Any) -> list[Any]:
    """Gymnasium's own `flatten` would make each whole number a row of 0s and 1s."""
    if type(observation) is int:
        return [observation]
    if not hasattr(space, "spaces"):
        return list(np.ravel(observation).tolist())
    if isinstance(space.spaces, dict):
        observation = [observation[key] for key in space.spaces]
    pairs = zip(_parts(space), observation, strict=True)
    return [number for part, seen in pairs for number in _flattened(part, seen)]


def _cuts(numbers: list[Continuous], text: str | None) -> list[Bins]:
    if not numbers and text:
        raise BadInput("--bins is for continuous observations, and its own are whole numbers")
    if not numbers:
        return []
    if text is None:
        raise NeedsBins("its observations are not discrete, so they do not fit in a table")
    given = read_bins(text)
    given = given * len(numbers) if len(given) == 1 else given
    if len(given) != len(numbers):
        raise NeedsBins(f"it has {len(numbers)} continuous numbers, and --bins gives {len(given)}")
    lacking = [
        str(place)
        for place, (bins, number) in enumerate(zip(given, numbers, strict=True), start=1)
        if math.isnan(bins.low) and bins.parts > 1 and not number.is_bounded
    ]
    if lacking:
        which = (
            f"numbers {' and '.join(lacking)} have" if lacking[1:] else f"number {lacking[0]} has"
        )
        raise NeedsBins(f"of its observation, {which} no bound, so N:LOW:HIGH is needed there")
    return [
        Bins(bins.parts, *number) if math.isnan(bins.low) else bins
        for bins, number in zip(given, numbers, strict=True)
    ]
