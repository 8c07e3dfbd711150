"""Where the update has another number in the place of the α, γ or R that the code means."""

import re
from itertools import pairwise

from tdtui.checker import claims
from tdtui.checker.fitting import LIKELY, WORLDS_REWARD, Term, ordinary
from tdtui.checker.reading import Reading
from tdtui.inside.rewriting import REWARD


def ignored(reading: Reading, setting: str) -> float | None:
    """The α or γ that the code has, if its update does not use it."""
    fit, given = reading.fit, reading.given.get(setting)
    if fit is None:
        return given
    term: Term = getattr(fit, setting)
    is_passed_on = reading.site.function != reading.given.get("function")  # perhaps changed
    if given is not None and not (is_passed_on and claims.setting_in(term.text) == setting):
        return given if reading.constant(term) not in (given, None) else None
    is_another = claims.setting_in(term.text) not in (None, setting)
    is_another |= bool(re.search("decay|explor", term.text, re.IGNORECASE)) and setting == "gamma"
    is_absent = reading.constant(term) == 1 and claims.setting_in(term.text) != setting
    if reading.is_a_target or not (is_absent or is_another):
        return None
    used = " ".join(reading.situations[-1].numbers).lower()
    for name, value in claims.declared(reading.source, reading.site, setting).items():
        if name.lower() not in used and value != reading.constant(term):
            return value
    return None


def are_swapped(reading: Reading) -> bool:
    """In the update, or in the call of the function that makes it."""
    fit = reading.fit
    if fit is None or reading.is_a_target:
        return False
    texts = {"gamma": fit.alpha.text, "alpha": fit.gamma.text}
    if all(re.search(LIKELY[name], text, re.IGNORECASE) for name, text in texts.items()):
        return True
    alphas, gammas = (
        set(claims.declared(reading.source, reading.site, name).values())
        for name in ("alpha", "gamma")
    )
    used = {reading.constant(fit.alpha)}, {reading.constant(fit.gamma)}
    return not reading.given and alphas != gammas and used == (gammas, alphas)


def reward_meant(reading: Reading) -> tuple[Term, str] | None:
    """The step's reward, and why, if the target has none, or a running total."""
    fit = reading.fit
    if fit is None:
        return None
    paid = [s for s in ordinary(reading.situations)[:1000] if abs(WORLDS_REWARD.of(s)) > 0.2]
    if len(paid) > 20 and not (fit.has_the_reward or any(map(fit.reward.of, paid))):
        return WORLDS_REWARD, "The reward is left out of the target."
    pairs = pairwise(reading.situations[:1000])
    gains = [(s, fit.reward.of(s) - fit.reward.of(b)) for b, s in pairs if not b.is_last]
    gains = [(s, gain) for s, gain in gains if gain and gain != fit.reward.of(s)]
    texts = [text for s, _ in gains[:1] for text in s.fresh if REWARD.search(text)]
    for term in [WORLDS_REWARD, *map(Term, texts)]:
        if 20 < 0.95 * len(gains) < sum(abs(term.of(s) - gain) < 1e-9 for s, gain in gains):
            return (
                term,
                f"`{fit.reward.text}` is the sum of the rewards so far. Use this step's reward.",
            )
    return None
