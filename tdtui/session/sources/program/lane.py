"""From a program's history to what the screen shows of it."""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from tdtui.arrays import Floats
from tdtui.learning.catalog import METHODS, Method, NextValue
from tdtui.learning.environment import Transition
from tdtui.learning.parts.policies.epsilon_greedy import chances
from tdtui.learning.parts.reasons import EXPLORING, GREEDY
from tdtui.learning.update import Update
from tdtui.planning.paths import Path, follow, greedy_path
from tdtui.session.history.records import RECENT, PerEpisode
from tdtui.session.sources.learner_lane import tally
from tdtui.session.sources.program.history import History, LastStep, error_of
from tdtui.session.view.cells import Cells, Tables
from tdtui.session.view.choices import View
from tdtui.session.view.explanation import Ahead, Explanation
from tdtui.session.view.lane import Accuracy, Lane, Progress
from tdtui.session.view.truth import Oracle, Truth
from tdtui.settings import Settings
from tdtui.worlds.world import FELL, GOAL, NONE

MOST_SAMPLES = 400  # of the error
NO_MODEL = "No exact answer: your world has no table P that agrees with its steps."
NO_POLICY = "No exact answer: your policy is not evenly random, so it is not known."


def program_lane(
    history: History, step: int, seed: int, view: View, extent: tuple[int, int], oracle: Oracle
) -> Lane:
    world, numbers, comparer = history.atlas.world, history.atlas.numbers, history.comparer
    predicts, state = history.terms.layout.predicts, numbers[history.here]
    values, visits = history.table.arrays()
    known = _known_settings(history)
    settings = replace(Settings(seed=seed, q0=comparer.reading.first_value), **known)
    q = np.zeros(world.pairs) if predicts else values.mean(axis=0).ravel()
    if predicts:
        tables = Tables(q, _shares(history), visits, values.ravel())
    else:
        names = ["Q₁", "Q₂"] if len(values) > 1 else ["Q"]
        named = {name: table.ravel() for name, table in zip(names, values, strict=True)}
        tables = Tables(q, lambda q, first, _: chances(q, first, 0.0), visits, named=named)
    path = None
    if world.model and not predicts:
        goes_on = world.board and world.board.depth > 1 and world.live[state]
        path = greedy_path(world, q, state if goes_on else None)
    truth = _truth(history, settings.gamma, oracle) if view.needs_truth else None
    learned = values.ravel() if predicts else q.reshape(world.states, -1).max(axis=1)
    told = history.last and _explanation(history, history.last, settings)
    episodes, focus = history.episodes, state if view.cursor is None else view.cursor
    return Lane(
        world=world,
        title=_method(history).title,
        about="",
        settings=settings,
        headline=list(known),
        adjustable=[],
        focus=focus,
        cells=Cells(world, tables, focus, extent),
        errors=np.array(history.errors),
        path=path,
        truth=truth,
        accuracy=_accuracy(history, step, learned, truth, path),
        predicts=predicts,
        state=state,
        episodes=episodes,
        total_reward=history.total_reward,
        trail=tuple(numbers[place] for place in history.trail),
        falls=(told.landing,) if told and told.events & FELL else (),
        explanation=told,
        progress=Progress(
            returns=tally(history.returns, episodes),
            lengths=tally(history.lengths, episodes),
            uses=tally(PerEpisode(), 0),
            fell=np.zeros(min(episodes, RECENT), bool),
            marks=[],
        ),
    )


def _known_settings(history: History) -> dict[str, Any]:
    comparer, last = history.comparer, history.last
    s = (last and last.moment.situation) or next(iter(comparer.reading.situations), None)
    if s is None or comparer.reading.fit is None:
        return {}
    known = {"alpha": comparer.book.alpha.of(s), "gamma": comparer.book.gamma.of(s)}
    return {name: value for name, value in known.items() if math.isfinite(value)}


def _method(history: History, follows_the_book: bool = True) -> Method:
    return _variant(history.comparer.algo, history.comparer.is_named, follows_the_book)


@cache
def _variant(algo: str, is_named: bool, follows_the_book: bool) -> Method:
    method = METHODS[algo] if is_named else replace(METHODS[algo], title="your own rule")
    return method if follows_the_book else replace(method, leans_on=NextValue.UNKNOWN)


