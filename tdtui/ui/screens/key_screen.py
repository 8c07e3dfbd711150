"""A screen that maps keys to its own methods."""

from collections.abc import Callable
from inspect import iscoroutine
from typing import TYPE_CHECKING

from textual import events
from textual.screen import Screen

from tdtui.errors import BadInput

if TYPE_CHECKING:
    from tdtui.ui.app import Simulator

Handler = Callable[[], object]


class KeyScreen(Screen[None], inherit_bindings=False):
    def __init__(self, simulator: "Simulator") -> None:
        super().__init__()
        self.simulator = simulator

    def handlers(self) -> dict[str, Handler]:
        """By key. Each action in the registry that this screen has a method for gets its keys."""
        return {
            key: getattr(self, f"action_{name}")
            for name, keys in self.simulator.keys.items()
            if hasattr(self, f"action_{name}")
            for key in keys
        }

    async def press(self, event: events.Key) -> bool:
        """Returns whether the key meant anything here."""
        handlers = self.handlers()
        handler = handlers.get((event.is_printable and event.character) or "") or handlers.get(
            event.key
        )
        if handler:
            await self.attempt(handler)
        return handler is not None

    async def attempt(self, handler: Handler) -> None:
        try:
            if iscoroutine(result := handler()):
                await result
        except BadInput as error:
            self.simulator.tell(str(error))

    async def open(self, screen: Screen[None]) -> None:
        await self.simulator.push_screen(screen)

    def close(self) -> None:
        if self.is_active:
            self.simulator.pop_screen()

    def action_quit(self) -> None:
        self.simulator.exit()
