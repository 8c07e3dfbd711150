"""Going line by line is only a way of looking at the run."""

import re

import pytest
from helpers import assert_same_state, finish, grid, run_of, screen_of

from tdtui.errors import BadInput
from tdtui.learning.catalog import METHODS
from tdtui.session.playback.snapshot import take_snapshot
from tdtui.session.setup import new_session
from tdtui.session.view.explanation import explain
from tdtui.session.view.other_rules import verdicts
from tdtui.session.view.pseudocode import Stage
from tdtui.worlds.catalog import find_world


def session_of(algo, world="cliff", step=0, race=(), **settings):
    session = new_session(find_world(world), {"algo": algo, "seed": 1} | settings, race)
    session.view.pseudocode = True
    finish(session.go_to(step))
    return session


def lane_of(session):
    return take_snapshot(session, (20, 20)).lane


def one_pass(session):
    """The lane after each line."""
    step, lanes = session.step, []
    while session.step == step:
        session.next_line()
        lanes.append(lane_of(session))
    assert session.step == step + 1
    return lanes


@pytest.mark.parametrize("algo", METHODS)
@pytest.mark.parametrize("world", ["gridworld", "max-bias", "Blackjack-v1"])
def test_lines_make_the_same_history_as_steps(algo, world):
    by_lines, by_steps = session_of(algo, world, q0=0.5), session_of(algo, world, 12, q0=0.5)
    for _ in range(12):
        assert 3 <= len(one_pass(by_lines)) <= 8
    assert_same_state(run_of(by_lines).captured(), run_of(by_steps).captured())


def test_sarsa_picks_its_next_action_before_the_update_and_q_learning_after():
    sarsa = one_pass(session_of("sarsa", step=40))
    stages = [lane.explanation.stage.name for lane in sarsa]
    assert stages == ["ACT", "OBSERVE", "CHOOSE_NEXT", "TARGET", "ERROR", "DONE"]
    assert [lane.choice is not None for lane in sarsa] == [False, False, True, True, True, True]

    q_learning = one_pass(session_of("q-learning", step=40))
    stages = [lane.explanation.stage.name for lane in q_learning]
    assert stages == ["CHOOSE", "ACT", "OBSERVE", "TARGET", "ERROR", "DONE"]
    assert [lane.choice is not None for lane in q_learning] == [True] + [False] * 5


@pytest.mark.parametrize("algo", ["q-learning", "dyna-q"])
def test_the_value_changes_on_the_updates_line_and_no_sooner(algo):
    for lane in one_pass(session_of(algo, planning=0)):
        told = lane.explanation
        value = lane.cells.q[lane.cells.row(36)][told.move.action]
        assert value == (told.update.new if told.shows(Stage.UPDATE) else 0)
        assert len(lane.errors) == told.shows(Stage.ERROR)
    assert value < 0


def test_the_screen_gives_nothing_away_before_its_line():
    session = session_of("q-learning", step=2)  # the next step is a fall
    seen = []
    for _ in range(6):
        session.next_line()
        text = screen_of(session, (120, 40))
        seen.append([part in text for part in ("R -100", "= -100.00", "δ = -100", "-50.00")])
        assert len(re.findall("│▶ ", text)) == 1
    assert [sum(parts) for parts in seen] == [0, 0, 1, 2, 3, 4]


def test_other_keys_finish_the_step_or_go_back_from_the_one_shown():
    session = session_of("sarsa", step=10)
    for act, step in [
        (lambda: finish(session.go_to(session.step + 1)), 11),
        (lambda: finish(session.go_to(session.step - 1)), 10),
        (lambda: session.switch("q-learning"), 11),
    ]:
        session.next_line()
        act()
        assert (session.step, lane_of(session).explanation.stage) == (step, Stage.DONE)


def test_a_step_that_cannot_be_replayed_is_not_taken_back():
    session = session_of("sarsa", "Blackjack-v1", 10)
    session.next_line()
    with pytest.raises(BadInput, match="rewind is unavailable"):
        finish(session.go_to(session.step))


@pytest.mark.parametrize("change", [{"algo": "sarsa-lambda"}, {"gamma": 0.5}])
def test_an_old_update_is_not_explained_by_new_settings(change):
    session = session_of("sarsa", step=10)
    session.tune(change)
    assert lane_of(session).explanation.method.name == "sarsa"
    assert lane_of(session).explanation.gamma == 1
    session.drive(0)  # its own update waits for the next move
    assert lane_of(session).explanation.update is None


def test_in_a_race_each_learner_is_shown_up_to_the_same_line():
    session = session_of("sarsa", step=5, race=["sarsa", "mc"])
    for _ in range(4):
        session.next_line()
    stages = [lane.explanation.stage for lane in take_snapshot(session, (9, 9)).lanes]
    assert stages == [Stage.TARGET, Stage.OBSERVE]
    session.view.lane = 1  # Monte Carlo has no line left
    assert "The agent got -1" in screen_of(session)
    session.next_line()
    assert session.step == 6


@pytest.mark.parametrize("algo", ["sarsa", "q-learning", "expected-sarsa", "double-q", "td0"])
def test_a_rules_own_row_among_the_others_is_what_it_really_did(algo):
    session = session_of(algo, "windy", 300, epsilon=0.4, gamma=0.9, epsilon_decay=0.9)
    for step in range(301, 400):
        finish(session.go_to(step))
        told = explain(run_of(session))
        [own] = [verdict for verdict in verdicts(told) if verdict.method is told.method]
        assert (own.target, own.new) == pytest.approx((told.update.target, told.update.new))


@pytest.mark.parametrize("algo", ["sarsa", "q-learning", "double-q"])
@pytest.mark.parametrize("compiled", [False, True])
def test_running_until_the_targets_differ_stops_on_the_first_such_step(algo, compiled):
    def gap(session):
        sarsa, q_learning, *_ = verdicts(explain(run_of(session)))
        return q_learning.target - sarsa.target

    slow, quick = session_of(algo, step=1), session_of(algo)
    while not gap(slow) >= 3:
        finish(slow.go_to(slow.step + 1))
    if compiled:
        quick.source.timeline.engines.of(run_of(quick)).compile(run_of(quick)).result()
    finish(quick.until(gap=3.0))
    assert quick.step == slow.step > 10


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"algo": "td0"}, "no Q"), ({"epsilon": 0}, "ε 0"), ({"gamma": 0}, "γ 0")],
)
def test_a_disagreement_that_cannot_happen_is_not_waited_for(settings, cause):
    with pytest.raises(BadInput, match=cause):
        new_session(grid("S.G"), settings).until(gap=0.01)
