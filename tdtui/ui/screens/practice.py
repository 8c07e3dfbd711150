"""Practice: the run stops before an update, and the user types what comes next."""

from functools import partial

from textual import events

from tdtui.formula import LONGEST
from tdtui.session.practice.quiz import Quiz
from tdtui.ui.host import Host
from tdtui.ui.panels.dashboard import Chrome
from tdtui.ui.screens.dashboard import Dashboard
from tdtui.ui.screens.help import GlossaryScreen
from tdtui.ui.screens.key_screen import Handler

SIGNS = "0123456789.,+-−–*×·x/÷^%()[]= e?"  # other keys keep their meanings


class PracticeScreen(Dashboard):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.quiz, self.typed = Quiz(), ""

    def on_mount(self) -> None:
        self.submit()

    def chrome(self, notice: str) -> Chrome:
        return super().chrome(notice)._replace(practice=(self.quiz.card, self.typed))

    def footer(self) -> list[tuple[str, str]]:
        keys = [("enter", "Check"), ("? enter", "Show me")]
        if self.quiz.card.typed is not None:
            keys = [("enter", "Next question")]
        return [*keys, (self.key_for("glossary"), "Glossary"), ("esc", "Back to the run")]

    def handlers(self) -> dict[str, Handler]:
        actions: dict[str, Handler] = {
            "quit": self.action_quit,
            "redraw": self.action_redraw,
            "practice": self.leave,
            "glossary": lambda: self.open(GlossaryScreen(self.host)),
        }
        keys = self.host.keys.of_action
        return {
            **{key: handler for name, handler in actions.items() for key in keys[name]},
            **{sign: partial(self.type, sign) for sign in SIGNS},
            "backspace": lambda: self.retype(self.typed[:-1]),
            "ctrl+u": lambda: self.retype(""),
            "enter": self.submit,
            "escape": self.leave,
        }

    def on_paste(self, event: events.Paste) -> None:
        self.type("".join(sign for sign in event.text if sign in SIGNS))

    def type(self, text: str) -> None:
        self.retype((self.typed + text)[:LONGEST])

    def retype(self, text: str) -> None:
        self.typed = text
        self.painting.repaint()

    def submit(self) -> None:
        typed, self.typed = self.typed, ""
        self.player.pause_and(partial(self.quiz.go_on, typed))

    def leave(self) -> None:
        self.player.stop_job_or(lambda _: None)
        self.close()
