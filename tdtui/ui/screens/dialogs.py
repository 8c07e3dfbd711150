"""The two kinds of dialog: a list to pick from, and a form to fill in."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Static

from tdtui.drawing.canvas import Canvas
from tdtui.errors import BadInput
from tdtui.text import printable
from tdtui.ui.host import Host
from tdtui.ui.painting import Painting
from tdtui.ui.screens.key_screen import Handler, KeyScreen


class Dialog(KeyScreen):
    AUTO_FOCUS = ""

    def __init__(self, host: Host, heading: str, help: str) -> None:
        super().__init__(host)
        self.heading, self.help = heading, help

    def text(self, text: str) -> Content:
        """Never read as markup."""
        return Content(self.host.terminal.spell(printable(self.host.keys.named_in(text))))

    def box(self) -> VerticalScroll:
        box = VerticalScroll(id="box", can_focus=False)
        box.border_title, box.border_subtitle = self.text(self.heading), self.text(self.help)
        return box

    def field(self, value: str = "", placeholder: str = "") -> Input:
        field = Input(value, placeholder, compact=True)
        field.cursor_blink = False  # it would keep the link busy
        return field

    def on_mount(self) -> None:
        self.set_focus(self.query(Input).first())

    def handlers(self) -> dict[str, Handler]:
        field = self.focused if isinstance(self.focused, Input) else self.query(Input).first()
        return {
            **{key: self.action_redraw for key in self.host.keys.of_action["redraw"] if key[1:]},
            "escape": self.close,
            "enter": self.submit,
            "backspace": field.action_delete_left,
            "ctrl+u": field.clear,
            **dict.fromkeys(("down", "tab"), lambda: self.move(1)),
            **dict.fromkeys(("up", "shift+tab"), lambda: self.move(-1)),
        }

    def move(self, by: int) -> None:
        raise NotImplementedError

    async def submit(self) -> None:
        raise NotImplementedError


class Choice(NamedTuple):
    name: str
    detail: str
    then: Handler


class Picker(Dialog):
    """Typing narrows the list. `other` makes a choice out of text that is not in it."""

    def __init__(
        self,
        host: Host,
        heading: str,
        choices: Sequence[Choice],
        other: Callable[[str], Choice] | None = None,
        prompt: str = "type to search",
    ) -> None:
        super().__init__(host, heading, "↑ ↓ move · enter picks · esc closes")
        self.choices, self.other = choices, other
        self.search = self.field(placeholder=prompt)
        self.list = Painting(self.draw, host)
        self.showing: list[Choice] = []
        self.highlighted = 0
        self._searched: str | None = None

    def compose(self) -> ComposeResult:
        with self.box():
            yield self.search
            yield self.list

    def on_mount(self) -> None:
        self.narrow()
        self.on_resize()

    def on_input_changed(self) -> None:
        self.narrow()

    def narrow(self) -> None:
        typed = self.search.value.strip()
        if typed == self._searched:
            return
        self._searched, words = typed, typed.lower().split()
        found = [c for c in self.choices if all(w in f"{c.name} {c.detail}".lower() for w in words)]
        self.showing = sorted(found, key=lambda c: not c.name.lower().startswith(typed.lower()))
        if typed and self.other:
            self.showing.append(self.other(typed))
        self.highlighted = 0
        self.list.repaint()

    def on_resize(self) -> None:
        self.list.styles.height = max(1, min(len(self.choices), self.app.size.height - 6))

    def draw(self, canvas: Canvas) -> None:
        first = self.highlighted // max(canvas.height, 1) * canvas.height
        page = self.showing[first : first + canvas.height]
        names = max((canvas.measure(choice.name) for choice in page), default=0)
        for y, choice in enumerate(page):
            line, chosen = canvas.part(0, y, canvas.width, 1), first + y == self.highlighted
            line.tag(first + y)
            line.put(0, 0, "▶" if chosen else "")
            line.write(2, 0, choice.name)
            line.write(names + 4, 0, choice.detail, "dim")
            if chosen:
                line.tint("reverse")
        if first + len(page) < len(self.showing):
            canvas.put(canvas.width - 1, canvas.height - 1, "↓", "bold")
        if not page:
            canvas.write(2, 0, "nothing matches", "dim")

    def move(self, by: int) -> None:
        self.narrow()
        self.highlighted = (self.highlighted + by) % max(len(self.showing), 1)
        self.list.repaint()

    def on_click(self, event: events.Click) -> None:
        for index in self.list.canvas.things_at(*event.screen_offset - self.list.region.offset):
            assert isinstance(index, int)
            self.highlighted = index
            self.app.call_later(self.submit)

    async def submit(self) -> None:
        self.narrow()
        if self.is_active and self.showing:
            self.close()
            await self.attempt(self.showing[self.highlighted].then)


class Field(NamedTuple):
    label: str
    value: str = ""
    meaning: str = ""


class Form(Dialog):
    """`check` gets the text of each field, and gives what to do. If it raises, the form stays."""

    def __init__(
        self,
        host: Host,
        heading: str,
        fields: dict[str, Field],
        check: Callable[[dict[str, str]], Handler],
        remark: str = "",
    ) -> None:
        help = "enter accepts · esc cancels"
        super().__init__(host, heading, f"↑ ↓ move · {help}" if len(fields) > 1 else help)
        self.fields, self.check = fields, check
        self.inputs = {name: self.field(field.value) for name, field in fields.items()}
        self.remark = Static(self.text(remark), id="remark")

    def compose(self) -> ComposeResult:
        with self.box():
            for name, field in self.fields.items():
                with Horizontal(classes="field"):
                    yield Static(self.text(field.label), classes="name")
                    yield self.inputs[name]
                    if any(each.meaning for each in self.fields.values()):
                        yield Static(self.text(field.meaning), classes="meaning")
            yield self.remark

    def move(self, by: int) -> None:
        (self.focus_next if by > 0 else self.focus_previous)()

    async def submit(self) -> None:
        try:
            then = self.check({name: field.value.strip() for name, field in self.inputs.items()})
        except BadInput as error:
            self.remark.update(self.text(str(error)))
            self.remark.add_class("error").scroll_visible(animate=False)
            return
        self.close()
        await self.attempt(then)


def asking_to_replace(host: Host, path: Path, name: object, write: Handler) -> Handler:
    """`write`, behind a question if there is a file in its way. Enter alone is the safe answer."""
    if not os.path.exists(path):
        return write
    answers = [Choice("no", "leave it as it is", lambda: None), Choice("yes", "replace it", write)]
    return lambda: host.open(Picker(host, f"Replace {name}?", answers, prompt=""))


def ask(
    host: Host, heading: str, field: Field, then: Callable[[str], Handler], remark: str = ""
) -> Form:
    """A form with one field. `then` gets its text, and gives what to do."""
    return Form(host, heading, {"": field}, lambda typed: then(typed[""]), remark)
