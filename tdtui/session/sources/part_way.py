"""A step that is being shown line by line.

The step is really taken at once, like any other, so history is the same however it is watched.
The screen is shown a copy from before it, with as much of the step as the user has reached.
"""

from dataclasses import dataclass, replace

import numpy as np

from tdtui.session.history.timeline import Timeline
from tdtui.session.sources.learner_lane import learner_lane
from tdtui.session.view.choices import View
from tdtui.session.view.explanation import Explanation, explain
from tdtui.session.view.lane import Lane
from tdtui.session.view.pseudocode import Stage
from tdtui.session.view.truth import Oracle
from tdtui.worlds.world import FELL


@dataclass
class PartWay:
    before: Timeline
    steps: list[Explanation]  # each learner's
    stage: Stage = Stage.BEGUN

    @classmethod
    def begin(cls, timeline: Timeline) -> "PartWay | None":
        """Take the step. There is nothing to show of a driven move whose update still waits."""
        before = timeline.frozen()
        timeline.advance(1)
        steps = [told for run in timeline.unchanged if (told := explain(run)) and not told.waiting]
        return cls(before, steps) if len(steps) == len(timeline.runs) else None

    def to_come(self, lane: int) -> list[Stage]:
        """This learner's lines. In a race it may have none left while another still has."""
        return [stage for stage in self.steps[lane].stages if stage > self.stage] or [Stage.DONE]

    def is_over_for(self, lane: int) -> bool:
        """In a race, only a learner that plans has anything left after its update."""
        return self.stage >= Stage.UPDATE and Stage.PLAN not in self.steps[lane].stages

    def focus(self, lane: int) -> int:
        """The state whose values the current line reads or writes."""
        told = self.steps[lane]
        if self.stage >= Stage.ERROR and told.update:
            return told.update.state
        return told.move.next_state if self.stage >= Stage.OBSERVE else told.move.state

    def lane(self, index: int, view: View, extent: tuple[int, int], oracle: Oracle) -> Lane:
        own = [stage for stage in self.steps[index].stages if stage <= self.stage]
        told = self.steps[index]._replace(stage=max(own, default=Stage.BEGUN))
        run, move, update = self.before.runs[index], told.move, told.update
        if update and told.shows(Stage.UPDATE):  # only planning comes after this line
            run.agent.Q[update.state][update.action] = update.new
        if view.cursor is None:
            view = replace(view, cursor=self.focus(index))
        lane = learner_lane(self.before, index, view, extent, oracle)

        state, choice = move.state, None
        if told.shows(Stage.OBSERVE):
            state = move.next_state
        elif told.shows(Stage.ACT):
            state = told.landing
        elif told.shows(Stage.CHOOSE) or Stage.CHOOSE not in told.stages:
            choice = move.action
        if told.shows(Stage.CHOOSE_NEXT) and Stage.CHOOSE_NEXT in told.stages:
            choice = told.ahead.action

        errors = lane.errors
        if update and told.shows(Stage.ERROR):
            errors = np.append(errors, update.error)
        fell = told.events & FELL and told.shows(Stage.OBSERVE)
        return replace(
            lane,
            explanation=told,
            state=state,
            choice=choice,
            errors=errors,
            total_reward=lane.total_reward + (move.reward if told.shows(Stage.OBSERVE) else 0),
            trail=(move.state, *lane.trail[:-1]) if told.shows(Stage.ACT) else lane.trail,
            falls=(told.landing,) if fell else lane.falls,
            hint=None,
        )
