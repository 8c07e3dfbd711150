"""The history of one learner, or of several in step with each other.

A step depends on nothing but the state before it, so any step can be reached again from a
checkpoint and the log of what the user did.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from operator import attrgetter
from time import perf_counter, sleep
from typing import Any, NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.compiler.fields import restore
from tdtui.errors import BadInput
from tdtui.learning.agent import Agent
from tdtui.learning.algorithms import ALGORITHMS
from tdtui.learning.engine import Engine
from tdtui.session import samples
from tdtui.session.checkpoints import Checkpoints, States
from tdtui.session.events import Drive, Edit, Tune, algorithms_used
from tdtui.session.stops import Stop
from tdtui.session.transplant import transplant
from tdtui.session.watched import Watched
from tdtui.settings import Settings
from tdtui.worlds.catalog import rebuild
from tdtui.worlds.world import Source, World

BURST = 0.004  # seconds of learning between looks at the keyboard
SPACING = 0.02  # seconds of learning between checkpoints
PATIENCE = 0.15  # seconds after which work counts as long, and is worth compiling for
STEP = attrgetter("step")
Change = Tune | Edit

edited_world = lru_cache(maxsize=3)(rebuild)


class History(NamedTuple):
    """The log as it was before a change."""

    length: int  # of `changes`, up to the step of that change
    algorithms: list[str]
    changes: list[Change]
    driven: list[Drive]
    furthest: int


class Timeline:
    def __init__(
        self, world: World, settings: Sequence[Settings], rules: Sequence[type[Agent]] = ()
    ) -> None:
        self.algorithms = ALGORITHMS | {rule.name: rule for rule in rules}
        self.first_worlds = [world, *(world.twin() for _ in settings[1:])]
        self.first_settings = list(settings)
        self.changes: list[Change] = []
        self.driven: list[Drive] = []
        self.furthest = 0  # the last step of this branch
        self.revision = 0  # counts what the user has changed
        self.checkpoints = Checkpoints()
        self.samples: dict[int, list[Floats]] = {}
        self._engines: dict[tuple[type, bool], Engine] = {}
        self._since_checkpoint = 0.0
        self._before_switches: list[History] = []
        self.load(0, None)

    @property
    def step(self) -> int:
        return max(run.steps for run in self.runs)

    @property
    def world(self) -> World:
        return self.runs[0].world

    @property
    def replayable(self) -> bool:
        """Other people's code may keep state of its own, which a checkpoint cannot hold."""
        return self.world.model is not None and self.used <= ALGORITHMS.keys()

    @property
    def used(self) -> set[str]:
        return algorithms_used(self.first_settings, self.changes)

    def load(self, step: int, states: States | None) -> None:
        """Go to a checkpoint or, without one, to the beginning."""
        worlds, settings = self.setup_at(step)
        runs = [
            Watched(world, each, self.algorithms[each.algo])
            for world, each in zip(worlds, settings, strict=True)
        ]
        for lane, run in enumerate(runs):
            if states is None:
                run.begin_run()
            else:
                restore(run, states[lane])
        self.runs = runs
        self._arrive()

    def setup_at(self, step: int) -> tuple[list[World], list[Settings]]:
        """Each learner's world and settings on arriving at a step, before any change made there."""
        settings, source = list(self.first_settings), None
        for change in self.changes[: bisect_left(self.changes, step, key=STEP)]:
            if isinstance(change, Edit):
                source = change.world
            else:
                settings[change.lane] = settings[change.lane].changed(change.changes)
        return [edited_world(source)] * len(settings) if source else self.first_worlds, settings

    # Going forward

    def advance(self, limit: int, stop: Stop | None = None, lead: int = 0) -> None:
        """One short burst of at most `limit` steps. `stop` watches the learner `lead`."""
        step, furthest, started = self.step, self.furthest, perf_counter()
        later = [samples.next_sample(step), step + limit]
        later += map(STEP, self.changes[bisect_right(self.changes, step, key=STEP) :][:1])
        drive = self.driven[bisect_left(self.driven, step, key=STEP) :][:1]
        try:
            if drive and drive[0].step == step:
                self._drive(drive[0].action, stop)
            else:
                self._burst(self.runs[lead], min([*later, *map(STEP, drive)]), stop)
                for run in self.runs:
                    while run.steps < self.runs[lead].steps:
                        self._burst(run, self.runs[lead].steps, None)
        finally:
            self._since_checkpoint += perf_counter() - started
            if self.step > step:
                self._arrive()
        for run in self.runs if self.step > furthest else ():
            run.check_finite()

    def _burst(self, run: Watched, until: int, stop: Stop | None) -> None:
        idle, run.stop = run.stop, stop or run.stop
        run.stop.armed, run.stop.one_step = stop is not None, run.agent.one_step
        try:
            run.prepare()
            self.engine(run).advance(run, until - run.steps)
        except BadInput:
            run.broken = True
            raise
        finally:
            run.stop = idle

    def _drive(self, action: int, stop: Stop | None) -> None:
        run = self.runs[0]
        try:
            with np.errstate(all="ignore"):
                run.drive(action)
        except BadInput:
            run.broken = True
            raise
        if stop:
            stop.one_step = False
            stop.reached(
                run.held if run.held.transition() else run.last,
                run.nudge,
                run.agent,
                run.state,
                run.episodes,
            )

    def _arrive(self) -> None:
        """Note the state as the steps left it, then make the changes that were made here."""
        step = self.step
        self.furthest = max(self.furthest, step)
        self.unchanged, self._before_switches = self.runs, []
        if step == 0 or step == samples.next_sample(step - 1):
            self.samples[step] = [samples.sample(run) for run in self.runs]
        if self._since_checkpoint > SPACING and self.replayable:
            started = perf_counter()
            self.checkpoints.add(step, [run.captured() for run in self.runs])
            self._since_checkpoint = -20 * (perf_counter() - started)  # a large world affords fewer
        self._apply_changes()

    def engine(self, run: Watched) -> Engine:
        key = type(run.agent), getattr(run.env, "deterministic", False)
        if key not in self._engines:
            self._engines[key] = Engine(run.copy(), BURST / len(self.runs))
        return self._engines[key]

    def hurry(self) -> None:
        """There is much to do: have the learners compiled, and let the compiler work meanwhile."""
        kernels = [self.engine(run).compile() for run in self.runs]
        if not all(kernel.done() for kernel in kernels):
            sleep(3 * BURST)

    # Going anywhere

    def seek(self, step: int) -> Iterator[None]:
        if step < self.step and not self.replayable:
            raise BadInput("rewind is unavailable: this run uses code that cannot be replayed")
        known = min(step, self.furthest)
        nearest, states = self.checkpoints.latest(known)
        if known < self.step or known > self.step + 1:
            # On a copy, so that giving up half-way leaves us where we were.
            replay, started = copy(self), perf_counter()
            if known < self.step or nearest > self.step:
                replay.load(nearest, states)
            else:
                replay.load(self.step, [run.captured() for run in self.unchanged])
            while replay.step < known:
                replay.advance(known - replay.step)
                if perf_counter() > started + PATIENCE:
                    replay.hurry()
                yield
            self.runs, self.unchanged = replay.runs, replay.unchanged
            self._before_switches = []
        while self.step < step:
            self.advance(step - self.step)
            yield

    def run_until(self, stop: Stop, lead: int = 0) -> Iterator[None]:
        world = self.world
        while not stop.hit:
            self.advance(2**62 - self.step, stop, lead)
            if self.world is not world and not stop.hit:
                raise BadInput("stopped here, where the world was edited")
            yield

    # Changing the course of things

    def tune(self, lane: int, changes: dict[str, Any]) -> None:
        if not (changes.keys() == {"algo"} and self._switch_back(lane, changes["algo"])):
            self._branch()
            self.changes.append(Tune(self.step, lane, changes, self.runs[lane].episodes))
        self._apply_changes()

    def _switch_back(self, lane: int, algo: str) -> bool:
        """With no step between, going back to an algorithm undoes the switches since it.

        That also brings back the future that they cut off. Only a merge of tables is for good.
        """
        for history in reversed(self._before_switches):
            since = self.changes[history.length :]
            if not all(self._is_switch(c, lane) for c in since):
                break
            if history.algorithms[lane] == algo and not self.algorithms[algo].merges:
                del self._before_switches[self._before_switches.index(history) :]
                self.changes, self.driven = history.changes, history.driven
                self.furthest, self.revision = history.furthest, self.revision + 1
                return True
        return False

    def edit(self, world: Source) -> None:
        edited_world(world)  # an error must come before anything changes
        self._branch()
        self._before_switches = []
        if self._changes_here() and type(self.changes[-1]) is Edit:
            self.changes.pop()
        if self._changes_here() or world != self.unchanged[0].world.source:
            self.changes.append(Edit(self.step, world))
        self._apply_changes()

    def drive(self, action: int) -> None:
        self._branch()
        self.driven.append(Drive(self.step, action))
        self.advance(1)

    def _branch(self) -> None:
        """Forget what used to come after this step."""
        step = self.step
        kept = bisect_right(self.changes, step, key=STEP)
        algorithms = [run.settings.algo for run in self.runs]
        before = History(kept, algorithms, self.changes, self.driven, self.furthest)
        self._before_switches = [*self._before_switches, before]
        self.changes = self.changes[:kept]
        self.driven = self.driven[: bisect_left(self.driven, step, key=STEP)]
        self.furthest, self.revision = step, self.revision + 1
        self.checkpoints.drop_after(step)
        self.samples = {at: values for at, values in self.samples.items() if at <= step}

    def _changes_here(self) -> list[Change]:
        first = bisect_left(self.changes, self.step, key=STEP)
        return self.changes[first : bisect_right(self.changes, self.step, key=STEP)]

    def _apply_changes(self) -> None:
        changes = self._changes_here()
        runs = [run.copy() for run in self.unchanged] if changes else self.unchanged
        for change in changes:
            if isinstance(change, Edit):
                runs = [transplant(run, edited_world(change.world)) for run in runs]
            else:
                run = runs[change.lane]
                algorithm = self.algorithms[change.changes.get("algo", run.settings.algo)]
                run.retune(change.changes, algorithm)
        self.runs = runs

    @staticmethod
    def _is_switch(change: Change, lane: int) -> bool:
        return type(change) is Tune and change.lane == lane and change.changes.keys() == {"algo"}
