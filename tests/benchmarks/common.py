import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from checker.programs import CLIFF
from terminal import TDTUI, Terminal

__all__ = ["CLIFF", "TDTUI", "Terminal"]

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
os.environ |= {"XDG_STATE_HOME": SCRATCH.name, "XDG_CONFIG_HOME": SCRATCH.name, "LC_ALL": "C.UTF-8"}


def row(what, figure):
    print(f"{what:58} {figure}", flush=True)


def train(arguments):
    """Steps a second, of learning alone."""
    command = [TDTUI, "train", *arguments.split(), "--seed", "1", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return result["steps"] / result["seconds"]


def grid_file(side, slip=0.0):
    """A square with scattered walls, from the top left corner to the bottom right."""
    draw = random.Random(side)
    rows = [["#" if draw.random() < 0.1 else "." for _ in range(side)] for _ in range(side)]
    rows[0][:3], rows[-1][-3:] = "S..", "..G"
    lines = "\n".join(map("".join, rows))
    path = FOLDER / f"{side}x{side}{'-slippery' * bool(slip)}.toml"
    path.write_text(f'map = """\n{lines}\n"""\nslip = {slip}\n')
    return str(path)


def memory_mb(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
