import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import TransformReward

import tdtui
from tdtui.worlds.catalog import built_in, find_world
from tdtui.worlds.names import BUILT_IN


def make(name, **options):
    return gym.make(f"tdtui.envs.gym:tdtui/{name.title().replace('-', '')}-v0", **options)


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_built_in_world_is_a_sound_environment(name):
    env = make(name, render_mode="ansi")
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert "@" in env.render() or "[" in env.render()
    for actions in env.unwrapped.P.values():
        assert all(sum(p for p, *_ in each) == pytest.approx(1) for each in actions.values())


@pytest.mark.parametrize(
    ("name", "theirs", "their_actions"),
    [
        ("cliff", gym.make("CliffWalking-v1"), [0, 1, 2, 3]),
        ("gridworld", gym.make("FrozenLake-v1", is_slippery=False), [3, 2, 1, 0]),
    ],
)
def test_they_match_gymnasiums_own(name, theirs, their_actions):
    ours = make(name)
    assert ours.spec.max_episode_steps == theirs.spec.max_episode_steps
    assert ours.reset()[0] == theirs.reset()[0]
    for state in np.flatnonzero(built_in(name).live):
        for action, their_action in enumerate(their_actions):
            assert ours.unwrapped.P[state][action] == theirs.unwrapped.P[state][their_action]
            ours.unwrapped.s = theirs.unwrapped.s = state
            assert ours.step(action)[:3] == theirs.step(their_action)[:3]


def test_a_file_becomes_an_environment_that_steps_by_its_table():
    Path("w.toml").write_text('map = "S.G"\nslip = 0.3\nmax_steps = 1')
    env = tdtui.make_env("w.toml")
    env.reset(seed=1)
    steps = [(env.reset(), env.step(1))[1] for _ in range(2000)]
    assert np.mean([state for state, *_ in steps]) == pytest.approx(0.7, abs=0.04)
    assert all(truncated for *_, truncated, _ in steps)


@pytest.mark.parametrize(
    ("name", "arguments", "values"),
    [
        ("FrozenLake-v1", {}, [0.068891, 0.542026, 0.823529]),
        ("FrozenLake-v1", {"is_slippery": False}, [0.590490, 0.950990, 1]),
        ("CliffWalking-v1", {}, [-7.458134, -12.247898, -13]),
        ("Taxi-v4", {}, [-1.263323, 6.327464, 7.93]),
    ],
)
def test_exact_answers(name, arguments, values):
    found = [tdtui.solve(name, gamma=g, env_args=arguments).start_value for g in (0.9, 0.99, 1)]
    assert found == pytest.approx(values, abs=1e-5)


def test_the_step_limit_comes_along_and_can_be_changed():
    assert tdtui.train("Taxi-v4", episodes=1, seed=1).steps == 200
    fickle = {"fickle_passenger": True}
    assert tdtui.train("Taxi-v4", episodes=1, seed=1, max_steps=250, env_args=fickle).steps == 250


def test_a_table_that_may_not_match_step_is_not_trusted():
    assert find_world("Taxi-v4", {"fickle_passenger": True}).model is None
    with pytest.raises(tdtui.BadInput, match="no exact answer"):
        tdtui.solve("Blackjack-v1")


def test_a_wrappers_rewards_are_the_ones_learned():
    env = TransformReward(gym.make("CliffWalking-v1"), lambda reward: 10 * reward)
    result = tdtui.train(env, alpha=1, episodes=150, seed=1)
    assert result.q[36].max() == -130


def test_one_seed_gives_one_history_in_a_world_that_only_steps():
    one, again, other = (tdtui.train("Blackjack-v1", episodes=200, seed=s) for s in (1, 1, 2))
    assert one.q.shape == (32 * 11 * 2, 2)
    assert (one.q == again.q).all()
    assert (one.q != other.q).any()
    assert len(set(one.mean["return"])) > 1, "it is seeded once, and not for each episode"


class Offset(gym.Env):
    """Spaces that do not start at 0, and an ending that is both terminal and cut short."""

    observation_space = gym.spaces.Discrete(2, start=5)
    action_space = gym.spaces.Discrete(2, start=-1)
    fails = None

    def reset(self, *, seed=None, options=None):
        return np.int64(6), {}

    def step(self, action):
        if self.fails:
            return self.fails()
        return np.int64(6), {-1: 3.0, 0: 1.0}[action], True, True, {}


def test_offset_spaces_and_a_terminal_observation_that_repeats():
    result = tdtui.train(Offset(), alpha=1, epsilon=1, episodes=20, seed=1)
    assert result.q.tolist() == [[0, 0], [3, 1]]
    assert result.truncated == 0


@pytest.mark.parametrize(
    ("fails", "message"),
    [
        (lambda: 1 / 0, "Offset failed: ZeroDivisionError"),
        (lambda: (9, 0, False, False, {}), "outside its declared space"),
        (lambda: (5, float("nan"), False, False, {}), "reward was nan"),
    ],
)
def test_an_environment_that_misbehaves(fails, message):
    env = Offset()
    env.fails = fails
    with pytest.raises(tdtui.BadInput, match=message):
        tdtui.train(env)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("CartPole-v1", {}, "CartPole-v1: its observations are not discrete.* --bins"),
        ("FrozenLak-v1", {}, "FrozenLake"),
        ("Taxi-v1", {}, "Taxi-v4"),
        ("FrozenLake-v1", {"slippy": 1}, "slippy"),
        ("cliff", {"a": 1}, "is for Gymnasium ids"),
    ],
)
def test_worlds_that_cannot_be_used(name, arguments, message):
    with pytest.raises(tdtui.BadInput, match=message):
        find_world(name, arguments)


def test_the_api_loads_only_what_it_needs():
    program = "import sys, tdtui; tdtui.train('cliff', episodes=2); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in loaded
    assert not {"textual", "gymnasium", "numba", "scipy", "matplotlib"} & set(loaded)
