"""What the terminal shows and what it should show, and the few bytes between the two."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from tdtui.drawing.terminal_style import TerminalStyle, plain


class Pen(NamedTuple):
    """A style, as the terminal's own codes."""

    flags: tuple[str, ...] = ()
    ink: str = ""
    paper: str = ""


PLAIN = Pen()
UNDERLINE, REVERSE = "4", "7"
Cell = tuple[str, Pen]  # the character "" continues a wide one
BLANK: Cell = (" ", PLAIN)
WORTH_A_JUMP = 5  # fewer unchanged cells than this are cheaper to send again


class Frames:
    def __init__(self, terminal: TerminalStyle) -> None:
        self.terminal = terminal
        self.resize(0, 0)

    def resize(self, width: int, height: int) -> None:
        self.size = width, height
        self._wanted = [[BLANK] * width for _ in range(height)]
        self.forget()

    def forget(self) -> None:
        """The terminal may hold anything."""
        self._shown: list[list[Cell]] | None = None
        self._dirty = set(range(len(self._wanted)))

    def paint(self, x: int, y: int, segments: Iterable[Segment]) -> None:
        cells: list[Cell] = []
        for text, style, _ in segments:
            cells += _cells(text, _codes(style, self.terminal.colours), self.terminal.ascii)
        if y < len(self._wanted):
            cells = cells[: max(0, self.size[0] - x)]
            self._wanted[y][x : x + len(cells)] = cells
            self._dirty.add(y)

    def difference(self) -> str:
        """What to send, which then counts as shown."""
        out = []
        if self._shown is None:
            self._shown = [[BLANK] * len(row) for row in self._wanted]
            out.append("\x1b[0m\x1b[2J")
        pen = PLAIN
        for y in sorted(self._dirty):
            wanted, shown = self._wanted[y], self._shown[y]
            cursor = -WORTH_A_JUMP
            for x in compress(count(), map(ne, wanted, shown)):
                start = x - (x > 0 and not wanted[x][0])
                if start < cursor:
                    continue
                if cursor < 0:
                    out.append(f"\x1b[{y + 1};{start + 1}H")
                elif start - cursor >= WORTH_A_JUMP or not all(
                    codes == pen or (char == " " and codes == _paper(pen))
                    for char, codes in wanted[cursor:start]
                ):
                    out.append(f"\x1b[{start + 1}G" if start > cursor else "")
                else:
                    start = cursor
                cursor = x + 1 + (x + 1 < len(wanted) and not wanted[x + 1][0])
                for char, codes in wanted[start:cursor]:
                    if codes != pen and not (char == " " and _paper(codes) == _paper(pen)):
                        out.append(_change(pen, codes))
                        pen = codes
                    out.append(char)
            self._shown[y] = list(wanted)
        self._dirty.clear()
        return "".join(out) + ("\x1b[m" if pen != PLAIN else "")


@lru_cache(maxsize=4096)
def _cells(text: str, codes: Pen, ascii: bool) -> tuple[Cell, ...]:
    cells: list[Cell] = []
    for char in re.sub(r"\s", " ", text):  # such as one that does not break
        width = cell_len(char) if char.isprintable() else 0
        halves = [plain(char), " "] if ascii else [char, ""]
        cells += [(half, _paper(codes) if half == " " else codes) for half in halves[:width]]
    return tuple(cells)


@lru_cache(maxsize=1024)
def _codes(style: Style | None, colours: int) -> Pen:
    if not style:
        return PLAIN
    system = ColorSystem.EIGHT_BIT if colours == 256 else ColorSystem.STANDARD
    flags = {"1": style.bold, "2": style.dim, UNDERLINE: style.underline, REVERSE: style.reverse}
    ink, paper = (
        ";".join(colour.downgrade(system).get_ansi_codes(foreground))
        if colours and colour and not colour.is_default
        else ""
        for colour, foreground in ((style.color, True), (style.bgcolor, False))
    )
    return Pen(tuple(code for code, on in flags.items() if on), ink, paper)


@lru_cache(maxsize=1024)
def _paper(pen: Pen) -> Pen:
    """As much of a style as shows in a space."""
    return pen if UNDERLINE in pen.flags or REVERSE in pen.flags else Pen(paper=pen.paper)


@lru_cache(maxsize=4096)
def _change(old: Pen, new: Pen) -> str:
    """The shorter of starting afresh and sending only what differs."""
    codes = ";".join(filter(None, ["0", *new.flags, new.ink, new.paper])) if new != PLAIN else ""
    if set(old.flags) <= set(new.flags):
        changes = [flag for flag in new.flags if flag not in old.flags]
        changes += [new.ink or "39"] if new.ink != old.ink else []
        changes += [new.paper or "49"] if new.paper != old.paper else []
        codes = min(codes, ";".join(changes), key=len)
    return f"\x1b[{codes}m"
