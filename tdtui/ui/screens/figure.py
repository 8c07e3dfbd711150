"""A figure from the book, drawn from the first runs and sharpening as more arrive."""

import asyncio
from contextlib import closing
from time import monotonic

from textual.app import ComposeResult

from tdtui.background import in_background
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.plots import draw_plot, height_for
from tdtui.experiments.chart import Chart
from tdtui.experiments.figures.figure import Figure
from tdtui.text import plural
from tdtui.ui.host import Host
from tdtui.ui.painting import Painting
from tdtui.ui.screens.key_screen import KeyScreen

REDRAW = 0.25  # seconds
ROOMY = 17  # rows that a plot needs


class FigureScreen(KeyScreen):
    def __init__(self, host: Host, kind: type[Figure]) -> None:
        super().__init__(host)
        self.kind = kind
        self.painting = Painting(self.draw, host)
        self.chart: Chart | None = None
        self.share, self.page = 0.0, 0
        self.cancelled = False

    def compose(self) -> ComposeResult:
        yield self.painting

    def on_mount(self) -> None:
        self.run_worker(self.watch_the_work())

    def on_unmount(self) -> None:
        self.cancelled = True

    async def watch_the_work(self) -> None:
        working = asyncio.wrap_future(in_background(self.work))
        while not working.done():
            await asyncio.wait([working], timeout=REDRAW / 2)
            if working.done() or self.host.keeping_up():
                self.painting.repaint()
        working.result()

    def work(self) -> None:
        figure, due = self.kind(), monotonic() + REDRAW / 2
        with closing(figure.work(preview=True)) as work:
            for share in work:
                if self.cancelled:
                    return
                if monotonic() > due:
                    self.chart, self.share = figure.chart(), min(share, 0.999)
                    due = monotonic() + REDRAW
        self.chart, self.share = figure.chart(), 1.0

    def draw(self, canvas: Canvas) -> None:
        inside = canvas.framed(self.kind.title)
        chart, bottom = self.chart, canvas.height - 1
        notice = len(inside.wrapped((self.kind.notice, "")))
        inside.paragraph(inside.height - notice, self.kind.notice)
        area = inside.part(0, 0, inside.width, inside.height - notice)
        paging = ""
        if chart:
            plots = chart.plots
            if sum(height_for(plot, ROOMY) - 3 for plot in plots) > area.height and plots[1:]:
                key, page = self.host.keys.shown("layer"), self.page % len(plots) + 1
                paging = f"{key} plot {page} of {len(plots)} · "
                plots = [plots[self.page % len(plots)]]
            fixed = [height_for(plot, 0) for plot in plots]
            each, y = (area.height - sum(fixed)) // max(1, fixed.count(0)), 0
            for plot, height in zip(plots, fixed, strict=True):
                draw_plot(area.part(0, y, area.width, height or each), plot)
                y += height or each
            runs = plural(chart.settings["runs"], "run")
            done = runs if self.share == 1 else f"{int(100 * self.share)}% of {runs}"
            export = " · to export: tdtui figure" if self.share == 1 and not paging else ""
            canvas.write(2, bottom, f" {done} · seed {chart.settings['seed']}{export} ", "dim")
        leaving = "closes" if self.share == 1 else "cancels"
        canvas.right(bottom, f" {paging}esc {leaving} ", "bold", margin=2)

    def action_layer(self) -> None:
        self.page += 1
        self.painting.repaint()

    action_right = action_left = action_next_lane = action_layer
    action_dismiss_top = KeyScreen.close
