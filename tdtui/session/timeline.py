"""The history of one learner, or of several in step with each other.

A step depends on nothing but the state before it, so any step can be reached again from a
checkpoint and the log of what the user did.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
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
from tdtui.session.log import Change, Drive, Edit, Log, Tune
from tdtui.session.stops import Stop
from tdtui.session.transplant import transplant
from tdtui.session.watched import Watched
from tdtui.settings import Settings
from tdtui.worlds.catalog import rebuild
from tdtui.worlds.world import Source, World

BURST = 0.004  # seconds of learning between looks at the keyboard
SPACING = 0.02  # seconds of learning between checkpoints
PATIENCE = 0.15  # seconds after which work counts as long, and is worth compiling for

edited_world = lru_cache(maxsize=3)(rebuild)


class Turning(NamedTuple):
    """How things stood before a switch of algorithm."""

    lane: int
    algo: str
    log: Log
    furthest: int


class Timeline:
    def __init__(
        self, world: World, settings: Sequence[Settings], rules: Sequence[type[Agent]] = ()
    ) -> None:
        self.algorithms = ALGORITHMS | {rule.name: rule for rule in rules}
        self.first_worlds = [world, *(world.twin() for _ in settings[1:])]
        self.first_settings = list(settings)
        self.log = Log()
        self.furthest = 0  # the last step of this branch
        self.checkpoints = Checkpoints()
        self.samples: dict[int, list[Floats]] = {}
        self._engines: dict[tuple[type, bool], Engine] = {}
        self._since_checkpoint = 0.0
        self._turnings: list[Turning] = []  # since the last step or other change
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
        return self.log.algorithms(self.first_settings)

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
        for change in self.log.before(step):
            if isinstance(change, Edit):
                source = change.world
            else:
                settings[change.lane] = settings[change.lane].changed(change.changes)
        return [edited_world(source)] * len(settings) if source else self.first_worlds, settings

    # Going forward

    def advance(self, limit: int, stop: Stop | None = None, lead: int = 0) -> None:
        """One short burst of at most `limit` steps. `stop` watches the learner `lead`."""
        step, furthest, started = self.step, self.furthest, perf_counter()
        until = min(step + limit, samples.next_sample(step), *self.log.steps_after(step))
        try:
            if drive := self.log.drive_at(step):
                self._drive(drive.action, stop)
            else:
                self._burst(self.runs[lead], until, stop)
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
            move = run.held if run.held.transition() else run.last
            stop.reached(move, run.nudge, run.agent, run.state, run.episodes)

    def _arrive(self) -> None:
        """Note the state as the steps left it, then make the changes that were made here."""
        step = self.step
        self.furthest = max(self.furthest, step)
        self.unchanged, self._turnings = self.runs, []
        if step == 0 or step == samples.next_sample(step - 1):
            self.samples[step] = [samples.sample(run) for run in self.runs]
        if self._since_checkpoint > SPACING and self.replayable:
            started = perf_counter()
            self.checkpoints.add(step, [run.captured() for run in self.runs])
            self._since_checkpoint = -20 * (perf_counter() - started)  # a large world affords fewer
        self._apply_changes()

    def engine(self, run: Watched) -> Engine:
        key = type(run.agent), run.world.deterministic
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
            self._turnings = []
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
        turnings = []
        if changes.keys() == {"algo"}:
            if self._switch_back(lane, changes["algo"]):
                return
            here = Turning(lane, self.runs[lane].settings.algo, self.log, self.furthest)
            turnings = [turning for turning in [*self._turnings, here] if turning.lane == lane]
        change = Tune(self.step, lane, changes, self.runs[lane].episodes)
        self._branch((*self.log.through(self.step), change))
        self._turnings = turnings

    def _switch_back(self, lane: int, algo: str) -> bool:
        """With no step between, going back to an algorithm undoes the switches since it.

        That also brings back the future that they cut off. Only a merge of tables is for good.
        """
        for index, turning in enumerate(self._turnings):
            if (turning.lane, turning.algo) == (lane, algo) and not self.algorithms[algo].merges:
                self.log, self.furthest = turning.log, turning.furthest
                del self._turnings[index:]
                self._apply_changes()
                return True
        return False

    def edit(self, world: Source) -> None:
        """An edit replaces one that was made just before it, so that undoing it loses nothing."""
        edited_world(world)  # an error must come before anything changes
        earlier, here = self.log.before(self.step), self.log.at(self.step)
        here = here[:-1] if here and isinstance(here[-1], Edit) else here
        if here or world != self.unchanged[0].world.source:
            here += (Edit(self.step, world),)
        self._branch(earlier + here)

    def drive(self, action: int) -> None:
        self._branch(self.log.through(self.step), Drive(self.step, action))
        self.advance(1)

    def _branch(self, changes: tuple[Change, ...], *driven: Drive) -> None:
        """Forget what used to come after this step, and go on from these changes."""
        step = self.furthest = self.step
        self.log, self._turnings = Log(changes, self.log.driven_before(step) + driven), []
        self.checkpoints.drop_after(step)
        self.samples = {at: values for at, values in self.samples.items() if at <= step}
        self._apply_changes()

    def _apply_changes(self) -> None:
        changes = self.log.at(self.step)
        runs = [run.copy() for run in self.unchanged] if changes else self.unchanged
        for change in changes:
            if isinstance(change, Edit):
                runs = [transplant(run, edited_world(change.world)) for run in runs]
            else:
                run = runs[change.lane]
                algorithm = self.algorithms[change.changes.get("algo", run.settings.algo)]
                run.retune(change.changes, algorithm)
        self.runs = runs
