"""Each lesson's claims, checked at the scenes that make them."""

import numpy as np
import pytest

from tdtui.learning.parts.reasons import EXPLORING
from tdtui.planning.paths import greedy_path
from tdtui.session.history.records import latest
from tdtui.session.lessons import playing, reading
from tdtui.session.playback.snapshot import take_snapshot
from tdtui.session.view.explanation import explain
from tdtui.session.view.other_rules import verdicts

RIGHT, DOWN = 1, 2


def path(run):
    return greedy_path(run.world, run.agent.Q.values)


def steps_to_goal(run):
    assert path(run).ending == "goal"
    return len(path(run).moves)


def average(run, episodes=100):
    return latest(run.recorder.returns.recent, run.episodes)[-episodes:].mean()


def learned(run):
    return np.flatnonzero(run.agent.Q.values)


def first_steps(scenes):
    assert not len(learned(next(scenes)[0]))
    [run] = next(scenes)
    assert (run.state, len(learned(run))) == (1, 0)
    for _ in ("observe", "target", "error", "whole"):
        [run] = next(scenes)
        assert (run.episodes, run.recorder.update[2:7]) == (1, (0, 0, 1, 0.5, 0.5))
    for _ in ("observe", "whole"):
        [run] = next(scenes)
        assert (run.state, run.recorder.update[2:7]) == (1, (0, 0.5, 0.45, 0.5, 0.225))
    [run] = next(scenes)
    assert [run.agent.Q[s][RIGHT] for s in (0, 1)] == pytest.approx([0.9, 1], abs=0.005)


def batch(scenes):
    next(scenes)  # the first question's answer
    next(scenes)
    for _ in range(2):
        td, mc = next(scenes)
        assert td.cells.values == pytest.approx([0.75, 0.75], abs=0.005)
        assert mc.cells.values == pytest.approx([0, 0.75], abs=0.005)


def backup(scenes):
    [run] = next(scenes)
    assert len(learned(run)) == 1
    assert not latest(run.recorder.errors, run.steps)[:-1].any()
    [run] = next(scenes)
    assert 2 <= len(set(run.world.state_of_pair[learned(run)])) <= 8
    [run] = next(scenes)
    assert steps_to_goal(run) <= 18
    assert run.agent.value(run.world.model.starts[0]) > 0.3


def td_vs_mc(scenes):
    td, mc = next(scenes)
    assert (td.recorder.visits == mc.recorder.visits).all()
    assert (td.agent.V.values[:5] != 0.5).sum() == 1
    assert ((mc.agent.V.values[:5] != 0.5) == (mc.recorder.visits[:5] > 0)).all()
    assert (mc.recorder.visits > 0).sum() >= 3
    td_error, mc_error = (
        np.linalg.norm(r.agent.V.values[:5] - np.arange(1, 6) / 6) for r in next(scenes)
    )
    assert td_error < 0.6 * mc_error


def cliff(scenes):
    sarsa, q_learning = next(scenes)
    assert (steps_to_goal(sarsa), steps_to_goal(q_learning)) == (17, 13)
    _, q_learning = next(scenes)
    assert 24 < q_learning.state < 35 and q_learning.coming_choice() == (DOWN, EXPLORING)
    by_sarsa, by_q_learning, *_ = verdicts(explain(q_learning))
    assert by_sarsa.target < -100 < -15 < by_q_learning.target
    sarsa, q_learning = next(scenes)
    assert (steps_to_goal(sarsa), steps_to_goal(q_learning)) == (17, 13)
    assert average(sarsa) > average(q_learning) + 15


def expected_sarsa(scenes):
    sarsa, expected = next(scenes)
    assert steps_to_goal(expected) == 15
    assert average(expected) == pytest.approx(-21, abs=1.5)
    assert average(sarsa) < 2 * average(expected)


def max_bias(scenes):
    q_learning, double = next(scenes)
    assert q_learning.agent.Q[0].argmax() == 0
    assert q_learning.agent.Q[1].max() > 0
    assert double.agent.Q[0].argmax() == 1
    assert double.agent.Q[1].max() < q_learning.agent.Q[1].max() / 2
    q_learning, double = next(scenes)
    assert q_learning.agent.Q[1].max() > max(0, double.agent.Q[1].max())
    assert double.agent.Q[0].argmax() == 1
    assert q_learning.agent.Q[0].argmax() == 1


def epsilon_decay(scenes):
    constant, decaying = next(scenes)
    assert steps_to_goal(constant) == steps_to_goal(decaying) == 13
    assert decaying.agent.exploration.level < 1e-4
    assert average(decaying) == pytest.approx(-13, abs=0.1)
    assert average(constant) < -35


def first_values(scenes):
    zero, optimistic, random = next(scenes)
    assert steps_to_goal(zero) > 14
    assert steps_to_goal(optimistic) == 14
    assert (optimistic.agent.Q.values[optimistic.world.live.repeat(4)] < 1).mean() > 0.95
    assert steps_to_goal(random) > 14


def one_episode(scenes):
    runs = sarsa, ten_step, traces, monte_carlo = next(scenes)
    assert all(
        (run.recorder.visits == sarsa.recorder.visits).all() and run.episodes == 1 for run in runs
    )
    assert len(learned(sarsa)) == 1
    assert len(learned(ten_step)) == 10
    assert list(learned(traces)) == list(learned(monte_carlo))
    assert set(sarsa.world.state_of_pair[learned(traces)]) == set(
        np.flatnonzero(sarsa.recorder.visits)
    )
    start = sarsa.world.model.starts[0]
    assert traces.agent.value(start) < monte_carlo.agent.value(start) / 10


def step_sizes(scenes):
    _, mean, square = next(scenes)
    assert mean.agent.V[0] == pytest.approx(average(mean))
    early = square.agent.V[0]
    constant, mean, square = next(scenes)
    tosses = latest(constant.recorder.returns.recent, constant.episodes)
    assert abs(constant.recorder.update.new - constant.recorder.update.old) > 0.03
    assert abs(mean.agent.V[0] - 0.5) < 0.02 < 0.2 < abs(square.agent.V[0] - 0.5)
    assert abs(square.agent.V[0] - early) < 0.03 and 0 < tosses.mean() < 1
    next(scenes), next(scenes)


def scenes_of(name):
    session = playing.begin_lesson(name)
    while playing.coming_scene(session):
        for _ in playing.go_on(session):
            pass
        timeline = session.source.timeline
        yield timeline.runs if timeline else take_snapshot(session, (9, 9)).lanes


@pytest.mark.parametrize("name", reading.built_in_lessons())
def test_what_the_lesson_claims_really_happens(name):
    scenes = scenes_of(name)
    globals()[name.replace("-", "_")](scenes)
    assert next(scenes, None) is None, "every scene has its check"
