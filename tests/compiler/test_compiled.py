import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import assert_same_state, grids, mdps
from hypothesis import given, settings
from hypothesis import strategies as st

import tdtui
from tdtui.compiler.fields import capture
from tdtui.experiments.training import Training
from tdtui.learning.catalog import METHODS
from tdtui.learning.choosing import settings_for
from tdtui.learning.engine import Engine
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import built_in

SETTINGS = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 2**64 - 1),
        "alpha": st.floats(0.01, 0.5),
        "gamma": st.floats(0, 1),
        "epsilon": st.sampled_from([0, 0.1, 1]),
        "epsilon_decay": st.sampled_from([1, 0.9]),
        "q0": st.sampled_from([0, -2.5, "random"]),
        "max_steps": st.integers(1, 25),
        "n": st.integers(1, 4),
        "planning": st.integers(0, 3),
        "traces": st.sampled_from(["accumulating", "replacing"]),
    }
)


def assert_equal_both_ways(world, algo, given):
    training = Training(world, settings_for(world, algo=algo, **given), episodes=6, runs=3)
    interpreted, compiled = training.block(range(3)), training.block(range(3))
    kernel = Engine(compiled, 1).compile(compiled).result()
    for block in (interpreted, compiled):
        for part in block.agent.parts:
            part.make_room(25)
    interpreted.advance(10_000)
    while not compiled.finished:
        kernel(compiled, 37)
    assert_same_state(capture(interpreted), capture(compiled))


@pytest.mark.parametrize("algo", METHODS)
@settings(max_examples=12)
@given(mdps(noisy=True), SETTINGS)
def test_compiled_and_interpreted_runs_are_equal_on_any_mdp(algo, world, given):
    assert_equal_both_ways(world, algo, given)


@pytest.mark.parametrize("algo", ["sarsa", "q-learning", "expected-sarsa", "double-q"])
@settings(max_examples=12)
@given(grids(), SETTINGS)
def test_compiled_and_interpreted_runs_are_equal_on_any_grid(algo, world, given):
    assert_equal_both_ways(world, algo, given)


def test_a_state_from_a_file_cannot_reach_outside_the_tables():
    timeline = new_session(built_in("cliff"), {}).source.timeline
    [run] = timeline.runs
    kernel = timeline.engines.of(run).compile(run).result()
    run.agent.next_action = 10**6
    with pytest.raises(IndexError):
        kernel(run, 1)


PROGRAM = """
import tdtui, numba.core.caching as caching
if {read_only}:
    def refuse(locator): raise OSError("read-only file system")
    caching._CacheLocator.ensure_cache_path = refuse
from tdtui.compiler import kernel
result = tdtui.train("random-walk", runs=30, episodes=100, seed=1, jobs=1)
[function] = (kernel._compile(name, False) for name in kernel._layouts)
print(result.v[2], sum(function.stats.cache_hits.values()))
"""


def test_the_cache_is_used_again_but_never_when_stale_and_is_not_needed(tmp_path):
    package = Path(tdtui.__file__).parent
    without_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(package, tmp_path / "tdtui", ignore=without_caches)
    if not (package / "envs").exists():
        shutil.copytree(package.parent / "envs", tmp_path / "tdtui/envs", ignore=without_caches)

    def launch(read_only=False):
        command = [sys.executable, "-c", PROGRAM.format(read_only=read_only)]
        env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        value, hits = subprocess.check_output(command, env=env, cwd=tmp_path).split()
        return float(value), int(hits)

    value, hits = launch()
    assert (hits, launch()) == (0, (value, 1))
    rule = tmp_path / "tdtui/learning/algorithms/td0.py"
    rule.write_text(rule.read_text("utf-8").replace("else V[s_next]", "else 9.0"), "utf-8")
    upgraded, hits = launch()
    assert (upgraded > 8, hits) == (True, 0)
    assert launch(read_only=True) == (upgraded, 0)
