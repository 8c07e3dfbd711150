"""What makes the screen readable, as rules that hold for every world and size."""

import re
import time

import numpy as np
import pytest
from helpers import finish, run_of, screen_of

import tdtui
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.scales import scale_for
from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.experiments.curves import learning_curves
from tdtui.learning.catalog import METHODS
from tdtui.session.playback.snapshot import take_snapshot
from tdtui.session.setup import new_session
from tdtui.ui.panels.curves import curves_of, measure_of
from tdtui.ui.panels.race import draw_lanes
from tdtui.ui.panels.step.update import draw_update
from tdtui.ui.panels.world.board import Camera
from tdtui.worlds.catalog import find_world
from tdtui.worlds.names import BUILT_IN, FROM_GYMNASIUM

SIZES = [(80, 24), (120, 36), (200, 55)]
RUNS_TOGETHER = re.compile(r"\d[-+]\d|\d\.\d+\.\d|[\d%][◆•∘@✗★←→↑↓▶◀▲▼]|[◆•∘@✗★←→▶◀▲▼]-?\d")


def session_at(world, step, **settings):
    session = new_session(find_world(world), {"seed": 1} | settings)
    finish(session.go_to(step))
    return session


@pytest.mark.parametrize("world", [*BUILT_IN, *FROM_GYMNASIUM])
def test_no_number_touches_another_or_a_mark_and_no_words_are_cut(world):
    algos = list(METHODS)[len(world) % 3 :: 3]
    for algo in algos:
        session = session_at(world, 0, algo=algo, alpha=0.1, max_steps=200)
        for step, layer in [(0, "policy"), (5, "policy"), (601, "values"), (602, "policy")]:
            finish(session.go_to(step))
            session.view.layer = layer
            for size in SIZES:
                text = screen_of(session, size)
                text = re.sub(r"\de-\d|columns \d+-|\d-step", "", text)
                assert not RUNS_TOGETHER.findall(text)
                assert not re.findall(r".{20}(?<!\+ )…", text)


@pytest.mark.parametrize("algo", METHODS)
def test_an_update_always_has_its_three_numbers(algo):
    session = session_at("cliff", 40, algo=algo, max_steps=40)
    snapshot, update = take_snapshot(session, (9, 9)), run_of(session).recorder.update
    for ascii in (False, True):
        for height in range(6, 20):
            canvas = Canvas(52, height, TerminalStyle(ascii))
            draw_update(canvas, snapshot)
            numbers = [float(x) for x in re.findall(r"= ([-+]?\d+\.\d\d+)[ |│]", str(canvas))]
            for value in (update.target, update.error, update.new):
                assert min(abs(value - x) for x in numbers) < 0.0051, str(canvas)


@pytest.mark.parametrize(
    ("algo", "step", "parts"),
    [
        ("sarsa", 300, [r"━ . +-?[\d.]+ A′"]),
        ("q-learning", 300, [r"━ . +-?[\d.]+ max"]),
        ("expected-sarsa", 300, [r"(?s)(━ . +-?[\d.]+ +[\d.]+%.*){4}"]),
        ("double-q", 300, ["Q. picks, Q. judges", r"━ . +-?[\d.]+ +-?[\d.]+"]),
        ("n-step-sarsa", 300, ["─•─+•─+•─+▶", "-1 +-1 +-1 +-1 +S′"]),
    ],
)
def test_the_diagram_lights_what_the_rule_uses(algo, step, parts):
    text = screen_of(session_at("windy", step, algo=algo), (120, 36))
    assert all(re.search(part, text) for part in parts), text


def test_tiles_show_what_they_pay():
    assert re.search(r"(?s)cliff -100.*back to S", screen_of(session_at("cliff", 0)))
    assert re.search(
        r"hole [ ·]+goal .*\n│ +pays 0 +pays \+1", screen_of(session_at("gridworld", 0))
    )


def test_a_hidden_part_of_the_map_is_announced():
    session = session_at("cliff", 300)
    session.view.layer = "q"
    assert re.search(r"columns \d+-\d+ of 12", screen_of(session))


def test_a_wide_and_very_short_terminal_keeps_its_status_line():
    session = session_at("cliff", 300)
    session.view.layer = "q"
    assert screen_of(session, (200, 16)).startswith(" cliff · Q-learning")


def test_blackjack_keeps_its_highest_sums_in_view():
    for size in [(80, 24), (100, 30)]:
        assert re.search(r"│  20 .*\n│  21 ", screen_of(session_at("Blackjack-v1", 300), size))


def test_blackjack_always_shows_the_agent_and_marks_the_update():
    session, hidden = session_at("Blackjack-v1", 300), 0
    for step in range(301, 341):
        finish(session.go_to(step))
        sheets = "".join(line[:52] for line in screen_of(session).splitlines()[2:14])
        lane = take_snapshot(session, (24, 80)).lane
        total, updated = (
            lane.world.board.place(state)[0]
            for state in (lane.state, lane.explanation.update.state)
        )
        assert (f"@{total:2}" if total < 12 else "@") in sheets
        assert "◆" in sheets or updated < 12 or lane.explanation.update.state == lane.state
        hidden += total < 12
    assert hidden


