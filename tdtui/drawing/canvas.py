"""A rectangle of characters to draw on. What falls outside it is clipped."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tdtui.drawing.terminal_style import TerminalStyle, plain
from tdtui.text import TIE, printable

Phrase = tuple[str, str]  # text, and its inks


class Canvas:
    def __init__(self, width: int, height: int, terminal: TerminalStyle) -> None:
        self.width, self.height, self.terminal = max(width, 0), max(height, 0), terminal
        self.left = self.top = 0
        self.name_keys: Callable[[str], str] = str  # puts the user's keys into prose
        self.spots: list[tuple[range, range, object]] = []
        self.chars = [[" "] * self.width for _ in range(self.height)]
        self.inks = [[""] * self.width for _ in range(self.height)]

    def part(self, x: int, y: int, width: int, height: int) -> "Canvas":
        """A window on this canvas, with its own corner at 0, 0."""
        part = Canvas(0, 0, self.terminal)
        part.chars, part.inks, part.spots = self.chars, self.inks, self.spots
        part.name_keys = self.name_keys
        part.left, part.top = self.left + x, self.top + y
        part.width = max(0, min(width, self.width - x))
        part.height = max(0, min(height, self.height - y))
        return part

    def rows_from(self, y: int, height: int = 10**6) -> "Canvas":
        return self.part(0, y, self.width, height)

    def columns_from(self, x: int, width: int = 10**6) -> "Canvas":
        return self.part(x, 0, width, self.height)

    def tag(self, thing: object) -> None:
        """Note what this part shows, for the mouse."""
        across, down = (
            range(self.left, self.left + self.width),
            range(self.top, self.top + self.height),
        )
        self.spots.append((across, down, thing))

    def things_at(self, x: int, y: int) -> list[object]:
        return [thing for across, down, thing in self.spots if x in across and y in down]

    def char_at(self, x: int, y: int) -> str:
        return self.chars[self.top + y][self.left + x] if x < self.width else ""

    def ink_at(self, x: int, y: int) -> str:
        return self.inks[self.top + y][self.left + x] if x < self.width else ""

    def put(self, x: int, y: int, glyphs: str, ink: str | None = "") -> None:
        """Symbols of one cell each. With no ink, they take the one that is there."""
        if self.terminal.ascii and not glyphs.isascii():
            glyphs = "".join(map(plain, glyphs))
        self._set(x, y, glyphs, ink)

    def overlay(self, x: int, y: int, glyphs: str, ink: str) -> None:
        """Symbols on top of the ink that is there, so that they keep its background."""
        if 0 <= x < self.width and 0 <= y < self.height:
            self.put(x, y, glyphs, f"{self.ink_at(x, y)} {ink}")

    def underline(self, y: int) -> None:
        row = self.inks[self.top + y]
        span = slice(self.left, self.left + self.width)
        row[span] = [f"{ink} underline" for ink in row[span]]

    def fill(self, glyph: str, ink: str) -> None:
        for y in range(self.height):
            self.put(0, y, glyph * self.width, ink)

    def tint(self, ink: str) -> None:
        for row in self.inks[self.top : self.top + self.height]:
            row[self.left : self.left + self.width] = [ink] * self.width

    def write(self, x: int, y: int, text: str, ink: str | None = "") -> int:
        """Any text, ending in … if it is too long. Returns the x that follows it."""
        cells = self._cells(text)
        if x + len(cells) > self.width > x + 1:
            cells = cells[: self.width - x - 1]
            if cell_len(cells[-1]) > 1:
                cells[-1] = " "
            cells.append("~" if self.terminal.ascii else "…")
        self._set(x, y, cells, ink)
        return x + len(cells)

    def line(self, x: int, y: int, *phrases: Phrase) -> int:
        for text, ink in phrases:
            x = self.write(x, y, text, ink)
        return x

    def right(self, y: int, text: str, ink: str = "", margin: int = 0) -> None:
        self.write(self.width - margin - self.measure(text), y, text, ink)

    def centre(self, y: int, text: str, ink: str | None = "") -> None:
        self.write(max(0, (self.width - self.measure(text)) // 2), y, text, ink)

    def fitting(self, *choices: list[Phrase]) -> list[Phrase]:
        """The first of these lines that fits, or else the last."""
        return next((line for line in choices if self.length(line) <= self.width), choices[-1])

    def wrapped(self, *phrases: Phrase) -> list[list[Phrase]]:
        lines: list[list[Phrase]] = [[]]
        x = 0
        for text, ink in phrases:
            for word in re.findall(r"\n|[^ \n]+ *| +", self.name_keys(text)):
                if word == "\n" or (x and x + self.measure(word.rstrip(" ")) > self.width):
                    lines.append([])
                    x = 0
                if word != "\n" and (x or word.strip()):
                    size = max(1, self.width if word.isascii() else self.width // 2)
                    while self.measure(word.rstrip(" ")) > max(self.width, 2):  # such as a path
                        lines[-1].append((word[:size], ink))
                        lines.append([])
                        word = word[size:]
                    lines[-1].append((word, ink))
                    x += self.measure(word)
        return [[*line[:-1], (line[-1][0].rstrip(" "), line[-1][1])] for line in lines if line]

    def prose(self, y: int, *phrases: Phrase) -> int:
        """Returns the y that follows it."""
        lines = self.wrapped(*phrases)
        for line in lines:
            self.line(0, y, *line)
            y += 1
        return y

    def paragraph(self, y: int, text: str, ink: str = "") -> int:
        return self.prose(y, (text, ink))

    def framed(self, title: str, *notes: str) -> "Canvas":
        """Draw a border with a title and the first note that fits, and return the inside."""
        across = "─" * (self.width - 2)
        self.put(0, 0, f"╭{across}╮", "frame")
        self.put(0, self.height - 1, f"╰{across}╯", "frame")
        for y in range(1, self.height - 1):
            self.put(0, y, "│", "frame")
            self.put(self.width - 1, y, "│", "frame")
        top = self.part(1, 0, self.width - 2, 1)
        rest = top.columns_from(top.write(1, 0, f" {title} ", "bold") if title else 0)
        for note in filter(None, notes):
            if self.measure(note) + 3 <= rest.width:
                rest.right(0, f" {note} ", "dim", margin=1)
                break
        return self.part(2, 1, self.width - 4, self.height - 2)

    def point_out(self) -> None:
        """Make its border heavy, keeping any words on it."""
        heavy = dict(zip("╭╮╰╯─│-|", "┏┓┗┛━┃=#", strict=True))
        for y in range(self.height):
            edge = range(self.width) if y in (0, self.height - 1) else (0, self.width - 1)
            for x in edge:
                if self.ink_at(x, y) == "frame":
                    self.put(x, y, heavy.get(self.char_at(x, y), "+"), "pointer")

    def length(self, phrases: Sequence[Phrase]) -> int:
        return sum(self.measure(text) for text, _ in phrases)

    def measure(self, text: str) -> int:
        return len(self._cells(text))

    def rows(self) -> Iterator[list[Segment]]:
        return map(self.row, range(self.height))

    def row(self, y: int, paper: Style | None = None) -> list[Segment]:
        chars, segments, x = self.chars[y], [], 0
        for ink, run in groupby(self.inks[y]):
            stop = x + len(list(run))
            segments.append(Segment("".join(chars[x:stop]), self.terminal.style(ink, paper)))
            x = stop
        return segments

    def __str__(self) -> str:
        return "\n".join("".join(chars).rstrip() for chars in self.chars)

    def _cells(self, text: str) -> list[str]:
        text = self.terminal.spell(printable(text.replace(TIE, " ")))
        if text.isascii():
            return list(text)
        cells: list[str] = []
        for char in unicodedata.normalize("NFC", text):
            cells += [char, ""][: cell_len(char)]  # a wide character takes two cells
        return cells

    def _set(self, x: int, y: int, cells: Sequence[str], ink: str | None) -> None:
        if not 0 <= y < self.height or x >= self.width:
            return
        if x < 0 or x + len(cells) > self.width:
            cut = cells[max(0, -x) : self.width - x]
            halved = len(cut) < len(cells) and x >= 0 and not cells[len(cut)]
            cells, x = [*cut[:-1], " "] if halved else cut, max(0, x)
        span, y = slice(self.left + x, self.left + x + len(cells)), self.top + y
        row = self.chars[y]
        if cells and not row[span.start]:  # half of a wide character cannot stay
            row[span.start - 1] = " "
        if cells and row[span.stop : span.stop + 1] == [""]:
            row[span.stop] = " "
        row[span] = cells
        if ink is not None:
            self.inks[y][span] = [ink] * len(cells)
