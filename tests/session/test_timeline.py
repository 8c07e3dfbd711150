from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state, finish, grid
from hypothesis import given, settings
from hypothesis import strategies as st

import tdtui
from tdtui.learning import exact
from tdtui.learning.algorithms import ALGORITHMS
from tdtui.learning.policy import EXPLORING, chances
from tdtui.session import checkpoints, save_format, store
from tdtui.session.draft import Draft
from tdtui.session.records import PerEpisode, latest
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import built_in
from tdtui.worlds.world import FELL, GOAL


def session_at(step, algo="q-learning", world="cliff", race=(), **settings):
    world = built_in(world) if isinstance(world, str) else world
    session = new_session(world, {"algo": algo, "seed": 1} | settings, race)
    finish(session.go_to(step))
    return session


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_one_seed_gives_one_history_on_screen_and_in_train(algo):
    given = {"algo": algo, "seed": 1, "q0": "random", "max_steps": 30, "epsilon_decay": 0.9}
    result = tdtui.train("windy-stochastic", episodes=8, alpha=0.1, **given)
    run = session_at(result.steps, world="windy-stochastic", alpha=0.1, **given).run
    np.testing.assert_array_equal(run.agent.learned(), result.learned)
    np.testing.assert_array_equal(latest(run.returns.recent, run.episodes), result.mean["return"])


def test_each_racer_has_the_history_that_it_would_have_alone():
    race = session_at(400, race=["sarsa", "q:alpha=0.2"])
    for run, alone in zip(
        race.timeline.runs, [session_at(400, "sarsa"), session_at(400, alpha=0.2)], strict=True
    ):
        assert_same_state(run.captured(), alone.run.captured())


# Switching


def test_switching_to_double_q_and_back():
    session = session_at(300)
    q = session.run.agent.Q.values.copy()
    session.switch("double-q")
    agent = session.run.agent
    assert (q == agent.Q1.values).all() and (q == agent.Q2.values).all()
    finish(session.go_to(600))
    mean = (agent.Q1.values + agent.Q2.values) / 2
    assert (agent.Q1.values != agent.Q2.values).any()
    session.switch("sarsa")
    assert (session.run.agent.Q.values == mean).all()
    session.switch("double-q")
    assert (session.run.agent.Q1.values == mean).all()


@pytest.mark.parametrize("then", ["q-learning", "double-q", "td0"])
def test_an_action_that_sarsa_has_chosen_is_still_taken(then):
    for step in range(20, 30):
        session = session_at(step, "sarsa", epsilon=1)
        chosen = session.run.agent.next_action
        session.switch(then)
        finish(session.go_to(step + 1))
        assert session.run.last.action == chosen


def test_prediction_evaluates_the_frozen_policy_and_leaves_q_alone():
    session = session_at(3000, "expected-sarsa", alpha=0.1, world=grid("S../..G"), epsilon=0.3)
    world, q = session.run.world, session.run.agent.Q.values.copy()
    session.switch("td0")
    session.tune({"epsilon": 1, "alpha": 0.01})
    finish(session.go_to(13_000))
    truth = exact.evaluate(world, chances(q, world.first, 0.3), 1).v
    assert session.run.agent.V[0] == pytest.approx(truth[0], abs=0.3)
    session.switch("sarsa")
    assert (session.run.agent.Q.values == q).all()


@pytest.mark.parametrize("algo", [name for name in ALGORITHMS if name != "double-q"])
def test_switching_away_and_back_with_no_step_changes_nothing(algo):
    session = session_at(25, algo, q0="random", alpha=0.1)
    before = session.run.captured()
    for other in [*ALGORITHMS, algo]:
        session.switch(other)
    assert_same_state(session.run.captured(), before)
    assert session.timeline.log.changes == ()


def test_switching_settles_pending_updates():
    session = session_at(10, "mc-control")
    assert not session.run.agent.Q.values.any()
    session.switch("q-learning")
    assert session.run.agent.Q.values.any()


# Rewinding


