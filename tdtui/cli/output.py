"""What the commands print and write."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec

from tdtui.errors import BadInput
from tdtui.files import atomic_write
from tdtui.text import printable

if TYPE_CHECKING:
    from rich.console import Console

    from tdtui.drawing.canvas import Canvas
    from tdtui.drawing.look import Look
    from tdtui.experiments.chart import Chart, Plot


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


def look() -> "Look":
    from tdtui.drawing.look import detect_look

    return detect_look(console().color_system)


def say(text: str = "", ink: str = "") -> None:
    console().print(look().spell(printable(text)), style=look().style(ink))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], numbers: bool = True) -> None:
    """The first column is text. The others are aligned as numbers, unless `numbers` is false."""
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style=look().style("dim"))
    for index, name in enumerate(header):
        justify: Any = "right" if numbers and index else "left"
        table.add_column(look().spell(name), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(look().spell(printable(cell))) for cell in row))
    console().print(table)


def print_canvas(canvas: "Canvas") -> None:
    from rich.segment import SegmentLines

    console().print(SegmentLines(canvas.rows(), new_lines=True), end="")


def print_plots(plots: Sequence["Plot"]) -> None:
    from tdtui.drawing.canvas import Canvas
    from tdtui.drawing.plots import draw_plot, height_for

    for plot in plots:
        canvas = Canvas(min(console().width, 120), height_for(plot, 18), look())
        draw_plot(canvas, plot)
        say()
        print_canvas(canvas)


@contextmanager
def working() -> Iterator[Callable[[float], None]]:
    """Around long work. Gives a function to report progress to, which goes to standard error,
    as does anything that a user's own code prints."""
    started = monotonic()
    live = sys.stderr.isatty()
    due = started + (1 if live else 2)

    def report(share: float) -> None:
        nonlocal due
        if (now := monotonic()) < due:
            return
        due = now + (0.2 if live else 5)
        left = (
            f"about {_clock((now - started) * (1 - share) / share)} left" if share else "starting"
        )
        bar = ("#" * int(share * 24)).ljust(24, "-")
        line = f"[{bar}] {share:4.0%}  {_clock(now - started)} so far, {left}"
        print(f"\r{line:79}" if live else line, end="" if live else "\n", file=sys.stderr)

    try:
        with redirect_stdout(sys.stderr):
            yield report
    finally:
        if live and monotonic() > started + 1:
            print(f"\r{'':79}\r", end="", file=sys.stderr)


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes}:{seconds:02}"


class Exports(ExitStack):
    """The files of --csv and --plot. They are opened before the work, so that a bad path costs no
    waiting, and they appear only if all goes well."""

    def __init__(self, args: argparse.Namespace) -> None:
        super().__init__()
        self.args = args

    def __enter__(self) -> "Exports":
        args = self.args
        self.kind = Path(args.plot or "").suffix.lower().lstrip(".")
        if args.plot is not None and self.kind not in ("png", "svg"):
            raise BadInput(f"--plot writes .png or .svg, so it cannot write {args.plot}")
        read = [getattr(args, name, None) or "" for name in ("world", "algo")]
        taken = {os.path.realpath(path) for path in read if os.path.isfile(path)}
        for path in filter(None, (args.csv, args.plot, getattr(args, "trace", None))):
            if os.path.realpath(path) in taken:
                raise BadInput(f"{path} is named twice, and writing it would overwrite the other")
            taken.add(os.path.realpath(path))
        with ExitStack() as opened:
            self.csv, self.plot = (
                None if path is None else opened.enter_context(atomic_write(Path(path)))
                for path in (args.csv, args.plot)
            )
            self.push(opened.pop_all())
        return self

    def write(self, table: Callable[[BinaryIO], None], chart: Callable[[], "Chart"]) -> None:
        if self.csv:
            table(self.csv)
        if self.plot:
            from tdtui.drawing.image import write_image

            write_image(self.plot, chart(), self.kind)
