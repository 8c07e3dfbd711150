"""The known mistakes, each as a small change to the product's own rule."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from tdtui.arrays import Floats
from tdtui.checker.evidence import KINDS
from tdtui.learning.agent import Agent, Update
from tdtui.learning.algorithms import ALGORITHMS
from tdtui.learning.algorithms.double_q import DoubleQ
from tdtui.learning.algorithms.expected_sarsa import ExpectedSarsa
from tdtui.learning.algorithms.sarsa import Sarsa
from tdtui.learning.environment import NONE, Transition
from tdtui.learning.policy import chances, greedy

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

    @property
    def rule(self) -> type[Agent]:
        return self.variant.rule if self.variant else ALGORITHMS[self.algo]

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


class DrawsTwice(Sarsa):
    def next_value(self, state: int) -> float:
        self.next_action = NONE
        return super().next_value(state)


RIGHT_WEIGHTS = "The right ones: every action gets ε/n, and the best ones share the other 1 − ε."
Weights = Callable[[Floats, Floats, float, int], Floats | float]  # of q, greedy or not, ε, n


def _weighted(why: str, weights: Weights) -> Iterator[Variant]:
    """With one of the tied best actions as the greedy one, with all of them, or sharing it."""
    for ties in ("first", "all", "shared"):

        class Misweighted(ExpectedSarsa):
            def next_value(self, state: int, ties: str = ties) -> float:
                q = self.Q[state]
                best = np.eye(len(q))[q.argmax()] if ties == "first" else 1.0 * (q == q.max())
                best /= best.sum() if ties == "shared" else 1
                return float((weights(q, best, self.epsilon, len(q)) * q).sum())

        yield Variant("expectation-weights", f"Your weights: {why} {RIGHT_WEIGHTS}", Misweighted)


class WeightsOfThisState(ExpectedSarsa):
    def learn(self, t: Transition) -> Update:
        self.pi = chances(self.Q[t.state], np.array([0, self.Q.width]), self.epsilon)
        return super().learn(t)

    def next_value(self, state: int) -> float:
        return float(self.pi @ self.Q[state])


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
    class WrongRoles(DoubleQ):
        def next_value(self, state: int) -> float:
            own, other = (self.Q2, self.Q1) if self.coin else (self.Q1, self.Q2)
            best, _ = greedy((own if own_picks else other)[state], self.random)
            return float((own if own_judges else other)[state][best])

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
