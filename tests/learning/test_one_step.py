"""Values worked by hand, most of them for mistakes that published code has made."""

import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from helpers import agent_for, feed, mdp, set_row

import tdtui
from tdtui.learning.catalog import METHODS
from tdtui.learning.parts.greedy import greedy
from tdtui.learning.parts.policies.epsilon_greedy import chances, expected
from tdtui.learning.parts.random import Random

ONE_STEP = [name for name, algorithm in METHODS.items() if algorithm.one_step]


def traced(world, **settings):
    tdtui.train(world, trace="trace.jsonl", seed=1, **settings)
    with open("trace.jsonl") as file:
        return [json.loads(line) for line in file]


@pytest.mark.parametrize("algo", METHODS)
@pytest.mark.parametrize(
    ("terminated", "truncated", "target"), [(False, True, 10), (True, True, 1), (True, False, 1)]
)
def test_only_a_terminal_state_is_worth_nothing(algo, terminated, truncated, target):
    agent = agent_for(algo)
    set_row(agent, 1, [10, 10])
    assert agent.learn(0, 0, 1, 1, terminated, truncated).target == pytest.approx(target)


@pytest.mark.parametrize("algo", ONE_STEP)
def test_random_first_values_do_not_leak_through_a_terminal(algo):
    steps = traced("gridworld", algo=algo, q0="random", episodes=30)
    ends = [step for step in steps if step["terminated"]]
    assert ends
    assert all(step["target"] == step["reward"] for step in ends)
    assert 0 < steps[0]["old"] < 1


@pytest.mark.parametrize("algo", ONE_STEP)
def test_the_basic_update(algo):
    agent = agent_for(algo)
    set_row(agent, 1, [2, 2])
    [update] = feed(agent, [(0, 0, 1, 1)], ending=None)
    assert (update.error, update.new) == pytest.approx((2.8, 1.4))


@pytest.mark.parametrize(
    ("q", "right"),
    [([1, 1, 0, 0], [0.475, 0.475, 0.025, 0.025]), ([0, 0, 3, 0], [0.025, 0.025, 0.925, 0.025])],
)
def test_epsilon_greedy_chances(q, right):
    q, random = np.array(q, float), Random(1)
    assert chances(q, np.array([0, 4]), 0.1) == pytest.approx(right)
    policy = agent_for("sarsa", epsilon=0.1).policy
    drawn = Counter(policy.choose(0, q, 0.1, random)[0] for _ in range(20_000))
    assert [drawn[a] / 20_000 for a in range(4)] == pytest.approx(right, abs=0.012)


def test_the_best_of_negative_values():
    assert greedy(np.array([-1.0, -2, -3]), Random())[0] == 0


def test_expected_values():
    assert expected(np.array([1.0, 1, 0, 0]), 0.1) == pytest.approx(0.95)
    agent = agent_for("expected-sarsa", actions=4, epsilon=0.05)
    set_row(agent, 1, [-1, -1, -1, -100])
    assert feed(agent, [(0, 0, 0, 1)], ending=None)[0].target == pytest.approx(0.9 * -2.2375)


def double_q_targets(q1, q2):
    agent, targets = agent_for("double-q", gamma=1), Counter()
    agent.Q1[1][:], agent.Q2[1][:] = q1, q2
    for _ in range(2000):
        update = agent.learn(0, 0, 0, 1, False, False)
        targets[update.table, update.target] += 1 / 2000
    assert agent.Q[0][0] == (agent.Q1[0][0] + agent.Q2[0][0]) / 2
    return targets


def test_double_q_picks_with_one_table_and_values_with_the_other():
    assert double_q_targets([1, 2], [5, 3]) == pytest.approx({(0, 3): 0.5, (1, 1): 0.5}, abs=0.04)


def test_double_q_breaks_its_ties_evenly():
    right = {(0, 5): 0.25, (0, 3): 0.25, (1, 2): 0.5}
    assert double_q_targets([2, 2], [5, 3]) == pytest.approx(right, abs=0.04)


def test_sarsa_takes_the_action_that_it_learned_from():
    steps = traced("cliff", algo="sarsa", episodes=10, epsilon=0.4, max_steps=60)
    assert any(step["truncated"] for step in steps)
    for step, following in pairwise(steps):
        if step["truncated"]:
            assert step["next_action"] in range(4)
        elif not step["terminated"]:
            assert step["next_action"] == following["action"]


def test_q_learning_chooses_after_its_update():
    """Each bump lowers its own value, so a greedy agent never bumps the same way twice running."""
    steps = traced(mdp(("A", "x", "A", -1), ("A", "y", "A", -1)), epsilon=0, max_steps=2, q0=0)
    assert steps[0]["action"] != steps[1]["action"]


def test_nothing_is_learned_across_a_reset():
    steps = traced("random-walk", episodes=20, max_steps=3)
    v = [0.5] * 5 + [0, 0]
    for step in steps:
        assert step["target"] == pytest.approx(step["reward"] + v[step["next_state"]])
        v[step["state"]] = step["new"]


@pytest.mark.parametrize("algo", METHODS)
def test_a_state_that_follows_itself(algo):
    world = mdp(("A", "stay", "A", 1))
    result = tdtui.train(world, algo=algo, gamma=0.9, alpha=0.3, max_steps=4, episodes=400, seed=1)
    assert result.v[0] == pytest.approx(10, abs=0.01)
    assert result.truncated == 400


def test_epsilon_decays_after_each_episode_down_to_its_floor():
    steps = traced("gridworld", episodes=4, epsilon=0.8, epsilon_decay=0.5, epsilon_min=0.15)
    assert {s["episode"]: s["epsilon"] for s in steps} == {1: 0.8, 2: 0.4, 3: 0.2, 4: 0.15}


def test_the_noise_is_standard_normal():
    random = Random(3)
    draws = np.array([random.normal() for _ in range(20_000)])
    assert (draws.mean(), draws.std()) == pytest.approx((0, 1), abs=0.025)
    assert (abs(draws) > 1.96).mean() == pytest.approx(0.05, abs=0.006)
