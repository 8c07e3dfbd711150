"""The right updates and the known mistakes, each as a formula that can be tried on an update."""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.checker.situations import Situation
from tdtui.learning.parts.policies.epsilon_greedy import expected

# What S′ is taken to be worth


class Theory(NamedTuple):
    algo: str  # that it is, or is nearest to
    worth: Callable[[Situation, float], list[float]]  # given ε; several, where a choice is hidden
    fault: str = ""
    why: str = ""
    weights: "Callable[[list[float], float], Floats] | None" = None  # if it takes a mean

    @property
    def tables(self) -> int:
        return 2 if self.algo == "double-q" else 1


def _best(row: list[float]) -> list[int]:
    top = max(row)
    return [action for action, value in enumerate(row) if value == top]


def _chosen(s: Situation, _: float) -> list[float]:
    return s.next_q if s.next_place is None else s.next_q[s.next_place : s.next_place + 1]


def _best_legal(s: Situation, _: float) -> list[float]:
    """Where some actions are not allowed, those that have been taken are among those that are."""
    taken = [*s.tried, *([] if s.next_place is None else [s.next_place])]
    least = max((s.next_q[action] for action in taken), default=-math.inf)
    return [value for value in s.next_q if value >= least]


def _best_of_the_other(s: Situation, _: float) -> list[float]:
    return [s.other_q[action] for action in _best(s.next_q)]


def _greedy_share(q: Floats) -> Floats:
    best = 1.0 * (q == q.max())
    return np.asarray(best / best.sum())


def _epsilon_greedy(row: list[float], epsilon: float) -> Floats:
    return (1 - epsilon) * _greedy_share(np.array(row)) + epsilon / len(row)


RIGHT = {
    "q-learning": Theory("q-learning", lambda s, _: [max(s.next_q)]),
    "sarsa": Theory("sarsa", _chosen),
    "expected-sarsa": Theory(
        "expected-sarsa", lambda s, e: [expected(np.array(s.next_q), e)], weights=_epsilon_greedy
    ),
    "double-q": Theory("double-q", _best_of_the_other),
    "td0": Theory("td0", lambda s, _: [] if s.next_v is None else [s.next_v]),
}
AMONG_LEGAL_ACTIONS = Theory("q-learning", _best_legal)

RIGHT_WEIGHTS = "The right ones: every action gets ε/n, and the best ones share the other 1 − ε."
Weights = Callable[[Floats, Floats, float, int], Floats | float]  # of q, greedy or not, ε, n


def _by_value(q: Floats, fallback: float) -> Floats | float:
    return q / q.sum() if q.sum() else fallback


def _softmax(q: Floats, temperature: float) -> Floats:
    weights = np.exp((q - q.max()) / temperature)
    return np.asarray(weights / weights.sum())


WRONG_WEIGHTS: list[tuple[str, Weights]] = [
    ("all actions count equally.", lambda q, g, e, n: 1 / n),
    ("the values are added with no weights.", lambda q, g, e, n: 1.0),
    ("each tied best action gets the whole 1 − ε.", lambda q, g, e, n: g * (1 - e) + e / n),
    ("the best action lacks its ε/n.", lambda q, g, e, n: g * (1 - e) + (g == 0) * e / n),
    ("ε goes only to the others.", lambda q, g, e, n: g * (1 - e) + (g == 0) * e / max(1, n - 1)),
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
    ("they are a softmax of Q.", lambda q, g, e, n: _softmax(q, 1.0)),
    ("they are a softmax of Q.", lambda q, g, e, n: _softmax(q, e or 1.0)),
]


def _misweighted(why: str, weights: Weights) -> Iterator[Theory]:
    """With one of the tied best actions as the greedy one, with all of them, or sharing it."""
    for ties in ("first", "shared", "all"):

        def chances(row: list[float], epsilon: float, ties: str = ties) -> Floats:
            q = np.array(row)
            best = np.eye(len(q))[q.argmax()] if ties == "first" else 1.0 * (q == q.max())
            best /= best.sum() if ties == "shared" else 1
            return np.broadcast_to(weights(q, best, epsilon, len(q)), q.shape)

        def worth(s: Situation, e: float, chances: Callable[..., Floats] = chances) -> list[float]:
            return [float(chances(s.next_q, e) @ s.next_q)]

        message = f"Your weights: {why} {RIGHT_WEIGHTS}"
        yield Theory("expected-sarsa", worth, "expectation-weights", message, chances)


def _weights_of_this_state(s: Situation, epsilon: float) -> list[float]:
    return (
        [float(_epsilon_greedy(s.row, epsilon) @ s.next_q)] if len(s.row) == len(s.next_q) else []
    )


ROLES = "The table being updated picks the next action, and the other one values it."
ONE_TABLE = (
    f"One table both picks and values the next action, which brings back maximization bias. {ROLES}"
)
ARGMAX = "The target holds the best action's number, not its value: replace argmax with max."
STALE = "The next value is read from the row of the state being updated, and not from that of S′."
NO_FUTURE = "The target is the reward alone, so nothing is ever passed back from S′."

