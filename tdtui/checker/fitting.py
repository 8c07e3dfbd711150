"""Finds the formula that gives a program's updates, and which of its numbers are α, R and γ."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from tdtui.checker.mistakes import (
    AMONG_LEGAL_ACTIONS,
    FORMS,
    NO_FUTURE,
    RIGHT,
    RIGHT_FORM,
    STALE,
    THEORIES,
    Form,
    Theory,
    applies,
)
from tdtui.checker.situations import Situation
from tdtui.inside.rewriting import REWARD

LEAST = 6  # updates in which S′ is worth something, to tell rules apart
MOST = 1500  # that a formula is tried on
STRAYS = 2  # updates that need not fit, as where a program begins again
MOST_GUESSES = 4000
SEEDS = 5  # updates from which formulas are guessed
NAME = re.compile(r"[\w.]+(\[[\w., ]+\])*")  # and no sum or product
LIKELY = {
    "alpha": "alpha|lr|learn|step",
    "reward": "^r|rew",
    "gamma": "gamma|disc",
    "epsilon": "eps",
}


class Term(NamedTuple):
    """Where a number comes from: a text in the code's arithmetic, or else a constant."""

    text: str = ""
    how: str = "as is"  # or "inverted", "negated", or "from the world"
    constant: float = 1.0

    def of(self, s: Situation) -> float:
        if self.how == "from the world":
            return math.nan if s.step is None or s.step.reward is None else s.step.reward
        if not self.text:
            return self.constant
        value = s.numbers.get(self.text, math.nan)
        if self.how == "inverted":
            return 1 / value if value else math.nan
        return -value if self.how == "negated" else value

    @property
    def is_plain(self) -> bool:
        return _is_plain(self.text)


@lru_cache(maxsize=4096)
def _is_plain(text: str) -> bool:
    return not text or bool(NAME.fullmatch(text.lstrip("-")))


ORDER = {theory: place for place, theory in enumerate(THEORIES)}
ONE, WORLDS_REWARD = Term(), Term(how="from the world")


class Fit(NamedTuple):
    theory: Theory
    form: Form
    alpha: Term
    reward: Term
    gamma: Term
    epsilon: Term

    def worths(self, s: Situation) -> list[float]:
        return self.theory.worth(s, self.epsilon.of(s)) if applies(self.theory, s) else []

    def new(self, s: Situation, worth: float, reward: float | None = None) -> float:
        reward = self.reward.of(s) if reward is None else reward
        gamma = self.gamma.of(s)  # not yet known, if every step so far has been a last one
        gamma = 1.0 if math.isnan(gamma) and not worth else gamma
        return self.form.new(s.old, self.alpha.of(s), reward, gamma, worth)

    def gives(self, s: Situation, worth: float, reward: float | None = None) -> bool:
        return abs(self.new(s, worth, reward) - s.new) <= s.tolerance * (1 + abs(worth))

    def worth_used(self, s: Situation) -> float | None:
        return next((worth for worth in self.worths(s) if self.gives(s, worth)), None)

    @property
    def has_the_reward(self) -> bool:
        """And not some other number that only stands where R does."""
        return self.reward is WORLDS_REWARD or bool(REWARD.search(self.reward.text))

    @property
    def has_a_setting(self) -> bool:
        """By its name."""
        terms = {"alpha": self.alpha, "gamma": self.gamma}
        return any(re.search(LIKELY[name], terms[name].text, re.IGNORECASE) for name in terms)

    @property
    def faults(self) -> int:
        return bool(self.theory.fault) + (self.form is not RIGHT_FORM)


def ordinary(situations: Sequence[Situation]) -> list[Situation]:
    """Those in mid-episode, with sound numbers."""
    return [
        s
        for s in situations
        if s.sees_ahead and not s.ends and abs(s.old) < 1e100 and abs(s.new) < 1e100
    ]


