"""The last step, taken apart."""

from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.learning.catalog import Method
from tdtui.learning.environment import Transition
from tdtui.learning.parts.model import NOTED, Model
from tdtui.learning.parts.reasons import DRIVEN
from tdtui.learning.parts.returns import LastVisits, Visits
from tdtui.learning.parts.traces import FADED, Traces
from tdtui.learning.update import Update
from tdtui.session.history.recorded_run import RecordedRun
from tdtui.session.history.records import latest
from tdtui.session.view.pseudocode import Stage, estimate_of, pseudocode
from tdtui.settings import Settings
from tdtui.text import plural
from tdtui.worlds.world import NONE

SWAP_TABLES = str.maketrans("₁₂", "₂₁")
SHOWN = 500  # the most states that one step is said to touch


class Ahead(NamedTuple):
    """What was known of S′ before the update."""

    rows: Floats  # Q(S′, ·), in each of the agent's tables
    chances: Floats
    own_chances: Floats  # under the table that is updated, if there are two
    v: float
    action: int  # A′, whether the rule used it or not; NONE if there is none
    reason: int


class Explanation(NamedTuple):
    method: Method
    move: Transition
    reason: int
    events: int
    landing: int
    begins_episode: bool
    waiting: Transition | None  # a driven move, whose update needs the user's next action
    update: Update | None
    gamma: float
    epsilon: float  # or the temperature, in S′
    settings: Settings
    chances: tuple[float, float] | None  # π(A|S) and b(A|S), where another policy acts
    ahead: Ahead
    rewards: list[float]  # the latest of those in the target, as far back as they are remembered
    touched: dict[int, float]  # states that learning reaches beyond this one, each by up to 1
    remark: str  # what the step did that the formula does not show
    stage: Stage = Stage.DONE  # how much of it the user has been shown

    def shows(self, stage: Stage) -> bool:
        return self.stage >= stage

    @property
    def estimate(self) -> str:
        """Its name in the book, such as Q(S,A)."""
        return self.as_tossed(estimate_of(self.method))

    def as_tossed(self, text: str) -> str:
        """With Q₁ and Q₂ in the roles that the coin gave them."""
        swapped = self.update and self.update.table and self.shows(Stage.COIN)
        return text.translate(SWAP_TABLES) if swapped else text

    @property
    def stages(self) -> list[Stage]:
        """The lines of the pseudocode that this step went through."""
        skipped = set()
        if self.method.picks_ahead and not self.begins_episode:
            skipped.add(Stage.CHOOSE)
        if self.move.terminated or self.ahead.action == NONE:
            skipped.add(Stage.CHOOSE_NEXT)
        if self.update is None:
            skipped |= {stage for stage in Stage if stage >= Stage.COIN}
        lines = pseudocode(self.method, self.settings)
        return [line.stage for line in lines if line.stage and line.stage not in skipped]


def explain(run: RecordedRun) -> Explanation | None:
    """Of the last move that was learned from or, if there is none yet, of one that waits."""
    records, model = run.recorder, run.world.model
    learned = records.move.state != NONE
    if not (learned or run.is_holding):
        return None
    move = records.move if learned else run.held
    update = records.update if records.update.state != NONE else None
    later_steps = 1 if learned and run.is_holding else 0
    rewards = latest(records.rewards, run.steps)
    rewards = rewards[: len(rewards) - later_steps][-(update.rewards if update else 1) :]
    touched, remark = _beyond_one_step(run, move, update)
    return Explanation(
        method=run.method,
        move=move,
        reason=records.reason if learned else DRIVEN,
        events=int(model.events[move.outcome]) if model else 0,
        landing=int(model.landing[move.outcome]) if model else move.next_state,
        begins_episode=(run.length - later_steps or run.last_length) == 1,
        waiting=run.held if run.is_holding else None,
        update=update,
        gamma=run.agent.gamma,
        epsilon=records.epsilon,
        settings=run.settings,
        chances=_both_chances(run, move),
        ahead=_ahead(run, move),
        rewards=rewards[~np.isnan(rewards)].tolist() or [move.reward],
        touched=touched,
        remark=remark,
    )


def _both_chances(run: RecordedRun, move: Transition) -> tuple[float, float] | None:
    policy, pair = run.agent.fixed_policy, run.world.first[move.state] + move.action
    if not (run.method.predicts and run.settings.is_off_policy):
        return None
    return float(policy.chances[pair]), float(policy.behaviour[pair])


def _ahead(run: RecordedRun, move: Transition) -> Ahead:
    records, agent = run.recorder, run.agent
    actions = 0 if move.terminated else len(run.world.actions[move.next_state])
    rows = records.next_rows[: agent.table_count * actions].reshape(agent.table_count, actions)
    chances = own_chances = np.zeros(0)
    if actions:
        chances, own_chances = (
            agent.policy.chances(q, np.array([0, actions]), np.array([records.epsilon]))
            for q in (rows.mean(axis=0), rows[records.update.table % len(rows)])
        )
    action, reason = records.chosen, agent.reason
    if run.is_holding:
        action, reason = run.held.action, DRIVEN
    elif action == NONE and not (move.terminated or move.truncated or run.broken):
        action, reason = run.coming_choice()
    v = 0.0 if move.terminated else records.next_v
    return Ahead(rows.copy(), chances, own_chances, v, int(action), reason)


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
            steps = plural(part.planning, "remembered step")
            return dict.fromkeys(drawn, 1.0), f"Then it replayed {steps}."
    return {}, ""


def _of_traces(run: RecordedRun, traces: Traces) -> tuple[dict[int, float], str]:
    z, entries = traces.z[: traces.count], traces.entries[: traces.count]
    states = entries if run.method.predicts else run.world.state_of_pair[entries]
    if not (z > FADED).any():
        return {}, "The whole trace moved too, and ends here."
    touched = {int(states[i]): min(1.0, z[i]) for i in np.argsort(z)[-SHOWN:]}
    return touched, "The whole trace moved too."


def _of_visits(
    visits: Visits, move: Transition, update: Update | None
) -> tuple[dict[int, float], str]:
    waiting = dict.fromkeys(visits.states()[-SHOWN:].tolist(), 1.0)
    if update and (move.terminated or move.truncated):
        later = plural(update.rewards - 1, "later visit")
        return waiting, f"The end also updated {later}." if update.rewards > 1 else ""
    if update:
        return waiting, ""
    if isinstance(visits, LastVisits):
        return waiting, f"The first update needs {visits.n:,} rewards, and has {len(visits):,}."
    return (
        waiting,
        f"It learns only when the episode ends, from {plural(len(visits), 'visit')} so far.",
    )
