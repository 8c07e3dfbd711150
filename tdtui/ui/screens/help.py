"""Every key, and what the marks on the grid mean."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult

from tdtui.drawing.canvas import Canvas
from tdtui.learning.algorithms import ALGORITHMS
from tdtui.ui.keys import GROUPS, shown
from tdtui.ui.painting import Painting
from tdtui.ui.screens.key_screen import KeyScreen

if TYPE_CHECKING:
    from tdtui.ui.app import Simulator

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
    def __init__(self, simulator: "Simulator") -> None:
        super().__init__(simulator)
        self.painting = Painting(self.draw, simulator)
        self.top = 0

    def compose(self) -> ComposeResult:
        yield self.painting

    def sections(self) -> list[list[Line]]:
        keys = self.simulator.keys
        groups = {
            heading: [(shown(keys[action.name], 2) or "none", action.meaning) for action in group]
            for heading, group in GROUPS.items()
        }
        numbered = zip("1234567890", ALGORITHMS.values(), strict=False)
        groups["Algorithms"] = [(digit, algorithm.title) for digit, algorithm in numbered]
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
        more = "↓ more · " * (self.top < hidden)
        canvas.right(canvas.height - 1, f" {more}esc closes ", "key", margin=2)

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
