"""The one kind of widget that the simulator needs: a canvas, shown through the Line API."""

from collections.abc import Callable

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.look import Look


class Painting(Widget):
    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[Canvas], None], look: Look) -> None:
        super().__init__()
        self.draw = draw
        self.canvas = Canvas(0, 0, look)

    def repaint(self) -> None:
        """Draw anew, and refresh only the rows that came out differently."""
        old, new = self.canvas, self._drawn()
        if (old.width, old.height) != (new.width, new.height):
            self.refresh()
            return
        changed = [
            Region(0, y, new.width, 1)
            for y in range(new.height)
            if old.chars[y] != new.chars[y] or old.inks[y] != new.inks[y]
        ]
        if changed:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        if (self.canvas.width, self.canvas.height) != self.size:
            self._drawn()
        canvas = self.canvas
        segments = canvas.segments(canvas.chars[y], canvas.inks[y])
        return Strip(segments, canvas.width).apply_style(self.rich_style)

    def _drawn(self) -> Canvas:
        self.canvas = Canvas(*self.size, self.canvas.look)
        self.draw(self.canvas)
        return self.canvas
