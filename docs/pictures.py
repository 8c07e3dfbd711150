"""Makes the manual's pictures from the real program: python docs/pictures.py"""

import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from terminal import TDTUI, Terminal  # noqa: E402

WIDTH, HEIGHT, MARGIN = 12, 24, 12
INK, PAPER = "d8d8d8", "121212"
SCREENS = {
    "simulator": ("--seed 1", "g4000\r", "step 4,000"),
    "race": ("--race sarsa,q-learning --seed 3", "g12003\r", "step 12,003"),
}


def font(name):
    return ImageFont.truetype(Path(matplotlib.get_data_path()) / f"fonts/ttf/{name}.ttf", 20)


def photograph(screen):
    size = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, f"#{PAPER}")
    draw = ImageDraw.Draw(image)
    plain, bold, braille = map(font, ("DejaVuSansMono", "DejaVuSansMono-Bold", "DejaVuSans"))
    for y in range(screen.lines):
        for x in range(screen.columns):
            cell, left, top = screen.buffer[y][x], MARGIN + x * WIDTH, MARGIN + y * HEIGHT
            ink, paper = cell.fg.replace("default", INK), cell.bg.replace("default", PAPER)
            draw.rectangle([left, top, left + WIDTH - 1, top + HEIGHT - 1], f"#{paper}")
            face = braille if "⠀" <= cell.data <= "⣿" else bold if cell.bold else plain
            draw.text((left, top), cell.data, f"#{ink}", face)
    return image


with tempfile.TemporaryDirectory() as scratch:
    env = {"XDG_STATE_HOME": scratch, "XDG_CONFIG_HOME": scratch, "LC_ALL": "C.UTF-8"}
    for name, (arguments, keys, sign) in SCREENS.items():
        with Terminal(TDTUI, *arguments.split(), env=env) as terminal:
            terminal.until("Quit")
            terminal.send(keys)
            for seen in (f"{sign}  paused", "best -13"):
                terminal.until(seen)
            photograph(terminal.screen).save(DOCS / f"{name}.png", optimize=True)
figure = [TDTUI, "figure", "cliff", "--seed", "1", "--plot", DOCS / "cliff.png"]
subprocess.run(figure, check=True, stdout=subprocess.DEVNULL)
