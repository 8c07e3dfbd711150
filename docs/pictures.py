"""Makes the manual's pictures from the real program: python docs/pictures.py"""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from rich.segment import Segment
from rich.style import Style

from tdtui.drawing.screenshot import as_image

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from terminal import TDTUI, Terminal  # noqa: E402

STILLS = {
    "simulator": ("--seed 1", (80, 24), "g2571\r"),
    "pseudocode": ("gridworld --algo sarsa --seed 1", (120, 36), "g3003\rNNNNN"),
    "race": ("--race sarsa,q-learning --seed 3", (80, 24), "g12003\r"),
}

# The keys of each frame, and how many milliseconds it stays.
DEMO = [
    ("g2571\r", 2500),
    *[("n", 1200)] * 2,
    *[("N", 1100)] * 6,
    ("prn", 900),
    *[(f"g{round(12 * 1.3**frame)}\r", 220) for frame in range(23)],
    ("n", 2500),
]


@contextmanager
def running(arguments, size):
    with tempfile.TemporaryDirectory() as scratch:
        env = {"XDG_STATE_HOME": scratch, "XDG_CONFIG_HOME": scratch, "LC_ALL": "C.UTF-8"}
        with Terminal(TDTUI, *arguments.split(), size=size, env=env) as terminal:
            terminal.until("Quit")
            terminal.pump(2)  # for the exact answer
            yield terminal


def photograph(terminal, keys):
    terminal.send(keys)
    terminal.pump(0.5)
    terminal.until(lambda: "paused" in terminal.text and "Go to a step" not in terminal.text)
    screen = terminal.screen
    rows = [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
    return as_image([[Segment(cell.data, style_of(cell)) for cell in row] for row in rows])


def style_of(cell):
    if cell.data == " " and not cell.reverse:  # it may have kept any ink, which does not show
        cell = cell._replace(fg="default")
    ink, paper = (None if colour == "default" else f"#{colour}" for colour in (cell.fg, cell.bg))
    return Style(color=ink, bgcolor=paper, bold=cell.bold, reverse=cell.reverse)


for name, (arguments, size, keys) in STILLS.items():
    with running(arguments, size) as terminal:
        photograph(terminal, keys).save(DOCS / f"{name}.png", optimize=True)

with running("--seed 1", (80, 24)) as terminal:
    first, *rest = [photograph(terminal, keys) for keys, _ in DEMO]
durations = [milliseconds for _, milliseconds in DEMO]
first.save(DOCS / "demo.gif", save_all=True, append_images=rest, duration=durations, loop=0)

figure = [TDTUI, "figure", "cliff", "--seed", "1", "--plot", DOCS / "cliff.png"]
subprocess.run(figure, check=True, stdout=subprocess.DEVNULL)
