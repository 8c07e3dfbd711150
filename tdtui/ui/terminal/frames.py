"""What the terminal shows and what it should show, and the few bytes between the two."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count
from operator import ne

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from tdtui.drawing.terminal_style import TerminalStyle, plain

Cell = tuple[str, str]  # a character, and the codes of its style; "" continues a wide character
BLANK: Cell = (" ", "")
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
        pen = ""
        for y in sorted(self._dirty):
            wanted, shown = self._wanted[y], self._shown[y]
            cursor = -WORTH_A_JUMP
            for x in compress(count(), map(ne, wanted, shown)):
                start = x - (x > 0 and not wanted[x][0])
                if start < cursor:
                    continue
                if cursor < 0:
                    out.append(f"\x1b[{y + 1};{start + 1}H")
                elif start - cursor >= WORTH_A_JUMP or any(
                    c != pen for _, c in wanted[cursor:start]
                ):
                    out.append(f"\x1b[{start + 1}G" if start > cursor else "")
                else:
                    start = cursor
                cursor = x + 1 + (x + 1 < len(wanted) and not wanted[x + 1][0])
                for char, codes in wanted[start:cursor]:
                    if codes != pen:
                        out.append(f"\x1b[0;{codes}m" if codes else "\x1b[m")
                        pen = codes
                    out.append(char)
            self._shown[y] = list(wanted)
        self._dirty.clear()
        return "".join(out) + ("\x1b[m" if pen else "")


@lru_cache(maxsize=4096)
def _cells(text: str, codes: str, ascii: bool) -> tuple[Cell, ...]:
    cells: list[Cell] = []
    for char in text:
        width = cell_len(char) if char.isprintable() else 0
        halves = [plain(char), " "] if ascii else [char, ""]
        cells += [(half, codes) for half in halves[:width]]
    return tuple(cells)


@lru_cache(maxsize=1024)
def _codes(style: Style | None, colours: int) -> str:
    if not style:
        return ""
    system = ColorSystem.EIGHT_BIT if colours == 256 else ColorSystem.STANDARD
    flags = {"1": style.bold, "2": style.dim, "4": style.underline, "7": style.reverse}
    codes = [code for code, on in flags.items() if on]
    for colour, foreground in ((style.color, True), (style.bgcolor, False)):
        if colours and colour and not colour.is_default:
            codes += colour.downgrade(system).get_ansi_codes(foreground)
    return ";".join(codes)
