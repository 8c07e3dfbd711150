"""The last step, taken apart."""

from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.learning.catalog import Method
from tdtui.learning.environment import Transition
from tdtui.learning.parts.model import NOTED, Model
from tdtui.learning.parts.policies.epsilon_greedy import expected
from tdtui.learning.parts.reasons import DRIVEN
from tdtui.learning.parts.returns import LastVisits, Visits
from tdtui.learning.parts.traces import FADED, Traces
from tdtui.learning.update import Update
from tdtui.session.history.recorded_run import RecordedRun
from tdtui.worlds.world import NONE

SWAP_TABLES = str.maketrans("₁₂", "₂₁")
SHOWN = 500  # the most states that one step is said to touch


class Explanation(NamedTuple):
    method: Method
    move: Transition
    reason: int
    events: int
    landing: int
    waiting: Transition | None  # a driven move, whose update needs the user's next action
    update: Update | None
    estimate: str  # its name in the book, such as Q(S,A)
    formula: str
    gamma: float
    others: dict[str, tuple[float, float]]  # each other rule's target: the least and the most
    touched: dict[int, float]  # states that learning reaches beyond this one, each by up to 1
    remark: str  # what the step did that the formula does not show


def explain(run: RecordedRun) -> Explanation | None:
    """Of the last move that was learned from or, if there is none yet, of one that waits."""
    records, method, model = run.recorder, run.method, run.world.model
    learned = records.move.state != NONE
    if not (learned or run.is_holding):
        return None
    move = records.move if learned else run.held
    update = records.update if records.update.state != NONE else None
    estimate, formula = "V(S)" if method.predicts else "Q(S,A)", method.target_formula
    if run.agent.table_count > 1:
        estimate = "Q₁(S,A)"
        if records.update.table:
            estimate, formula = estimate.translate(SWAP_TABLES), formula.translate(SWAP_TABLES)
    comparable = update and method.one_step and not method.predicts
    touched, remark = _beyond_one_step(run, move, update)
    return Explanation(
        method=method,
        move=move,
        reason=records.reason if learned else DRIVEN,
        events=int(model.events[move.outcome]) if model else 0,
        landing=int(model.landing[move.outcome]) if model else move.next_state,
        waiting=run.held if run.is_holding else None,
        update=update,
        estimate=estimate,
        formula=formula,
        gamma=run.agent.gamma,
        others=_other_targets(run) if comparable else {},
        touched=touched,
        remark=remark,
    )


def next_rows(run: RecordedRun) -> Floats:
    """Q(S′, ·) as it was before the update: a row for each of the agent's tables."""
    shape = run.agent.table_count, len(run.world.actions[run.recorder.move.next_state])
    return run.recorder.next_rows[: shape[0] * shape[1]].reshape(shape).copy()


def _other_targets(run: RecordedRun) -> dict[str, tuple[float, float]]:
    """Double Q would begin with both of its tables equal to Q."""
    records, t = run.recorder, run.recorder.move
    q = np.zeros(1) if t.terminated else next_rows(run).mean(axis=0)
    chosen = records.chosen
    if chosen == NONE and not (t.terminated or t.truncated):
        chosen, _ = run.coming_choice()
    worth = {
        "Sarsa": (q.min(), q.max()) if chosen == NONE or t.terminated else (q[chosen], q[chosen]),
        "Q-learning": (q.max(), q.max()),
        "Expected Sarsa": (expected(q, records.epsilon), expected(q, records.epsilon)),
        "Double Q": (q.max(), q.max()),
    }
    return {
        title: (float(t.reward + run.agent.gamma * least), float(t.reward + run.agent.gamma * most))
        for title, (least, most) in worth.items()
        if not run.method.title.startswith(title)
    }


def _beyond_one_step(
    run: RecordedRun, move: Transition, update: Update | None
) -> tuple[dict[int, float], str]:
    for part in run.agent.parts:
        if isinstance(part, Traces):
            return _of_traces(run, part)
        if isinstance(part, Visits):
            return _of_visits(part, move, update)
        if isinstance(part, Model):
            drawn = part.drawn[: min(part.draws, NOTED)].tolist()
            remark = f"Then {part.planning:,} planned updates, of remembered steps drawn at random."
            return dict.fromkeys(drawn, 1.0), remark
    return {}, ""


def _of_traces(run: RecordedRun, traces: Traces) -> tuple[dict[int, float], str]:
    z, entries = traces.z[: traces.count], traces.entries[: traces.count]
    states = entries if run.method.predicts else run.world.state_of_pair[entries]
    moved = "The same δ moved all the values that had a trace z."
    if not (z > FADED).any():
        return {}, f"{moved} The trace ends here."
    return {int(states[i]): min(1.0, z[i]) for i in np.argsort(z)[-SHOWN:]}, moved


def _of_visits(
    visits: Visits, move: Transition, update: Update | None
) -> tuple[dict[int, float], str]:
    waiting = dict.fromkeys(visits.states()[-SHOWN:].tolist(), 1.0)
    if update and (move.terminated or move.truncated):
        return waiting, f"The end updated {update.rewards:,} visits at once; above is the earliest."
    if update:
        return waiting, f"The update is for the visit made {update.rewards:,} steps ago."
    if isinstance(visits, LastVisits):
        return waiting, f"The first update needs {visits.n:,} rewards; {len(visits):,} so far."
    return waiting, f"{len(visits):,} visits wait for the episode to end."
