"""One learner, or several in step with each other, moving back and forth through their history.

A step depends on nothing but the state before it, so any step can be reached again from a
checkpoint and the log of what the user did.
"""

from collections.abc import Callable, Generator, Iterator
from copy import copy
from functools import lru_cache
from time import perf_counter, sleep
from typing import Any, NamedTuple

import numpy as np

from tdtui.compiler.fields import restore
from tdtui.errors import BadInput
from tdtui.generators import OwnGenerators
from tdtui.learning.catalog import METHODS, Method
from tdtui.learning.choosing import check_together
from tdtui.learning.engine import check_run, step_cost
from tdtui.learning.parts.reasons import DRIVEN
from tdtui.session.history import samples
from tdtui.session.history.checkpoints import Checkpoints
from tdtui.session.history.engines import Engines
from tdtui.session.history.history import History, States
from tdtui.session.history.log import Change, Drive, Edit, Log, Tune
from tdtui.session.history.recorded_run import RecordedRun
from tdtui.session.history.stops import Stop
from tdtui.session.history.world_edit import moved_into
from tdtui.worlds.catalog import rebuild
from tdtui.worlds.world import Definition, World

BURST = 0.004  # seconds of learning between looks at the keyboard
SPACING = 0.02  # seconds of learning between checkpoints
PATIENCE = 0.15  # seconds after which work counts as long, and is worth compiling for
NEAR = 2000  # steps that can be replayed at once, even with no compiler
SAVED_GAP, SAVED_BYTES = 50_000, 16 * 2**20  # of the checkpoints that go into a save

edited_world = lru_cache(maxsize=2)(rebuild)


class Turning(NamedTuple):
    """How things stood before a switch of algorithm."""

    lane: int
    algo: str
    log: Log
    furthest: int
    tip: States | None


