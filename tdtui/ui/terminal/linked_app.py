"""A Textual app whose frames go through our link.

This module and `driver` are the only ones that use private parts of Textual.
"""

import asyncio
import os
import traceback
from contextlib import suppress
from typing import Any

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen
from textual.widget import Widget

from tdtui.drawing.terminal_style import TerminalStyle, detect_style
from tdtui.ui.terminal.frames import Frames
from tdtui.ui.terminal.link import Link


class LinkedApp(App[None]):
    def __init__(self, ascii: bool | None = None, terminal: TerminalStyle | None = None) -> None:
        super().__init__()
        with suppress(OSError):  # or the first frame would go by $COLUMNS and $LINES
            width, height = os.get_terminal_size(0)
            self.console.size = width or 80, height or 24
        self.terminal = terminal or detect_style(self.console.color_system, ascii)
        self.link = Link(Frames(self.terminal), self._send)
        self._retry: asyncio.TimerHandle | None = None

    def get_driver_class(self) -> type[Driver]:
        if os.name == "nt":
            return super().get_driver_class()
        from tdtui.ui.terminal.driver import PatientDriver

        return PatientDriver

    def _display(self, screen: Screen[Any], renderable: Any) -> None:
        if self.is_headless or not isinstance(renderable, LayoutUpdate | ChopsUpdate):
            return super()._display(screen, renderable)
        if self._batch_count or not self._running:
            return None
        frames = self.link.frames
        if frames.size != screen.outer_size:
            frames.resize(*screen.outer_size)
            renderable = screen._compositor.render_full_update()
        if isinstance(renderable, LayoutUpdate):
            for y, strips in enumerate(renderable.strips, renderable.region.y):
                frames.paint(renderable.region.x, y, (s for strip in strips for s in strip))
        else:
            for y in {y for y, _, _ in renderable.spans}:
                for x, strip in renderable.chops[y].items():
                    frames.paint(x, y, strip or ())
        return self.flush_link()

    def send_rows(self, widget: Widget, rows: dict[int, list[Segment]]) -> bool:
        """The short way, for a widget that fills the screen. Returns whether it could be taken."""
        if self._batch_count or not widget.screen.is_active or widget.size != self.link.frames.size:
            return False
        for y, segments in rows.items():
            self.link.frames.paint(0, y, segments)
        self.flush_link()
        return True

    def _fatal_error(self) -> None:
        """Textual's own report prints every local variable, which here means whole tables."""
        self.panic(Text(traceback.format_exc()))

    def redraw(self) -> None:
        self.link.frames.forget()
        if not self.is_headless:
            self.flush_link()

    def flush_link(self) -> None:
        if self._retry:
            self._retry.cancel()
        if not self.link.flush():
            self._retry = asyncio.get_running_loop().call_later(0.02, self.flush_link)

    def _send(self, data: str) -> None:
        assert self._driver
        self._driver.write(data)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.CursorPosition):  # from Textual's own driver, as on Windows
            self.link.replied()
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        await super().on_event(event)
        if typed and (field := self.focused):
            # A slow link delivers keys in clumps, and Enter must not overtake the text before it.
            taken = asyncio.get_running_loop().create_future()
            if field.call_later(taken.set_result, None):
                await asyncio.wait([taken], timeout=1)
