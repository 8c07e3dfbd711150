"""The application: it connects the player to whichever screen is in front."""

from time import monotonic

from textual import events
from textual.binding import Binding

from tdtui.drawing.look import Look
from tdtui.session.player import Player
from tdtui.session.snapshot import Snapshot, take_snapshot
from tdtui.text import printable
from tdtui.ui.config import THEMES, Config
from tdtui.ui.keys import keymap
from tdtui.ui.screens.dashboard import Dashboard
from tdtui.ui.screens.key_screen import KeyScreen
from tdtui.ui.screens.main import MainScreen
from tdtui.ui.terminal.linked_app import LinkedApp

RESTS = 6  # times as long as a frame took to draw, until the next: so a key seldom finds us busy


class Simulator(LinkedApp):
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours is a `Picker`, like every other list
    BINDINGS = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self, player: Player, config: Config, ascii: bool = False, look: Look | None = None
    ) -> None:
        super().__init__(ascii, look)
        self.player, self.config = player, config
        self.keys = keymap(config.keys)
        self.theme = THEMES[config.theme]
        self.animation_level = "none"
        self._rested = 0.0
        self.notice = ""  # shown until the next key
        self.snapshot = take_snapshot(player.session, self.reach(), solving=False)

    def get_default_screen(self) -> MainScreen:
        return MainScreen(self)

    def on_ready(self) -> None:
        self.run_worker(self.player.run(self))

    async def on_event(self, event: events.Event) -> None:
        """Keys are acted on here, one after another, so that typing ahead is safe."""
        if isinstance(event, events.Key) and not event.is_forwarded:
            if self.notice:
                self.tell("")
            screen = self.screen
            if isinstance(screen, KeyScreen) and await screen.press(event):
                return
        await super().on_event(event)

    # What the player asks of its audience

    def show(self, snapshot: Snapshot) -> None:
        started, self.snapshot = monotonic(), snapshot
        self.repaint()
        self._rested = started + RESTS * (monotonic() - started)

    def tell(self, message: str) -> None:
        message = printable(message)
        self.notice = (
            message[:1].upper() + message[1:] if message.split(" ")[0].isalpha() else message
        )
        self.repaint()

    def keeping_up(self) -> bool:
        return self.link.keeping_up() and monotonic() > self._rested

    def reach(self) -> tuple[int, int]:
        width, height = self.size
        return max(4, height - 8), max(4, width // 4)  # of cells at their smallest

    def repaint(self) -> None:
        if self.screen_stack and isinstance(self.screen, Dashboard):
            self.screen.painting.repaint()
