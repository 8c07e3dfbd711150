"""One run as the user has it: its history, how it is being looked at, and what can be done."""

from collections.abc import Iterator
from time import sleep
from typing import Any

from msgspec import Struct

from tdtui.errors import BadInput
from tdtui.session.stops import Optimality, Stop
from tdtui.session.sweeps import PLANNERS, Sweeps
from tdtui.session.timeline import Timeline
from tdtui.session.truth import Oracle
from tdtui.session.watched import Watched
from tdtui.settings import checked
from tdtui.worlds.world import GOAL, Source

Job = Iterator[None]  # long work, which yields often so that it can be cancelled


class View(Struct):
    """Choices that are saved with a run but do not change what it learns."""

    layer: str = "policy"
    speed: float | None = 50  # steps a second; None is as fast as can be
    truth: bool = False
    driving: bool = False
    lane: int = 0  # the learner that keys and panels are about
    cursor: int | None = None  # the state being inspected
    lesson: str = ""
    scene: int = 0

    @property
    def needs_truth(self) -> bool:
        return self.truth or self.layer in ("exact", "error")


class Session:
    def __init__(self, timeline: Timeline, view: View | None = None) -> None:
        self.timeline = timeline
        self.view = view or View()
        self.sweeps: Sweeps | None = None  # while it is set, the learners wait as they are
        self.oracle = Oracle()

    @property
    def run(self) -> Watched:
        return self.timeline.runs[self.view.lane]

    @property
    def step(self) -> int:
        return self.sweeps.count if self.sweeps else self.timeline.step

    @property
    def focus(self) -> int:
        """The state that the panels are about."""
        world = self.run.world
        if self.view.cursor is not None and self.view.cursor < world.states:
            return self.view.cursor
        return int(world.model.starts[0]) if self.sweeps and world.model else int(self.run.state)

    @property
    def touched(self) -> bool:
        return bool(self.timeline.furthest or self.timeline.log.changes or self.step)

    # Moving through time

    def play(self, steps: int) -> bool:
        """One burst of at most this many steps. Returns whether there can be more."""
        if self.sweeps is None:
            self.timeline.advance(steps)
        elif not self.sweeps.finished:
            self.sweeps.sweep()
        return not (self.sweeps and self.sweeps.finished)

    def hurry(self) -> None:
        if self.sweeps is None:
            self.timeline.hurry()

    def go_to(self, step: int) -> Job:
        if self.sweeps is None:
            yield from self.timeline.seek(max(step, 0))
            return
        if step < self.step:
            self.sweeps.restart()
        while self.step < step and self.play(1):
            yield

    def finish_episode(self) -> Job:
        if self.sweeps:
            return self.go_to(2**62)
        return self.until(episodes=self.run.episodes + 1)

    def back_an_episode(self) -> Job:
        return self.go_to(
            0 if self.sweeps else self.step - (self.run.length or self.run.last_length)
        )

    def until(self, **condition: Any) -> Job:
        """`condition` is that of a `Stop`."""
        self.need_a_learner("run until")
        stop = Stop(self.run.world, **condition)
        if stop.event and not self._can_happen(stop.event):
            raise BadInput(
                f"{self.run.world.name} has no {'goal' if stop.event == GOAL else 'fall'}"
            )
        return self.timeline.run_until(stop, self.view.lane)

    def _can_happen(self, event: int) -> bool:
        model = self.run.world.model
        return bool((model.events & event).any()) if model else event == GOAL

    def until_optimal(self) -> Job:
        self.need_a_learner("run until")
        agent = self.run.agent
        if agent.predicts:
            raise BadInput(f"{agent.title} predicts a fixed policy, which never becomes optimal")
        while (answer := self.oracle.optimum(agent.world, agent.gamma)) is None:
            sleep(0.005)
            yield
        yield from self.until(optimality=Optimality(agent.world, answer, agent.gamma))

    # Changing the run

    def switch(self, name: str) -> None:
        if name in PLANNERS:
            self.sweeps = PLANNERS[name](self.run.world, self.run.settings.gamma)
            self.view.driving = False
            return
        self.sweeps = None
        if name != self.run.settings.algo:
            self.view.lesson = ""  # its claims would no longer hold
            self.timeline.tune(self.view.lane, {"algo": name})

    def tune(self, changes: dict[str, Any]) -> None:
        if changes:
            self.view.lesson = ""
            self.timeline.tune(self.view.lane, checked(changes))
            self._replan()

    def edit(self, world: Source) -> None:
        self.timeline.edit(world)
        self.view.lesson = ""
        self._replan()

    def toggle_driving(self) -> None:
        self.need_a_learner("driving")
        if len(self.timeline.runs) > 1:
            raise BadInput("driving is for one learner, and this is a race")
        self.view.driving, self.view.cursor = not self.view.driving, None

    def drive(self, action: int | str) -> None:
        """Take an action, given by its number or its name."""
        if self.run.broken:
            self.run.prepare()
        names = self.run.world.actions[self.run.state]
        if isinstance(action, str) and action in names:
            self.timeline.drive(names.index(action))
        elif isinstance(action, int) and action < len(names):
            self.timeline.drive(action)
        else:
            raise BadInput("there is no such action here; the number keys pick one from the list")

    def need_a_learner(self, what: str) -> None:
        if self.sweeps:
            raise BadInput(f"{self.sweeps.title} has no agent, so {what} does not apply")

    def _replan(self) -> None:
        if self.sweeps:
            self.switch(self.sweeps.name)