def best_fit(
    situations: Sequence[Situation], wanted: str | None, theories: Sequence[Theory] = THEORIES
) -> Fit | None:
    usable = ordinary(situations)
    telling = [s for s in _spread(usable, 4 * MOST) if _promise(s) > 1.5]
    if len(telling) < LEAST:
        return None
    seeds = sorted(_spread(telling, 200), key=_promise, reverse=True)[:40]
    sample = list(dict.fromkeys([*seeds, *_spread(telling, MOST), *_spread(usable, MOST // 3)]))
    # A `target` function is tried with several γ.
    steady = _steady_texts(_spread(sample, 50)) if sample[0].store else {"gamma"}
    tried: set[Fit] = set()
    best: tuple[int, int] = (99, 0)  # its faults, and the updates that it does not give
    found = None
    with np.errstate(all="ignore"):
        for seed in _spread([s for s in seeds if not s.may_end] or seeds, SEEDS):
            guessed = list(islice(_guesses(seed, steady, theories), 4 * MOST_GUESSES))
            guesses = {fit for fit in guessed if _is_sensible(fit, seed)}
            if max(len(guessed) // 4, len(guesses)) >= MOST_GUESSES:  # this update tells nothing
                continue
            for fit in sorted(guesses - tried, key=lambda fit: _rank(fit, wanted)):
                tried.add(fit)
                if (fit.faults, 0) >= best:
                    break
                strays = _strays(fit, sample)
                if strays is not None and (fit.faults, strays) < best:
                    best, found = (fit.faults, strays), fit
            if best == (0, 0):
                break
        return None if found and _may_be_right(found, sample) else found


def _may_be_right(fit: Fit, sample: list[Situation]) -> bool:
    """A loose mistake can fit where a right rule lacks only the evidence."""
    sure = [s for s in sample if not (s.guessed or s.may_end)]
    rights = [fit._replace(theory=each) for each in RIGHT.values() if not each.weights]
    return bool(fit.theory.fault and not fit.theory.weights) and any(
        len(list(islice((s for s in sure if right.worth_used(s) is None), STRAYS + 1))) <= STRAYS
        for right in rights
        if right.theory.tables == fit.theory.tables
    )


def _steady_texts(sample: list[Situation]) -> set[str]:
    """Only one that always has the same value can be γ."""
    values: dict[str, set[float]] = defaultdict(set)
    for s in sample:
        for text, x in s.fresh.items():
            values[text].add(x)
    return {text for text in values if len(values[text]) == 1}


def _spread(things: list[Situation], most: int) -> list[Situation]:
    return things[:: max(1, math.ceil(len(things) / most))]


def _promise(s: Situation) -> float:
    """How well it tells formulas apart: the fewer zeros and ties, the better."""
    ahead = [*s.next_q, *s.other_q] if s.next_v is None else [s.next_v]
    score = (
        1.0 * (s.old != 0) + 2 * (max(ahead) != 0) + (len(set(ahead)) == len(ahead)) - 3 * s.guessed
    )
    score += 0.5 * (s.next_place is not None and s.next_q[s.next_place] not in (0, max(s.next_q)))
    return score + 0.5 * (s.old != s.new) + 0.5 * (s.state != s.next_state or s.next_v is not None)


def _guesses(s: Situation, steady: set[str], theories: Sequence[Theory]) -> Iterator[Fit]:
    """Every formula that gives this update. Each is solved for what S′ would have to be worth."""
    numbers = {text: x for text, x in s.fresh.items() if math.isfinite(x)}
    shares = [Term(text) for text, x in numbers.items() if 0 < x <= 1]
    alphas = [*shares, *(Term(text, "inverted") for text, x in numbers.items() if x >= 1), ONE]
    gammas = [*(share for share in shares if share.text in steady), ONE]
    rewards = [WORLDS_REWARD, *map(Term, numbers), Term(constant=0.0)]
    rewards += [Term(text, "negated") for text in numbers if Term(text).is_plain]
    # With an ε of 0, Q-learning would pass for Expected Sarsa. A temperature may be above 1.
    epsilons = [
        Term(text)
        for text, x in s.numbers.items()
        if x > 1e-5 and (x <= 1 or re.search("temp|tau", text, re.IGNORECASE))
    ]

    options: list[tuple[float, Theory, Term]] = []
    for theory in theories:
        if applies(theory, s) and (theory.tables == 2 or not s.other_q or s.store is None):
            plain = [each for each in epsilons if each.is_plain or not theory.fault]
            for epsilon in (plain or [ONE]) if theory.weights else [ONE]:
                worths = theory.worth(s, epsilon.of(s))
                options += [(worth, theory, epsilon) for worth in worths if math.isfinite(worth)]
    options.sort(key=lambda option: option[0])
    worths_in_order = np.array([option[0] for option in options])

    alpha, reward, gamma = np.ix_(
        *([term.of(s) for term in terms] for terms in (alphas, rewards, gammas))
    )
    shape = len(alphas), len(rewards), len(gammas)
    for form in FORMS:
        base = np.broadcast_to(form.new(s.old, alpha, reward, gamma, 0.0), shape)
        slope = form.new(s.old, alpha, reward, gamma, 1.0) - base
        needed = (s.new - base) / slope
        margin = 4 * s.tolerance * (1 + abs(needed)) / abs(slope) + 1e-7 * abs(needed)
        low, high = worths_in_order.searchsorted([needed - margin, needed + margin])
        for a, r, g in np.argwhere((high > low) & (abs(slope) > 1e-7)).tolist():
            for _, theory, epsilon in options[low[a, r, g] : high[a, r, g]]:
                yield Fit(theory, form, alphas[a], rewards[r], gammas[g], epsilon)


def _is_sensible(fit: Fit, s: Situation) -> bool:
    """A part of a sum can stand for a term in a way that explains anything."""
    if fit.theory.why == NO_FUTURE:
        return fit.reward is WORLDS_REWARD and fit.gamma is ONE
    if fit.theory.why == STALE and (fit.faults > 1 or fit.alpha is fit.gamma is ONE):
        return False  # a Monte Carlo update fits the first, and any running sum the second
    if fit.faults:
        is_plain = fit.alpha.is_plain and fit.reward.is_plain and fit.gamma.is_plain
        # Where γ happens to be 1 − α, two mistakes can cancel, with the whole target as R.
        is_likely = fit.has_the_reward or (fit.faults == 1 and fit.has_a_setting)
        return is_plain and is_likely and not fit.reward.of(s) == s.old != 0
    return fit.reward.is_plain or fit.alpha.of(s) < 1


def _rank(fit: Fit, wanted: str | None) -> tuple[Any, ...]:
    """Among formulas that all fit, the simplest and the likeliest comes first."""
    terms = {name: getattr(fit, name) for name in LIKELY}
    odd_names = sum(not re.search(LIKELY[n], t.text, re.IGNORECASE) for n, t in terms.items())
    return (
        fit.faults,
        bool(fit.faults) and not fit.has_the_reward,
        fit.theory is AMONG_LEGAL_ACTIONS,
        fit.theory.algo != wanted and not fit.theory.fault,
        fit.theory.algo != wanted and fit.theory.weights is not None,
        ORDER.get(fit.theory, 0),
        FORMS.index(fit.form),
        fit.reward is not WORLDS_REWARD,
        sum(not term.is_plain for term in terms.values()),
        fit.gamma is ONE,
        odd_names,
        sum(len(term.text) for term in terms.values()),
        fit[2:],
    )


def _strays(fit: Fit, sample: list[Situation]) -> int | None:
    """How many of these it does not give, or None if that is too many."""
    strays: set[Situation] = set()
    telling = doubtful = 0
    for count, s in enumerate(sample, start=1):
        if (worth := fit.worth_used(s)) is not None:
            telling += worth != 0 or (fit.theory.why == NO_FUTURE and _promise(s) > 2)
        elif s.may_end and fit.gives(s, 0.0):
            continue
        elif s.guessed or s.may_end:
            doubtful += 1
        else:
            strays.add(s)
        if len(strays) > STRAYS or doubtful > 10 + 0.6 * count:
            return None
    return len(strays) if telling >= LEAST + 10 * len(strays) else None
