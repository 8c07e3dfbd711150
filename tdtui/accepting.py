"""The kinds of value that a setting accepts, each of which reads what users type."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from os import PathLike
from typing import Any, Protocol

import msgspec

from tdtui.errors import BadInput, unknown
from tdtui.formula import Formula
from tdtui.text import NUMBER

NOT_GIVEN = "none"
FURTHEST = 10**12  # the n and k up to which a formula is tried
FADED = 1e-30  # after a value this small, 0 is only rounding


class Accepts(Protocol):
    @property
    def placeholder(self) -> str: ...

    def read(self, name: str, given: Any) -> Any: ...


@dataclass(frozen=True)
class Range:
    """The numbers that are accepted, and any word that may stand for one."""

    low: float
    high: float
    whole: bool = False
    above_low: bool = False
    word: str = ""

    @property
    def placeholder(self) -> str:
        return "N" if self.whole else "X"

    def __str__(self) -> str:
        low, high = (f"{x:,}" if self.whole else f"{x:g}" for x in (self.low, self.high))
        if self.above_low:
            return f"a number above {low} and at most {high}"
        return f"a {'whole number' if self.whole else 'number'} from {low} to {high}"

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high and not (self.above_low and number == self.low)

    def read(self, name: str, given: Any) -> Any:
        """`given`, a number or its text, as a number in this range."""
        if self.word and str(given).strip().lower() == self.word:
            return self.word
        try:
            number = int(str(given)) if self.whole else float(str(given))
        except ValueError:
            number = math.nan
        if number not in self:
            name = f"{name}, unless {self.word!r}," if self.word else name
            raise BadInput(f"{name} must be {self}, not {str(given)[:40]!r}")
        return number


def read_count(name: str, typed: str) -> int:
    """Of steps or episodes, perhaps with commas as the screen shows them."""
    return int(Range(0, 10**15, whole=True).read(name, typed.replace(",", "")))


@dataclass(frozen=True)
class Schedule(Range):
    """A number in the range, or the text of a formula in n and k that stays in it."""

    first_n: int = 0

    def read(self, name: str, given: Any) -> Any:
        text = "".join(str(given).split())
        try:
            float(text)
        except ValueError:
            if text.lower() != self.word or not text:
                return self._read_formula(name, str(given).strip())
        return super().read(name, given)

    def _read_formula(self, name: str, text: str) -> float | str:
        try:
            formula = Formula(text)
        except BadInput as error:
            cause = "write decimals with a point" if NUMBER.fullmatch(text) else error
            raise BadInput(
                f"{name} must be {self} or a formula, not {text[:40]!r}: {cause}"
            ) from None
        if not (formula.uses_n or formula.uses_k):
            return float(super().read(name, formula.at(0, 0)))
        text = "".join(text.split())
        self.check(name, text, episodes=1)
        return text

    def check(self, name: str, text: str, episodes: int = FURTHEST) -> None:
        """It tries a spread of counts and episodes. A run checks the ones that it meets."""
        if place := _first_stray(self, text, episodes):
            raise self.strayed(name, text, *place)

    def strayed(self, name: str, text: str, n: float, k: float) -> BadInput:
        formula = Formula(text)
        used = [("n", n, formula.uses_n), ("k", k, formula.uses_k)]
        place = " and ".join(f"{letter} = {x:.0f}" for letter, x, is_used in used if is_used)
        value = formula.at(n, k)
        found = "has no value" if math.isnan(value) else f"is {value:g}"
        advice = "min(…) or max(…) can hold it there"
        if formula.uses_n and n == 0:
            advice = "here n counts the earlier choices, from 0, so try n+1"
        return BadInput(f"{name} {text} {found} at {place}, but must be {self}; {advice}")


@lru_cache(maxsize=2048)
def _first_stray(schedule: Schedule, text: str, episodes: int) -> tuple[int, int] | None:
    formula, has_faded = Formula(text), False

    def strays(n: int, k: int) -> bool:
        nonlocal has_faded
        value = formula.at(n, k)
        has_faded |= 0 < value < FADED
        return value not in schedule and not (has_faded and value == 0)

    growth = 2 if formula.uses_n and formula.uses_k else 1.05
    counts = _spread(schedule.first_n, FURTHEST if formula.uses_n else schedule.first_n, growth)
    for k, n in product(_spread(1, episodes if formula.uses_k else 1, growth), counts):
        if strays(n, k):  # it began to somewhere between this place and the last
            first_k = bisect_left(range(k), True, lo=1, key=lambda earlier: strays(n, earlier))
            first_n = bisect_left(range(n), True, lo=counts[0], key=lambda x: strays(x, first_k))
            return first_n, first_k
    return None


def _spread(first: int, last: int, growth: float) -> list[int]:
    numbers = [first]
    while numbers[-1] < last:
        numbers.append(min(last, int(numbers[-1] * growth) + 1))
    return numbers


class Words:
    """One of some words or, with none given, any text."""

    placeholder = "NAME"

    def __init__(self, *words: str) -> None:
        self.words = words

    def read(self, name: str, given: Any) -> str:
        text = str(given).strip()
        if not self.words:
            return text
        if text.lower() not in self.words:
            raise unknown(f"kind of {name}", text, self.words)
        return text.lower()


class Switch:
    placeholder = ""  # its flag takes no value

    def read(self, name: str, given: Any) -> bool:
        if given not in (True, False):
            raise BadInput(f"{name} is True or False, not {given!r:.40}")
        return bool(given)


class Arguments:
    """Values by name, for someone else's code."""

    placeholder = "NAME=VALUE"

    def read(self, name: str, given: Any) -> dict[str, Any]:
        if not isinstance(given, Mapping):
            raise BadInput(f"{name} is a dict, not {given!r:.40}")
        return dict(given)


class PolicyText(msgspec.Struct, frozen=True):
    """What a policy's file held. The settings keep it, so that a save needs no other file."""

    name: str
    text: str

    def __str__(self) -> str:
        return self.name


class Policies:
    """A word, the policy itself, or the path of a file that has yet to be read."""

    placeholder = "P"
    words = (NOT_GIVEN, "random", "optimal")

    def read(self, name: str, given: Any) -> str | PolicyText:
        if isinstance(given, PolicyText):
            return given
        if isinstance(given, Mapping) and given.keys() == {"name", "text"}:  # from a save
            return PolicyText(str(given["name"]), str(given["text"]))
        if not isinstance(given, str | PathLike):
            try:
                table = msgspec.json.encode(given, enc_hook=lambda array: array.tolist())
            except (AttributeError, TypeError):
                raise BadInput(f"{name} is a file's path, or a row for each state") from None
            return PolicyText("given", table.decode())
        text = str(given)
        if "\n" in text:
            return PolicyText("given", text)
        word = text.strip().lower() or NOT_GIVEN
        return word if word in self.words else text