def test_the_truth_does_not_hide_the_update():
    session = session_at("cliff", 300)
    session.view.truth = True
    while "≠" not in screen_of(session):
        time.sleep(0.01)
    for step in range(301, 321):
        finish(session.go_to(step))
        text = screen_of(session, (120, 36))
        assert "≠" in text and text.count("◆") == 2  # on the map, and in its key


def test_a_colour_means_one_value_in_all_the_maps_of_a_race():
    session = new_session(find_world("maze"), {"seed": 1}, ["q", "dyna-q"])
    finish(session.go_to(5000))
    snapshot, canvas = take_snapshot(session, (36, 120)), Canvas(120, 16, TerminalStyle())
    draw_lanes(canvas, snapshot, [Camera(), Camera()])
    shown = sorted(
        (float(number[0]), ink[4])
        for y, line in enumerate(str(canvas).splitlines())
        for number in re.finditer(r"\d?\.\d\d", line)
        if (ink := canvas.ink_at(number.start(), y)).startswith("heat")
    )
    levels = [level for _, level in shown]
    assert len(set(levels)) > 3 and levels == sorted(levels)


@pytest.mark.parametrize("episodes", [69, 700])
@pytest.mark.parametrize(
    ("world", "title", "measure"),
    [
        ("cliff", "Reward", "return"),
        ("maze", "Steps", "length"),
        ("max-bias", "Takes left", "left"),
    ],
)
def test_the_curve_is_the_worlds_own_measure_and_ends_at_its_number(
    world, title, measure, episodes
):
    session = session_at(world, 0)
    finish(session.until(episodes=episodes))
    snapshot = take_snapshot(session, (9, 9))
    [curve] = curves_of(snapshot, shown := measure_of(snapshot))
    truth = tdtui.train(world, episodes=episodes, seed=1, measures=[measure]).mean[measure]
    assert curve.episodes[-1] == episodes
    assert curve.means[-1] == pytest.approx(truth[-curve.window :].mean())
    text = screen_of(session)
    assert f"╭─ {title} " in text and f" {curve.window}: {shown.spell(curve.means[-1])}" in text


def test_each_episode_with_a_fall_is_marked():
    session = session_at("cliff", 0)
    finish(session.until(episodes=80))
    returns = tdtui.train("cliff", episodes=80, seed=1).mean["return"]
    bars = re.search(r"│ last (\S+)", screen_of(session))[1]
    assert [bar == "✗" for bar in bars] == (returns[-len(bars) :] < -100).tolist()
    assert "✗" in bars


def test_the_walk_is_drawn_against_its_true_values_unasked():
    session = session_at("random-walk", 0)
    while "now 0.236" not in (text := screen_of(session)):  # √(1/18), from values of 0.5
        time.sleep(0.01)
    assert "true" in text and text.count("●") == 5 + 1  # and one in the key


@pytest.mark.parametrize("rows", range(7, 40))
def test_ticks_are_round_and_evenly_spaced(rows):
    for low, high in [(-329, -13), (0, 1), (0.031, 0.29), (-1e-3, 7e5)]:
        scale = scale_for(low, high, rows)
        assert len(set(np.diff([scale.row(tick) for tick in scale.ticks]))) == 1
        assert scale.row(high) >= 0 and scale.row(low) < rows


def test_the_commands_plot_what_was_asked_and_smooth_only_noise():
    [noisy] = learning_curves([result := tdtui.train("cliff", seed=1)]).plots
    assert noisy.name == "return" and "smoothed over 100" in noisy.note
    assert noisy.series[0].y[300] == pytest.approx(result.mean["return"][250:350].mean())
    assert [plot.name for plot in learning_curves([tdtui.train("maze", seed=1)]).plots] == [
        "length"
    ]

    results = [
        tdtui.train("random-walk", algo=algo, alpha=alpha, episodes=50, measures=["rms_error"])
        for algo in ("td0", "mc")
        for alpha in (0.01, 0.05, 0.1, 0.4)
    ]
    td, mc = learning_curves(results, ["rms_error"]).plots
    assert (td.title, mc.title, td.y_range, td.note) == ("TD(0)", "Monte Carlo", mc.y_range, "")
    assert (td.series[0].y == results[0].mean["rms_error"]).all()


@pytest.mark.parametrize("world", ["cliff", "four-by-three", "CliffWalking-v1"])
def test_the_key_speaks_of_untouched_cells_only_while_there_are_some(world):
    assert "nothing learned yet" in screen_of(session_at(world, 0), (160, 48))
    assert "nothing learned yet" not in screen_of(session_at(world, 9000, epsilon=0.5), (160, 48))
