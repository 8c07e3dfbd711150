"""One update as an example, in words."""

from collections.abc import Sequence

from tdtui.checker.fitting import Fit
from tdtui.checker.mistakes import RIGHT_FORM
from tdtui.checker.situations import Situation


def number(value: float) -> str:
    return f"{value + 0.0:.4g}"


def row(values: Sequence[float]) -> str:
    return f"[{', '.join(map(number, values))}]"


def facts(s: Situation, fit: Fit, reward: float | None = None) -> str:
    """All that the right rule needs."""
    known = [f"R {number(fit.reward.of(s) if reward is None else reward)}"]
    known += [flag for flag in ("terminated", "truncated") if getattr(s.step, flag, False)]
    known.append(f"γ {number(fit.gamma.of(s))}")
    if fit.theory.algo == "td0" and s.next_v is not None:
        known.append(f"V(S′) {number(s.next_v)}")
    elif s.other_q and fit.theory.tables == 2:
        known.append(
            f"Q(S′) {row(s.next_q)} in the table being updated and {row(s.other_q)} in the other"
        )
    elif s.next_q:
        known.append(f"Q(S′) {row(s.next_q)}")
    if fit.theory.algo == "sarsa" and s.next_place is not None:
        known.append(f"A′ {s.next_place}")
    if fit.theory.weights:
        known.append(f"ε {number(fit.epsilon.of(s))}")
    return f"With {', '.join(known)}"


def compared(
    s: Situation,
    yours: Fit,
    right: Fit,
    worth: float,
    right_worth: float,
    reward: float | None = None,
) -> str:
    """The two targets or, where the arithmetic is at fault, the two new values."""
    r = right.reward.of(s) if reward is None else reward
    known = facts(s, right, r)
    if yours.form is RIGHT_FORM and yours.alpha.of(s) == right.alpha.of(s):
        own = yours.reward.of(s) if reward is None else reward
        target, aim = own + yours.gamma.of(s) * worth, r + right.gamma.of(s) * right_worth
        return f"{known}: your target is {number(target)}, and the right one is {number(aim)}."
    aim = right.new(s, right_worth, r)
    return (
        f"{known}, α {number(right.alpha.of(s))} and an old value of {number(s.old)}: "
        f"your new value is {number(s.new)}, and the right one is {number(aim)}."
    )