class Timeline:
    def __init__(self, history: History) -> None:
        """It begins at the last checkpoint that is not beyond `history.step`."""
        self.methods = METHODS | {rule.name: rule for rule in history.rules}
        for settings in history.settings:
            check_together(history.world, settings, self.methods[settings.algo])
        self.first_worlds = [history.world, *(history.world.twin() for _ in history.settings[1:])]
        self.first_settings, self.log = history.settings, history.log
        self.furthest = history.furthest  # the last step of this branch
        self.tip = history.checkpoints.get(self.furthest)  # how things stand there, while rewound
        self.samples = dict(history.samples)
        self.checkpoints: Checkpoints[States] = Checkpoints()
        for step, states in sorted(history.checkpoints.items()):
            self.checkpoints.add(step, states, _size(states))
        self.keep_future: Callable[[History], None] = lambda _: None  # before a branch drops it
        self._kept_future: tuple[Log, int] | None = None
        self.engines = Engines(BURST / len(history.settings))
        self._since_checkpoint = 0.0
        self._turnings: list[Turning] = []  # since the last step or other change
        self._load(*self.checkpoints.latest(history.step))

    @property
    def step(self) -> int:
        return max(run.steps for run in self.runs)

    @property
    def world(self) -> World:
        return self.runs[0].world

    @property
    def replayable(self) -> bool:
        """Other people's code may keep state of its own, which a checkpoint cannot hold."""
        return self.world.model is not None and self.used <= METHODS.keys()

    @property
    def used(self) -> set[str]:
        return self.log.algorithms(self.first_settings)

    @property
    def rules(self) -> list[Method]:
        return [method for method in self.methods.values() if method.is_own]

    def restart_episodes(self) -> None:
        """For a world that only steps, whose own state could not be saved."""
        for run in self.unchanged:
            with run.own_generators():
                run.env.seed(run.env.random)
                run.restart_episode()
        self._apply_changes()

    def history(self, at_furthest: bool = False) -> History:
        """A copy, which stays as it is while the run goes on."""
        step = self.furthest if at_furthest else self.step
        checkpoints = self.checkpoints.ladder(step, SAVED_GAP, SAVED_BYTES)
        if step == self.step:
            checkpoints[step] = self._captured()
        if self.tip and self.step < self.furthest:
            checkpoints[self.furthest] = self.tip
        return History(
            world=self.first_worlds[0],
            settings=self.first_settings,
            log=self.log,
            step=step,
            furthest=self.furthest,
            checkpoints=checkpoints,
            samples=dict(self.samples),
            rules=self.rules,
        )

    def frozen(self) -> "Timeline":
        """How things stand now, to look at after the run has gone on."""
        frozen = copy(self)
        frozen.runs = frozen.unchanged = [run.copy() for run in self.runs]
        return frozen

    def _captured(self) -> States:
        """Before any changes that were made at this step."""
        states = [run.captured() for run in self.unchanged]
        _, earlier = self.checkpoints.latest(self.step)
        for state, before in zip(states, earlier or (), strict=False):
            for path, value in state.items():  # a large table that has not changed is kept once
                if np.size(value) > 10_000 and np.array_equal(value, before.get(path, ())):
                    state[path] = before[path]
        return states

    def _load(self, step: int, states: States | None) -> None:
        """Go to a checkpoint or, without one, to the beginning."""
        started, worlds = perf_counter(), self.first_worlds
        if edits := self.log.edits_before(step):
            worlds = [edited_world(edits[-1].world)] * len(worlds)
        runs = [
            RecordedRun(world, each, self.methods[each.algo], OwnGenerators(each.seed, step))
            for world, each in zip(
                worlds, self.log.applied_to(self.first_settings, step), strict=True
            )
        ]
        for lane, run in enumerate(runs):
            if states:
                restore(run, states[lane])
            else:
                with run.own_generators():
                    run.begin_run()
        self.runs = runs
        self._since_checkpoint = 0.0 if states else perf_counter() - started
        self._arrive()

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
        if self.step > furthest:
            for run in self.runs:
                check_run(run)

    def _burst(self, run: RecordedRun, until: int, stop: Stop | None) -> None:
        idle, run.stop = run.stop, stop or run.stop
        run.stop.armed, run.stop.one_step = stop is not None, run.method.one_step
        try:
            with run.own_generators():
                run.prepare()
                self.engines.of(run).advance(run, until - run.steps)
        except BadInput:
            run.broken = True
            raise
        finally:
            run.stop = idle

    def _drive(self, action: int, stop: Stop | None) -> None:
        run = self.runs[0]
        try:
            with np.errstate(all="ignore"), run.own_generators():
                run.drive(action)
        except BadInput:
            run.broken = True
            raise
        if stop:
            stop.one_step = False
            move = run.held if run.is_holding else run.recorder.move
            stop.check(run, move, DRIVEN, run.recorder.update.error)

    def _arrive(self) -> None:
        """Note the state as the steps left it, then make the changes that were made here."""
        step = self.step
        if step > self.furthest:
            self.furthest, self.tip = step, None
        self.unchanged, self._turnings = self.runs, []
        if step == 0 or step == samples.next_sample(step - 1):
            self.samples[step] = [samples.sample(run) for run in self.runs]
        if self._since_checkpoint > SPACING and self.replayable:
            self._checkpoint()
        self._apply_changes()

    def _checkpoint(self) -> None:
        started, states = perf_counter(), self._captured()
        self.checkpoints.add(self.step, states, _size(states))
        self._since_checkpoint = -5 * (perf_counter() - started)  # a large world affords fewer

    def hurry(self) -> None:
        """There is much to do: have the learners compiled, and let the compiler work meanwhile."""
        kernels = [self.engines.of(run).compile(run) for run in self.runs]
        if not all(kernel.done() for kernel in kernels):
            sleep(3 * BURST)

    # Going anywhere

    def seek(self, step: int) -> Iterator[None]:
        known = min(step, self.furthest)
        if known < self.step or known > self.step + 1:
            # On a copy, so that giving up half-way leaves us where we were.
            replay = yield from self._replay(known)
            if self.step == self.furthest:
                self.tip = self._captured()
            self.runs, self.unchanged, self._turnings = replay.runs, replay.unchanged, []
        while self.step < step:
            self.advance(step - self.step)
            yield

    def _replay(self, step: int) -> Generator[None, None, "Timeline"]:
        """It leaves a checkpoint just before `step`, so that going further back is quick."""
        replay, started = copy(self), perf_counter()
        nearest, states = self.checkpoints.latest(step)
        if step == self.furthest and self.tip:
            nearest, states = step, self.tip
        elif nearest <= self.step <= step:
            nearest, states = self.step, self._captured()
        replay._load(nearest, states)
        for goal in (step - self._near // 2, step):
            if replay.step < goal:
                while replay.step < goal:
                    replay.advance(goal - replay.step)
                    if perf_counter() > started + PATIENCE:
                        replay.hurry()
                    yield
                if goal < step:
                    replay._checkpoint()
        return replay

    @property
    def _near(self) -> int:
        return max(2, NEAR // sum(map(step_cost, self.runs)))

    def make_rewinding_quick(self) -> bool:
        """Leave a checkpoint just behind, if that is needed and quick. Returns whether it did."""
        last, _ = self.checkpoints.latest(self.step - 1)
        if not self.replayable or self.step - last <= self._near:
            return False
        deadline = perf_counter() + 3 * PATIENCE
        return all(perf_counter() < deadline for _ in self._replay(self.step - 1))

    def run_until(self, stop: Stop, lead: int = 0) -> Iterator[None]:
        world = self.world
        while not stop.hit:
            self.advance(2**62 - self.step, stop, lead)
            if self.world is not world and not stop.hit:
                raise BadInput("stopped here, where the world was edited")
            yield

    # Changing the course of things

    def tune(self, lane: int, changes: dict[str, Any]) -> None:
        settings = self.runs[lane].settings.changed(changes)
        check_together(self.world, settings, self.methods[settings.algo])
        turnings = []
        if changes.keys() == {"algo"}:
            if self._switch_back(lane, changes["algo"]):
                return
            here = Turning(lane, self.runs[lane].settings.algo, self.log, self.furthest, self.tip)
            turnings = [turning for turning in [*self._turnings, here] if turning.lane == lane]
        earlier = self.log.through(self.step)
        change = Tune(self.step, lane, changes, self.runs[lane].episodes)
        if earlier and change.repaints(earlier[-1]):
            earlier = earlier[:-1]
        self._branch((*earlier, change))
        self._turnings = turnings

    def _switch_back(self, lane: int, algo: str) -> bool:
        """With no step between, going back to an algorithm undoes the switches since it.

        That also brings back the future that they cut off. Only a merge of tables is for good.
        """
        merges = self.methods[algo].algorithm.table_count > 1
        for index, turning in enumerate(self._turnings):
            if (turning.lane, turning.algo) == (lane, algo) and not merges:
                self.log, self.furthest, self.tip = turning.log, turning.furthest, turning.tip
                del self._turnings[index:]
                self._apply_changes()
                return True
        return False

    def edit(self, world: Definition) -> None:
        """An edit replaces one that was made just before it, so that undoing it loses nothing."""
        for run in self.runs:  # an error must come before anything changes
            check_together(edited_world(world), run.settings, run.method)
        earlier, here = self.log.before(self.step), self.log.at(self.step)
        here = here[:-1] if here and isinstance(here[-1], Edit) else here
        if here or world != self.unchanged[0].world.definition:
            here += (Edit(self.step, world),)
        self._branch(earlier + here)

    def drive(self, action: int) -> None:
        drive = Drive(self.step, action)
        if drive != self.log.drive_at(self.step):
            self._branch(self.log.through(self.step), drive)
        self.advance(1)

    def _branch(self, changes: tuple[Change, ...], *driven: Drive) -> None:
        """Go on from these changes. What used to come after this step becomes a run of its own."""
        if self.step < self.furthest and self._kept_future != (self.log, self.furthest):
            self.keep_future(self.history(at_furthest=True))
            self._kept_future = self.log, self.furthest
        step = self.furthest = self.step
        self.log, self._turnings = Log(changes, self.log.driven_before(step) + driven), []
        self.tip = None
        self.checkpoints.drop_after(step)
        self.samples = {at: values for at, values in self.samples.items() if at <= step}
        self._apply_changes()

    def _apply_changes(self) -> None:
        changes = self.log.at(self.step)
        runs = [run.copy() for run in self.unchanged] if changes else self.unchanged
        for change in changes:
            if isinstance(change, Edit):
                world = edited_world(change.world)
                runs = [moved_into(world, run, change.forgets_model) for run in runs]
            else:
                run = runs[change.lane]
                run.retune(
                    change.changes, self.methods[change.changes.get("algo", run.settings.algo)]
                )
        self.runs = runs


def _size(states: States) -> int:
    return sum(getattr(value, "nbytes", 80) for state in states for value in state.values())
