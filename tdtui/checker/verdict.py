"""What a check comes to."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

ALGORITHMS = ("q-learning", "sarsa", "expected-sarsa", "double-q", "td0")
Name = Literal["right", "notes", "wrong", "unchecked"]


class Place(NamedTuple):
    file: str  # empty for the one that is checked
    line: int  # in a notebook, within the cell
    cell: int | None
    code: str
    running_line: int  # counted through all the cells

    def __str__(self) -> str:
        parts = [self.file, f"cell {self.cell}" if self.cell else "", f"line {self.line}"]
        return ", ".join(filter(None, parts))


class Finding(NamedTuple):
    name: str
    message: str
    place: Place | None = None
    is_fault: bool = True
    why: str = ""  # the message without its example, where it has one

    def as_json(self) -> dict[str, Any]:
        place = self.place
        where = f"{place} (`{place.code}`): " if place else ""
        data = {"name": self.name, "message": where + self.message, "line": place and place.line}
        return data | ({"cell": place.cell} if place and place.cell else {})


class Learner(NamedTuple):
    """One of a file's algorithms. A setting is None where it varies."""

    algo: str | None
    alpha: float | None = None
    gamma: float | None = None
    place: Place | None = None


@dataclass(frozen=True)
class Verdict:
    """What `tdtui.check` returns."""

    learners: list[Learner] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    reason: str = ""  # why it could not be checked, and what would help
    how: str = ""  # it was watched

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_fault]

    @property
    def notes(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_fault]

    @property
    def verdict(self) -> Name:
        if self.faults:
            return "wrong"
        return "unchecked" if self.reason else "notes" if self.notes else "right"

    @property
    def ok(self) -> bool:
        return self.verdict in ("right", "notes")

    @property
    def learner(self) -> Learner:
        return self.learners[0] if self.learners else Learner(None)

    @property
    def algo(self) -> str | None:
        return self.learner.algo

    def strictly(self) -> "Verdict":
        if self.verdict == "unchecked":
            return self
        return replace(self, findings=[each._replace(is_fault=True) for each in self.findings])

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "verdict": self.verdict,
            "algo": self.algo,
            "settings": {"alpha": self.learner.alpha, "gamma": self.learner.gamma},
            "faults": [finding.as_json() for finding in self.faults],
            "notes": [finding.as_json() for finding in self.notes],
            "reason": self.reason or None,
            "algos": [learner.algo for learner in self.learners],
        }

    def headline(self) -> str:
        """To follow the name of the file."""
        from tdtui.learning.catalog import METHODS

        if self.verdict == "unchecked":
            return "could not be checked."
        ending = {"right": "right", "notes": "right, with notes", "wrong": "wrong"}[self.verdict]
        named = [_spelt(METHODS[each.algo].title, each) for each in self.learners if each.algo]
        return f"is {' and '.join(named)}: {ending}." if named else f"is {ending}."

    def __repr__(self) -> str:
        lines = [f"This code {self.headline()}", self.reason]
        for finding in [*self.faults, *self.notes]:
            kind = "fault" if finding.is_fault else "note"
            lines.append(f"{kind} {finding.name}: {finding.as_json()['message']}")
        return "\n".join(filter(None, lines))


def _spelt(title: str, learner: Learner) -> str:
    if learner.alpha is None and learner.gamma is None:
        return title
    alpha, gamma = ("varying" if x is None else f"{x:.6g}" for x in (learner.alpha, learner.gamma))
    return f"{title} (α {alpha}, γ {gamma})"
