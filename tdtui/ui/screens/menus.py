"""The contents of each dialog that the simulator opens."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.screen import Screen

from tdtui.accepting import Range, read_count
from tdtui.drawing.plots import MARKS
from tdtui.errors import BadInput
from tdtui.experiments.figures import FIGURES
from tdtui.learning.catalog import METHODS
from tdtui.learning.choosing import check_together, from_the_user, world_and_seed
from tdtui.session.lessons.playing import begin_lesson
from tdtui.session.lessons.reading import built_in_lessons
from tdtui.session.session import Session
from tdtui.session.setup import MOST_RACERS, new_session, race_of, settings_of, spell_racers
from tdtui.session.sources.source import Ability, Job
from tdtui.settings import SETTINGS, spell_value
from tdtui.ui.host import Host
from tdtui.ui.keys import ACTIONS
from tdtui.ui.screens import save_menus
from tdtui.ui.screens.dialogs import Choice, Field, Form, Picker, ask
from tdtui.ui.screens.editor import EditorScreen
from tdtui.ui.screens.figure import FigureScreen
from tdtui.ui.screens.help import GlossaryScreen, HelpScreen
from tdtui.ui.screens.key_screen import Handler
from tdtui.ui.screens.policy import PolicyScreen
from tdtui.worlds.catalog import built_in
from tdtui.worlds.names import BUILT_IN, FROM_GYMNASIUM
from tdtui.worlds.options import GRID_RULES, checked_options, rules_of
from tdtui.worlds.world import FELL, GOAL

VISIBLE_GAP = 0.01
THRESHOLD = Range(0, 1e300)


class Menus:
    def __init__(self, host: Host, handler_of: Callable[[str], Handler]) -> None:
        self.host, self.player, self.handler_of = host, host.player, handler_of
        self.snapshot = self.host.snapshot
        self.lane = self.snapshot.lane

    def doing(self, command: Any, *args: Any, **options: Any) -> Handler:
        """A handler that pauses, then calls `command(session, …)`."""
        return partial(self.player.pause_and, lambda session: command(session, *args, **options))

    def opening(self, make: Any, *args: Any) -> Handler:
        return lambda: self.host.open(make(*args))

    def help(self) -> Screen[None]:
        return HelpScreen(self.host)

    def glossary(self) -> Screen[None]:
        return GlossaryScreen(self.host)

    def practice(self) -> Screen[None]:
        from tdtui.ui.screens.practice import PracticeScreen  # it brings in the checker

        self.player.session.source.need(Ability.LINES)
        return PracticeScreen(self.host)

    def edit(self) -> Screen[None]:
        self.player.session.source.need(Ability.CHANGE)
        return EditorScreen(self.host)

    def paint(self) -> Screen[None]:
        self.player.session.source.need(Ability.LINES)
        return PolicyScreen(self.host)

    def palette(self) -> Picker:
        commands = [
            Choice(action.meaning, self.host.keys.shown(name, 2), self.handler_of(name))
            for name, action in ACTIONS.items()
            if name != "palette"
        ]
        kinds = {
            "algorithm": self.algorithms(),
            "world": self.worlds(),
            "lesson": self.lessons(),
            "figure": self.figures(),
        }
        for kind, picker in kinds.items():
            commands += [c._replace(name=f"{kind}: {c.name}") for c in picker.choices]
        return Picker(self.host, "All commands", commands)

    def algorithms(self) -> Picker:
        choices = [
            Choice(each.title, each.about, partial(self.player.do, partial(_switch, name)))
            for name, each in self.snapshot.offers.items()
        ]
        return Picker(self.host, "Switch algorithm, keeping what was learned", choices)

    def worlds(self) -> Picker:
        abouts = {name: built_in(name).about for name in BUILT_IN} | FROM_GYMNASIUM
        choices = [Choice(name, about, self.doing(_enter, name)) for name, about in abouts.items()]

        def other(text: str) -> Choice:
            return Choice(text, "open this file or Gymnasium id", self.doing(_enter, text))

        return Picker(self.host, "Choose a world", choices, other, "type a name, a path or an id")

    def lessons(self) -> Picker:
        choices = [
            Choice(name, lesson.title, self.doing(lambda _, name: begin_lesson(name), name))
            for name, lesson in built_in_lessons().items()
        ]

        def file(text: str) -> Choice:
            return Choice(text, "open this lesson file", self.doing(lambda _: begin_lesson(text)))

        return Picker(self.host, "Lessons", choices, file, "type to search, or a file's path")

    def figures(self) -> Picker:
        choices = [
            Choice(name, figure.title, self.opening(FigureScreen, self.host, figure))
            for name, figure in FIGURES.items()
        ]
        return Picker(self.host, "Figures from the book", choices)

    def moves(self) -> Picker:
        names = self.lane.world.actions[self.lane.state or 0]
        choices = [Choice(name, "", self.doing(Session.drive, a)) for a, name in enumerate(names)]
        return Picker(self.host, "Take an action", choices)

    def go_to(self) -> Form:
        def go(text: str) -> Handler:
            return self.doing(Session.go_to, read_count("a step", text))

        back = "back, or " if Ability.REWIND in self.snapshot.abilities else ""
        remark = f"This is step {self.snapshot.step:,}. You can go {back}on as far as you like."
        return ask(self.host, "Go to a step", Field("step"), go, remark)

    def until(self) -> Picker:
        until, lane = partial(self.doing, Session.until), self.lane

        def over(text: str) -> Handler:
            return until(error=THRESHOLD.read("the threshold", text))

        def episode(text: str) -> Handler:
            number = read_count("an episode", text)
            if number <= lane.episodes + 1:
                raise BadInput(f"this is already episode {lane.episodes + 1:,}")
            return until(episodes=number - 1)

        cell = f"{lane.world.state_name(lane.focus)}; move there first with the arrows"
        choices = [
            Choice("a fall or a hole", "", until(event=FELL)),
            Choice("the goal", "", until(event=GOAL)),
            Choice("the next exploring move", "", until(exploring=True)),
            Choice("a large TD error", "|δ| over a threshold", self.asking("|δ| over", over)),
            Choice("the inspected cell", cell, until(state=lane.focus)),
            Choice("an episode", "by number", self.asking("episode", episode)),
            Choice(
                "the greedy policy is optimal", "from the start", self.doing(Session.until_optimal)
            ),
            Choice(
                "Sarsa and Q-learning differ", "in their targets", self.doing(_until_they_differ)
            ),
        ]
        return Picker(self.host, "Run until", choices)

    def asking(self, label: str, then: Any) -> Handler:
        return self.opening(ask, self.host, "Run until", Field(label), then)

    def settings(self) -> Form:
        self.player.session.source.need(Ability.CHANGE)
        names = [name for name in self.lane.adjustable if name != "algo"]
        rules = rules_of(self.lane.world)
        now, declared = self.lane.settings.as_dict() | rules, SETTINGS | GRID_RULES
        fields = {
            name: Field(declared[name].label, spell_value(now[name]), declared[name].meaning)
            for name in [*names, *rules]
        }

        def apply(typed: dict[str, str]) -> Handler:
            changed = {name: text for name, text in typed.items() if text != fields[name].value}
            new_rules = checked_options({name: changed.pop(name, None) for name in rules})
            changes, lane = from_the_user(changed), self.lane
            if lane.method:
                check_together(lane.world, lane.settings.changed(changes), lane.method)
            return partial(self.player.do, partial(_retune, changes, new_rules))

        remark = (
            "Changes apply from the next step, and a new formula counts n from there. "
            "New first values or a new seed start over."
        )
        return Form(self.host, f"Settings of {self.lane.title}", fields, apply, remark)

    def race(self) -> Form:
        current = spell_racers(settings_of(self.player.session))
        if len(current) == 1:
            current = [current[0], "q-learning" if current[0] == "sarsa" else "sarsa"]
        padded = [*current, "", ""][:MOST_RACERS]
        fields = {i: Field(f"learner {i}", name) for i, name in zip(MARKS, padded, strict=False)}

        def start(typed: dict[str, str]) -> Handler:
            racers = [text for text in typed.values() if text]
            session = race_of(self.player.session, racers)
            return self.doing(lambda _: session)

        remark = (
            "A learner can have its own settings, as in sarsa:alpha=0.1. "
            f"With one learner there is no race. Names: {', '.join(METHODS)}."
        )
        return Form(self.host, "Race, from the beginning and on one seed", fields, start, remark)

    def save(self) -> Form:
        return save_menus.save(self.host)

    def open(self) -> Picker:
        return save_menus.open_earlier(self.host)


def _until_they_differ(session: Session) -> Job:
    yield from session.until(gap=VISIBLE_GAP)
    session.view.other_rules = True


def _switch(name: str, session: Session) -> None:
    session.switch(name)


def _retune(changes: dict[str, Any], rules: dict[str, Any], session: Session) -> Session | None:
    session.tune(rules)
    if any(SETTINGS[name].starts_over for name in changes):
        return session.started_over(changes)
    session.tune(changes)
    return None


def _enter(old: Session, name: str) -> Session:
    """A new world brings its own settings. The algorithm comes along, unless it brings that too."""
    world, given = world_and_seed(name, None, {})
    if "algo" not in {**world.defaults, **old.source.world.defaults} and old.source.timeline:
        given["algo"] = settings_of(old)[old.view.lane].algo
    session = new_session(world, given)
    session.view.speed, session.view.truth = old.view.speed, old.view.truth
    return session
