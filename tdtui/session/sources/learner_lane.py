"""From a learner's run to what the screen shows of it."""

import math

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.learning.catalog import Method
from tdtui.learning.choosing import POLICIES
from tdtui.planning.paths import Path, follow, greedy_path
from tdtui.session.history import samples
from tdtui.session.history.log import Edit, Tune
from tdtui.session.history.recorded_run import RecordedRun
from tdtui.session.history.records import PerEpisode, latest
from tdtui.session.history.timeline import Timeline
from tdtui.session.view.cells import Cells, Tables
from tdtui.session.view.choices import View
from tdtui.session.view.explanation import explain
from tdtui.session.view.hints import hint_for
from tdtui.session.view.lane import Accuracy, Lane, Progress, Tally
from tdtui.session.view.truth import Oracle, Truth
from tdtui.worlds.world import FELL, NONE

TRAIL = 5
FEW_STATES = 30  # with no map, a world this small is always drawn beside its true values


def learner_lane(
    timeline: Timeline, lane: int, view: View, extent: tuple[int, int], oracle: Oracle
) -> Lane:
    run, before = timeline.runs[lane], timeline.unchanged[lane]
    agent, world, method, records = run.agent, run.world, run.method, run.recorder
    can_go_on = bool(world.live[run.state]) and not run.broken
    focus = int(run.state) if view.cursor is None else view.cursor
    path = None
    if world.model and not method.predicts:
        start = run.state if world.board and world.board.depth > 1 and can_go_on else None
        path = greedy_path(world, agent.Q.values, start)
    small = world.model is not None and not world.board and world.states <= FEW_STATES
    truth = _truth(run, oracle) if view.needs_truth or small else None
    undecided = view.driving or not can_go_on or run.is_holding
    undecided |= view.pseudocode and agent.next_action == NONE  # its line is still to come
    trail = latest(records.trail, run.steps)[::-1][: min(TRAIL, run.length or TRAIL)]
    settings, now = run.settings, _scheduled_now(run)
    if settings.explores_by not in now:
        settings = settings.changed({settings.explores_by: agent.exploration.level})  # it may decay
    acting = [name for name in (settings.explores_by, *POLICIES) if name in method.reads(settings)]
    return Lane(
        world=world,
        title=method.title,
        about=method.about,
        settings=settings,
        now=now,
        headline=[*method.own_settings[:1], "alpha", "gamma", *acting],
        adjustable=adjustable(method),
        focus=focus,
        cells=Cells(world, _tables(run), focus, extent),
        path=path,
        errors=latest(records.errors, run.steps),
        truth=truth if view.needs_truth else None,
        true_values=truth and truth.answer,
        accuracy=_accuracy(timeline, lane, truth, path),
        predicts=method.predicts,
        method=method,
        state=run.state,
        choice=None if undecided else int(run.coming_choice()[0]),
        episodes=run.episodes,
        total_reward=run.total_reward,
        trail=tuple(trail.tolist()),
        falls=_falls(run),
        explanation=explain(before) if before.world is world else None,
        progress=_progress(timeline, lane),
        greedy=oracle.greedy.score(lane, run),
        hint=hint_for(run, path),
        picture=_picture(run),
    )


def adjustable(method: Method) -> list[str]:
    """Its settings, the most used first."""
    acting = "policy" if method.predicts else "epsilon"
    return list(dict.fromkeys(["alpha", "gamma", acting, *method.own_settings, *method.settings]))


def _scheduled_now(run: RecordedRun) -> dict[str, float]:
    """The α of the last update, and what the agent's next move is chosen with."""
    agent, update, now = run.agent, run.recorder.update, {}
    for name in run.settings.formulas():
        if name == "alpha":
            now[name] = math.nan if update.state == NONE else update.alpha
        elif agent.next_action == NONE:
            now[name] = agent.exploration.at(run.state)
        else:
            now[name] = agent.exploration.level
    return now


