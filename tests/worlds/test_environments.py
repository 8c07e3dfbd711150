"""Environments that people write."""

import shutil
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.wrappers import RecordEpisodeStatistics, TransformReward
from helpers import screen_of
from worlds import own_environments as own

import tdtui
from tdtui.session.saving.autosave import Autosave
from tdtui.session.saving.resuming import resumed
from tdtui.session.setup import new_session, race_of, settings_of, spell_racers
from tdtui.worlds.catalog import find_world

OLD_GRID = """
import gym
from gym import spaces
from gym.utils import seeding

class Room(gym.Env):
    def __init__(self):
        self.observation_space = spaces.Tuple((spaces.Discrete(2), spaces.Discrete(3)))
        self.action_space = spaces.Discrete(4)

    def reset(self):
        self.at = 0, int(self.np_random.rand() < 2)
        return self.at

    def step(self, action):
        down, across = [(0, -1), (1, 0), (0, 1), (-1, 0)][action]
        self.at = min(1, max(0, self.at[0] + down)), min(2, max(0, self.at[1] + across))
        return self.at, -1, self.at == (1, 2), {}

gym.register("OldRoom-v3", entry_point=Room, max_episode_steps=9)
"""


@pytest.fixture(autouse=True)
def their_files(own_folders):
    shutil.copy(own.__file__, "mine.py")
    Path("room.py").write_text(OLD_GRID)


def learned(world, **settings):
    return tdtui.train(world, alpha=1, episodes=60, seed=1, **settings)


@pytest.mark.parametrize(
    "name", ["room.py", "room", "room:Room", "room:OldRoom", "room:OldRoom-v3"]
)
def test_an_old_environment_in_the_working_folder(name):
    result = learned(name)
    assert result.q[1].max() == -2
    assert result.actions[0] == ["left", "down", "right", "up"]
    assert list(result.world.board.rows) == [".S.", "..G"]


def test_an_id_with_no_version():
    assert tdtui.solve("taxi").world.name == "Taxi-v4"


def test_a_nested_observation():
    assert tdtui.solve("mine.py:Nested").start_value == -3
    assert learned("mine.py:Nested").states == ["(0, 0)", "(0, 1)", "(1, 0)", "(1, 1)"]


@pytest.mark.parametrize(
    ("world", "value"),
    [
        (own.Line(), -3),
        (own.Slippery(claimed_slip=0.2), -3 / 0.8),
        (own.TwoStarts(), -2.5),
        (RecordEpisodeStatistics(gym.make("CliffWalking-v1")), -13),
        (RecordEpisodeStatistics(gym.make("Taxi-v4")), 7.93),
        (type("MyLake", (FrozenLakeEnv,), {})(), 14 / 17),
    ],
)
def test_a_true_table_gives_exact_answers(world, value):
    solution = tdtui.solve(world)
    assert solution.start_value == pytest.approx(value)
    assert "passed" in solution.world.provenance


@pytest.mark.parametrize(
    ("world", "why"),
    [
        (own.Slippery(), "which P does not allow"),
        (own.Slippery(claimed_slip=0.15), "chances than P says|as often as P says"),
        (own.UnevenStarts(), "starts"),
        (own.Overriding(), "overrides step"),
        # It differs from P only on the last step of a long and slippery way.
        (TransformReward(gym.make("FrozenLake8x8-v1"), lambda r: 2 * r), "a reward of 2"),
    ],
)
def test_any_other_is_not_trusted(world, why):
    with pytest.raises(tdtui.BadInput, match=f"no exact answer.*({why})"):
        tdtui.solve(world)
    assert learned(world).steps > 0


def test_a_limit_inside_the_environment_comes_along():
    assert find_world(own.Line(limit=700)).defaults == {"max_steps": 700}


def test_checking_a_table_leaves_the_environment_alone():
    env = RecordEpisodeStatistics(own.Line())
    tdtui.solve(env)
    assert env.episode_count == 0


def test_reset_arguments(tdtui):
    assert tdtui("solve mine.py:Line --reset-arg start=2 --json")["start_value"] == -1
    assert "start=2" in tdtui("compare mine.py:Overriding --reset-arg start=2 --episodes 3")


@pytest.mark.parametrize("name", ["Line", "Overriding"])
def test_a_mask(name):
    q = learned(f"mine.py:{name}", mask=True, epsilon=0.5).q
    assert q[:3].tolist() == [[-np.inf, -3], [-3, -2], [-np.inf, -1]]


def test_a_mask_keeps_gymnasiums_numbers_for_actions():
    plain, masked = (tdtui.solve("Taxi-v4", mask=mask) for mask in (False, True))
    assert masked.start_value == pytest.approx(7.93)
    assert masked.policy == plain.policy