MISTAKES = [
    *(
        Theory(algo, lambda s, _: [0.0], "unknown", NO_FUTURE)
        for algo in ("q-learning", "double-q", "td0")
    ),
    Theory("q-learning", lambda s, _: [*map(float, _best(s.next_q))], "argmax-for-max", ARGMAX),
    Theory("q-learning", lambda s, _: [max(s.row)] if s.row else [], "state-not-advanced", STALE),
    Theory("td0", lambda s, _: [s.old], "state-not-advanced", STALE),
    Theory(
        "q-learning", lambda s, _: [min(s.next_q)], "unknown", "It takes the worst value in S′."
    ),
    Theory(
        "sarsa",
        lambda s, _: s.next_q[s.place : s.place + 1],
        "next-action-not-taken",
        "The target reads S′ at the action just taken, A. It should read it at the next one, A′.",
    ),
    Theory(
        "sarsa",
        lambda s, _: s.next_q,
        "next-action-not-taken",
        "The A′ in your target is drawn and then thrown away. Sarsa learns from the action that "
        "it really takes next, so keep A′ as the next step's A.",
    ),
    Theory("sarsa", lambda s, _: s.row, "state-not-advanced", STALE),
    Theory("double-q", lambda s, _: [max(s.next_q)], "one-table-target", ONE_TABLE),
    Theory("double-q", lambda s, _: [max(s.other_q)], "one-table-target", ONE_TABLE),
    Theory(
        "double-q",
        lambda s, _: [s.next_q[action] for action in _best(s.other_q)],
        "swapped-tables",
        f"The two tables have each other's roles. {ROLES}",
    ),
    Theory(
        "double-q",
        lambda s, _: [*map(float, _best(s.next_q) + _best(s.other_q))],
        "argmax-for-max",
        f"The target holds the number of the best action, and not its value. {ROLES}",
    ),
    Theory(
        "double-q",
        lambda s, _: s.next_q,
        "one-table-target",
        f"Each table values the next action itself, and the other is never asked. {ROLES}",
    ),
    Theory(
        "double-q",
        lambda s, _: s.other_q,
        "unknown",
        f"The other table values an action that is not the best one of the first. {ROLES}",
    ),
    *(theory for wrong in WRONG_WEIGHTS for theory in _misweighted(*wrong)),
    Theory(
        "expected-sarsa",
        _weights_of_this_state,
        "expectation-weights",
        "Your weights are the chances of the actions in S. They should be those in S′.",
        lambda row, _: np.zeros(len(row)),
    ),
]
THEORIES = [*RIGHT.values(), AMONG_LEGAL_ACTIONS, *MISTAKES]


def _whatever_the_code_counts(s: Situation, _: float) -> list[float]:
    return [x for text, x in s.fresh.items() if re.search("(?i)expect|next|sum|max|future", text)]


# These fit any number in the place of the next value, so they are tried last, and with care.
OWN_WEIGHTS = Theory(
    "expected-sarsa",
    _whatever_the_code_counts,
    "expectation-weights",
    f"The next value in your target is not the ε-greedy mean of S′. {RIGHT_WEIGHTS}",
)
FROM_ELSEWHERE = Theory(
    "q-learning",
    _whatever_the_code_counts,
    "unknown",
    "The next value in your target is not from the row for S′. Check how you look it up.",
)


def applies(theory: Theory, s: Situation) -> bool:
    if theory.algo == "td0":
        return s.next_v is not None
    return bool(s.other_q if theory.tables == 2 else s.next_q)


# How the new value follows from the old one, α, R, γ and what S′ is worth


class Form(NamedTuple):
    new: Callable[..., float]
    why: str = ""


RIGHT_FORM = Form(lambda q, a, r, g, v: q + a * (r + g * v - q))
FORMS = [
    RIGHT_FORM,
    Form(
        lambda q, a, r, g, v: q + a * (r + g * v),
        "The old value is not subtracted from the target, so the values grow without end.",
    ),
    Form(
        lambda q, a, r, g, v: a * (r + g * v - q),
        "α·δ replaces the old value, where it should be added to it: write += for =.",
    ),
    Form(lambda q, a, r, g, v: a * (r + g * v), "The old value is lost: only α·target is left."),
    Form(lambda q, a, r, g, v: q - a * (r + g * v - q), "The value moves away from its target."),
    Form(lambda q, a, r, g, v: q + a * (r + g * v + q), "The old value is added to the target."),
    Form(lambda q, a, r, g, v: q + a * (r - g * v - q), "The next value is subtracted from R."),
    Form(
        lambda q, a, r, g, v: q + a * (r + g * (v - q)),
        "A bracket is misplaced: γ multiplies the old value too.",
    ),
    Form(
        lambda q, a, r, g, v: q + a * (g * (r + v) - q),
        "A bracket is misplaced: γ multiplies the reward too.",
    ),
    Form(
        lambda q, a, r, g, v: (1 - a) * q + a * r + g * v,
        "A bracket is missing: α multiplies the reward, and not the next value.",
    ),
    Form(
        lambda q, a, r, g, v: a * r + g * v,
        "A bracket is missing: α multiplies only the reward, and the old value cancels.",
    ),
    Form(
        lambda q, a, r, g, v: (1 - a) * q + a * (r + g * v - q),
        "The old value is taken off twice: by 1 − α, and again inside the bracket.",
    ),
    Form(
        lambda q, a, r, g, v: q + (1 - a) * q + a * (r + g * v),
        "The whole new value is added to the old one: write = for +=.",
    ),
    Form(
        lambda q, a, r, g, v: q + q + a * (r + g * v - q),
        "The old value is counted twice: write = for +=.",
    ),
    Form(lambda q, a, r, g, v: q + r + g * v, "The whole target is added to the old value."),
]
