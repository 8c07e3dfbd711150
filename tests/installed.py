"""Tries an installed wheel. Setuptools silently leaves out a folder that pyproject.toml forgets."""

import subprocess

import gymnasium
from terminal import TDTUI, Terminal

for line in ("list", "train cliff --runs 50", "figure windy", "check --template sarsa"):
    subprocess.run([TDTUI, *line.split()], check=True, stdout=subprocess.DEVNULL)
gymnasium.make("tdtui.envs.gym:tdtui/Cliff-v0").reset()
for world in ("gridworld", "cliff"):
    with Terminal(TDTUI, world) as terminal:
        terminal.until("TD error")
        terminal.send("eL")
        terminal.until(lambda: "episode 2" in terminal.text and "first-values" in terminal.text)
        terminal.send("\x03")
        assert terminal.status() == 0
print("The wheel runs.")
