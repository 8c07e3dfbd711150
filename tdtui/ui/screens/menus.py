"""The contents of each dialog that the simulator opens."""

import os
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from tdtui.drawing.plots import MARKS
from tdtui.errors import BadInput
from tdtui.experiments.chart import spell_value
from tdtui.experiments.figures import FIGURES
from tdtui.learning.algorithms import ALGORITHMS
from tdtui.session import guide, save_format, store
from tdtui.session.session import Session
from tdtui.session.setup import MOST_RACERS, new_session, race_of, started_over
from tdtui.session.sweeps import PLANNERS
from tdtui.settings import RANGES, Range, checked
from tdtui.ui.keys import ACTIONS, shown
from tdtui.ui.screens.dialogs import Choice, Field, Form, Picker, confirm
from tdtui.ui.screens.editor import EditorScreen
from tdtui.ui.screens.figure import FigureScreen
from tdtui.ui.screens.help import HelpScreen
from tdtui.ui.screens.key_screen import Handler
from tdtui.worlds.catalog import BUILT_IN, FROM_GYMNASIUM, built_in, find_world
from tdtui.worlds.world import FELL, GOAL

if TYPE_CHECKING:
    from tdtui.ui.screens.main import MainScreen

COUNT = Range("number", "", 0, 10**15, whole=True)
THRESHOLD = Range("threshold", "", 0, 1e300)
FRESH_START = ("q0", "seed")  # settings that only a new run can take up


