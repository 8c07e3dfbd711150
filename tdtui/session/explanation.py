"""The last step, taken apart."""

from typing import NamedTuple

from tdtui.learning.agent import Agent, Update
from tdtui.learning.algorithms.double_q import DoubleQ
from tdtui.learning.environment import NONE, Transition
from tdtui.learning.policy import expected, largest
from tdtui.session.watched import Watched

SWAP_TABLES = str.maketrans("₁₂", "₂₁")


class Explanation(NamedTuple):
    algorithm: type[Agent]
    move: Transition  # the latest
    reason: int
    events: int
    landing: int
    waiting: bool  # its update waits for the user's next action, so the rest is of the move before
    learned_from: Transition | None
    update: Update | None
    updated: int | None  # the state whose estimate moved
    estimate: str  # its name in the book, such as Q(S,A)
    formula: str
    terms: tuple[int, float]
    alpha: float
    gamma: float
    others: dict[str, tuple[float, float]]  # each other rule's target: the least and the most
    reach: dict[int, float]
    remark: str


def explain(run: Watched) -> Explanation | None:
    agent, model = run.agent, run.world.model
    held, last = run.held.transition(), run.last.transition()
    move, update = held or last, run.nudge.update()
    if move is None:
        return None
    estimate, formula = "V(S)" if agent.predicts else "Q(S,A)", agent.target_formula
    if isinstance(agent, DoubleQ):
        estimate = "Q₂(S,A)" if agent.coin else "Q₁(S,A)"
        formula = formula.translate(SWAP_TABLES) if agent.coin else formula
    comparable = agent.one_step and not agent.predicts
    return Explanation(
        algorithm=type(agent),
        move=move,
        reason=(run.held if held else run.last).reason,
        events=int(model.events[move.outcome]) if model else 0,
        landing=int(model.landing[move.outcome]) if model else move.next_state,
        waiting=held is not None,
        learned_from=last,
        update=update,
        updated=agent.state_of(update.entry) if update else None,
        estimate=estimate,
        formula=formula,
        terms=agent.terms(),
        alpha=agent.alpha,
        gamma=agent.gamma,
        others=_other_targets(run, last, update) if last and update and comparable else {},
        reach=agent.reach(),
        remark=agent.remark(),
    )


def _other_targets(run: Watched, t: Transition, update: Update) -> dict[str, tuple[float, float]]:
    """From Q as it was before the update. Double Q would begin with both tables equal to it."""
    agent = run.agent
    q = agent.Q[t.next_state].copy()
    if t.terminated:
        worth = dict.fromkeys(("Sarsa", "Q-learning", "Expected Sarsa"), (0.0, 0.0))
    else:
        if t.next_state == t.state:
            share = len(agent.tables())
            q[t.action] = update.old if share == 1 else q[t.action] - (update.new - update.old) / 2
        next_action = run.nudge.next_action
        if next_action == NONE and not t.truncated:
            next_action = run.choice()
        worth = {
            "Sarsa": (q.min(), q.max()) if next_action == NONE else (q[next_action],) * 2,
            "Q-learning": (largest(q),) * 2,
            "Expected Sarsa": (expected(q, run.nudge.epsilon),) * 2,
        }
    worth["Double Q-learning"] = worth["Q-learning"]
    return {
        title.replace("Double Q-learning", "Double Q"): (
            float(t.reward + agent.gamma * least),
            float(t.reward + agent.gamma * most),
        )
        for title, (least, most) in worth.items()
        if title != agent.title
    }
