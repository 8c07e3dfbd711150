"""What the program was seen to do, as the events that `inside` sends."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

Notes = dict[str, float]  # the numbers in the code's arithmetic, each by its text there


class Site(NamedTuple):
    file: str
    line: int
    table: str  # as it is spelt there
    function: str


class Reset(NamedTuple):
    observation: Any


class Step(NamedTuple):
    file: str
    line: int
    action: Any
    observation: Any
    reward: float | None  # None where we cannot tell which of its results that is
    terminated: bool | None
    truncated: bool
    staged: bool  # we made the episode end here, to see what the code would do
    notes: Notes


class Store(NamedTuple):
    site: int
    table: int
    state: Any
    column: Any
    place: int  # of the column in the row
    row: list[float]  # as it was; NaN where a dict had no entry
    assigned: float
    kind: str  # of number
    adds: bool
    restarts: int  # so far, of the loops that make updates, as an episode's does
    notes: Notes


class Pass(NamedTuple):
    """Of a loop, in which a world that has no `step` was moved."""

    file: str
    line: int
    loop: int
    number: int  # from 1


class Draw(NamedTuple):
    """The random number that decides whether to explore."""

    file: str
    line: int
    number: float
    chance: float  # that it is compared with


class Gap(NamedTuple):
    """Some events were left out."""


class Error(NamedTuple):
    kind: str
    module: str
    message: str
    file: str
    line: int | None
    called: str  # the function, if the call was ours
    is_a_retry: bool  # of that call, with other guesses at what it expects
    was_learning: bool
    hurried: bool
    probed: bool


Event = Reset | Step | Store | Pass | Gap
Kind = TypeVar("Kind", bound=Event)


@dataclass
class Part:
    """The events of one learner."""

    given: dict[str, Any] = field(default_factory=dict)  # if the call was ours
    world: dict[str, Any] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    choosing: tuple[str, int] | None = None  # the file and line that decide whether to explore
    draws: list[Draw] = field(default_factory=list)
    returned: bool = False  # by itself, from our call


@dataclass
class Record:
    sites: dict[int, Site] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=lambda: [Part()])
    world: dict[str, Any] = field(default_factory=dict)  # the latest, which may only be for a test
    errors: list[Error] = field(default_factory=list)
    targets: tuple[str, int, list[float]] | None = None  # a function's file, line and results
    missing: list[str] = field(default_factory=list)  # packages
    whole_rows: Counter[tuple[str, int]] = field(default_factory=Counter)  # by file and line
    shared_rows: tuple[str, int] | None = None  # where a store showed it
    unheard: list[Site] = field(default_factory=list)  # that never stored into their tables
    absent_function: str = ""
    out_of_time: bool = False
    has_ended: bool = False

    def all_of(self, kind: type[Kind]) -> list[Kind]:
        return [event for part in self.parts for event in part.events if isinstance(event, kind)]

    def add(self, sent: Sequence[Any]) -> Event | None:
        """Returns it if it is one of a part's events, which the caller may then keep."""
        kind, *facts = sent
        match kind:
            case "store":
                site, table, state, column, *rest = facts
                if len(rest[-1]) > 3:  # it is worked out, as an update is
                    self.parts[-1].world = self.world
                return Store(site, table, frozen(state), frozen(column), *rest)
            case "step":
                file, line, action, observation, *rest = facts
                return Step(file, line, frozen(action), frozen(observation), *rest)
            case "reset":
                return Reset(frozen(facts[0]))
            case "pass":
                return Pass(*facts)
            case "draw":
                self.parts[-1].draws.append(Draw(*facts))
            case "whole row":
                self.whole_rows[facts[0], facts[1]] += 1
            case "shared rows":
                self.shared_rows = facts[0], facts[1]
            case "gap":
                return Gap()
            case "site":
                self.sites[facts[0]] = Site(*facts[1:])
            case "world":
                self.world = facts[0]
                self.parts[-1].world = self.parts[-1].world or self.world
            case "choosing":
                self.parts[-1].choosing = self.parts[-1].choosing or (facts[0], facts[1])
            case "part":
                last = self.parts[-1]
                self.parts.append(Part(facts[0] or last.given, last.world))
                return None if facts[0] else Gap()
            case "returned":
                self.parts[-1].returned = not facts[0]
            case "error":
                self.errors.append(Error(**facts[0]))
            case "guessed right":
                self.errors = [e for e in self.errors if e.called != facts[0] or e.is_a_retry]
            case "targets":
                self.targets = facts[0], facts[1], facts[2]
            case "no function":
                self.absent_function = facts[0]
            case "end":
                self.has_ended = True
                self.unheard = [Site(*each) for each in facts[0]["unheard"]]
                self.missing, self.out_of_time = facts[0]["missing"], facts[0]["out_of_time"]
        return None


def record_of(sent: Iterable[Sequence[Any]]) -> Record:
    record = Record()
    for each in sent:
        if (event := record.add(each)) is not None:
            record.parts[-1].events.append(event)
    return record


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value
