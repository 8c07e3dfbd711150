"""Findings about the update itself: its target, its arithmetic and its settings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from tdtui.checker import claims, wording
from tdtui.checker.fitting import ONE, WORLDS_REWARD, Fit, Term, ordinary
from tdtui.checker.intentions import are_swapped, ignored, reward_meant
from tdtui.checker.mistakes import NO_FUTURE, RIGHT, RIGHT_FORM
from tdtui.checker.reading import Reading
from tdtui.checker.situations import Situation
from tdtui.checker.verdict import Finding
from tdtui.learning.catalog import METHODS

FAR = 4.5  # standard deviations


def algo_of(reading: Reading, wanted: str | None) -> str:
    """Some mistakes could be made in any algorithm."""
    assert reading.fit
    theory = reading.fit.theory
    is_general = theory.fault in ("unknown", "state-not-advanced", "argmax-for-max")
    is_one_table = wanted in ("sarsa", "expected-sarsa") and theory.algo in ("q-learning", "sarsa")
    if wanted and is_general and (is_one_table or (theory.why == NO_FUTURE and wanted != "td0")):
        return wanted
    return theory.algo


def book(reading: Reading, algo: str) -> Fit:
    """The right update, with the program's own settings or those that it was given."""
    alpha_named, gamma_named = (_named(reading, name) or ONE for name in ("alpha", "gamma"))
    fit = reading.fit or Fit(RIGHT[algo], RIGHT_FORM, alpha_named, WORLDS_REWARD, gamma_named, ONE)
    fit = fit._replace(form=RIGHT_FORM)
    if fit.theory.algo != algo or _is_mistaken(reading):
        epsilon = fit.epsilon if re.search("eps", fit.epsilon.text, re.I) else _epsilon(reading)
        fit = fit._replace(theory=RIGHT[algo], epsilon=epsilon)
    if (gamma := ignored(reading, "gamma")) is not None:
        fit = fit._replace(gamma=Term(constant=gamma))
    if reading.is_a_target:
        fit = fit._replace(gamma=Term("gamma"))
    if (alpha := ignored(reading, "alpha")) is not None:
        fit = fit._replace(alpha=Term(constant=alpha))
    if reward := reward_meant(reading):
        fit = fit._replace(reward=reward[0])
    return fit._replace(alpha=fit.gamma, gamma=fit.alpha) if are_swapped(reading) else fit


def about_the_rule(reading: Reading, algo: str, wanted: str | None) -> Iterator[Finding]:
    fit = reading.fit
    assert fit
    right = book(reading, algo)

    def finding(name: str, why: str, mended: Fit) -> Finding:
        s, example = _example(reading, fit, mended)
        place = reading.place_of_target(s, defined=name != "missing-gamma")
        if name == "update-arithmetic" or reading.is_a_target:
            place = reading.place_of(s)
        return Finding(name, f"{example} {why}".strip(), place, why=why)

    is_one_sided = (
        wanted == "double-q" and fit.theory.why == NO_FUTURE and not reading.layout.tables
    )
    meant = wanted or claimed(reading, algo)
    if meant and algo != meant:
        done, asked = METHODS[algo], METHODS[meant]
        why = (
            f"This is {done.title}"
            if wanted
            else f"The code says {asked.title}, but is {done.title}"
        )
        why += f", whose target is {done.target_formula}. "
        why += f"That of {asked.title} is {asked.target_formula}."
        yield finding(
            "wrong-algorithm", why, fit._replace(theory=RIGHT[meant], epsilon=_epsilon(reading))
        )
    if is_one_sided and not reading.is_a_target:
        yield Finding(
            "unfair-coin",
            "Only one table is ever updated, so the other stays a poor judge.",
            reading.place_of(),
        )
    elif _is_mistaken(reading):
        why = fit.theory.why or "Your weights are not the chances with which the agent acts."
        mended = fit._replace(theory=right.theory, epsilon=right.epsilon)
        yield finding(fit.theory.fault or "expectation-weights", why, mended)
    if fit.form is not RIGHT_FORM:
        yield finding("update-arithmetic", fit.form.why, fit._replace(form=RIGHT_FORM))
    if are_swapped(reading):
        yield finding("update-arithmetic", "α and γ have changed places.", right)
        return
    if right.gamma != fit.gamma and fit.theory.why != NO_FUTURE:
        why = "The next value must be multiplied by γ."
        if reading.constant(fit.gamma) != 1:
            why = f"The next value is multiplied by `{fit.gamma.text}`, and not by γ."
        yield finding("missing-gamma", why, fit._replace(gamma=right.gamma))
    if right.alpha != fit.alpha:
        why = "The value jumps all the way to its target, and α is never used."
        if reading.constant(fit.alpha) != 1:
            why = f"The update moves by `{fit.alpha.text}`, and not by α."
        yield finding("update-arithmetic", why, fit._replace(alpha=right.alpha))
    if reward := reward_meant(reading):
        found = finding("update-arithmetic", reward[1], fit._replace(reward=right.reward))
        yield found._replace(place=reading.place_of_target(None, defined=False))
    yield from _coin(reading) if reading.layout.tables else _one_table_with_two_names(reading)


