"""The settings of a run, each declared once.

Flags, Python's keywords, the simulator's form, saves, and the labels in races and comparisons all
follow from the declarations in `Settings`.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from tdtui.errors import BadInput, unknown

LARGEST = 1e15  # of any reward or first value, so that sums stay far from overflow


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

    def read(self, name: str, given: Any) -> Any:
        """`given`, a number or its text, as a number in this range."""
        if self.word and str(given).strip().lower() == self.word:
            return self.word
        try:
            number = int(str(given)) if self.whole else float(str(given))
        except ValueError:
            number = float("nan")
        if not self.low <= number <= self.high or (self.above_low and number == self.low):
            name = f"{name}, unless {self.word!r}," if self.word else name
            raise BadInput(f"{name} must be {self}, not {str(given)[:40]!r}")
        return number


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


class Setting(NamedTuple):
    label: str
    meaning: str
    accepts: Range | Words
    starts_over: bool  # only a new run can take it up


def setting(
    default: Any, label: str, meaning: str, accepts: Range | Words, starts_over: bool = False
) -> Any:
    return field(default=default, metadata={Setting: Setting(label, meaning, accepts, starts_over)})


SHARE = Range(0, 1)


@dataclass(frozen=True)
class Settings:
    algo: str = setting("q-learning", "algorithm", "see tdtui list; or FILE.py", Words())
    alpha: float = setting(0.1, "α", "step size", Range(0, 1, above_low=True))
    gamma: float = setting(1.0, "γ", "discount", SHARE)
    epsilon: float = setting(0.1, "ε", "chance of exploring", SHARE)
    epsilon_decay: float = setting(1.0, "ε decay", "factor on ε after each episode", SHARE)
    epsilon_min: float = setting(0.0, "ε floor", "lowest ε that decay reaches", SHARE)
    n: int = setting(4, "n", "steps of an n-step return", Range(1, 10**9, whole=True))
    lambda_: float = setting(0.9, "λ", "trace decay", SHARE)
    traces: str = setting(
        "accumulating", "traces", "accumulating or replacing", Words("accumulating", "replacing")
    )
    planning: int = setting(
        5, "planning", "Dyna-Q's planned updates a step", Range(0, 10_000, whole=True)
    )
    max_steps: int = setting(
        1_000_000, "max steps", "cuts an episode short", Range(1, 10**15, whole=True)
    )
    q0: float | Literal["random"] = setting(
        0.0,
        "first values",
        "a number, or 'random'",
        Range(-LARGEST, LARGEST, word="random"),
        starts_over=True,
    )
    seed: int = setting(
        0, "seed", "one seed gives one history", Range(0, 2**64 - 1, whole=True), starts_over=True
    )

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """These settings with `changes` checked and applied."""
        return replace(self, **{_FIELDS[name]: value for name, value in checked(changes).items()})

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, attribute) for name, attribute in _FIELDS.items()}


_FIELDS = {each.name.rstrip("_"): each.name for each in fields(Settings)}  # λ is a Python keyword
SETTINGS: dict[str, Setting] = {
    each.name.rstrip("_"): each.metadata[Setting] for each in fields(Settings)
}


def read(name: str, given: Any) -> Any:
    if name not in SETTINGS:
        raise unknown("setting", name, SETTINGS)
    return SETTINGS[name].accepts.read(name, given)


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as users type them, by their proper names and types. `None` means not given."""
    names = {key: key.lower().replace("-", "_").rstrip("_") for key in given}
    return {names[key]: read(names[key], v) for key, v in given.items() if v is not None}


def varied(several: Sequence[Settings]) -> list[str]:
    """The settings, other than the algorithm, in which these differ."""
    each = [settings.as_dict() for settings in several]
    return [name for name in SETTINGS if name != "algo" and len({s[name] for s in each}) > 1]


def differences(several: Sequence[Settings], names: Sequence[str] = ()) -> list[list[str]]:
    """For each, the phrases that set it apart, such as "α 0.5". `names` limits them to those."""
    shown = [name for name in varied(several) if not names or name in names]
    return [
        [f"{SETTINGS[name].label} {spell_value(settings.as_dict()[name])}" for name in shown]
        for settings in several
    ]


def spell_value(value: Any) -> str:
    if isinstance(value, list):
        return " / ".join(map(spell_value, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def draw_seed() -> int:
    """A fresh seed that is short enough to type again."""
    return int.from_bytes(os.urandom(4)) % 1_000_000
