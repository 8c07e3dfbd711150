"""The settings of a run: their defaults, their ranges and how they are read."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from tdtui.errors import BadInput, unknown

LARGEST = 1e15  # of any reward or first value, so that sums stay far from overflow


@dataclass(frozen=True)
class Range:
    """The numbers that one setting accepts."""

    label: str
    meaning: str
    low: float
    high: float
    whole: bool = False
    above_low: bool = False

    def __str__(self) -> str:
        low, high = (f"{x:,}" if self.whole else f"{x:g}" for x in (self.low, self.high))
        if self.above_low:
            return f"a number above {low} and at most {high}"
        return f"a {'whole ' if self.whole else ''}number from {low} to {high}"

    def read(self, name: str, given: Any) -> Any:
        """`given`, a number or its text, as a number in this range."""
        try:
            number = (int if self.whole else float)(str(given))
        except ValueError:
            number = float("nan")
        if not self.low <= number <= self.high or (self.above_low and number == self.low):
            raise BadInput(f"{name} must be {self}, not {str(given)[:40]!r}")
        return number


RANGES = {
    "alpha": Range("α", "step size", 0, 1, above_low=True),
    "gamma": Range("γ", "discount", 0, 1),
    "epsilon": Range("ε", "chance of exploring", 0, 1),
    "epsilon_decay": Range("ε decay", "factor on ε after each episode", 0, 1),
    "epsilon_min": Range("ε floor", "lowest ε that decay reaches", 0, 1),
    "n": Range("n", "steps of an n-step return", 1, 10**9, whole=True),
    "lambda": Range("λ", "trace decay", 0, 1),
    "planning": Range("planning", "Dyna-Q's planned updates a step", 0, 10_000, whole=True),
    "max_steps": Range("max steps", "cuts an episode short", 1, 10**15, whole=True),
    "q0": Range("first values", "a number, or 'random'", -LARGEST, LARGEST),
    "seed": Range("seed", "one seed gives one history", 0, 2**64 - 1, whole=True),
}
TRACE_KINDS = ("accumulating", "replacing")
NAMES = ("algo", *RANGES, "traces")


@dataclass(frozen=True)
class Settings:
    algo: str = "q-learning"
    alpha: float = 0.1
    gamma: float = 1.0
    epsilon: float = 0.1
    epsilon_decay: float = 1.0
    epsilon_min: float = 0.0
    n: int = 4
    lambda_: float = 0.9
    traces: str = "accumulating"
    planning: int = 5
    max_steps: int = 1_000_000
    q0: float | Literal["random"] = 0.0
    seed: int = 0

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """These settings with `changes` checked and applied."""
        fields = {name.replace("lambda", "lambda_"): v for name, v in checked(changes).items()}
        return replace(self, **fields)

    def as_dict(self) -> dict[str, Any]:
        return {name.rstrip("_"): value for name, value in asdict(self).items()}


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as users type them, by their proper names and types. `None` means not given."""
    names = {key: key.lower().replace("-", "_").rstrip("_") for key in given}
    return {names[key]: _read(names[key], v) for key, v in given.items() if v is not None}


def draw_seed() -> int:
    """A fresh seed that is short enough to type again."""
    return int.from_bytes(os.urandom(4)) % 1_000_000


def _read(name: str, given: Any) -> Any:
    word = str(given).strip().lower()
    if name == "algo":
        return str(given).strip()
    if name == "traces":
        if word not in TRACE_KINDS:
            raise unknown("kind of trace", word, TRACE_KINDS)
        return word
    if name == "q0" and word == "random":
        return word
    if name not in RANGES:
        raise unknown("setting", name, NAMES)
    return RANGES[name].read("q0, unless 'random'," if name == "q0" else name, given)
