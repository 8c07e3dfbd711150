"""The known mistakes, each as a rule that is nearly the right one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from tdtui.arrays import Floats
from tdtui.checker.evidence import KINDS
from tdtui.learning.agent import Agent
from tdtui.learning.catalog import METHODS, Method
from tdtui.learning.environment import Transition
from tdtui.learning.kinds import Control, DoubleControl
from tdtui.learning.parts.greedy import argmax
from tdtui.learning.parts.policies.epsilon_greedy import chances
from tdtui.learning.update import Update

GENERAL = {
    "terminal-bootstrap": (
        "After a terminal step nothing more is to be had, so the target is R alone. The book's "
        "pseudocode allows this, because it keeps a terminal state's values at 0; it fails when "
        "a terminal observation repeats a live state, as in Blackjack, or first values are not 0."
    ),
    "truncation-as-terminal": (
        "An episode that is only cut short has not ended: the next state keeps its worth, so "
        "only `terminated` may drop it from the target."
    ),
    "missing-gamma": "The next value must be multiplied by γ.",
}


@dataclass(frozen=True)
class Variant:
    """A rule that is nearly the algorithm."""

    fault: str
    why: str
    rule: type[Agent]


@dataclass(frozen=True)
class Theory:
    """One account of what the learner's code does."""

    algo: str
    variant: Variant | None = None
    general: tuple[str, ...] = ()

    @cached_property
    def method(self) -> Method:
        method = METHODS[self.algo]
        return replace(method, algorithm=self.variant.rule) if self.variant else method

    def faults(self, wanted: str) -> list[str]:
        own = [self.variant.fault] if self.variant else []
        return ["wrong-algorithm"] * (self.algo != wanted) + own + list(self.general)

    def without(self, fault: str, wanted: str) -> "Theory":
        if fault in self.general:
            return replace(self, general=tuple(f for f in self.general if f != fault))
        return replace(self, algo=wanted, variant=None)

    def as_seen(self, t: Transition) -> Transition:
        """The transition, with its ending as the learner's code takes it."""
        ends = t.terminated and "terminal-bootstrap" not in self.general
        ends |= t.truncated and "truncation-as-terminal" in self.general
        return t._replace(terminated=ends)

    def discount(self, gamma: float) -> float:
        return 1.0 if "missing-gamma" in self.general else gamma


def theories(wanted: str) -> Iterator[Theory]:
    """With the fewest faults first. Among equals, another algorithm comes before a variant."""
    bases = [Theory(algo) for algo in KINDS] + [Theory(wanted, v) for v in VARIANTS.get(wanted, [])]
    every = [
        replace(base, general=general)
        for base in bases
        for size in range(len(GENERAL) + 1)
        for general in combinations(GENERAL, size)
    ]
    yield from sorted(every, key=lambda theory: (len(theory.faults(wanted)), theory.algo == wanted))


class Mistaken(Control):
    """The one-step update, with its own idea of what S′ is worth."""

    def next_value(self, s: int, s_next: int, table: int) -> float:
        raise NotImplementedError

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        table = self.random.below(2) if self.table_count == 2 else 0
        Q = self.table(table)
        q_next = 0.0 if terminated else self.next_value(s, s_next, table)
        old, target, alpha = Q[s][a], r + self.gamma * q_next, self.step_size.for_update(Q, s, a)
        Q[s][a] = old + alpha * (target - old)
        return Q.record(s, a, old, q_next, target, alpha, table=table)


class DrawsTwice(Mistaken):
    picks_ahead = True

    def next_value(self, s: int, s_next: int, table: int) -> float:
        action, _ = self.draw_action(s_next)
        return float(self.Q[s_next][action])


RIGHT_WEIGHTS = "The right ones: every action gets ε/n, and the best ones share the other 1 − ε."
Weights = Callable[[Floats, Floats, float, int], Floats | float]  # of q, greedy or not, ε, n


