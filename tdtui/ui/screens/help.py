"""Two pages to read: every key, and every word and symbol."""

from functools import partial

from textual.app import ComposeResult

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.learning.catalog import METHODS
from tdtui.ui.glossary import GLOSSARY
from tdtui.ui.host import Host
from tdtui.ui.keys import GROUPS
from tdtui.ui.painting import Painting
from tdtui.ui.screens.key_screen import Handler, KeyScreen

Section = list[list[Phrase]]  # its lines


class ReadingScreen(KeyScreen):
    """Sections in as many columns as fit, which scroll together."""

    heading = note = ""
    least_column = 38

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.painting = Painting(self.draw, host)
        self.top = 0

    def compose(self) -> ComposeResult:
        yield self.painting

    def sections(self, column: Canvas) -> list[Section]:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        canvas.name_keys = self.host.keys.named_in
        inside = canvas.framed(self.heading, canvas.name_keys(self.note))
        across = max(1, min(3, inside.width // self.least_column))
        width = inside.width // across
        columns: list[Section] = [[] for _ in range(across)]
        for section in self.sections(inside.columns_from(0, width - 2 if across > 1 else width)):
            min(columns, key=len).extend([*section, []])
        hidden = max(0, max(map(len, columns)) - 1 - inside.height)
        self.top = min(max(self.top, 0), hidden)
        for index, lines in enumerate(columns):
            for y, line in enumerate(lines[self.top : self.top + inside.height]):
                inside.columns_from(index * width, width).line(0, y, *line)
        more = "↓ more · " if self.top < hidden else ""
        canvas.right(canvas.height - 1, f" {more}esc closes ", "bold", margin=2)

    def handlers(self) -> dict[str, Handler]:
        page = self.size.height - 3
        jumps = {"pagedown": page, "pageup": -page, "end": 10**6, "home": -(10**6)}
        return {key: partial(self.scroll_by, by) for key, by in jumps.items()} | super().handlers()

    def scroll_by(self, lines: int) -> None:
        self.top += lines
        self.painting.repaint()

    def action_down(self) -> None:
        self.scroll_by(5)

    def action_up(self) -> None:
        self.scroll_by(-5)

    on_mouse_scroll_down = action_play = action_down
    on_mouse_scroll_up = action_up
    action_dismiss_top = KeyScreen.close


class GlossaryScreen(ReadingScreen):
    heading, least_column = "Glossary", 56
    TERM = 14

    def sections(self, column: Canvas) -> list[Section]:
        sections, meanings = [], column.columns_from(self.TERM)
        for heading, entries in GLOSSARY.items():
            lines = [[(heading, "bold underline")]]
            for term, ink, meaning in entries:
                text = meanings.wrapped((meaning, ""))
                if column.measure(term) >= self.TERM:
                    text.insert(0, [])
                lines.append(
                    [(term, ink), (" " * (self.TERM - column.measure(term)), ""), *text[0]]
                )
                lines += [[(" " * self.TERM, ""), *line] for line in text[1:]]
            sections.append(lines)
        return sections

    action_glossary = KeyScreen.close


class HelpScreen(ReadingScreen):
    heading, note = "Help", "{key:glossary} explains the words and marks; a click inspects a cell"

    def sections(self, column: Canvas) -> list[Section]:
        keys = self.host.keys
        groups = {
            heading: [(keys.shown(action.name, 2), action.meaning) for action in group]
            for heading, group in GROUPS.items()
        }
        groups["Algorithms"] = [
            (key, METHODS[name].title) for name, key in keys.of_algorithm.items()
        ]
        return [
            [
                [(heading, "bold underline")],
                *(
                    [(f"{key or 'none':6} ", "bold" if key else "dim"), (meaning, "")]
                    for key, meaning in lines
                ),
            ]
            for heading, lines in groups.items()
        ]

    async def action_glossary(self) -> None:
        self.close()
        await self.open(GlossaryScreen(self.host))

    action_help = KeyScreen.close
