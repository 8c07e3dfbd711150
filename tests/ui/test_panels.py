import os
import random
import time

import numpy as np
import pytest
from helpers import finish, grid, mdp
from rich.cells import cell_len

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import fit, robust_range
from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.learning.catalog import METHODS
from tdtui.planning.sweeps import PLANNERS
from tdtui.session.playback.snapshot import take_snapshot
from tdtui.session.setup import new_session
from tdtui.ui.keys import Keys
from tdtui.ui.panels.dashboard import Chrome, draw_dashboard
from tdtui.ui.panels.world.board import Camera
from tdtui.ui.panels.world.layers import LAYERS
from tdtui.worlds.catalog import find_world
from tdtui.worlds.names import BUILT_IN, FROM_GYMNASIUM

SCENES = int(os.environ.get("TDTUI_SHAKE", 600)) // 150
WORLDS = {name: name for name in [*BUILT_IN, *FROM_GYMNASIUM]} | {
    "one cell": grid("S", "max_steps = 5"),
    "huge rewards": grid("S.G/.C.", 'step_reward = -1e15\nmoves = "king-stay"'),
    "wide": grid("S" + "." * 1100 + "G", "slip = 0.1"),
    "large": grid("/".join(["." * 60] * 29 + ["." * 30 + "S" + "." * 28 + "G"])),
    "wide names": mdp(
        ("日本語" * 20, "行く", "end", 1), ("日本語" * 20, "", "end", 0), start="日本語" * 20
    ),
    "many states": mdp(
        *((s, "on", s + 1 if s < 1199 else "end", -1) for s in range(1200)), start=0
    ),
    "many actions": mdp(*(("A", a, "end", a) for a in range(70))),
}


@pytest.mark.parametrize("name", WORLDS)
def test_any_scene_fills_any_screen_exactly(name):
    draw, world = random.Random(name), find_world(WORLDS[name])
    for _ in range(SCENES):
        algo = draw.choice([*METHODS, *PLANNERS] if world.model else [*METHODS])
        race = draw.sample([*METHODS], draw.choice([0, 0, 0, 2, 3, 4]))
        session = new_session(world, {"algo": algo, "alpha": 0.05, "gamma": 0.9, "seed": 1}, race)
        finish(session.go_to(draw.choice([0, 1, 7, 300])))
        for layer in LAYERS:
            view = session.view
            view.layer, view.truth = layer, draw.random() < 0.4
            view.cursor = draw.choice([None, draw.randrange(world.states)])
            take_snapshot(session, (1, 1))
            time.sleep(0.005)  # so that the exact answer is often there
            snapshot = take_snapshot(session, (draw.randint(4, 60), draw.randint(4, 50)))
            terminal = TerminalStyle(draw.random() < 0.3, draw.choice([0, 16, 256]))
            canvas = Canvas(draw.randint(60, 220), draw.randint(16, 64), terminal)
            draw_dashboard(
                canvas, snapshot, Chrome(False, "", "", [], Keys()), [Camera() for _ in "1234"]
            )
            assert {cell_len("".join(row)) for row in canvas.chars} == {canvas.width}
            assert "paused" in str(canvas)
            assert str(canvas).isascii() or not terminal.ascii


@pytest.mark.parametrize(
    ("value", "width", "text"),
    [
        (-7.904, 6, "-7.90"),
        (-113.2, 5, "-113"),
        (0.25, 3, ".25"),
        (-0.0, 5, "0.00"),
        (2e-7, 6, "2.0e-7"),
    ],
)
def test_numbers_fit_their_place(value, width, text):
    assert fit(value, width) == text


def test_one_outlier_does_not_flatten_a_scale():
    assert robust_range(np.array([-100.0, *range(-12, 0)])) == (-12, -1)