def unexplained(reading: Reading, algo: str) -> Finding | None:
    """For code whose settings are ours, and that no known formula fits."""
    right = book(reading, algo)
    for s in reading.situations:
        worths = [0.0] if s.step and s.step.terminated else right.worths(s)
        if worths and not s.guessed and not any(right.gives(s, worth) for worth in worths):
            formula, yours = METHODS[algo].target_formula, right._replace(alpha=Term(constant=-1))
            example = wording.compared(s, yours, right, 0.0, worths[0])
            if reading.is_a_target:
                example = re.sub(r", α .*: your new value", ": your target", example)
            advice = f"That fits no known mistake. The target: {formula}, or R alone at a terminal."
            return Finding("unknown", f"{example} {advice}", reading.place_of(s))
    return None


def _example(reading: Reading, yours: Fit, right: Fit) -> tuple[Situation | None, str]:
    """The first update at which the two differ by enough to see."""
    best: tuple[Situation | None, str] = None, ""
    for s in ordinary(reading.situations):
        worth, worths = yours.worth_used(s), right.worths(s)
        worths = [worth] if worth is not None and right.theory is yours.theory else worths
        if worth is None or not worths or s.guessed or any(right.gives(s, x) for x in worths):
            continue
        best = s, wording.compared(s, yours, right, worth, worths[0])
        if abs(right.new(s, worths[0]) - s.new) > 0.02 * right.alpha.of(s) * (
            abs(s.old) + abs(worth)
        ):
            break
    return best


def _is_mistaken(reading: Reading) -> bool:
    """Other weights than the book's are right, if the agent really acts by them."""
    fit = reading.fit
    if fit is None or fit.theory.weights is None or reading.is_a_target:
        return fit is None or bool(fit.theory.fault)
    is_on_policy = reading.part.draws and "target" not in fit.epsilon.text.lower()
    if (
        not fit.theory.fault
        and fit.epsilon.is_plain
        and not (is_on_policy and _has_another_epsilon(reading))
    ):
        return False
    expected = variance = explored = 0.0
    for s in [s for s in reading.situations[:3000] if s.row and len(set(s.row)) > 1]:
        with np.errstate(all="ignore"):
            chances = fit.theory.weights(s.row, fit.epsilon.of(s))
        if not (abs(chances.sum() - 1) < 1e-6 and (chances >= 0).all()):
            return True
        chance = float(chances @ (np.array(s.row) < max(s.row)))
        expected, variance = expected + chance, variance + chance * (1 - chance)
        explored += s.old < max(s.row)
    return bool(abs(explored - expected) > FAR * variance**0.5 + 0.03 * expected)


def _has_another_epsilon(reading: Reading) -> bool:
    """Than the one in its weights, when it acts."""
    assert reading.fit
    weighed = {reading.fit.epsilon.of(s) for s in reading.situations}
    acted = list({draw.chance for draw in reading.part.draws})[:50]
    return not any(min(abs(x - y), abs(1 - x - y)) < 0.02 for x in weighed for y in acted)


def _epsilon(reading: Reading) -> Term:
    if "epsilon" in reading.given:
        return Term(constant=reading.given["epsilon"])
    return _named(reading, "epsilon") or Term(constant=0.1)


def _named(reading: Reading, setting: str) -> Term | None:
    """By its name alone, where no formula has shown which number it is."""
    texts = reading.situations[-1].numbers if reading.situations else {}
    return next((Term(text) for text in texts if claims.setting_in(text) == setting), None)


def claimed(reading: Reading, algo: str) -> str | None:
    if reading.is_a_target or _is_mistaken(reading):
        return None
    return claims.broken_claim(reading.source, reading.site, algo)


def _one_table_with_two_names(reading: Reading) -> Iterator[Finding]:
    names: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)  # by table and function
    for store in (s.store for s in reading.situations if s.store and not s.ends):
        site = reading.sites[store.site]
        names[store.table, site.function][site.table] += 1
    for used in names.values():
        if len(used) == 2 and min(used.values()) > max(20, 0.4 * used.total()):
            one, other = sorted(used)
            message = (
                f"`{one}` and `{other}` are two names for one table, so it both picks and values "
                "the next action. Make each of them afresh."
            )
            site = next(each for each in reading.sites.values() if each.table == other)
            yield Finding("one-table-target", message, reading.source.place(*site[:2]))


def _coin(reading: Reading) -> Iterator[Finding]:
    counts = Counter(s.side for s in reading.situations)
    total, fewest = len(reading.situations), min(counts[0], counts[1])
    if total / 2 - fewest > max(FAR * total**0.5 / 2, total / 20):
        yield Finding(
            "unfair-coin",
            f"In {total:,} steps you updated one table {total - fewest:,} times and the other "
            f"{fewest:,}; each should get about {total // 2:,}. A table that is seldom updated is "
            "a poor judge.",
            reading.place_of(),
        )
