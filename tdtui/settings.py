"""The settings of a run, each declared once.

Flags, Python's keywords, the simulator's form, saves, and the labels in races and comparisons all
follow from the declarations in `Settings`.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from tdtui.accepting import (
    FURTHEST,
    NOT_GIVEN,
    Accepts,
    Policies,
    PolicyText,
    Range,
    Schedule,
    Words,
)
from tdtui.errors import BadInput, unknown
from tdtui.text import LARGEST


class Setting(NamedTuple):
    label: str
    meaning: str
    accepts: Accepts
    starts_over: bool = False  # only a new run can take it up


def setting(
    default: Any, label: str, meaning: str, accepts: Accepts, starts_over: bool = False
) -> Any:
    return field(default=default, metadata={Setting: Setting(label, meaning, accepts, starts_over)})


SHARE = Range(0, 1)
SCHEDULES = {
    "alpha": Schedule(0, 1, above_low=True, first_n=1),
    "epsilon": Schedule(0, 1),
    "temperature": Schedule(0, LARGEST, above_low=True, word=NOT_GIVEN),
}


@dataclass(frozen=True)
class Settings:
    algo: str = setting("q-learning", "algorithm", "see tdtui list; or FILE.py", Words())
    alpha: float | str = setting(0.1, "α", "step size, as 0.1 or 1/n", SCHEDULES["alpha"])
    gamma: float = setting(1.0, "γ", "discount", SHARE)
    epsilon: float | str = setting(0.1, "ε", "chance of exploring", SCHEDULES["epsilon"])
    epsilon_decay: float = setting(1.0, "ε decay", "factor on ε after each episode", SHARE)
    epsilon_min: float = setting(0.0, "ε floor", "lowest ε that decay reaches", SHARE)
    temperature: float | str = setting(
        NOT_GIVEN, "temperature", "softmax in place of ε-greedy", SCHEDULES["temperature"]
    )
    policy: str | PolicyText = setting(NOT_GIVEN, "policy", "random, optimal or a file", Policies())
    behaviour: str | PolicyText = setting(
        NOT_GIVEN, "behaviour", "another policy, which acts", Policies()
    )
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

    def as_shown(self) -> dict[str, Any]:
        """With each policy by its name alone."""
        return self.as_dict() | {"policy": str(self.policy), "behaviour": str(self.behaviour)}

    @property
    def is_softmax(self) -> bool:
        return self.temperature != NOT_GIVEN

    @property
    def explores_by(self) -> str:
        """The name of the setting that says how much."""
        return "temperature" if self.is_softmax else "epsilon"

    @property
    def gives_a_policy(self) -> bool:
        return self.policy != NOT_GIVEN or self.is_off_policy

    @property
    def is_off_policy(self) -> bool:
        return self.behaviour != NOT_GIVEN

    def formulas(self) -> dict[str, str]:
        """The settings in use that are formulas."""
        values = {name: getattr(self, name) for name in ("alpha", self.explores_by)}
        return {name: value for name, value in values.items() if isinstance(value, str)}

    def check_formulas(self, episodes: int = FURTHEST) -> None:
        for name, text in self.formulas().items():
            SCHEDULES[name].check(name, text, episodes)
        if "epsilon" in self.formulas() and (self.epsilon_decay < 1 or self.epsilon_min > 0):
            raise BadInput(
                "ε is a formula, so put its decay and floor in that, as in max(0.01, 0.99**k)"
            )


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
