"""Other people's environments and rules: one seed gives one result, and they are used as given."""

import random
from io import StringIO
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from tdtui import BadInput, make_env, solve, train
from tdtui.worlds.catalog import find_world

DICE = {
    "numpy": lambda env: np.random.normal(),
    "python": lambda env: random.random(),
    "action space": lambda env: env.action_space.sample(),
    "unseeded reset": lambda env: env.np_random.random(),
    "its own": lambda env: env.generator.random(),
}


class Dice(gym.Env):
    metadata = {"render_modes": ["ansi"]}
    closed = 0

    def __init__(self, dice="python"):
        self.observation_space, self.action_space = gym.spaces.Discrete(1), gym.spaces.Discrete(2)
        self.throw, self.generator = DICE[dice], np.random.default_rng()

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, float(self.throw(self)), True, False, {}

    def render(self):
        return StringIO("a die")

    def close(self):
        Dice.closed += 1


gym.register("Dice-v0", Dice)


@pytest.mark.parametrize("dice", DICE)
def test_one_seed_gives_one_result_and_the_callers_generators_are_left_alone(dice):
    def returns(seed):
        result = train("Dice-v0", env_args={"dice": dice}, episodes=151, runs=3, seed=seed)
        return result.mean["return"].tolist()

    random.seed(5), np.random.seed(5)
    untouched = random.random(), np.random.rand()
    random.seed(5), np.random.seed(5)
    first = returns(1)
    assert (random.random(), np.random.rand()) == untouched
    assert first == returns(1) != returns(2)


def test_a_rule_that_draws_gives_one_result_too():
    Path("mine.py").write_text("import random\ndef target(reward): return reward + random.random()")
    one, again = (train("gridworld", algo="mine.py", episodes=5, seed=1).q for _ in range(2))
    assert (one == again).all()


def test_the_seed_decides_a_random_map(tdtui):
    job = "FrozenLake-v1 --env-arg map_name=None --episodes 20 --q0 1 --json"
    one, again, other = (tdtui(f"train {job} --seed {seed}")["q"] for seed in (1, 1, 2))
    assert one == again != other
    assert [each["q"] for each in tdtui(f"compare {job} --seed 1,2")] == [one, other]


def test_arguments_for_an_environment_that_is_already_made_are_refused():
    with pytest.raises(BadInput, match="already been made"):
        solve(gym.make("FrozenLake-v1"), env_args={"is_slippery": False})


def test_a_subclass_keeps_its_own_reset():
    class NearTheGoal(type(make_env("cliff"))):
        def reset(self, **options):
            _, info = super().reset(**options)
            self.s = 35
            return self.s, info

    result = train(NearTheGoal(find_world("cliff")), episodes=60, epsilon=0, alpha=1, seed=1)
    assert result.mean["length"][-1] == 1


def test_a_lake_with_no_start_gets_a_message():
    with pytest.raises(BadInput, match="no start"):
        train("FrozenLake-v1", env_args={"desc": ["FF", "FG"]})


def test_a_picture_may_be_a_stream():
    env = find_world("Dice-v0").env
    env.reset(1)
    assert env.render() == "a die"


def test_we_close_what_we_made_and_nothing_else(tdtui):
    before = Dice.closed
    result = train("Dice-v0", episodes=1)
    assert Dice.closed == before + 1
    train(Dice(), episodes=1)
    tdtui("compare Dice-v0 --alpha 0.1,0.2 --episodes 1")
    assert (Dice.closed, result.steps) == (before + 2, 1)
