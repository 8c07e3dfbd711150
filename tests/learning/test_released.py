"""One seed gives the numbers that it gave in the released version, commit 56cf6d4."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import digest

import tdtui

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("world", RELEASED)
def test_every_algorithm_learns_what_it_learned(world):
    settings, found = RELEASED[world]["settings"], {}
    for algo in RELEASED[world]["results"]:
        result = tdtui.train(world, algo=algo, episodes=12, runs=2, seed=1, **settings)
        table = result.v if result.q is None else result.q[np.isfinite(result.q)]
        found[algo] = [result.steps, digest(table, result.mean["return"])]
    assert found == RELEASED[world]["results"]
