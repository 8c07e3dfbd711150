"""What a screen may ask of the application."""

from collections.abc import Awaitable
from typing import Protocol

from rich.segment import Segment
from textual.screen import Screen
from textual.widget import Widget

from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.session.playback.player import Player
from tdtui.session.playback.snapshot import Snapshot
from tdtui.ui.keys import Keys


class Host(Protocol):
    player: Player
    snapshot: Snapshot
    terminal: TerminalStyle
    keys: Keys
    notice: str  # shown until the next key

    def tell(self, message: str) -> None: ...

    def open(self, screen: Screen[None]) -> Awaitable[None]: ...

    def close_screen(self) -> None: ...

    def leave(self) -> None: ...

    def next_theme(self) -> None: ...

    def redraw(self) -> None: ...

    def keeping_up(self) -> bool: ...

    def send_rows(self, widget: Widget, rows: dict[int, list[Segment]]) -> bool: ...
