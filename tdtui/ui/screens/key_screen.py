"""A screen that maps keys to its own methods."""

from collections.abc import Callable
from inspect import isawaitable

from textual import events
from textual.screen import Screen

from tdtui.errors import BadInput
from tdtui.ui.host import Host

Handler = Callable[[], object]


class KeyScreen(Screen[None], inherit_bindings=False):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host

    def handlers(self) -> dict[str, Handler]:
        """By key. Each action in the registry that this screen has a method for gets its keys."""
        return {
            key: getattr(self, f"action_{name}")
            for name, keys in self.host.keys.of_action.items()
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
            if isawaitable(result := handler()):
                await result
        except BadInput as error:
            self.host.tell(str(error))

    async def open(self, screen: Screen[None]) -> None:
        await self.host.open(screen)

    def close(self) -> None:
        if self.is_active:
            self.host.close_screen()

    def action_quit(self) -> None:
        self.host.leave()

    def action_redraw(self) -> None:
        self.host.redraw()
