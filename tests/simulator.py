"""The simulator with no terminal, driven key by key."""

import asyncio
from contextlib import asynccontextmanager

from helpers import run_of
from textual import events
from textual.keys import _character_to_key

from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.session.playback.player import Player
from tdtui.session.setup import new_session
from tdtui.ui.app import Simulator
from tdtui.ui.config import read_config
from tdtui.worlds.catalog import find_world


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.player = app, pilot, app.player

    @property
    def session(self):
        return self.player.session

    @property
    def run(self):
        return run_of(self.session)

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def send(self, key):
        """Returns once the app has taken the key, which the player may still be working on."""
        character = key if len(key) == 1 else {"space": " "}.get(key)
        self.app.post_message(
            events.Key(_character_to_key(key) if len(key) == 1 else key, character)
        )
        taken = asyncio.Event()
        if self.app.call_later(taken.set):
            await asyncio.wait_for(taken.wait(), 30)

    async def press(self, *keys):
        for key in keys:
            await self.send(key)
        await self.settle()

    async def enter(self, key, text):
        """Open a dialog, type, and press Enter."""
        await self.press(key, *text, "enter")

    async def settle(self):
        await asyncio.wait_for(self.player.idle.wait(), 60)
        await self.pilot.pause(0)

    async def see(self, wanted):
        for _ in range(3000):
            if wanted() if callable(wanted) else wanted in self.text:
                return
            await asyncio.sleep(0.01)
        raise AssertionError(f"waited for {wanted}, and saw\n{self.text}")


def simulator(world="cliff", size=(80, 24), race=(), terminal=None, **settings):
    return watching(new_session(find_world(world), {"seed": 1} | settings, race), size, terminal)


@asynccontextmanager
async def watching(session, size=(80, 24), terminal=None):
    player = Player(session)
    app = Simulator(player, read_config(), terminal=terminal or TerminalStyle())
    try:
        async with app.run_test(size=size) as pilot:
            user = User(app, pilot)
            await user.settle()
            yield user
    finally:
        player.close()
