import gc
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state, finish, grid, run_of, screen_of
from hypothesis import given, settings
from hypothesis import strategies as st

import tdtui
from tdtui.learning.catalog import METHODS
from tdtui.learning.parts.model import TERMINAL
from tdtui.learning.parts.policies.epsilon_greedy import chances
from tdtui.learning.parts.reasons import EXPLORING
from tdtui.planning import exact
from tdtui.session.history import checkpoints
from tdtui.session.history.draft import Draft
from tdtui.session.history.records import PerEpisode, latest
from tdtui.session.saving import store
from tdtui.session.saving.opening import open_run
from tdtui.session.saving.packing import pack
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import built_in
from tdtui.worlds.world import FELL, GOAL


def session_at(step, algo="q-learning", world="cliff", race=(), **settings):
    world = built_in(world) if isinstance(world, str) else world
    session = new_session(world, {"algo": algo, "seed": 1} | settings, race)
    finish(session.go_to(step))
    return session


@pytest.mark.parametrize("algo", METHODS)
def test_one_seed_gives_one_history_on_screen_and_in_train(algo):
    given = {"algo": algo, "seed": 1, "q0": "random", "max_steps": 30, "epsilon_decay": 0.9}
    result = tdtui.train("windy-stochastic", episodes=8, alpha=0.1, **given)
    run = run_of(session_at(result.steps, world="windy-stochastic", alpha=0.1, **given))
    np.testing.assert_array_equal(run.agent.learned(), result.learned)
    np.testing.assert_array_equal(
        latest(run.recorder.returns.recent, run.episodes), result.mean["return"]
    )


def test_each_racer_has_the_history_that_it_would_have_alone():
    race = session_at(400, race=["sarsa", "q:alpha=0.2"])
    for run, alone in zip(
        race.source.timeline.runs,
        [session_at(400, "sarsa"), session_at(400, alpha=0.2)],
        strict=True,
    ):
        assert_same_state(run.captured(), run_of(alone).captured())


# Switching


def test_switching_to_double_q_and_back():
    session = session_at(300)
    q = run_of(session).agent.Q.values.copy()
    session.switch("double-q")
    agent = run_of(session).agent
    assert (q == agent.Q1.values).all() and (q == agent.Q2.values).all()
    finish(session.go_to(600))
    mean = (agent.Q1.values + agent.Q2.values) / 2
    assert (agent.Q1.values != agent.Q2.values).any()
    session.switch("sarsa")
    assert (run_of(session).agent.Q.values == mean).all()
    session.switch("double-q")
    assert (run_of(session).agent.Q1.values == mean).all()


@pytest.mark.parametrize("then", ["q-learning", "double-q", "td0"])
def test_an_action_that_sarsa_has_chosen_is_still_taken(then):
    for step in range(20, 30):
        session = session_at(step, "sarsa", epsilon=1)
        chosen = run_of(session).agent.next_action
        session.switch(then)
        finish(session.go_to(step + 1))
        assert run_of(session).recorder.move.action == chosen


def test_prediction_evaluates_the_frozen_policy_and_leaves_q_alone():
    session = session_at(3000, "expected-sarsa", alpha=0.1, world=grid("S../..G"), epsilon=0.3)
    world, q = run_of(session).world, run_of(session).agent.Q.values.copy()
    session.switch("td0")
    session.tune({"epsilon": 1, "alpha": 0.01})
    finish(session.go_to(13_000))
    truth = exact.evaluate(world, chances(q, world.first, 0.3), 1).v
    assert run_of(session).agent.V[0] == pytest.approx(truth[0], abs=0.3)
    session.switch("sarsa")
    assert (run_of(session).agent.Q.values == q).all()


@pytest.mark.parametrize("algo", [name for name in METHODS if "double" not in name])
def test_switching_away_and_back_with_no_step_changes_nothing(algo):
    session = session_at(25, algo, q0="random", alpha=0.1)
    before = run_of(session).captured()
    for other in [*METHODS, algo]:
        session.switch(other)
    assert_same_state(run_of(session).captured(), before)
    assert session.source.timeline.log.changes == ()


def test_switching_settles_pending_updates():
    session = session_at(10, "mc-control")
    assert not run_of(session).agent.Q.values.any()
    session.switch("q-learning")
    assert run_of(session).agent.Q.values.any()


# Rewinding


def reloaded(session):
    store.save(Path("x.tdtui"), pack(session))
    return open_run(Path("x.tdtui"))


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
        draft = Draft(run_of(session).world)
        draft.paint(0, 2, value)
        session.edit(draft.definition)
    else:
        draft = Draft(run_of(session).world)
        draft.change(draft.resized(*value), {})
        session.edit(draft.definition)


