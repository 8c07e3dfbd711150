"""Every key, and what the marks on the grid mean."""

from functools import partial

from textual.app import ComposeResult

from tdtui.drawing.canvas import Canvas
from tdtui.learning.catalog import METHODS
from tdtui.ui.host import Host
from tdtui.ui.keys import GROUPS
from tdtui.ui.painting import Painting
from tdtui.ui.screens.key_screen import Handler, KeyScreen

COLUMN = 38
MARKS = [
    ("@", "the agent, and its next move"),
    ("•", "where it has just been"),
    ("◆ ◇", "updated, and learned from"),
    ("←↑", "best actions, tied (+ if many)"),
    ("✗ ★", "a fall, the goal reached"),
    ("↝ ≈", "a slip, a gust"),
    ("░", "the reach of a longer update"),
    ("≠ _", "not a best action; best path"),
]
Line = tuple[str, str]  # a key and its meaning, or no key and a heading


class HelpScreen(KeyScreen):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.painting = Painting(self.draw, host)
        self.top = 0

    def compose(self) -> ComposeResult:
        yield self.painting

    def sections(self) -> list[list[Line]]:
        keys = self.host.keys
        groups = {
            heading: [(keys.shown(action.name, 2) or "none", action.meaning) for action in group]
            for heading, group in GROUPS.items()
        }
        groups["Algorithms"] = [
            (key, METHODS[name].title) for name, key in keys.of_algorithm.items()
        ]
        groups["On the grid"] = MARKS
        return [[("", heading), *lines, ("", "")] for heading, lines in groups.items()]

    def draw(self, canvas: Canvas) -> None:
        inside = canvas.framed("Help", "a mouse click also inspects a cell; Ctrl+C also quits")
        sections = self.sections()
        across = max(1, min(3, inside.width // COLUMN))
        columns: list[list[Line]] = [[] for _ in range(across)]
        for section in sections:
            min(columns, key=len).extend(section)
        hidden = max(0, max(map(len, columns)) - 1 - inside.height)
        self.top = min(max(self.top, 0), hidden)
        for index, lines in enumerate(columns):
            column = inside.part(index * COLUMN, 0, COLUMN, inside.height)
            for y, (key, meaning) in enumerate(lines[self.top :]):
                if key:
                    column.put(0, y, key, "key")
                column.write(7 if key else 0, y, meaning, "" if key else "bold")
        more = "↓ more · " if self.top < hidden else ""
        canvas.right(canvas.height - 1, f" {more}esc closes ", "key", margin=2)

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
    action_dismiss_top = action_help = KeyScreen.close
