"""Findings about the update itself: its target, its arithmetic and its settings."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from tdtui.checker import wording
from tdtui.checker.fitting import LIKELY, ONE, WORLDS_REWARD, Fit, Term, ordinary
from tdtui.checker.mistakes import NO_FUTURE, RIGHT, RIGHT_FORM
from tdtui.checker.reading import Reading
from tdtui.checker.situations import Situation
from tdtui.checker.verdict import Finding
from tdtui.learning.catalog import METHODS

DECLARED_GAMMA = re.compile(
    r"\b(\w*(?:gamma|discount)\w*)\s*(?::\s*float\s*)?=\s*(0?\.\d*[1-9])", re.I
)
USUAL_NAMES = {
    "alpha": "alpha|lr|learning_rate|step_size",
    "gamma": "gamma|discount(_factor|_rate)?",
    "epsilon": "eps(ilon)?",
}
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
    if (gamma := _ignored_gamma(reading)) is not None:
        fit = fit._replace(gamma=Term(constant=gamma))
    if reading.is_a_target:
        fit = fit._replace(gamma=Term("gamma"))
    if (alpha := _ignored_alpha(reading)) is not None:
        fit = fit._replace(alpha=Term(constant=alpha))
    return fit._replace(alpha=fit.gamma, gamma=fit.alpha) if _are_swapped(reading) else fit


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
    if wanted and algo != wanted:
        found, asked = METHODS[algo], METHODS[wanted]
        why = (
            f"This is {found.title} ({found.name}), whose target is {found.target_formula}. "
            f"That of {asked.title} is {asked.target_formula}."
        )
        yield finding(
            "wrong-algorithm", why, fit._replace(theory=RIGHT[wanted], epsilon=_epsilon(reading))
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
    if _are_swapped(reading):
        yield finding("update-arithmetic", "α and γ have changed places.", right)
        return
    if right.gamma != fit.gamma and fit.theory.why != NO_FUTURE:
        why = "The next value must be multiplied by γ."
        if fit.gamma is not ONE:
            why = "The update does not use the γ that the function is given."
        yield finding("missing-gamma", why, fit._replace(gamma=right.gamma))
    if right.alpha != fit.alpha:
        why = "The update does not move by the α that the function is given."
        yield finding("update-arithmetic", why, fit._replace(alpha=right.alpha))
    if reading.layout.tables:
        yield from _coin(reading)
    yield from _misleading_name(reading, algo)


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
    if not fit.theory.fault and fit.epsilon.is_plain:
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


def _epsilon(reading: Reading) -> Term:
    if "epsilon" in reading.given:
        return Term(constant=reading.given["epsilon"])
    return _named(reading, "epsilon") or Term(constant=0.1)


def _named(reading: Reading, setting: str) -> Term | None:
    """By its name alone, where no formula has shown which number it is."""
    texts = reading.situations[-1].numbers if reading.situations else {}
    form = rf"(\w+\.)?_?({USUAL_NAMES[setting]})"
    return next((Term(text) for text in texts if re.fullmatch(form, text, re.IGNORECASE)), None)


def _ignored_gamma(reading: Reading) -> float | None:
    """The γ that the code has, if its update does not use it."""
    fit, given = reading.fit, reading.given.get("gamma")
    if fit is None or given is not None:
        return given if fit is None or reading.constant(fit.gamma) not in (given, None) else None
    if fit.gamma is not ONE or reading.is_a_target:
        return None
    lines = [_one_by_one(line) for line in reading.source.lines_of(reading.site.file)]
    used = " ".join(reading.situations[-1].numbers).lower()
    for name, value in DECLARED_GAMMA.findall("\n".join(lines)):
        if name.lower() not in used:
            return float(value)
    return None


def _one_by_one(line: str) -> str:
    """`a, b = 1, 2` as `a = 1; b = 2`, and with no comment."""
    code = line.partition("#")[0]
    names, _, values = (part.split(",") for part in code.partition("="))
    if code.count("=") != 1 or len(names) != len(values):
        return code
    return "; ".join(f"{name} = {value}" for name, value in zip(names, values, strict=True))


def _ignored_alpha(reading: Reading) -> float | None:
    fit, given = reading.fit, reading.given.get("alpha")
    return given if fit is None or reading.constant(fit.alpha) not in (given, None) else None


def _are_swapped(reading: Reading) -> bool:
    fit = reading.fit
    if fit is None:
        return False
    texts = {"gamma": fit.alpha.text, "alpha": fit.gamma.text}
    return all(re.search(LIKELY[name], text, re.IGNORECASE) for name, text in texts.items())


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


def _misleading_name(reading: Reading, algo: str) -> Iterator[Finding]:
    name = f"{reading.site.function} {reading.source.path.stem}".lower()
    if (
        algo == "q-learning"
        and re.search(r"sarsa(?!.?max)", name)
        and not re.search(r"q.?learn", name)
    ):
        formula = METHODS[algo].target_formula
        message = f"It is named for Sarsa, but its target is Q-learning's: {formula}."
        yield Finding("wrong-algorithm", message, reading.place_of(), is_fault=False)
