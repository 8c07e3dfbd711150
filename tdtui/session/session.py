"""One run as the user has it: the source that is watched, and how it is being looked at."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tdtui.accepting import PolicyText
from tdtui.arrays import Floats
from tdtui.learning.catalog import Method
from tdtui.learning.choosing import from_the_user
from tdtui.planning.given_policy import as_text
from tdtui.session.sources.source import Ability, Job, Source
from tdtui.session.view.choices import View
from tdtui.session.view.truth import Oracle
from tdtui.worlds.options import GRID_RULES, checked_options, with_rules
from tdtui.worlds.world import Definition, World


class Session:
    def __init__(self, source: Source, view: View | None = None) -> None:
        self.source = source
        self.view = view or View()
        self.oracle = Oracle()
        self.opening: Job | None = None  # what is left to do before it is as it was saved
        self.notices: list[str] = []  # for the user, not yet shown

    @property
    def step(self) -> int:
        return self.source.step

    @property
    def focus(self) -> int:
        """The state that the panels are about."""
        if self.view.cursor is not None and self.view.cursor < self.source.world.states:
            return self.view.cursor
        return self.source.state(self.view.lane)

    @property
    def touched(self) -> bool:
        timeline = self.source.timeline
        return bool(self.step or (timeline and (timeline.furthest or timeline.log.changes)))

    def able_to(self, ability: Ability) -> Source:
        self.source.need(ability)
        return self.source

    # Moving through time

    def go_to(self, step: int) -> Job:
        step = max(step, 0)
        if step < self.step:
            self.source.need(Ability.REWIND)
        return self.source.go_to(step)

    def next_line(self) -> None:
        self.able_to(Ability.LINES).next_line(self.view.lane)

    def finish_episode(self) -> Job:
        return self.source.finish_episode(self.view.lane)

    def back_an_episode(self) -> Job:
        return self.go_to(self.able_to(Ability.REWIND).start_of_episode(self.view.lane))

    def until(self, **condition: Any) -> Job:
        return self.able_to(Ability.RUN_UNTIL).until(self.view.lane, **condition)

    def until_it_differs(self) -> Job:
        self.view.pseudocode = True
        return self.able_to(Ability.COMPARE).until(self.view.lane)

    def until_optimal(self) -> Job:
        return self.able_to(Ability.RUN_UNTIL).until_optimal(self.view.lane, self.oracle)

    # Changing the run

    def switch(self, name: str) -> None:
        timeline, lane = self.able_to(Ability.CHANGE).timeline, self.view.lane
        source, before = self.source, timeline and timeline.runs[lane].method
        self.source = source.switch(lane, name)
        self.view.driving &= Ability.DRIVE in self.source.abilities
        after = timeline and timeline.runs[lane].method
        if self.source is not source or before is not after:
            self.view.lesson = ""  # its claims would no longer hold
        if before and after and before.predicts != after.predicts and self.step:
            self.notices.append(_separate_tables(before, after, self.source.world))

    def tune(self, changes: dict[str, Any]) -> None:
        """The world's own settings may be among them."""
        rules = checked_options({name: x for name, x in changes.items() if name in GRID_RULES})
        own = from_the_user({name: x for name, x in changes.items() if name not in GRID_RULES})
        if own:
            self.source = self.able_to(Ability.CHANGE).tune(self.view.lane, own)
            self.view.lesson = ""
        if rules:
            self.edit(with_rules(self.source.world, rules))

    def fixed_policy(self) -> Floats:
        assert self.source.timeline
        return self.source.timeline.runs[self.view.lane].agent.fixed_policy.chances.copy()

    def paint_policy(self, state: int, move: str | None) -> None:
        """With no move, the policy is evenly random there."""
        world, pi = self.source.world, self.fixed_policy()
        names = world.actions[state]
        if move is None or move in names:
            pi[world.row(state)] = [name == move for name in names] if move else 1 / len(names)
            self.tune({"policy": PolicyText("painted", as_text(pi, world))})

    def edit(self, world: Definition) -> None:
        self.source = self.able_to(Ability.CHANGE).edit(world)
        self.view.lesson = ""

    def started_over(self, changes: Mapping[str, Any]) -> "Session":
        source = self.able_to(Ability.CHANGE).started_over(self.view.lane, from_the_user(changes))
        return Session(source, replace(self.view, lesson="", lesson_file="", scene=0))

    def toggle_driving(self) -> None:
        self.source.need(Ability.DRIVE)
        self.view.driving, self.view.cursor = not self.view.driving, None

    def drive(self, action: int | str) -> None:
        self.able_to(Ability.DRIVE).drive(action)


def _separate_tables(before: Method, after: Method, world: World) -> str:
    """The numbers on the screen have all changed, and it must not look like a loss."""
    back = f"Press {{key:{before.name}}} to go back to {before.title}"
    if after.predicts:
        return (
            f"{after.title} learns a separate table, V, for the policy as it is now. "
            f"{back}, whose values are kept."
        )
    condition = " until the policy changes" if world.most_actions > 1 else ""
    return f"{after.title} learns a separate table, Q. {back}, whose values are kept{condition}."