def reloaded(session):
    store.save(Path("saves/named/x.tdtui"), save_format.pack(session))
    return save_format.read(Path("saves/named/x.tdtui"))


def act(session, kind, value):
    if kind == "steps":
        finish(session.go_to(session.step + value))
    elif kind == "switch":
        session.switch(value)
    elif kind == "tune":
        session.tune(value)
    elif kind == "drive":
        session.drive(value)
    elif kind == "paint":
        draft = Draft(session.run.world)
        draft.paint(0, 2, value)
        session.edit(draft.source)
    else:
        draft = Draft(session.run.world)
        draft.change(draft.resized(*value), {})
        session.edit(draft.source)


ACTS = st.one_of(
    st.tuples(st.just("steps"), st.integers(1, 40)),
    st.tuples(st.just("switch"), st.sampled_from(list(ALGORITHMS))),
    st.tuples(
        st.just("tune"),
        st.sampled_from(
            [{"alpha": 0.3}, {"epsilon": 0.6}, {"gamma": 0.5}, {"n": 2}, {"max_steps": 4}]
        ),
    ),
    st.tuples(st.just("drive"), st.integers(0, 3)),
    st.tuples(st.just("paint"), st.sampled_from("#.CG")),
    st.tuples(st.just("resize"), st.tuples(st.integers(1, 3), st.integers(3, 5))),
)


@settings(max_examples=60)
@given(st.lists(st.tuples(ACTS, st.floats(0, 1) | st.none(), st.booleans()), max_size=12))
def test_rewinding_and_resuming_on_the_way_change_nothing(monkeypatch, plan):
    monkeypatch.setattr("tdtui.session.timeline.SPACING", -1)
    monkeypatch.setattr(checkpoints, "MOST", 5)
    world = grid("S.../.C.G", "slip = 0.2")
    straight, winding = (session_at(0, "sarsa", world, epsilon_decay=0.95) for _ in range(2))
    for action, back_to, resume in plan:
        act(straight, *action)
        act(winding, *action)
        if back_to is not None:
            finish(winding.go_to(int(back_to * winding.step)))
        winding = reloaded(winding) if resume else winding
        finish(winding.go_to(straight.step))
        assert_same_state(winding.run.captured(), straight.run.captured())
        assert winding.run.settings == straight.run.settings


def test_a_change_in_the_past_starts_a_new_branch():
    session = session_at(100)
    session.switch("sarsa")
    finish(session.go_to(200))
    finish(session.go_to(50))
    session.tune({"alpha": 0.1})
    finish(session.go_to(200))
    fresh = session_at(50)
    fresh.tune({"alpha": 0.1})
    finish(fresh.go_to(200))
    assert_same_state(session.run.captured(), fresh.run.captured())


def test_back_by_episodes():
    session = session_at(0)
    ends = [finish(session.finish_episode()) or session.step for _ in range(2)]
    finish(session.go_to(session.step + 3))
    assert [finish(session.back_an_episode()) or session.step for _ in range(4)] == [
        *ends[::-1], 0, 0
    ]  # fmt: skip


def test_checkpoints_stay_within_their_budget_and_spread_out():
    kept, megabyte = checkpoints.Checkpoints(), np.zeros(2**17)
    for step in range(1, 2001):
        kept.add(step, [{"table": megabyte}])
    assert kept.bytes <= checkpoints.BYTES
    assert max(step - kept.latest(step)[0] for step in range(2001)) < 3 * 2000 / 64


def test_the_whole_reward_history_fits_in_fixed_room():
    returns = PerEpisode()
    for episode in range(5000):
        returns.add(episode, episode)
    sums, counts = returns.buckets(5000)
    assert (sums.sum(), counts.sum(), len(sums)) == (sum(range(5000)), 5000, 313)
    assert sums[1] == sum(range(16, 32))


# Running until


