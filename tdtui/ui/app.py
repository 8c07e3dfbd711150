"""The application: it connects the player to whichever screen is in front."""

from collections.abc import Awaitable, Callable
from time import monotonic

from textual import events
from textual.binding import Binding
from textual.screen import Screen

from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.session.playback.player import Player
from tdtui.session.playback.snapshot import Snapshot, take_snapshot
from tdtui.text import printable
from tdtui.ui.config import THEMES, Config, save_theme
from tdtui.ui.keys import Keys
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
        self,
        player: Player,
        config: Config,
        ascii: bool | None = None,
        terminal: TerminalStyle | None = None,
    ) -> None:
        super().__init__(ascii, terminal)
        self.player, self.config = player, config
        self.keys = Keys(config.keys)
        self.theme = THEMES[config.theme]
        self.animation_level = "none"
        self._rested = 0.0
        self.notice = ""  # shown until the next key
        self.snapshot = take_snapshot(player.session, self.extent(), solving=False)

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
        message = printable(self.keys.named_in(message))
        begins_with_a_word = message.split(" ")[0].isalpha()  # and not with a file's name
        self.notice = message[:1].upper() + message[1:] if begins_with_a_word else message
        self.repaint()

    def ask(self, go_on: Callable[[], None]) -> None:
        from tdtui.ui.screens.save_menus import not_saved

        if isinstance(self.screen, Dashboard):
            self.push_screen(not_saved(self, go_on))

    def keeping_up(self) -> bool:
        return self.link.keeping_up() and monotonic() > self._rested

    def extent(self) -> tuple[int, int]:
        width, height = self.size
        return max(4, height - 8), max(4, width // 4)  # of cells at their smallest

    # What screens ask of their host

    def open(self, screen: Screen[None]) -> Awaitable[None]:
        return self.push_screen(screen)

    def close_screen(self) -> None:
        self.pop_screen()
        self.link.frames.forget()  # in case anything else has written to the terminal

    def leave(self) -> None:
        self.exit()

    def next_theme(self) -> None:
        names = list(THEMES)
        self.config.theme = names[(names.index(self.config.theme) + 1) % len(names)]
        self.theme = THEMES[self.config.theme]
        self.tell(f"Theme: {self.config.theme}")
        save_theme(self.config.theme)

    def repaint(self) -> None:
        if self.screen_stack and isinstance(self.screen, Dashboard):
            self.screen.painting.repaint()