ACTS = st.one_of(
    st.tuples(st.just("steps"), st.integers(1, 40)),
    st.tuples(st.just("switch"), st.sampled_from(list(METHODS))),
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
    monkeypatch.setattr("tdtui.session.history.timeline.SPACING", -1)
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
        assert_same_state(run_of(winding).captured(), run_of(straight).captured())
        assert run_of(winding).settings == run_of(straight).settings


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
    assert_same_state(run_of(session).captured(), run_of(fresh).captured())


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
        kept.add(step, megabyte, megabyte.nbytes)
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
        ({"event": FELL}, lambda run: run.recorder.move.reward == -100),
        ({"event": GOAL}, lambda run: run.recorder.move.terminated),
        ({"exploring": True}, lambda run: run.recorder.reason == EXPLORING),
        ({"error": 60}, lambda run: abs(run.recorder.update.target - run.recorder.update.old) > 60),
        ({"state": 11}, lambda run: run.state == 11),
        ({"episodes": 3}, lambda run: run.episodes == 3),
        (None, greedy_is_optimal),
    ],
)
def test_running_until_stops_on_the_exact_step(condition, holds, compiled, monkeypatch):
    monkeypatch.setattr("tdtui.learning.engine.Engine.ready", False)
    slow = session_at(21)
    while not holds(run_of(slow)):
        run_of(slow).step()
    session = session_at(20)
    monkeypatch.setattr("tdtui.learning.engine.Engine.ready", compiled)
    finish(session.until(**condition) if condition else session.until_optimal())
    assert session.step == slow.step


def test_best_actions_that_circle_are_not_optimal():
    session = session_at(0, world=grid("S.G", "step_reward = 0\ntiles.G.reward = 1"), epsilon=0)
    run_of(session).agent.Q[0][:], run_of(session).agent.Q[1][:] = [0, 1, 0, 0], [0, 0, 0, 1]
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
    assert run_of(session).state == 24
    assert run_of(session).agent.Q[36][3] == right


def test_learning_goes_on_in_an_edited_world_with_what_it_knew():
    session = session_at(3000, world=grid("S..G/...."), alpha=1)
    before = run_of(session).agent.Q.values.copy()
    assert run_of(session).agent.value(0) == -3
    act(session, "paint", "#")
    assert (run_of(session).agent.Q.values == before).all()
    act(session, "resize", (2, 5))
    assert (run_of(session).agent.Q[5] == before[16:20]).all()
    finish(session.go_to(6000))
    assert run_of(session).agent.value(0) == -5


# Interruptions


def test_giving_up_a_rewind_leaves_the_run_where_it_was():
    session = reloaded(session_at(3000))
    before, job = run_of(session).captured(), session.go_to(2999)
    next(job), next(job)
    assert_same_state(run_of(session).captured(), before)


def test_switching_and_back_in_the_past_keeps_the_future():
    session = session_at(50)
    session.switch("sarsa")
    finish(session.go_to(90))
    future = run_of(session).captured()
    finish(session.go_to(20))
    session.switch("double-q"), session.switch("q-learning")
    assert session.source.timeline.furthest == 90
    finish(session.go_to(90))
    assert_same_state(run_of(session).captured(), future)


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
    session.source.play(10**9)
    assert session.step - 3000 <= 200


# Large worlds, and what an edit keeps


def test_checkpoints_too_large_for_the_budget_are_still_kept():
    kept = checkpoints.Checkpoints()
    for step in range(1, 30):
        kept.add(step, "tables", 2 * checkpoints.BYTES)
    assert kept.latest(28) == (28, "tables")
    assert len(kept.kept) == checkpoints.FEWEST


def test_painting_keeps_no_copy_of_the_map_or_of_its_world_for_each_cell():
    session = session_at(5, world=grid("/".join(["S" + "." * 59, *["." * 60] * 58, "G" * 60])))
    draft, sizes, threads = Draft(session.source.world), [], set(threading.enumerate())
    tracemalloc.start()
    for column in range(40):
        draft.paint(3, column, "#")
        session.edit(draft.definition)
        screen_of(session)
        while solving := set(threading.enumerate()) - threads:  # each holds a world
            solving.pop().join()
        session.oracle.cancel_others()
        if column in (9, 39):
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert (sizes[1] - sizes[0]) / 30 < 60 * 60  # bytes in one copy of the map


def test_dyna_q_keeps_its_model_through_a_resize():
    session = session_at(400, "dyna-q", world=grid("S../..G"), epsilon=1, planning=0)
    act(session, "resize", (3, 4))
    model = run_of(session).agent.model
    assert sorted(model.seen[: model.seen_count]) == [0, 1, 2, 4, 5]
    remembered = {model.draw(run_of(session).agent.random)[:4] for _ in range(2000)}
    assert len(remembered) == 20
    assert {(0, 2, -1, 4), (4, 1, -1, 5), (5, 1, -1, TERMINAL)} <= remembered
    act(session, "resize", (1, 4))
    model = run_of(session).agent.model
    assert {model.draw(run_of(session).agent.random)[3] for _ in range(500)} == {0, 1, 2, TERMINAL}
