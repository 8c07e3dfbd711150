from itertools import pairwise

import numpy as np
import pytest
from helpers import agent_for, feed, set_row
from hypothesis import given, settings
from hypothesis import strategies as st

import tdtui
from tdtui.learning.kinds import Prediction

WALK = [(0, 0, 1, 1), (1, 0, 2, 2), (2, 0, 4, 3)]


@st.composite
def episodes(draw):
    made = []
    for _ in range(draw(st.integers(1, 3))):
        states = draw(st.lists(st.integers(0, 3), min_size=2, max_size=9))
        steps = [
            (s, draw(st.integers(0, 1)), draw(st.integers(-3, 3)), to) for s, to in pairwise(states)
        ]
        made.append((steps, draw(st.sampled_from(["terminated", "truncated"]))))
    return made


def learned_from(experience, algo, **settings):
    agent = agent_for(algo, q0=0.7, **settings)
    for steps, ending in experience:
        feed(agent, steps, ending, last_action=1)
    return list(agent.learned())


@pytest.mark.parametrize(
    ("algo", "setting", "same_as"),
    [
        ("n-step-td", {"n": 1}, "td0"),
        ("n-step-sarsa", {"n": 1}, "sarsa"),
        ("td-lambda", {"lambda": 0}, "td0"),
        ("sarsa-lambda", {"lambda": 0}, "sarsa"),
        ("sarsa-lambda", {"lambda": 0, "traces": "replacing"}, "sarsa"),
        ("q-lambda", {"lambda": 0}, "q-learning"),
        ("dyna-q", {"planning": 0}, "q-learning"),
        ("n-step-td", {"n": 9}, "mc"),
        ("n-step-sarsa", {"n": 9}, "mc-control"),
    ],
)
@settings(max_examples=25)
@given(episodes())
def test_the_ends_of_each_family_are_exactly_the_plain_methods(algo, setting, same_as, experience):
    assert learned_from(experience, algo, **setting) == learned_from(experience, same_as)


def first_values(agent):
    return list(agent.V.values[:3] if isinstance(agent, Prediction) else agent.Q.values[[0, 2, 4]])


@pytest.mark.parametrize("algo", ["mc", "mc-control"])
@pytest.mark.parametrize(
    ("ending", "right"), [("terminated", [1.5, 2, 2]), ("truncated", [2, 3, 4])]
)
def test_monte_carlo_by_hand(algo, ending, right):
    """At γ 0.5 the returns are 3, 4 and 4. Cut short before a state worth 8, they are 4, 6, 8."""
    agent = agent_for(algo, gamma=0.5)
    set_row(agent, 3, [8, 8])
    feed(agent, WALK, ending)
    assert first_values(agent) == right


def test_monte_carlo_takes_every_visit_the_earliest_first():
    agent = agent_for("mc", gamma=1)
    feed(agent, [(0, 0, 6, 0), (0, 0, 2, 1)])
    assert agent.V[0] == 3  # toward 8 gives 4, then toward 2 gives 3; the other order gives 4.5


@pytest.mark.parametrize("algo", ["n-step-td", "n-step-sarsa"])
@pytest.mark.parametrize(
    ("ending", "right"), [("terminated", [1.5, 2, 4]), ("truncated", [1.5, 3, 6])]
)
def test_two_steps_by_hand(algo, ending, right):
    """The first target is 1 + 2/2 + 4/4, since the third state is worth 4."""
    agent = agent_for(algo, gamma=0.5, n=2)
    set_row(agent, 2, [4, 0])
    set_row(agent, 3, [8, 0])
    feed(agent, WALK, ending)
    assert first_values(agent) == right


@pytest.mark.parametrize("algo", ["td-lambda", "sarsa-lambda", "q-lambda"])
@pytest.mark.parametrize(
    ("ending", "right"), [("terminated", [0.875, 1.5, 2]), ("truncated", [1, 2, 4])]
)
def test_traces_by_hand(algo, ending, right):
    """The errors are 1, 2 and 4 (or 8), and each step back quarters the trace."""
    agent = agent_for(algo, gamma=0.5, **{"lambda": 0.5})
    set_row(agent, 3, [8, 0])
    feed(agent, WALK, ending)
    assert first_values(agent) == right
    feed(agent, [(3, 1, 5, 0)])
    assert first_values(agent) == right, "a trace ends with its episode"


@pytest.mark.parametrize(("traces", "right"), [("accumulating", 3), ("replacing", 2)])
def test_a_second_visit_adds_to_a_trace_or_replaces_it(traces, right):
    agent = agent_for("td-lambda", gamma=1, traces=traces, **{"lambda": 0.5})
    feed(agent, [(0, 0, 0, 0), (0, 0, 4, 1)])
    assert agent.V[0] == right


def test_watkins_cuts_the_trace_at_a_move_that_is_not_greedy():
    agent = agent_for("q-lambda", gamma=1, **{"lambda": 1})
    set_row(agent, 1, [0, 2])
    feed(agent, [(0, 0, 0, 1), (1, 0, 8, 2)])
    assert (agent.Q[0][0], agent.Q[1][0]) == (1, 4)


def test_a_trace_keeps_only_its_live_entries():
    agent = agent_for("td-lambda", states=150, gamma=1, **{"lambda": 0.5})
    feed(agent, [(s, 0, 0, s + 1) for s in range(149)], ending=None)
    assert agent.traces.count == 40  # 2⁻³⁹ is the last power above 1e-12


def test_dyna_by_hand():
    agent = agent_for("dyna-q", planning=2)
    feed(agent, [(0, 1, 8, 1)])
    assert agent.Q[0][1] == 7  # 4 for the real step, then 6 and 7


def test_dyna_plans_past_a_step_that_was_only_cut_short():
    agent = agent_for("dyna-q", planning=1, gamma=0.5)
    set_row(agent, 1, [16, 0])
    feed(agent, [(0, 1, 0, 1)], "truncated")
    assert agent.Q[0][1] == 6


@pytest.mark.parametrize("algo", ["mc", "mc-control", "n-step-td", "n-step-sarsa"])
def test_settling_is_like_cutting_the_episode_short(algo):
    settled, cut = (agent_for(algo, q0=1, n=2) for _ in range(2))
    feed(settled, WALK, ending=None)
    settled.cut_short(3)
    feed(cut, WALK, "truncated")
    np.testing.assert_array_equal(settled.learned(), cut.learned())
    assert (settled.learned() != 1).sum() >= 3


def test_values_that_blow_up_are_an_error_and_not_a_result():
    with pytest.raises(tdtui.BadInput, match="without bound"):
        tdtui.train("cliff", algo="td-lambda", alpha=1, lambda_=1, seed=1, episodes=20)
