"""What each one-step rule would make of the same step."""

import math
from typing import NamedTuple

from tdtui.learning.catalog import METHODS, Method, NextValue
from tdtui.session.view.explanation import Explanation
from tdtui.worlds.world import NONE


class Verdict(NamedTuple):
    method: Method
    action: int  # the one next action that it leans on, or NONE
    next_value: float  # NaN where this step does not settle it
    target: float
    new: float  # NaN unless the learner updated this very move


def verdicts(told: Explanation) -> list[Verdict]:
    move, update = told.move, told.update
    found = []
    for name, (action, next_value) in _next_values(told).items():
        target = move.reward + told.gamma * next_value
        new = math.nan
        if update and update.rewards == 1:
            new = update.old + update.alpha * update.rho * (target - update.old)
        found.append(Verdict(METHODS[name], action, next_value, target, new))
    return found


def _next_values(told: Explanation) -> dict[str, tuple[int, float]]:
    ahead, update = told.ahead, told.update
    if told.method.predicts:
        return {"td0": (NONE, ahead.v), "mc": (NONE, 0.0 if told.move.terminated else math.nan)}
    if told.move.terminated:
        return dict.fromkeys(["sarsa", "q-learning", "expected-sarsa", "double-q"], (NONE, 0.0))

    q = ahead.rows.mean(axis=0)  # a rule with one table would have the mean of two
    best = int(q.argmax())
    if ahead.action != NONE and q[ahead.action] == q[best]:
        best = ahead.action
    picked, judged = best, q[best]  # Double Q would begin with both of its tables equal to Q
    if update and len(ahead.rows) == 2:
        picked = update.next_action
        if picked == NONE:
            picked = int(ahead.rows[update.table].argmax())
        judged = ahead.rows[1 - update.table, picked]
    own = {}
    if update and told.method.leans_on is NextValue.JUDGED_MEAN:
        own = {told.method.name: (NONE, update.next_value)}
    return {
        "sarsa": (ahead.action, math.nan if ahead.action == NONE else q[ahead.action]),
        "q-learning": (best, q[best]),
        "expected-sarsa": (NONE, float(ahead.chances @ q)),
        **(own or {"double-q": (picked, judged)}),
    }
