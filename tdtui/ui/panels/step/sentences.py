"""What a step did, or one line of it, in plain words."""

from tdtui.drawing.numbers import percent
from tdtui.learning.catalog import NextValue
from tdtui.learning.parts.reasons import DRIVEN, EXPLORING, FIXED_POLICY, GREEDY, TIE
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.pseudocode import Stage
from tdtui.session.view.rounding import Rounding
from tdtui.text import plural
from tdtui.worlds.grid import MOVES
from tdtui.worlds.world import FELL, World

SHARES = {1: "all", 0.5: "half", 0.25: "a quarter", 0.2: "a fifth", 0.1: "a tenth"}
WHY = {
    GREEDY: "which has the best value",
    TIE: "one of the tied best",
    EXPLORING: "at random, to explore",
    FIXED_POLICY: "as its fixed policy says",
    DRIVEN: "as you chose",
}
FUTURES = {
    NextValue.CHOSEN: "the value of A′, the action that it will really take",
    NextValue.BEST: "the best value in S′, whether or not it takes that action",
    NextValue.EXPECTED: "the values in S′, each weighed by its chance",
    NextValue.JUDGED: "Q₂'s value for the action that Q₁ likes best",
    NextValue.JUDGED_MEAN: "Q₂'s values in S′, each weighed by its chance under Q₁",
    NextValue.STATE: "the value of S′",
}


def sentences_for(told: Explanation, world: World) -> list[str]:
    """Ways to say it, the fullest first."""
    if told.stage is not Stage.DONE:
        return [_of_line(told, world)]
    if told.waiting:
        latest = world.actions[told.waiting.state][told.waiting.action]
        return [f"The update for your last move, {latest}, waits for your next: A′."]
    if told.update is None:
        return [f"{_moved(told, world)} {told.remark}", told.remark]
    change = _change(told, world)
    fuller = [" ".join(filter(None, [_event(told), change, told.remark]))]
    return [*fuller, f"{_event(told)} {change}".strip(), change]


def _event(told: Explanation) -> str:
    if told.events & FELL and not told.move.terminated:
        return "The agent fell, and starts again."
    if told.move.terminated:
        return "That ended the episode."
    return "The episode was cut short." if told.move.truncated else ""


def _moved(told: Explanation, world: World) -> str:
    move, reward = told.move, Rounding.of(told.update).reward(told.move.reward)
    return f"The agent got {reward} and came to {world.state_name(move.next_state)}."


def _subject(told: Explanation, world: World) -> str:
    update = told.update
    assert update
    place = world.state_name(update.state)
    if told.method.predicts:
        subject = f"State {place}"
    elif world.is_exit[update.state]:
        subject = f"Leaving by the exit at {place}"
    elif (action := world.actions[update.state][update.action]) in MOVES:
        subject = f"Going {action} from {place}" if action != "stay" else f"Staying at {place}"
    else:
        action = f"action {action}" if action.isdigit() else action
        subject = f"Choosing {action} in {'state ' if place.isdigit() else ''}{place}"
    return f"{subject}, {plural(update.rewards, 'step')} back," if update.rewards > 1 else subject


def _change(told: Explanation, world: World) -> str:
    update, rounding = told.update, Rounding.of(told.update)
    assert update
    subject = _subject(told, world)
    if not rounding.rounded(update.error):
        return f"{subject} turned out as expected, so its value stays {rounding.plain(update.new)}."
    if update.rho == 0:
        action = world.actions[told.move.state][told.move.action]
        return f"The policy π never takes {action} there, so ρ is 0, and this step teaches nothing."
    how, way = ("better", "rises") if update.error > 0 else ("worse", "falls")
    part = SHARES.get(round(update.share, 9)) or f"{100 * update.share:.3g}%"
    return (
        f"{subject} turned out {rounding.plain(abs(update.error))} {how} than expected, "
        f"so its value {way} by {part} of that, to {rounding.plain(update.new)}."
    )


def _of_line(told: Explanation, world: World) -> str:
    move, update, rounding = told.move, told.update, Rounding.of(told.update)
    action = world.actions[move.state][move.action]
    match told.stage:
        case Stage.CHOOSE:
            return (
                f"In {world.state_name(move.state)} the agent picks {action}, {WHY[told.reason]}."
            )
        case Stage.ACT:
            return f"It takes the action {action}, and the world decides what comes of it."
        case Stage.OBSERVE:
            return f"{_moved(told, world)} {_event(told)}"
        case Stage.CHOOSE_NEXT:
            chosen = world.actions[move.next_state][told.ahead.action]
            return (
                f"Before it learns, it picks its next action: {chosen}, {WHY[told.ahead.reason]}."
            )
        case Stage.COIN:
            return told.as_tossed("The coin says that Q₁ learns this time, and Q₂ judges.")
        case Stage.TARGET:
            return _of_target(told)
        case Stage.ERROR if update:
            expected, found = rounding.plain(update.old), rounding.plain(update.target)
            return (
                f"It expected {expected} and the target says {found}. The difference, "
                f"{rounding.signed(update.error)}, is the TD error δ."
            )
        case Stage.TRACE if told.chances:
            pi, b = (percent(chance) for chance in told.chances)
            return (
                f"The policy π takes {action} there {pi} of the time, and the behaviour b {b}. "
                "Their ratio ρ weighs the step."
            )
        case Stage.TRACE:
            return "It marks this step in its trace, so that later errors reach back to it."
        case Stage.UPDATE:
            return _change(told, world)
    return ""


def _of_target(told: Explanation) -> str:
    assert told.update
    if told.method.leans_on is NextValue.UNKNOWN:
        return "Your function gives the target."
    count = told.update.rewards
    rewards = "the reward" if count == 1 else f"the last {count:,} rewards, discounted by γ,"
    if told.move.terminated:
        return f"Nothing follows the end, so the target is {rewards} alone."
    future = told.as_tossed(FUTURES[told.method.leans_on])
    return f"The target is {rewards} plus {'γ' if count == 1 else 'γⁿ'} times {future}."
