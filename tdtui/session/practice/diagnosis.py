"""The wrong answers that known mistakes lead to, each with what to tell the student."""

import numpy as np

from tdtui.arrays import Floats
from tdtui.checker.mistakes import MISTAKES, RIGHT, RIGHT_WEIGHTS, WRONG_WEIGHTS, applies
from tdtui.checker.targets import Call
from tdtui.learning.catalog import METHODS, NextValue
from tdtui.session.practice.card import Mistake

RULES = {METHODS[name].leans_on: name for name in RIGHT}
OTHER_RULE = {
    "q-learning": "You took the max: that is Q-learning's target.",
    "sarsa": "You took one action's value, whichever it might be: that is Sarsa's target.",
    "expected-sarsa": "You averaged over the actions: that is Expected Sarsa's target.",
}
OWN_RULE = {
    "q-learning": "This rule takes the largest value in S′.",
    "sarsa": "This rule takes the value of A′, good or bad.",
    "expected-sarsa": "This rule weighs every value in S′ by its chance.",
    "double-q": "Here one table picks the action, and the other values it.",
}
OTHER_ACTION = "You took another action's value. This rule takes that of A′."
SLIPS = {"argmax-for-max", "expectation-weights", "one-table-target", "swapped-tables"}


def of_rule(leans_on: NextValue, call: Call) -> list[Mistake]:
    """The targets of the other rules, and of the checker's mistakes in this one."""
    wanted, s = RULES[leans_on], call.situation(0.0)
    whys = [(RIGHT[wanted], 1.0, "You left out γ: the next value is multiplied by it.")]
    for algo, why in OTHER_RULE.items():
        if algo != wanted and wanted in OWN_RULE:
            theory = (
                RIGHT[algo]._replace(worth=lambda s, _: s.next_q)
                if algo == "sarsa"
                else RIGHT[algo]
            )
            whys.append((theory, call.gamma, f"{why} {OWN_RULE[wanted]}"))
    for theory in MISTAKES:
        if theory.algo == wanted and theory.fault in {*SLIPS, "next-action-not-taken"}:
            whys.append((theory, call.gamma, theory.why if theory.fault in SLIPS else OTHER_ACTION))
    with np.errstate(all="ignore"):  # a wrong rule may well divide by 0
        mistakes = [
            Mistake(call.reward + gamma * worth, why)
            for theory, gamma, why in whys
            if applies(theory, s)
            for worth in theory.worth(s, call.epsilon)
        ]
    return sorted(mistakes, key=lambda mistake: not mistake.why.startswith("You took the max"))


def of_reward(reward: float, gamma: float, next_value: float) -> list[Mistake]:
    return [
        Mistake(gamma * next_value, "You left out the reward R."),
        Mistake(reward, "You stopped at the reward. The target also counts what S′ is worth."),
        Mistake(gamma * (reward + next_value), "You multiplied R by γ too. Only what follows is."),
        Mistake(reward - gamma * next_value, "You subtracted the next value. It is added."),
    ]


def went_too_far(error: float, new: float) -> list[Mistake]:
    return [
        Mistake(error, "That is δ. The target comes before the old value is subtracted."),
        Mistake(new, "That is the new value. The target is what it moves toward."),
    ]


def of_error(old: float, target: float, alpha: float) -> list[Mistake]:
    error = target - old
    return [
        Mistake(-error, "The sign is the other way: δ is the target minus the old value."),
        Mistake(target, "That is the target. δ is the target minus the old value."),
        Mistake(target + old, "You added the old value. It is subtracted."),
        Mistake(alpha * error, "That is α·δ, the change. δ itself has no α in it."),
        Mistake(old + alpha * error, "That is the new value. δ is the target minus the old one."),
    ]


def of_new_value(old: float, target: float, alpha: float, z: float) -> list[Mistake]:
    error, share = target - old, alpha * z
    return [
        Mistake(target, "That is the target. The value moves only α of the way to it."),
        Mistake(old + share * target, "You added α·target. The step is α·(target − old value)."),
        Mistake(old - share * error, "You moved away from the target: δ is target − old value."),
        Mistake(share * error, "That is the change, α·δ. It is added to the old value."),
        Mistake(error, "That is δ. The value moves by α times that."),
        Mistake(target - share * error, "You gave α to the old value, and 1 − α to the target."),
        Mistake(old + alpha * error, "You left out a factor: the step is α·δ times z, or ρ."),
        Mistake(old, "That is the old value. It moves α of the way to the target."),
    ]


def of_chance(q: Floats, epsilon: float, action: int) -> list[Mistake]:
    best = 1.0 * (q == q.max())
    mistakes = [Mistake(best[action] / best.sum(), f"You left out exploring. {RIGHT_WEIGHTS}")]
    for why, weights in WRONG_WEIGHTS:
        for greedy in (best / best.sum(), best):
            with np.errstate(all="ignore"):
                chances = np.broadcast_to(weights(q, greedy, epsilon, len(q)), q.shape)
            mistakes.append(Mistake(float(chances[action]), f"In your chances, {why}"))
    return mistakes