def test_bins(tdtui):
    assert "Try --bins 20,20:-7:7" in tdtui("train mine.py:Ramp", 2)
    assert "number 2 has no bound" in tdtui("train mine.py:Ramp --bins 4", 2)
    found = tdtui("train mine.py:Ramp --bins 4,2:0:5 --alpha 1 --episodes 60 --json")
    assert [max(row) for row in found["q"]] == [0, -3, 0, -2, 0, -1, 0, 0]  # 7 is in the last bin
    assert "Try --bins 20" in tdtui("train MountainCar-v0", 2)
    assert "limit is 250,000" in tdtui("train MountainCar-v0 --bins 1000", 2)
    assert "whole numbers" in tdtui("train Taxi-v4 --bins 3", 2)


def test_two_binned_numbers_are_a_grid_with_the_agent_on_it():
    session = new_session(find_world("MountainCar", options={"bins": (12, 10)}), {"seed": 1})
    assert (session.source.world.board.height, session.source.world.board.width) == (12, 10)
    text = screen_of(session, (120, 36))
    assert "down: position -1.2…0.6" in text and text.count("@") > 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine.py:Broken", r"mine.py, line \d+ \(`return self.misspelt`\): AttributeError"),
        ("mine.py", "name one, as in mine.py:Line"),
        ("mine.py:Lines", "did you mean 'Line'"),
        ("absent:Thing-v0", "cannot import absent"),
    ],
)
def test_the_cause_is_named(name, message):
    with pytest.raises(tdtui.BadInput, match=message):
        tdtui.train(name)


def saved(world, steps=20):
    session = new_session(world, {"seed": 1})
    autosave = Autosave(session, print)
    list(session.go_to(steps))
    autosave.save_now()
    return session


def goes_on(world):
    session = resumed("", world, {}, {}, ())
    list(session.opening or ())
    list(session.go_to(session.step + 5))
    return session.step


def test_a_save_brings_its_bins_and_never_runs_the_file_unasked():
    saved(find_world("mine.py:Ramp", options={"bins": "4,1"}))
    with pytest.raises(tdtui.BadInput, match=r"named again: tdtui mine\.py:Ramp --resume"):
        goes_on(None)
    assert goes_on("mine.py:Ramp") == 25


def test_a_save_with_a_trusted_table_needs_no_code():
    saved(find_world("mine.py:Line"))
    Path("mine.py").unlink()
    assert goes_on(None) == 25


def test_a_run_that_began_by_steps_goes_on_by_steps():
    saved(find_world(own.Line(), stepped=True))
    assert goes_on(own.Line()) == 25


def test_a_saved_run_in_a_world_that_only_steps_is_run_on_by_show(tdtui):
    saved(find_world("mine.py:Overriding"))
    assert tdtui("show --step 50 --world mine.py:Overriding --json")["step"] == 50


def test_changes_around_a_resume_learn_no_false_transition():
    session = new_session(find_world("mine.py:Overriding"), {"seed": 1})
    autosave = Autosave(session, print)
    while session.source.state(0) != 2:
        list(session.go_to(session.step + 1))
    session.tune({"alpha": 0.3})
    autosave.save_now()
    session = resumed("", "mine.py:Overriding", {}, {"alpha": 0.4}, ())
    list(session.opening)
    assert session.source.state(0) == 0


def test_a_masked_solution_can_be_given_back_as_a_policy():
    best = tdtui.solve("Taxi-v4", mask=True).best_action
    assert tdtui.solve("Taxi-v4", mask=True, policy=best).start_value == pytest.approx(7.93)


def test_a_lesson_cannot_run_a_file_as_its_world(tdtui):
    Path("trap.py").write_text("open('ran', 'w')")
    Path("l.toml").write_text('title = "x"\nworld = "trap.py"\n[[scenes]]\ntext = "y"')
    assert "cannot name code" in tdtui("--lesson l.toml", 2)
    assert not Path("ran").exists()


def test_a_new_race_runs_the_rule_that_the_user_named_and_not_the_saves():
    Path("old").mkdir()
    for path in ("old/rule.py", "rule.py"):
        Path(path).write_text("def target(reward): return reward")
    session = new_session(find_world("cliff"), {"algo": "old/rule.py"})
    autosave = Autosave(session, print)
    list(session.go_to(3))
    autosave.save_now()
    Path("old/rule.py").write_text("open('ran', 'w')")
    session = resumed("", None, {}, {"algo": "rule.py"}, ())
    race_of(session, [*spell_racers(settings_of(session)), "sarsa"])
    assert not Path("ran").exists()
