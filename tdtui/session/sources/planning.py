"""The sweeps of a planner as a source. Meanwhile the learners wait as they are."""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

import numpy as np

from tdtui.planning.paths import Path, follow, greedy_path
from tdtui.planning.sweeps import Planner, Sweep
from tdtui.session.history.checkpoints import Checkpoints
from tdtui.session.history.timeline import SPACING, Timeline
from tdtui.session.sources.source import Ability, Job, Offer, Source
from tdtui.session.view.cells import Cells, Tables
from tdtui.session.view.choices import View
from tdtui.session.view.lane import Accuracy, Lane, SweepReport
from tdtui.session.view.truth import Oracle
from tdtui.worlds.world import Definition, World


class Planning(Source):
    unit = "sweep"
    timeline: Timeline

    def __init__(self, kind: type[Planner], learners: Source, lane: int) -> None:
        assert learners.timeline
        self.learners, self.timeline = learners, learners.timeline
        self.settings = self.timeline.runs[lane].settings
        self.planner = kind(learners.world, self.settings.gamma)
        self.sweep = self.planner.first()
        self.checkpoints: Checkpoints[Sweep] = Checkpoints()
        self._lane, self._since_checkpoint = lane, 0.0
        self._final_path: Path | None = None

    @property
    def world(self) -> World:
        return self.planner.world

    @property
    def title(self) -> str:
        return self.planner.title

    @property
    def step(self) -> int:
        return self.sweep.count

    @property
    def abilities(self) -> set[Ability]:
        return {Ability.REWIND, Ability.CHANGE}

    def why_not(self, ability: Ability) -> str:
        return f"{self.title} has no agent, so {ability.value} does not apply"

    @property
    def remark(self) -> str:
        return "Planning from the model. Press {key:next_algorithm} to go back to the learner."

    def state(self, lane: int) -> int:
        return int(self.planner.bellman.dynamics.model.starts[0])

    # Moving through time

    def play(self, steps: int) -> bool:
        if not self.sweep.finished:
            started = perf_counter()
            self.sweep = self.planner.after(self.sweep)
            self._since_checkpoint += perf_counter() - started
            if self._since_checkpoint > 5 * SPACING:
                self.keep(self.sweep)
                self._since_checkpoint = 0.0
        return not self.sweep.finished

    def keep(self, sweep: Sweep) -> None:
        self.checkpoints.add(sweep.count, sweep, sweep.v.nbytes + 2 * sweep.q.nbytes)

    def go_to(self, step: int) -> Job:
        nearest, sweep = self.checkpoints.latest(step)
        if step < self.step or nearest > self.step:
            self.keep(self.sweep)
            self.sweep = sweep or self.planner.first()
        return super().go_to(step)

    def finish_episode(self, lane: int) -> Job:
        return self.go_to(2**62)

    # Changes are made to the learners, and the planner begins again.

    def offers(self) -> dict[str, Offer]:
        return self.learners.offers()

    def next_offer(self, lane: int) -> str:
        return self.settings.algo

    def switch(self, lane: int, name: str) -> Source:
        return self if name == self.planner.name else self.learners.switch(lane, name)

    def tune(self, lane: int, changes: dict[str, Any]) -> Source:
        return self._again(self.learners.tune(lane, changes))

    def edit(self, world: Definition) -> Source:
        return self._again(self.learners.edit(world))

    def started_over(self, lane: int, changes: Mapping[str, Any]) -> Source:
        return self._again(self.learners.started_over(lane, changes))

    def _again(self, learners: Source) -> Source:
        return Planning(type(self.planner), learners, self._lane)

    # For the screen

    def lanes(self, view: View, extent: tuple[int, int], oracle: Oracle) -> list[Lane]:
        world, sweep = self.world, self.sweep
        focus = self.state(0) if view.cursor is None else view.cursor
        truth = oracle.truth(world, self.settings.gamma) if view.needs_truth else None
        accuracy = None
        if truth and truth.answer:
            judged = world.live & np.isfinite(truth.answer.v)
            rms = np.sqrt(np.mean((sweep.v[judged] - truth.answer.v[judged]) ** 2, keepdims=True))
            best = follow(world, truth.answer.route.item)
            accuracy = Accuracy(np.array([float(sweep.count)]), rms, False, best)
        tables = Tables(sweep.q, sweep.pi, sweep.changed.view(np.int8), sweep.v, {"q": sweep.q})
        report = SweepReport(self.planner.formula(sweep), int(sweep.changed.sum()), sweep.finished)
        lane = Lane(
            world=world,
            title=self.title,
            about=self.planner.about,
            settings=self.settings,
            headline=["gamma"],
            adjustable=self.timeline.runs[self._lane].method.settings,
            focus=focus,
            cells=Cells(world, tables, focus, extent),
            errors=sweep.largest_changes,
            path=self._path(),
            truth=truth,
            accuracy=accuracy,
            sweep=report,
        )
        return [lane]

    def _path(self) -> Path:
        if not self.sweep.finished:
            return greedy_path(self.world, self.sweep.pi)
        if self._final_path is None:
            route = self.planner.bellman.answer(self.sweep.v).route
            self._final_path = follow(self.world, route.item)
        return self._final_path
