"""Random keys, clicks and resizes. TDTUI_SHAKE sets how many."""

import asyncio
import os
import random
from pathlib import Path

import pytest
from helpers import assert_same_state, run_of
from simulator import simulator
from textual import events
from textual.geometry import Size

from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.session.saving import store
from tdtui.session.saving.opening import open_run
from tdtui.ui.screens.dialogs import Dialog
from tdtui.worlds.catalog import find_world

EVENTS = int(os.environ.get("TDTUI_SHAKE", 900))
KEYS = [*"nnnneebbB+-aAswEmcvvtLfSoT?ugrR1234567890hjkl#", "space", "space", "enter", "tab"]
KEYS += [*"NNNNppdPGi."]
KEYS += ["up", "down", "left", "right", "escape", "escape", "ctrl+p"]
TYPED = [
    *"0123.-aenk/[é日",
    "backspace",
    "tab",
    "up",
    *["down"] * 6,
    *["enter"] * 5,
    *["escape"] * 2,
]
SIZES = [(60, 16), (61, 17), (80, 24), (80, 24), (79, 23), (100, 30), (160, 48), (200, 60), (9, 3)]
LOOKS = [
    TerminalStyle(),
    TerminalStyle(ascii=True, colours=0),
    TerminalStyle(colours=16),
]


def first_world(seed):
    """Also of the kinds that no menu offers."""
    Path("t.csv").write_text(
        "s,a,s',r\nA,go,B,1\nA,jump,C,0\nB,wait,B,-1\nB,go,C,2\nC,back,A,0\nC,go,D,5"
    )
    others = [("MountainCar", {"bins": 9}), ("Taxi", {"mask": True}), ("t.csv", {})]
    name, options = [*[("cliff", {})] * 3, *others][seed]
    return find_world(name, options=options)


@pytest.mark.parametrize("seed", range(6))
async def test_no_crash_no_hang_and_no_lost_run(seed):
    draw = random.Random(seed + EVENTS)
    async with simulator(first_world(seed), terminal=LOOKS[seed % 3]) as user:
        app = user.app
        app.exit = lambda *_, **__: None  # the palette can quit, and we want to go on
        for _ in range(EVENTS // 6):
            luck = draw.random()
            if luck < 0.04:
                size = Size(*draw.choice(SIZES))
                app.post_message(events.Resize(size, size))
            elif luck < 0.08:
                x, y = (draw.randrange(side) for side in app.screen.size)
                app.post_message(events.MouseDown(None, x, y, 0, 0, 1, False, False, False))
            elif luck < 0.1 and seed < 3:
                for key in ["escape", "w", *["down"] * draw.randrange(16), "enter"]:
                    await user.send(key)
            else:
                await user.send(draw.choice(TYPED if isinstance(app.screen, Dialog) else KEYS))
            await asyncio.sleep(0.004)
            assert app.is_running
        user.player.stop_job_or(lambda _: None)
        await asyncio.sleep(0.6)
        user.player.pause_and(lambda session: session.switch("sarsa"))
        user.player.pause_and(lambda session: session.go_to(session.step + 1))
        await user.settle()
    resumed = open_run(store.find_save(""), user.player.code)
    assert resumed.step == user.session.step
    if resumed.source.timeline.replayable:
        assert_same_state(run_of(resumed).captured(), user.run.captured())
