"""All that the screen needs at one moment, copied out of the running session."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tdtui.arrays import Floats
from tdtui.learning.agent import Agent
from tdtui.learning.environment import NONE
from tdtui.learning.paths import Path, follow, greedy_path
from tdtui.session import samples
from tdtui.session.cells import Cells
from tdtui.session.explanation import Explanation, explain
from tdtui.session.guide import scenes
from tdtui.session.hints import Hint, hint_for
from tdtui.session.log import Edit, Tune
from tdtui.session.records import latest
from tdtui.session.session import Session, View
from tdtui.session.sweeps import Sweeps
from tdtui.session.timeline import Timeline
from tdtui.session.truth import Truth
from tdtui.session.watched import Watched
from tdtui.settings import Settings
from tdtui.worlds.world import FELL, World

TRAIL = 5


class Progress(NamedTuple):
    recent: Floats  # returns
    sums: Floats  # of all returns, in buckets
    counts: Floats
    lengths: Floats  # sums, in the same buckets
    marks: list[tuple[int, str]]  # the episodes finished at each switch, and the new algorithm


class Accuracy(NamedTuple):
    steps: Floats
    rms: Floats  # at each of those steps; the last is now
    sampled: bool  # over a spread of the states, not all of them
    best_path: Path | None


@dataclass(frozen=True, eq=False)
class Lane:
    """One learner, or the sweeps of dynamic programming."""

    world: World
    method: type[Agent] | type[Sweeps]
    settings: Settings  # with ε as it is now
    focus: int  # the state that the panels are about
    cells: Cells
    path: Path | None
    errors: Floats
    truth: Truth | None
    accuracy: Accuracy | None
    predicts: bool = False
    state: int | None = None
    choice: int | None = None
    episodes: int = 0
    total_reward: float = 0.0
    trail: tuple[int, ...] = ()
    falls: tuple[int, ...] = ()  # where the agent has fallen in the last few steps
    explanation: Explanation | None = None
    progress: Progress | None = None
    hint: Hint | None = None
    picture: str = ""  # the world's own drawing of itself
    sweep: tuple[list[str], int, bool] | None = None  # formula, states changed, finished


@dataclass(frozen=True, eq=False)
class Snapshot:
    lanes: list[Lane]
    view: View
    step: int
    furthest: int
    replayable: bool
    best_return: float | None
    scene: tuple[str, int, int] | None  # a lesson's text, its number, and how many there are

    @property
    def lane(self) -> Lane:
        return self.lanes[min(self.view.lane, len(self.lanes) - 1)]


def take_snapshot(session: Session, reach: tuple[int, int], solving: bool = True) -> Snapshot:
    """`reach` is how many rows and columns of a map the screen can show."""
    timeline, view = session.timeline, session.view
    if view.cursor is not None and view.cursor >= timeline.world.states:
        view.cursor = None
    if session.sweeps:
        lanes = [_sweeps_lane(session, session.sweeps, reach)]
    else:
        lanes = [_lane(session, lane, reach) for lane in range(len(timeline.runs))]
    best = session.oracle.best_return(timeline.world) if solving else None
    session.oracle.cancel_others()
    story = scenes(session)
    scene = (story[view.scene].text, view.scene + 1, len(story)) if story[view.scene :] else None
    furthest = 0 if session.sweeps else timeline.furthest
    return Snapshot(lanes, replace(view), session.step, furthest, timeline.replayable, best, scene)


def _lane(session: Session, lane: int, reach: tuple[int, int]) -> Lane:
    timeline, view = session.timeline, session.view
    run = timeline.runs[lane]
    agent, world = run.agent, run.world
    run_on = bool(world.live[run.state]) and not run.broken
    focus = int(run.state) if view.cursor is None else view.cursor
    path = None
    if world.model and not agent.predicts:
        start = run.state if world.board and world.board.depth > 1 and run_on else None
        path = greedy_path(world, agent.Q.values, start)
    truth = session.oracle.truth(world, agent.gamma, agent) if view.needs_truth else None
    undecided = view.driving or not run_on or run.held.transition()
    choice = None if undecided else int(run.choice())
    marks = [
        (change.episodes, timeline.algorithms[change.changes["algo"]].title)
        for change in timeline.log.through(run.steps)
        if type(change) is Tune and change.lane == lane and "algo" in change.changes
        if change.step
    ]
    before = timeline.unchanged[lane]
    return Lane(
        world=world,
        method=type(agent),
        settings=run.settings.changed({"epsilon": agent.epsilon}),
        focus=focus,
        cells=Cells(run, focus, reach),
        path=path,
        errors=latest(run.errors, run.steps),
        truth=truth,
        accuracy=_accuracy(timeline, lane, truth, path),
        predicts=agent.predicts,
        state=run.state,
        choice=choice,
        episodes=run.episodes,
        total_reward=run.total_reward,
        trail=tuple(latest(run.trail, run.steps)[::-1][: min(TRAIL, run.length or TRAIL)].tolist()),
        falls=_falls(run),
        explanation=explain(before) if before.world is world else None,
        progress=Progress(
            latest(run.returns.recent, run.episodes),
            *run.returns.buckets(run.episodes),
            run.lengths.buckets(run.episodes)[0],
            marks,
        ),
        hint=hint_for(run, path),
        picture=_picture(run),
    )


def _sweeps_lane(session: Session, sweeps: Sweeps, reach: tuple[int, int]) -> Lane:
    world, view = sweeps.world, session.view
    focus = session.focus
    truth = session.oracle.truth(world, sweeps.gamma) if view.needs_truth else None
    accuracy = None
    if truth and truth.answer:
        rms = np.sqrt(np.mean((sweeps.v - truth.answer.v)[world.live] ** 2, keepdims=True))
        best = follow(world, truth.answer.route.item)
        accuracy = Accuracy(np.array([float(sweeps.count)]), rms, False, best)
    return Lane(
        world=world,
        method=type(sweeps),
        settings=session.run.settings,
        focus=focus,
        cells=Cells(sweeps, focus, reach),
        path=sweeps.path(),
        errors=np.array(sweeps.largest_changes),
        truth=truth,
        accuracy=accuracy,
        sweep=(sweeps.formula(), int(sweeps.changed.sum()), sweeps.finished),
    )


def _accuracy(
    timeline: Timeline, lane: int, truth: Truth | None, path: Path | None
) -> Accuracy | None:
    if truth is None or truth.answer is None:
        return None
    run = timeline.runs[lane]
    states, since = samples.judged_states(run.world), -1
    predicting = timeline.algorithms[timeline.first_settings[lane].algo].predicts
    for change in timeline.log.through(run.steps):  # earlier values had another yardstick
        if isinstance(change, Edit):
            since = change.step
        elif change.lane == lane and "algo" in change.changes:
            predicts = timeline.algorithms[change.changes["algo"]].predicts
            since, predicting = change.step if predicts != predicting else since, predicts
    steps = sorted(step for step in timeline.samples if since < step < run.steps)
    values = np.array([*(timeline.samples[step][lane] for step in steps), samples.sample(run)])
    with np.errstate(all="ignore"):
        rms = np.sqrt(((values - truth.answer.v[states]) ** 2).mean(axis=1))
    best = path and follow(run.world, truth.answer.route.item, next(iter(path.moves), None))
    return Accuracy(
        np.array([*steps, run.steps], float), rms, len(states) < int(run.world.live.sum()), best
    )


def _falls(run: Watched) -> tuple[int, ...]:
    model = run.world.model
    if model is None:
        return ()
    outcomes = latest(run.outcomes, run.steps)[-3 * TRAIL :].tolist()
    return tuple(int(model.landing[o]) for o in outcomes if o != NONE and model.events[o] & FELL)


def _picture(run: Watched) -> str:
    if run.world.env is None or run.world.board:
        return ""
    try:
        return str(run.world.env.render())
    except Exception:  # the table of states stands in
        return ""
