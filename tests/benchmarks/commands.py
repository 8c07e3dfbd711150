"""The whole wait from Enter to the answer: with nothing compiled, and then a second time."""

import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import product

from common import CLIFF, FOLDER, TDTUI, grid_file, row

from tdtui.checker.template import template


def wait(command, cache):
    started = time.perf_counter()
    env = os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.run(command, env=env, cwd=FOLDER, capture_output=True, check=True)
    return time.perf_counter() - started


def main():
    gap = 'raise NotImplementedError("write the target here")'
    answer = "return reward if terminated else reward + gamma * next_q.max()"
    (FOLDER / "mine.py").write_text(template("q-learning").replace(gap, answer))
    draw = random.Random(1)
    steps = (
        [f"s{draw.randrange(20_000)},{draw.randrange(3)}" for _ in range(10)] for _ in range(10**5)
    )
    (FOLDER / "episodes.csv").write_text("\n".join(map(",".join, steps)))
    chain = (f'{{from={s},action="a",to={s + 1},reward=-1}},\n' for s in range(200_000))
    (FOLDER / "chain.toml").write_text(
        f"start=0\nterminal=[200000]\ntransitions=[{''.join(chain)}]"
    )
    large = os.path.basename(grid_file(316, slip=0.1))

    outcomes = (
        f"{s},{a},{min(50_000, s + draw.randrange(1, 2000))},0.2,{draw.random():.4f}\n"
        for s, a, _ in product(range(50_000), range(4), range(5))
    )
    (FOLDER / "million.csv").write_text("from,action,to,probability,reward\n" + "".join(outcomes))
    (FOLDER / "script.py").write_text(CLIFF)
    (FOLDER / "class").mkdir()
    for number in range(30):
        (FOLDER / f"class/{number}.py").write_text(CLIFF)

    figures = ["random-walk", "batch", "windy", "cliff", "max-bias", "n-step", "dyna"]
    for line in [
        "list",
        "solve cliff",
        "solve Taxi-v4",
        f"solve {large} --json",
        "solve chain.toml --json",
        "solve million.csv --json",
        "train cliff",
        "train cliff --episodes 5000 --trace trace.jsonl",
        "train cliff --episodes 1000000 --csv out.csv",
        "train cliff --runs 10000",
        f"train {large} --episodes 100",
        "train Taxi-v4 --episodes 5000",
        "train Blackjack-v1 --episodes 50000",
        "train cliff --algo mine.py --episodes 5000",
        "compare cliff --algo sarsa,q --alpha 0.1,0.5 --runs 200 --plot out.png",
        *(f"figure {name}" for name in figures),
        "batch",
        "batch episodes.csv",
        "train MountainCar --bins 20 --episodes 2000",
        "check script.py",
        "check class",
        "import tdtui; tdtui.train('cliff', runs=100)",
        *["figure step-size"] * ("--all" in sys.argv),
    ]:
        command = [sys.executable, "-c", line] if "import" in line else [TDTUI, *line.split()]
        with tempfile.TemporaryDirectory() as cache:
            row(line[:58], f"{wait(command, cache):5.1f} s, then {wait(command, cache):5.1f} s")


if __name__ == "__main__":
    main()