class Menus:
    def __init__(self, screen: "MainScreen") -> None:
        self.screen, self.app, self.player = screen, screen.simulator, screen.player
        self.snapshot = self.app.snapshot
        self.lane = self.snapshot.lane

    def doing(self, command: Any, *args: Any, **options: Any) -> Handler:
        """A handler that pauses, then calls `command(session, …)`."""
        return partial(self.player.pause_and, lambda session: command(session, *args, **options))

    def opening(self, make: Any, *args: Any) -> Handler:
        return lambda: self.screen.open(make(*args))

    def ask(self, heading: str, field: Field, then: Any, remark: str = "") -> Form:
        """A form with one field. `then` gets its text, and gives a handler."""
        return Form(self.app, heading, {"": field}, lambda typed: then(typed[""]), remark)

    def help(self) -> Screen[None]:
        return HelpScreen(self.app)

    def edit(self) -> Screen[None]:
        return EditorScreen(self.app)

    def palette(self) -> Picker:
        commands = [
            Choice(action.meaning, shown(self.app.keys[name], 2), self.screen.handler(name))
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
        return Picker(self.app, "All commands", commands)

    def algorithms(self) -> Picker:
        methods: dict[str, Any] = {**self.player.session.timeline.algorithms, **PLANNERS}
        choices = [
            Choice(each.title, each.about, partial(self.player.do, partial(_switch, name)))
            for name, each in methods.items()
        ]
        return Picker(self.app, "Switch algorithm, keeping what was learned", choices)

    def worlds(self) -> Picker:
        abouts = {name: built_in(name).about for name in BUILT_IN} | FROM_GYMNASIUM
        choices = [Choice(name, about, self.doing(_enter, name)) for name, about in abouts.items()]

        def other(text: str) -> Choice:
            return Choice(text, "open this file or Gymnasium id", self.doing(_enter, text))

        return Picker(self.app, "Choose a world", choices, other, "type a name, a path or an id")

    def lessons(self) -> Picker:
        choices = [
            Choice(name, lesson.title, self.doing(lambda _, name: guide.begin_lesson(name), name))
            for name, lesson in guide.lessons().items()
        ]
        return Picker(self.app, "Lessons", choices)

    def figures(self) -> Picker:
        choices = [
            Choice(name, figure.title, self.opening(FigureScreen, self.app, figure))
            for name, figure in FIGURES.items()
        ]
        return Picker(self.app, "Figures from the book", choices)

    def moves(self) -> Picker:
        names = self.lane.world.actions[self.lane.state or 0]
        choices = [Choice(name, "", self.doing(Session.drive, a)) for a, name in enumerate(names)]
        return Picker(self.app, "Take an action", choices)

    def go_to(self) -> Form:
        def go(text: str) -> Handler:
            return self.doing(Session.go_to, COUNT.read("a step", text.replace(",", "")))

        remark = f"This is step {self.snapshot.step:,}. You can go back, or on as far as you like."
        return self.ask("Go to a step", Field("step"), go, remark)

    def until(self) -> Picker:
        until, lane = partial(self.doing, Session.until), self.lane

        def over(text: str) -> Handler:
            return until(error=THRESHOLD.read("the threshold", text))

        def episode(text: str) -> Handler:
            number = COUNT.read("an episode", text.replace(",", ""))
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
        ]
        return Picker(self.app, "Run until", choices)

    def asking(self, label: str, then: Any) -> Handler:
        return self.opening(self.ask, "Run until", Field(label), then)

    def settings(self) -> Form:
        names = ["alpha", "gamma", "epsilon", *getattr(self.lane.method, "uses", ())]
        names += ["epsilon_decay", "epsilon_min", "max_steps", *FRESH_START]
        now = self.lane.settings.as_dict()
        fields = {
            name: Field(RANGES[name].label, spell_value(now[name]), RANGES[name].meaning)
            if name in RANGES
            else Field(name, now[name], "accumulating or replacing")
            for name in names
        }

        def apply(typed: dict[str, str]) -> Handler:
            changes = checked({k: text for k, text in typed.items() if text != fields[k].value})
            return partial(self.player.do, partial(_retune, changes))

        remark = "Changes apply from the next step. New first values or a new seed start over."
        return Form(self.app, f"Settings of {self.lane.method.title}", fields, apply, remark)

    def race(self) -> Form:
        current = [lane.settings.algo for lane in self.snapshot.lanes]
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
            f"With one learner there is no race. Names: {', '.join(ALGORITHMS)}."
        )
        return Form(self.app, "Race, from the beginning and on one seed", fields, start, remark)

    def save(self) -> Form:
        def save(name: str) -> Handler:
            path = store.named_path(name)
            write = partial(self.player.look, partial(self.write, path))
            if os.path.exists(path):
                return self.opening(confirm, self.app, f"Replace the saved run {name}?", write)
            return write

        return self.ask("Save the run", Field("name"), save, "Runs also save themselves.")

    def write(self, path: Path, session: Session) -> None:
        store.save(path, save_format.pack(session))
        self.player.announce(f"Saved as {path.stem}, in {path}")

    def open(self) -> Picker:
        choices = []
        for saved in store.saved_runs():
            try:
                title = save_format.read_label(saved.path).title
            except BadInput:
                title = "damaged"
            name = saved.name or time.strftime("%d %b %H:%M", time.localtime(saved.time))
            choices.append(Choice(name, title, self.doing(_resume, saved.path)))
        if not choices:
            raise BadInput("there is no saved run yet")
        return Picker(self.app, "Open an earlier run", choices)


def _switch(name: str, session: Session) -> None:
    session.switch(name)


def _retune(changes: dict[str, Any], session: Session) -> Session | None:
    if changes.keys() & FRESH_START:
        return started_over(session, changes)
    session.tune(changes)
    return None


def _enter(old: Session, name: str) -> Session:
    """A new world brings its own settings. The algorithm comes along, unless it brings that too."""
    world = find_world(name)
    stays = "algo" not in world.defaults and "algo" not in old.run.world.defaults
    session = new_session(world, {"algo": old.run.settings.algo} if stays else {})
    session.view.speed, session.view.truth = old.view.speed, old.view.truth
    return session


def _resume(old: Session, path: Path) -> Session:
    return save_format.read(path, old.run.world, list(old.timeline.algorithms.values()))
