"""The smallest example of a difference, in words."""

import math

import numpy as np

from tdtui.arrays import Floats
from tdtui.checker.evidence import KINDS, STATES, Evidence, Trial
from tdtui.checker.mistakes import Theory
from tdtui.checker.replay import Situation, Way, agree, closest, ways, ways_of_call
from tdtui.learning.catalog import METHODS
from tdtui.learning.environment import Transition
from tdtui.worlds.world import NONE


def example(updates: list[Way], right: Theory) -> str:
    """The first of the learner's updates that the right rule could not have made."""
    for way in updates:
        situation = way.situation
        tables = 2 if KINDS[right.algo] == "two" else 1
        entries = STATES * (1 if right.method.predicts else situation.actions)
        if situation.tables.shape != (tables, entries):
            break  # the two do not even learn the same kind of table
        targets = [each.target for each in ways(right, situation) if each.table == way.table]
        if not any(agree(way.target, target) for target in targets):
            return _compared(situation, way.table, right, way.target, targets)
    return ""


def first_difference(evidence: Evidence, algo: str) -> str:
    right = Theory(algo)
    for call in evidence.calls:
        possible, result = (
            ways_of_call(right, call),
            math.nan if call.result is None else call.result,
        )
        targets = [way.target for way in possible]
        if not any(agree(result, target) for target in targets):
            return f"{_compared(possible[0].situation, 0, right, result, targets)} {_unknown(algo)}"
    if evidence.kind != KINDS[algo]:
        return f"What your loop returns is not the kind of table that {METHODS[algo].title} learns."
    trial = next(trial for trial in evidence.trials if not closest(right, trial, exact=True))
    return f"{_in_a_trial(trial, right)} {_unknown(algo)}"


def _unknown(algo: str) -> str:
    formula = METHODS[algo].target_formula
    return f"That fits no known mistake. The target: {formula}, or R alone at a terminal."


def _in_a_trial(trial: Trial, right: Theory) -> str:
    course = closest(right, trial, exact=False)
    assert course
    ours, theirs = course[-1].tables, np.array(trial.tables, float)
    updated = [way.entry for way in course]
    table, entry = min(
        (at for at in np.ndindex(ours.shape) if not agree(ours[at], theirs[at])),
        key=lambda at: updated.index(at[1]) if at[1] in updated else len(updated),
    )
    name = f"Q{table + 1}" if len(ours) > 1 else "Q"
    place = (
        f"V[{entry}]"
        if right.method.predicts
        else "{}[{}][{}]".format(name, *divmod(entry, trial.actions))
    )
    steps = "; then ".join(
        f"action {t.action} in state {t.state} leads to state {t.next_state} with {_result(t)}"
        for t in trial.steps
    )
    return (
        f"From zeros, with α {trial.alpha:g}, γ {trial.gamma:g} and ε {trial.epsilon:g}: "
        f"{steps}. Your {place} is {theirs[table, entry]:.6g}, and the right number is "
        f"{ours[table, entry]:.6g}."
    )


def _compared(
    situation: Situation, table: int, right: Theory, yours: float, targets: list[float]
) -> str:
    t, rule = situation.t, right.method
    rows = situation.tables.reshape(len(situation.tables), STATES, -1)[:, t.next_state]
    if rule.predicts:
        known = [f"V(S′) {rows[0, 0]:g}"]
    elif len(rows) > 1:
        known = [f"Q{i + 1}(S′) {_row(row)}" for i, row in enumerate(rows)] + [
            f"updating Q{table + 1}"
        ]
    else:
        known = [f"Q(S′) {_row(rows[0])}"]
    known += [f"A′ {situation.next_action}"] * (situation.next_action != NONE and rule.picks_ahead)
    known += [f"ε {situation.epsilon:g}"] * (right.algo == "expected-sarsa")
    right_ones = " or ".join(dict.fromkeys(f"{target:.6g}" for target in targets))
    return (
        f"With {_result(t)}, γ {situation.gamma:g}, {', '.join(known)}: your target is "
        f"{yours:.6g}, and the right one is {right_ones}."
    )


def _result(t: Transition) -> str:
    ending = "".join(f", {flag}" for flag in ("terminated", "truncated") if getattr(t, flag))
    return f"R {t.reward:g}{ending}"


def _row(row: Floats) -> str:
    return f"[{', '.join(f'{value:.6g}' for value in row)}]"
