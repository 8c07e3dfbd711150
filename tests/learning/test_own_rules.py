"""A user's own `target`, and other people's environments, inside the compiled loop."""

import json
import random
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import tdtui
from tdtui.compiler.fields import capture
from tdtui.compiler.kernel import Kernel
from tdtui.compiler.plain import is_plain_arithmetic
from tdtui.learning.choosing import find_method, name_of
from tdtui.learning.engine import Engine
from tdtui.learning.loop import Recorder, Run
from tdtui.learning.own_target import shortcut_for
from tdtui.settings import Settings
from tdtui.worlds.catalog import find_world

SHARE = 0.5


def best(reward, next_q, terminated, gamma):
    return reward if terminated else reward + gamma * max(next_q)


def halfway(values):
    return SHARE * np.max(values) + (1 - SHARE) * sum(values) / len(values)


def with_a_helper(reward, next_q, terminated, gamma):
    return reward + gamma * halfway(next_q) * (not terminated)


def double(reward, next_q, other_q, terminated, gamma):
    return reward if terminated else reward + gamma * other_q[np.argmax(next_q)]


def chosen(reward, next_q, next_action, terminated, gamma):
    return reward + gamma * next_q[next_action] * (1 - terminated)


def mean(reward, next_q):
    return reward + np.mean(next_q)


def strays_late(reward, next_q):
    return reward + next_q[4 if next_q[0] < -3 else 0]


def draws(reward):
    return reward + random.random()


def remembers(reward, seen=[]):  # noqa: B006
    seen.append(reward)
    return sum(seen)


def run_of(algo, world="cliff"):
    run = Run(
        find_world(world), Settings(seed=1, alpha=0.5), find_method(name_of(algo)), Recorder()
    )
    run.begin_run()
    return run


def compiled(run):
    return Engine(run, 1).compile(run).result()


def state_of(run):
    return {name: np.array(value).tobytes() for name, value in capture(run).items()}


@pytest.mark.parametrize("rule", [best, with_a_helper, double, chosen])
def test_a_compiled_rule_gives_the_same_history(rule):
    slow, fast = run_of(rule), run_of(rule)
    slow.advance(3000)
    compiled(fast)(fast, 3000)
    assert fast.agent.own.shortcut
    assert state_of(fast) == state_of(slow)


def test_a_rule_whose_rounding_would_differ_stays_in_python():
    """NumPy adds nine numbers in another order than Numba does."""
    Path("nine.toml").write_text('map = "S.G"\nmoves = "king-stay"')
    assert shortcut_for(run_of(mean, "nine.toml").agent.own) == 0
    assert shortcut_for(run_of(mean).agent.own) != 0


@pytest.mark.parametrize("rule", [draws, remembers])
def test_a_rule_with_luck_or_memory_is_never_compiled(rule):
    assert not is_plain_arithmetic(rule)


def test_a_wrong_index_stops_at_the_same_step_with_its_line():
    slow, fast = run_of(strays_late), run_of(strays_late)
    for run, advance in ((slow, Run.advance), (fast, compiled(fast))):
        with pytest.raises(tdtui.BadInput, match=r"line \d+ .*IndexError"):
            advance(run, 10**6)
    assert slow.steps > 10 and state_of(fast) == state_of(slow)


def test_a_world_that_only_steps_gives_the_same_history_compiled():
    slow, fast = run_of("dyna-q", "Blackjack-v1"), run_of("dyna-q", "Blackjack-v1")
    slow.advance(500)
    Kernel(fast)(fast, 500)
    assert state_of(fast) == state_of(slow)


def test_an_interruption_inside_an_environment_comes_out_of_the_kernel():
    class Interrupted(gym.Wrapper):
        def step(self, action):
            raise KeyboardInterrupt

    run = run_of("sarsa", Interrupted(gym.make("Blackjack-v1")))
    with pytest.raises(KeyboardInterrupt):
        Kernel(run)(run, 10)


def test_a_function_is_an_algorithm_and_a_result_draws_itself():
    mine, real = (tdtui.train("cliff", algo=algo, episodes=60, seed=1) for algo in (best, "q"))
    assert (mine.q == real.q).all()
    for result in (mine, tdtui.solve("cliff")):
        assert len(repr(result)) < 120 and "cliff" in repr(result)
        assert result._repr_png_().startswith(b"\x89PNG")


def test_a_long_trace_is_the_same_where_the_compiler_takes_over():
    result = tdtui.train("windy-stochastic", algo="sarsa", episodes=3000, seed=1, trace="t.jsonl")
    lines = Path("t.jsonl").read_text().splitlines()
    run = run_of("sarsa", "windy-stochastic")
    run.advance(9000)
    assert len(lines) == result.steps
    assert json.loads(lines[9000])["state"] == run.state