def _tables(run: RecordedRun) -> Tables:
    agent, visits = run.agent, run.recorder.visits
    if run.method.predicts:
        policy = agent.fixed_policy
        named = {"b acts": policy.behaviour} if len(policy.behaviour) else {}
        return Tables(agent.Q.values, policy.chances, visits, agent.V.values, named)
    names = ["Q₁", "Q₂"] if agent.table_count > 1 else ["Q"]
    named = {name: agent.table(number).values for number, name in enumerate(names)}

    def chances(q: Floats, first: Ints, states: Ints) -> Floats:
        levels = agent.exploration.in_each(states)
        if agent.next_action != NONE:  # A′ has been chosen, and that choice counted
            levels[states == run.state] = agent.exploration.level
        return agent.policy.chances(q, first, levels)

    return Tables(agent.Q.values, chances, visits, named=named)


def _truth(run: RecordedRun, oracle: Oracle) -> Truth:
    agent = run.agent
    if run.method.predicts:
        policy = agent.fixed_policy
        truth = oracle.truth(run.world, agent.gamma, policy.chances)
        return truth._replace(reached=oracle.reached(run.world, policy.acting()))
    has_one_epsilon = not run.settings.is_softmax and "epsilon" not in run.settings.formulas()
    aim_epsilon = agent.exploration.level if run.method.on_policy and has_one_epsilon else 0.0
    return oracle.truth(run.world, agent.gamma, aim_epsilon=aim_epsilon)


def _progress(timeline: Timeline, lane: int) -> Progress:
    run = timeline.runs[lane]
    records = run.recorder
    marks = [
        (change.episodes, timeline.methods[change.changes["algo"]].title)
        for change in timeline.log.through(run.steps)
        if type(change) is Tune and change.lane == lane and "algo" in change.changes and change.step
    ]
    return Progress(
        returns=tally(records.returns, run.episodes),
        lengths=tally(records.lengths, run.episodes),
        uses=tally(records.uses, records.uses_noted),
        fell=latest(records.fell, run.episodes),
        marks=marks,
    )


def tally(numbers: PerEpisode, episodes: int) -> Tally:
    return Tally(latest(numbers.recent, episodes), *numbers.buckets(episodes))


def _accuracy(
    timeline: Timeline, lane: int, truth: Truth | None, path: Path | None
) -> Accuracy | None:
    if truth is None or truth.answer is None:
        return None
    run = timeline.runs[lane]
    states, since = samples.judged_states(run.world), -1
    predicting = timeline.methods[timeline.first_settings[lane].algo].predicts
    for change in timeline.log.through(run.steps):  # earlier values had another yardstick
        if isinstance(change, Edit):
            since = change.step
        elif change.lane == lane and "algo" in change.changes:
            predicts = timeline.methods[change.changes["algo"]].predicts
            if predicts != predicting:
                since, predicting = change.step, predicts
    steps = sorted(step for step in timeline.samples if since < step < run.steps)
    values = np.array([*(timeline.samples[step][lane] for step in steps), samples.sample(run)])
    exact = truth.answer.v[states]
    if truth.reached is not None:
        exact = np.where(truth.reached[states], exact, np.nan)
    with np.errstate(all="ignore"):
        rms = np.sqrt(((values - exact)[:, np.isfinite(exact)] ** 2).mean(axis=1))
    best = path and follow(run.world, truth.answer.route.item, next(iter(path.moves), None))
    sampled = len(states) < int(run.world.live.sum())
    return Accuracy(np.array([*steps, run.steps], float), rms, sampled, best)


def _falls(run: RecordedRun) -> tuple[int, ...]:
    model = run.world.model
    if model is None:
        return ()
    outcomes = latest(run.recorder.outcomes, run.steps)[-TRAIL:].tolist()
    return tuple(int(model.landing[o]) for o in outcomes if o != NONE and model.events[o] & FELL)


def _picture(run: RecordedRun) -> str:
    if run.world.env is None or run.world.board:
        return ""
    try:
        return str(run.world.env.render())
    except Exception:  # the table of states stands in
        return ""