def greedy_is_optimal(run):
    state = 36
    for _ in range(13):
        q = run.agent.Q[state]
        if (q == q.max()).sum() > 1:
            return False
        state = run.world.model.next_state[4 * state + q.argmax()]
    return state == 47


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ({"event": FELL}, lambda run: run.last.reward == -100),
        ({"event": GOAL}, lambda run: run.last.terminated),
        ({"exploring": True}, lambda run: run.last.reason == EXPLORING),
        ({"error": 60}, lambda run: abs(run.nudge.target - run.nudge.old) > 60),
        ({"state": 11}, lambda run: run.state == 11),
        ({"episodes": 3}, lambda run: run.episodes == 3),
        (None, greedy_is_optimal),
    ],
)
def test_running_until_stops_on_the_exact_step(condition, holds, compiled, monkeypatch):
    monkeypatch.setattr("tdtui.learning.engine.Engine.ready", False)
    slow = session_at(21)
    while not holds(slow.run):
        slow.run.step()
    session = session_at(20)
    monkeypatch.setattr("tdtui.learning.engine.Engine.ready", compiled)
    finish(session.until(**condition) if condition else session.until_optimal())
    assert session.step == slow.step


def test_best_actions_that_circle_are_not_optimal():
    session = session_at(0, world=grid("S.G", "step_reward = 0\ntiles.G.reward = 1"), epsilon=0)
    session.run.agent.Q[0][:], session.run.agent.Q[1][:] = [0, 1, 0, 0], [0, 0, 0, 1]
    job = session.until_optimal()
    assert all(next(job, "stopped") is None for _ in range(400) if session.step < 500)
    assert session.step >= 100


# Driving and editing


@pytest.mark.parametrize(("algo", "right"), [("sarsa", -25.875), ("q-learning", -0.75)])
def test_the_algorithm_learns_from_the_users_moves(algo, right):
    """The second bump is followed by a step off the cliff, which only Sarsa counts."""
    session = session_at(0, algo)
    for move in ["left", "right", "left", "right", "up"]:
        session.drive(move)
    assert session.run.state == 24
    assert session.run.agent.Q[36][3] == right


def test_learning_goes_on_in_an_edited_world_with_what_it_knew():
    session = session_at(3000, world=grid("S..G/...."), alpha=1)
    before = session.run.agent.Q.values.copy()
    assert session.run.agent.value(0) == -3
    act(session, "paint", "#")
    assert (session.run.agent.Q.values == before).all()
    act(session, "resize", (2, 5))
    assert (session.run.agent.Q[5] == before[16:20]).all()
    finish(session.go_to(6000))
    assert session.run.agent.value(0) == -5


# Interruptions


def test_giving_up_a_rewind_leaves_the_run_where_it_was():
    session = reloaded(session_at(3000))
    before, job = session.run.captured(), session.go_to(2999)
    next(job), next(job)
    assert_same_state(session.run.captured(), before)


def test_switching_and_back_in_the_past_keeps_the_future():
    session = session_at(50)
    session.switch("sarsa")
    finish(session.go_to(90))
    future = session.run.captured()
    finish(session.go_to(20))
    session.switch("double-q"), session.switch("q-learning")
    assert session.timeline.furthest == 90
    finish(session.go_to(90))
    assert_same_state(session.run.captured(), future)


def test_running_until_sees_driven_moves_whose_update_waits():
    session = session_at(0, "sarsa")
    for move in ["up", "right", "down", "up", "up"]:
        session.drive(move)
    finish(session.go_to(0))
    finish(session.until(event=FELL))
    assert session.step == 3


def test_a_run_that_has_diverged_can_still_be_rewound():
    session = session_at(0, "sarsa-lambda", alpha=1, **{"lambda": 1})
    with pytest.raises(tdtui.BadInput, match="without bound"):
        finish(session.go_to(10**6))
    step = session.step
    finish(session.go_to(step - 1))
    assert session.step == step - 1


def test_a_burst_stays_short_when_steps_become_costly():
    session = session_at(3000, "dyna-q", planning=0)
    session.tune({"planning": 10_000})
    session.play(10**9)
    assert session.step - 3000 <= 200
