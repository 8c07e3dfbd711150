"""What the commands print."""

import io
import sys
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from tdtui.text import printable

if TYPE_CHECKING:
    from rich.console import Console

    from tdtui.drawing.canvas import Canvas
    from tdtui.drawing.terminal_style import TerminalStyle
    from tdtui.experiments.chart import Plot


def print_json(value: Any) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(value, enc_hook=lambda x: x.tolist()) + b"\n")


@cache
def console() -> "Console":
    from rich.console import Console

    class Plain(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    return Plain(markup=False, emoji=False, highlight=False)


_ascii: bool | None = None


def choose_characters(ascii: bool | None) -> None:
    """With None, the locale decides."""
    global _ascii
    _ascii = ascii
    if ascii is False and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def terminal() -> "TerminalStyle":
    from tdtui.drawing.terminal_style import detect_style

    return detect_style(console().color_system, _ascii)


def say(text: str = "", ink: str = "") -> None:
    console().print(terminal().spell(printable(text)), style=terminal().style(ink))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], numbers: bool = True) -> None:
    """The first column is text. The others are aligned as numbers, unless `numbers` is false."""
    from rich.table import Table
    from rich.text import Text

    style = terminal()
    table = Table(box=None, pad_edge=False, header_style=style.style("dim"))
    for index, name in enumerate(header):
        justify: Any = "right" if numbers and index else "left"
        table.add_column(style.spell(name), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(style.spell(printable(cell))) for cell in row))
    console().print(table)


def print_canvas(canvas: "Canvas") -> None:
    from rich.segment import SegmentLines

    console().print(SegmentLines(canvas.rows(), new_lines=True), end="")


def print_plots(plots: Sequence["Plot"]) -> None:
    from tdtui.drawing.canvas import Canvas
    from tdtui.drawing.plots import draw_plot, height_for

    for plot in plots:
        canvas = Canvas(min(console().width, 120), height_for(plot, 18), terminal())
        draw_plot(canvas, plot)
        say()
        print_canvas(canvas)
