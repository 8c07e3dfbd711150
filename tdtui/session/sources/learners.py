"""One learner, or a race of several, as a source."""

from collections.abc import Mapping
from time import sleep
from typing import Any

from tdtui.errors import BadInput
from tdtui.planning.sweeps import PLANNERS
from tdtui.session.history.history import History
from tdtui.session.history.recorded_run import RecordedRun
from tdtui.session.history.stops import Optimality, Stop
from tdtui.session.history.timeline import Timeline
from tdtui.session.sources.learner_lane import learner_lane
from tdtui.session.sources.part_way import PartWay
from tdtui.session.sources.planning import Planning
from tdtui.session.sources.source import Ability, Job, Offer, Source
from tdtui.session.view.choices import View
from tdtui.session.view.lane import Lane
from tdtui.session.view.pseudocode import Stage
from tdtui.session.view.truth import Oracle
from tdtui.worlds.world import GOAL, Definition, World


class Learners(Source):
    timeline: Timeline

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.part_way: PartWay | None = None

    @property
    def world(self) -> World:
        return self.timeline.world

    @property
    def title(self) -> str:
        return " vs ".join(run.method.title for run in self.timeline.runs)

    @property
    def step(self) -> int:
        return self.timeline.step - 1 if self.part_way else self.timeline.step

    @property
    def furthest(self) -> int:
        return self.part_way.before.furthest if self.part_way else self.timeline.furthest

    @property
    def lane_count(self) -> int:
        return len(self.timeline.runs)

    @property
    def abilities(self) -> set[Ability]:
        abilities = {Ability.RUN_UNTIL, Ability.LINES, Ability.CHANGE}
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
            return "This world has no trusted table: no rewind or exact answers."
        if not self.timeline.replayable:
            return "Your rule cannot be replayed, so rewind is unavailable."
        if self.lane_count > 1:
            seed = self.timeline.runs[0].settings.seed
            return f"All on seed {seed}. {{key:next_lane}} picks the one for panels and keys."
        return ""

    def lanes(self, view: View, extent: tuple[int, int], oracle: Oracle) -> list[Lane]:
        return [
            self.part_way.lane(index, view, extent, oracle)
            if self.part_way and not self.part_way.is_over_for(index)
            else learner_lane(self.timeline, index, view, extent, oracle)
            for index in range(self.lane_count)
        ]

    def state(self, lane: int) -> int:
        return self.part_way.focus(lane) if self.part_way else int(self.timeline.runs[lane].state)

    # Moving through time

    def next_line(self, lane: int) -> None:
        self.part_way = self.part_way or PartWay.begin(self.timeline)
        if self.part_way and len(to_come := self.part_way.to_come(lane)) > 1:
            self.part_way.stage = to_come[0]
        else:
            self.finish_step()

    def go_to_line(self, lane: int, stage: Stage) -> None:
        """On to the last of this step's lines that is not beyond `stage`."""
        self.part_way = self.part_way or PartWay.begin(self.timeline)
        while self.part_way and self.part_way.to_come(lane)[0] <= stage:
            self.next_line(lane)

    def finish_step(self) -> None:
        """The step has in truth been taken whole, so there is only its showing to give up."""
        self.part_way = None

    def play(self, steps: int) -> bool:
        if self.part_way:
            self.finish_step()
        else:
            self.timeline.advance(steps)
        return True

    def hurry(self) -> None:
        self.timeline.hurry()

    def go_to(self, step: int) -> Job:
        if step < self.timeline.step:  # even the step on show may in truth be behind
            self.need(Ability.REWIND)
        self.finish_step()
        return self.timeline.seek(step)

    def finish_episode(self, lane: int) -> Job:
        episode = self._shown.runs[lane].episodes + 1
        if self.timeline.runs[lane].episodes == episode:
            return self.go_to(self.timeline.step)
        return self.until(lane, episodes=episode)

    def start_of_episode(self, lane: int) -> int:
        run = self._shown.runs[lane]
        return self.step - (run.length if self.part_way else run.length or run.last_length)

    @property
    def _shown(self) -> Timeline:
        return self.part_way.before if self.part_way else self.timeline

    def until(self, lane: int, **condition: Any) -> Job:
        stop = self.stop_for(lane, **condition)
        self.finish_step()
        return self.timeline.run_until(stop, lane)

    def stop_for(self, lane: int, **condition: Any) -> Stop:
        """`condition` is that of a `Stop`. One that can never be met is refused."""
        stop, model = Stop(self.world, **condition), self.world.model
        can_happen = (model.events & stop.event).any() if model else stop.event == GOAL
        if stop.event and not (can_happen or model):
            raise BadInput(
                f"{self.world.name} has no trusted table, which would say what a fall is"
            )
        if stop.event and not can_happen:
            raise BadInput(f"{self.world.name} has no {'goal' if stop.event == GOAL else 'fall'}")
        if "gap" in condition:
            _check_can_disagree(self.timeline.runs[lane])
        return stop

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
        self.finish_step()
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
        self.finish_step()
        settings = self.timeline.runs[lane].settings
        if name in PLANNERS:
            return Planning(PLANNERS[name], self, lane)
        if name != settings.algo:
            self.timeline.tune(lane, {"algo": name})
        return self

    def tune(self, lane: int, changes: dict[str, Any]) -> Source:
        self.finish_step()
        self.timeline.tune(lane, changes)
        return self

    def edit(self, world: Definition) -> Source:
        self.finish_step()
        self.timeline.edit(world)
        return self

    def started_over(self, lane: int, changes: Mapping[str, Any]) -> Source:
        for_everyone = {name: value for name, value in changes.items() if name == "seed"}
        settings = [
            run.settings.changed(changes if index == lane else for_everyone)
            for index, run in enumerate(self.timeline.runs)
        ]
        return Learners(Timeline(History(self.world, settings, rules=self.timeline.rules)))


def _check_can_disagree(run: RecordedRun) -> None:
    if run.method.predicts:
        raise BadInput(f"{run.method.title} learns no Q, so there are no such targets to compare")
    if run.world.most_actions == 1 or run.agent.gamma == 0:
        raise BadInput("with one action, or at γ 0, the two targets are always the same")
    if run.agent.exploration.level == 0 == run.settings.epsilon_min and not run.settings.formulas():
        raise BadInput("at ε 0 the next action is always a best one, so the two targets agree")