def _weighted(why: str, weights: Weights) -> Iterator[Variant]:
    """With one of the tied best actions as the greedy one, with all of them, or sharing it."""
    for ties in ("first", "all", "shared"):

        class Misweighted(Mistaken):
            def next_value(self, s: int, s_next: int, table: int, ties: str = ties) -> float:
                q = self.Q[s_next]
                best = np.eye(len(q))[q.argmax()] if ties == "first" else 1.0 * (q == q.max())
                best /= best.sum() if ties == "shared" else 1
                return float((weights(q, best, self.exploration.level, len(q)) * q).sum())

        yield Variant("expectation-weights", f"Your weights: {why} {RIGHT_WEIGHTS}", Misweighted)


class WeightsOfThisState(Mistaken):
    def next_value(self, s: int, s_next: int, table: int) -> float:
        pi = chances(self.Q[s], np.array([0, len(self.Q[s])]), self.exploration.level)
        return float(pi @ self.Q[s_next])


def _by_value(q: Floats, fallback: float) -> Floats | float:
    return q / q.sum() if q.sum() else fallback


WRONG_WEIGHTS: list[tuple[str, Weights]] = [
    ("all actions count equally.", lambda q, g, e, n: 1 / n),
    ("the values are added with no weights.", lambda q, g, e, n: 1.0),
    ("each tied best action gets the whole 1 − ε.", lambda q, g, e, n: g * (1 - e) + e / n),
    ("the best action lacks its ε/n.", lambda q, g, e, n: g * (1 - e) + (g == 0) * e / n),
    ("ε goes only to the others.", lambda q, g, e, n: g * (1 - e) + (g == 0) * e / (n - 1)),
    (
        "ε goes only to the others.",
        lambda q, g, e, n: g * (1 - e) + (g == 0) * e / max(1, int((g == 0).sum())),
    ),
    ("ε is not divided among the actions.", lambda q, g, e, n: g * (1 - e) + e),
    ("ε is not divided among the actions.", lambda q, g, e, n: g * (1 - e) + (g == 0) * e),
    ("the exploring actions are left out.", lambda q, g, e, n: g * (1 - e)),
    ("the exploring actions are left out.", lambda q, g, e, n: g * (1 - e) + (g > 0) * e / n),
    ("the greedy share is left out.", lambda q, g, e, n: e / n),
    ("the best action gets 1 and not 1 − ε.", lambda q, g, e, n: g + e / n),
    ("ε and 1 − ε have changed places.", lambda q, g, e, n: g * e + (1 - e) / n),
    ("they are Q/ΣQ, which are not chances.", lambda q, g, e, n: _by_value(q, 0.0)),
    ("they are Q/ΣQ, which are not chances.", lambda q, g, e, n: _by_value(q, 1 / n)),
    ("they are a softmax of Q.", lambda q, g, e, n: np.exp(q) / np.exp(q).sum()),
]


def _with_roles(fault: str, why: str, own_picks: bool, own_judges: bool) -> Variant:
    class WrongRoles(Mistaken, DoubleControl):
        def next_value(self, s: int, s_next: int, table: int) -> float:
            own, other = self.table(table), self.table(1 - table)
            best = argmax((own if own_picks else other)[s_next], self.random)
            return float((own if own_judges else other)[s_next][best])

    right = "The table being updated picks the next action, and the other one values it."
    return Variant(fault, f"{why} {right}", WrongRoles)


ONE_TABLE = "One table both picks and values the next action, which brings back maximization bias."
VARIANTS = {
    "sarsa": [
        Variant(
            "next-action-not-taken",
            "The A′ in your target is drawn and then thrown away. Sarsa learns from the action "
            "that it really takes next, so keep A′ as the next step's A.",
            DrawsTwice,
        )
    ],
    "expected-sarsa": [
        *(variant for wrong in WRONG_WEIGHTS for variant in _weighted(*wrong)),
        Variant(
            "expectation-weights",
            "Your weights are the chances of the actions in S. They should be those in S′.",
            WeightsOfThisState,
        ),
    ],
    "double-q": [
        _with_roles("one-table-target", ONE_TABLE, True, True),
        _with_roles("one-table-target", ONE_TABLE, False, False),
        _with_roles("swapped-tables", "The two tables have each other's roles.", False, True),
    ],
}
