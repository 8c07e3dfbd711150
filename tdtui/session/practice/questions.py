"""Questions about one step. Each is worked from the rounded numbers that it states."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.checker.targets import Call
from tdtui.learning.catalog import NextValue
from tdtui.learning.parts.policies.epsilon_greedy import chances, expected
from tdtui.session.practice import diagnosis
from tdtui.session.practice.card import Kind, Mistake, Question
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.rounding import Rounding
from tdtui.text import TIE
from tdtui.worlds.world import World

MOST_ACTIONS = 10  # whose values a question lists


class Target(NamedTuple):
    story: str
    facts: list[str]
    value: float
    working: str
    mistakes: list[Mistake]


def can_work_out_target(told: Explanation) -> bool:
    """If not, a question gives the target away and asks for what follows from it."""
    known = told.method.leans_on in diagnosis.RULES and not told.method.waits_for_the_end
    known &= not (told.method.leans_on.is_a_mean and told.settings.is_softmax)
    few = told.method.predicts or told.ahead.rows.shape[1] <= MOST_ACTIONS
    return known and few and told.update is not None and told.update.rewards == 1


def is_worth_asking(kind: Kind, told: Explanation) -> bool:
    if told.update is None or Rounding.of(told.update).scientific:
        return False
    unit = Rounding.of(told.update).unit
    if kind == "target":
        return can_work_out_target(told) and abs(told.update.target) >= 3 * unit
    return abs(told.update.new - told.update.old) >= 3 * unit


def about_update(kind: Kind, told: Explanation, world: World) -> Question:
    update, rounding = told.update, Rounding.of(told.update)
    assert update
    name, old = told.estimate, rounding.rounded(update.old)
    alpha, z = float(f"{update.alpha:.4g}"), float(f"{update.trace * update.rho:.3g}")
    target = _target(told, world, rounding)
    error = target.value - old
    new = old + alpha * z * error
    share = f"{alpha:g}" if z == 1 else f"{alpha:g}·{z:g}"
    facts = [*target.facts, f"α = {alpha:g}", f"{name} = {rounding.plain(old)}"]
    if z != 1:
        facts.append(f"ρ = {z:g}" if told.chances else f"its trace z = {z:g}")
    givens = f"{target.story}\n{_spaced(facts)}"
    to_target = f"target = {target.working}"
    to_error = f"δ = {rounding.plain(target.value)} − {rounding.factor(old)}"
    found = f"{to_target} = {rounding.plain(target.value)}\n" if target.working else ""

    def question(
        asked: str, of_target: Callable[[float], float], slips: list[Mistake], working: str
    ) -> Question:
        assert update
        answers = of_target(target.value), of_target(update.target)
        mistakes = slips + [Mistake(of_target(value), why) for value, why in target.mistakes]
        result = rounding.plain(answers[0])
        return Question(kind, givens, asked, answers, rounding.unit, mistakes, working, result)

    if kind == "target":
        slips = target.mistakes + diagnosis.went_too_far(error, new)
        return question(f"What is {told.method.title}'s target?", float, slips, to_target)
    if kind == "error":
        slips = diagnosis.of_error(old, target.value, alpha)
        return question("What is the TD error δ?", lambda aim: aim - old, slips, found + to_error)
    slips = diagnosis.of_new_value(old, target.value, alpha, z)
    moved = f"{rounding.plain(old)} + {share}·({to_error.removeprefix('δ = ')})"
    return question(
        f"What is {name} after the update?",
        lambda aim: old + alpha * z * (aim - old),
        slips,
        f"{found}{name} ← {moved}",
    )


def _target(told: Explanation, world: World, rounding: Rounding) -> Target:
    move, update, leans_on = told.move, told.update, told.method.leans_on
    assert update
    if not can_work_out_target(told):
        story = f"The update is for S = {world.state_name(update.state)}."
        facts = [f"target = {rounding.plain(update.target)}"]
        return Target(story, facts, rounding.rounded(update.target), "", [])

    reward, gamma = rounding.rounded(move.reward), told.gamma
    story, facts = _story(told, world, rounding), [f"γ = {gamma:g}"]
    if move.terminated:
        working = f"{rounding.reward(reward)} + 0 (terminal)"
        return Target(story, facts, reward, working, diagnosis.of_reward(reward, gamma, 0.0))

    rows = np.vectorize(rounding.rounded)(told.ahead.rows)
    own, other = rows[update.table], rows[-1 - update.table]
    epsilon, next_v = float(f"{told.epsilon:.3g}"), rounding.rounded(told.ahead.v)
    names = world.actions[move.next_state]
    if leans_on is NextValue.STATE:
        facts.insert(0, f"V(S′) = {rounding.plain(next_v)}")
    elif leans_on is NextValue.JUDGED:
        for table, row in (("Q₁", own), ("Q₂", other)):
            story += f"\n{told.as_tossed(table)} in S′:  {_listed(names, row, rounding)}"
        facts.insert(0, told.as_tossed("Q₁ learns"))
        if (own == own.max()).sum() > 1:
            facts.append(f"the tie goes to {names[update.next_action]}")
    else:
        story += f"\nQ in S′:  {_listed(names, own, rounding)}"
    if leans_on is NextValue.CHOSEN:
        facts.insert(0, f"A′ = {names[update.next_action]}")
    elif leans_on is NextValue.EXPECTED:
        facts.insert(0, f"ε = {epsilon:g}")

    next_value = rounding.rounded(update.next_value)
    shown = rounding.factor(next_value)
    if leans_on is NextValue.EXPECTED:
        next_value = expected(own, epsilon)
        mean = f"{epsilon:g}·{rounding.factor(own.mean())} (the mean)"
        shown = f"[{1 - epsilon:g}·{rounding.factor(own.max())} (the best) + {mean}]"
    call = Call(
        reward,
        own.tolist(),
        other.tolist(),
        next_v,
        update.next_action,
        False,
        False,
        gamma,
        epsilon,
    )
    mistakes = diagnosis.of_rule(leans_on, call) + diagnosis.of_reward(reward, gamma, next_value)
    working = f"{rounding.reward(reward)} + {gamma:g}·{shown}"
    return Target(story, facts, reward + gamma * next_value, working, mistakes)


def _story(told: Explanation, world: World, rounding: Rounding) -> str:
    move = told.move
    names = world.actions[move.state]
    took = f"takes {names[move.action]}, " if len(names) > 1 else ""
    ending = ", which is terminal" if move.terminated else ""
    return (
        f"From S = {world.state_name(move.state)} the agent {took}gets "
        f"R = {rounding.reward(move.reward)} and comes to S′ = {world.state_name(move.next_state)}"
        f"{ending}."
    )


def about_chance(world: World, state: int, q: Floats, epsilon: float, turn: int) -> Question | None:
    """Of a best action and of another in turn. The values shown must tell which are best."""
    rounding, epsilon = Rounding(3 if abs(q).max() < 1 else 2), float(f"{epsilon:.3g}")
    shown, best = np.vectorize(rounding.rounded)(q), q == q.max()
    if best.all() or len(q) > MOST_ACTIONS or (best != (shown == shown.max())).any():
        return None
    action = int(q.argmin() if turn % 2 else q.argmax())
    names, ties = world.actions[state], int(best.sum())
    working = f"Exploring gives every action {epsilon:g}/{len(q)}"
    if not best[action]:
        working += f", and {names[action]} gets no more: {epsilon:g}/{len(q)}"
    else:
        rest = f"{1 - epsilon:g}" if ties == 1 else f"{1 - epsilon:g}/{ties}"
        working += f", and the best share the other {1 - epsilon:g}: {epsilon:g}/{len(q)} + {rest}"
    answer = float(chances(q, np.array([0, len(q)]), epsilon)[action])
    return Question(
        kind="chance",
        givens=(
            f"The agent is in S = {world.state_name(state)}. It is ε-greedy, with ε = {epsilon:g}."
            f"\nQ in S:  {_listed(names, shown, rounding)}"
        ),
        asked=f"What is the chance that it takes {names[action]}?",
        answers=(answer, answer),
        tolerance=min(0.0051, max(answer / 10, 1e-9)),
        mistakes=diagnosis.of_chance(shown, epsilon, action),
        working=working,
        result=f"{answer:.4g}",
    )


def _listed(names: Sequence[str], values: Floats, rounding: Rounding) -> str:
    pairs = zip(names, values, strict=True)
    return _spaced([f"{name} {rounding.plain(value)}" for name, value in pairs])


def _spaced(facts: list[str]) -> str:
    return "   ".join(fact.replace(" ", TIE) for fact in facts)
