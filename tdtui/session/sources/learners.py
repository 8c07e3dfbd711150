"""One learner, or a race of several, as a source."""

from collections.abc import Mapping
from time import sleep
from typing import Any

from tdtui.errors import BadInput
from tdtui.planning.sweeps import PLANNERS
from tdtui.session.history.history import History
from tdtui.session.history.stops import Optimality, Stop
from tdtui.session.history.timeline import Timeline
from tdtui.session.sources.learner_lane import learner_lane
from tdtui.session.sources.planning import Planning
from tdtui.session.sources.source import Ability, Job, Offer, Source
from tdtui.session.view.choices import View
from tdtui.session.view.lane import Lane
from tdtui.session.view.truth import Oracle
from tdtui.worlds.world import GOAL, Definition, World


class Learners(Source):
    timeline: Timeline

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline

    @property
    def world(self) -> World:
        return self.timeline.world

    @property
    def title(self) -> str:
        return " vs ".join(run.method.title for run in self.timeline.runs)

    @property
    def step(self) -> int:
        return self.timeline.step

    @property
    def furthest(self) -> int:
        return self.timeline.furthest

    @property
    def lane_count(self) -> int:
        return len(self.timeline.runs)

    @property
    def abilities(self) -> set[Ability]:
        abilities = {Ability.RUN_UNTIL, Ability.CHANGE}
        if self.timeline.replayable:
            abilities.add(Ability.REWIND)
        if self.lane_count == 1:
            abilities.add(Ability.DRIVE)
        return abilities

    def why_not(self, ability: Ability) -> str:
        if ability is Ability.DRIVE:
            return "driving is for one learner, and this is a race"
        return "rewind is unavailable: this run uses code that cannot be replayed"

    @property
    def remark(self) -> str:
        if self.world.model is None:
            return "This world only offers step: rewind and exact answers are unavailable."
        if not self.timeline.replayable:
            return "Your rule runs as ordinary Python, so rewind is unavailable."
        if self.lane_count > 1:
            seed = self.timeline.runs[0].settings.seed
            return f"All on seed {seed}. {{key:next_lane}} picks the one for panels and keys."
        return ""

    def lanes(self, view: View, extent: tuple[int, int], oracle: Oracle) -> list[Lane]:
        return [
            learner_lane(self.timeline, i, view, extent, oracle) for i in range(self.lane_count)
        ]

    def state(self, lane: int) -> int:
        return int(self.timeline.runs[lane].state)

    # Moving through time

    def play(self, steps: int) -> bool:
        self.timeline.advance(steps)
        return True

    def hurry(self) -> None:
        self.timeline.hurry()

    def go_to(self, step: int) -> Job:
        return self.timeline.seek(step)

    def finish_episode(self, lane: int) -> Job:
        return self.until(lane, episodes=self.timeline.runs[lane].episodes + 1)

    def start_of_episode(self, lane: int) -> int:
        run = self.timeline.runs[lane]
        return self.step - (run.length or run.last_length)

    def until(self, lane: int, **condition: Any) -> Job:
        """`condition` is that of a `Stop`."""
        stop, model = Stop(self.world, **condition), self.world.model
        can_happen = (model.events & stop.event).any() if model else stop.event == GOAL
        if stop.event and not can_happen:
            raise BadInput(f"{self.world.name} has no {'goal' if stop.event == GOAL else 'fall'}")
        return self.timeline.run_until(stop, lane)

    def until_optimal(self, lane: int, oracle: Oracle) -> Job:
        run = self.timeline.runs[lane]
        if run.method.predicts:
            raise BadInput(
                f"{run.method.title} predicts a fixed policy, which never becomes optimal"
            )
        while (answer := oracle.optimum(run.world, run.agent.gamma)) is None:
            sleep(0.005)
            yield
        yield from self.until(lane, optimality=Optimality(run.world, answer, run.agent.gamma))

    # Changing the run

    def drive(self, action: int | str) -> None:
        """Take an action, given by its number or its name."""
        [run] = self.timeline.runs
        if run.broken:
            with run.own_generators():
                run.prepare()
        names = run.world.actions[run.state]
        if isinstance(action, str) and action in names:
            self.timeline.drive(names.index(action))
        elif isinstance(action, int) and action < len(names):
            self.timeline.drive(action)
        else:
            raise BadInput("there is no such action here; the number keys pick one from the list")

    def offers(self) -> dict[str, Offer]:
        everything: dict[str, Any] = {**self.timeline.methods, **PLANNERS}
        return {name: Offer(each.title, each.about) for name, each in everything.items()}

    def next_offer(self, lane: int) -> str:
        names = list(self.timeline.methods)
        return names[(names.index(self.timeline.runs[lane].settings.algo) + 1) % len(names)]

    def switch(self, lane: int, name: str) -> Source:
        settings = self.timeline.runs[lane].settings
        if name in PLANNERS:
            return Planning(PLANNERS[name], self, lane)
        if name != settings.algo:
            self.timeline.tune(lane, {"algo": name})
        return self

    def tune(self, lane: int, changes: dict[str, Any]) -> Source:
        self.timeline.tune(lane, changes)
        return self

    def edit(self, world: Definition) -> Source:
        self.timeline.edit(world)
        return self

    def started_over(self, lane: int, changes: Mapping[str, Any]) -> Source:
        for_everyone = {name: value for name, value in changes.items() if name == "seed"}
        settings = [
            run.settings.changed(changes if index == lane else for_everyone)
            for index, run in enumerate(self.timeline.runs)
        ]
        return Learners(Timeline(History(self.world, settings, rules=self.timeline.rules)))