def _shares(history: History) -> Floats:
    """Of each action among those that it has taken in each state."""
    world, numbers = history.atlas.world, history.atlas.numbers
    counts = np.zeros((world.states, world.width))
    for (place, action), count in history.choices.items():
        counts[numbers[place], action] = count
    counts[~counts.any(axis=1)] = 1
    return np.ravel(counts / counts.sum(axis=1, keepdims=True))


def _explanation(history: History, last: LastStep, settings: Settings) -> Explanation:
    atlas, walk, opinion, s = history.atlas, last.walk, last.opinion, last.moment.situation
    state = atlas.numbers[walk.before]
    after = state if walk.after is None else atlas.numbers[walk.after]
    yours = opinion.yours
    reward = yours.reward if yours and not math.isnan(yours.reward) else walk.reward or 0.0
    move = Transition(
        state, atlas.action(walk.action), reward, after, walk.terminated, walk.truncated
    )
    model, outcome = atlas.world.model, NONE
    if model:
        outcomes = model.outcomes(atlas.world.first[state] + move.action)
        outcome = next((o for o in outcomes if model.next_state[o] == after), NONE)
    events = int(model.events[outcome]) if model and outcome != NONE else 0
    if walk.terminated and (board := atlas.world.board) and not (events or board.axes):
        row, column = board.place(after)
        events = {"goal": GOAL, "hole": FELL}.get(board.roles[board.rows[row][column]], 0)
    follows_the_book = opinion.book is not None and opinion.finding is None
    rows = np.array(last.next_rows if not walk.terminated else [])
    epsilon = history.comparer.book.epsilon.of(s) if s else 0.0
    update, own_chances = None, np.zeros(0)
    if s and yours and last.updated is not None:
        predicts = history.terms.layout.predicts
        used = [a for a, x in enumerate(rows[s.side]) if x == yours.worth] if rows.size else []
        if rows.size and len(rows) == 2:
            used = [a for a, x in enumerate(rows[1 - s.side]) if x == yours.worth]
            used.sort(key=lambda action: -rows[s.side][action])
        elif s.next_place is not None and s.next_place in history.terms.action_of_column:
            chosen = atlas.action(history.terms.action_of_column[s.next_place])
            used.sort(key=lambda action: action != chosen)
        update = Update(
            state=atlas.numbers[last.updated],
            action=NONE if predicts else last.action,
            old=s.old,
            next_value=yours.worth if follows_the_book else math.nan,
            target=s.old + error_of(s.old, opinion),
            alpha=opinion.alpha,
            new=yours.new,
            next_action=used[0] if used and follows_the_book else NONE,
            rewards=1,
            trace=1.0,
            table=s.side,
            rho=1.0,
        )
        if rows.size:
            own_chances = chances(rows[s.side], np.array([0, rows.shape[1]]), epsilon)
    return Explanation(
        method=_method(history, follows_the_book),
        move=move,
        reason=EXPLORING if last.explored else GREEDY,
        events=events,
        landing=int(model.landing[outcome]) if model and outcome != NONE else after,
        begins_episode=len(history.trail) == 1,
        waiting=None,
        update=update,
        gamma=settings.gamma,
        epsilon=epsilon,
        settings=settings,
        chances=None,
        ahead=Ahead(rows, own_chances, own_chances, math.nan, NONE, GREEDY),
        rewards=[reward],
        touched={},
        remark="" if update else "Your code learned nothing from this step.",
    )


def _truth(history: History, gamma: float, oracle: Oracle) -> Truth:
    world = history.atlas.world
    if world.model is None:
        return Truth(excuse=NO_MODEL)
    if not history.terms.layout.predicts:
        return oracle.truth(world, gamma)
    if not history.terms.acts_at_random:
        return Truth(excuse=NO_POLICY)
    return oracle.truth(world, gamma, np.full(world.pairs, 1 / world.width))


def _accuracy(
    history: History, step: int, learned: Floats, truth: Truth | None, path: Path | None
) -> Accuracy | None:
    if truth is None or truth.answer is None:
        return None
    world = history.atlas.world
    judged = world.live & np.isfinite(truth.answer.v)
    with np.errstate(all="ignore"):
        history.rms[step] = float(np.sqrt(((learned - truth.answer.v)[judged] ** 2).mean()))
    if len(history.rms) > MOST_SAMPLES:
        history.rms = dict(list(history.rms.items())[::2])
    best = path and follow(world, truth.answer.route.item, next(iter(path.moves), None))
    steps, rms = np.array(list(history.rms.items())).T
    return Accuracy(steps, rms, False, best)
