"""The one kind of widget that the simulator needs: a canvas, shown through the Line API."""

from collections.abc import Callable

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tdtui.drawing.canvas import Canvas
from tdtui.ui.host import Host


class Painting(Widget):
    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[Canvas], None], host: Host) -> None:
        super().__init__()
        self.draw, self.host = draw, host
        self.canvas = Canvas(0, 0, host.terminal)

    def repaint(self) -> None:
        """Draw anew, and send on only the rows that came out differently."""
        old, new, paper = self.canvas, self._drawn(), self.rich_style
        rows = {
            y: new.row(y, paper)
            for y in range(new.height)
            if old.chars[y : y + 1] != [new.chars[y]] or old.inks[y] != new.inks[y]
        }
        if rows and not self.host.send_rows(self, rows):
            self.refresh(*(Region(0, y, new.width, 1) for y in rows))

    def render_lines(self, crop: Region) -> list[Strip]:
        if (self.canvas.width, self.canvas.height) != self.size:
            self._drawn()
        canvas, paper = self.canvas, self.rich_style
        strips = (Strip(canvas.row(y, paper), canvas.width) for y in crop.line_range)
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _drawn(self) -> Canvas:
        self.canvas.spots.clear()  # they lead back to it, and would keep a whole world alive
        self.canvas = Canvas(*self.size, self.canvas.terminal)
        self.draw(self.canvas)
        return self.canvas
