"""`tdtui debug`: the simulator on a running program."""

import asyncio
import os
import random
import subprocess
from contextlib import contextmanager

import pytest
from checker.programs import CLIFF, CORRIDOR, OLD_LAKE, OWN_WORLD, WALK_IN_THE_LOOP, write
from helpers import screen_of
from simulator import watching
from terminal import TDTUI, Terminal

from tdtui.checker.live.running import running
from tdtui.checker.source import read_source
from tdtui.checker.template import template
from tdtui.errors import BadInput
from tdtui.session.playback.snapshot import take_snapshot
from tdtui.session.session import Session
from tdtui.session.sources.program.source import Program
from tdtui.session.view.choices import View


@contextmanager
def debugging(text, *edits, algo=None):
    with running(read_source(write(text, *edits)), algo, None, 0) as process:
        yield Session(Program(process, algo, 0), View(pseudocode=True))


def lane_after(session, job):
    list(job)
    return take_snapshot(session, (50, 50)).lane


def test_step_n_is_the_programs_nth_transition_with_its_real_reward():
    tell = (
        "        state = next_state",
        "        print(state, action, reward, *Q[state])\n        state = next_state",
    )
    with debugging(CLIFF, *tell) as session:
        assert take_snapshot(session, (50, 50)).lane.state == 36
        for step in (1, 2, 3, 50, 400):
            lane = lane_after(session, session.go_to(step))
            printed = [line for line in lane.listing.output if line[:1].isdigit()]
            state, action, reward, *row = map(float, printed[-1].split())
            assert lane.explanation.move[:3] == (state, action, reward)
            assert lane.cells.q[lane.cells.row(int(state))].tolist() == row
            assert len(printed) == step or step > 100


def test_first_values_are_the_programs_own():
    with debugging(CLIFF, "np.zeros((48, 4))", "-np.arange(192.0).reshape(48, 4)") as session:
        assert take_snapshot(session, (50, 50)).lane.cells.q.tolist() == [-x for x in range(192)]


@pytest.mark.parametrize("text", [CLIFF, OLD_LAKE, OWN_WORLD, WALK_IN_THE_LOOP], ids=range(4))
def test_a_right_program_agrees_with_the_book(text, monkeypatch):
    monkeypatch.setattr("tdtui.session.sources.program.source.SEARCHED", 1500)
    with debugging(text) as session:
        listing = lane_after(session, session.until_it_differs()).listing
        assert (listing.opinion.finding, listing.agreed >= 1500) == (None, True)


def test_a_running_total_differs_from_the_book_at_the_second_step():
    with debugging(CORRIDOR, "= reward +", "= total +") as session:
        lane = lane_after(session, session.until_it_differs())
        opinion = lane.listing.opinion
        assert (opinion.yours.reward, opinion.book.reward, lane.total_reward) == (-2, -1, -2)


def test_code_is_compared_with_the_algorithm_that_it_says_it_is():
    with debugging("# Sarsa\n" + CLIFF) as session:
        listing = lane_after(session, session.until_it_differs()).listing
        assert listing.opinion.finding.name == "wrong-algorithm"


def test_a_table_with_nan_for_its_illegal_actions_can_be_drawn():
    edits = "alpha, gamma, e", "Q[:, 3] = np.nan\nalpha, gamma, e", "np.argmax", "np.nanargmax"
    edits += "np.max", "np.nanmax", "env.action_space.sample()", "np.random.randint(3)"
    with debugging(CLIFF, *edits) as session:
        assert "Q-values" in screen_of(session)
        list(session.go_to(30))
        assert "step 30" in screen_of(session)


SKIP = "        Q[state, action] +=", "        if not done: Q[state, action] +="


@pytest.mark.parametrize(
    ("edits", "name", "yours", "book"),
    [
        (("np.zeros((48, 4))", "np.zeros((48, 4), int)"), "integer-table", 0, -0.5),
        (("np.zeros((48, 4))", "np.ones((48, 4))", "gamma * ", ""), "missing-gamma", 0.5, 0.45),
        (("np.zeros((48, 4))", "np.ones((48, 4))"), "terminal-bootstrap", 0.45, 0),
        (
            ("np.zeros((48, 4))", "np.ones((48, 4))", " - Q[state, action])", ")"),
            "update-arithmetic",
            0.95,
            0.45,
        ),
        (("alpha * (", "(not done) * alpha * ("), "skipped-update", None, None),
        (SKIP, "skipped-update", None, None),
        (("        state = next_state\n", ""), "state-not-advanced", -0.75, None),
    ],
)
def test_u_stops_at_the_first_wrong_update(edits, name, yours, book):
    with debugging(CLIFF, *edits) as session:
        opinion = lane_after(session, session.until_it_differs()).listing.opinion
        assert opinion.finding.name == name
        assert (opinion.book and opinion.book.new) == pytest.approx(book)
        if name != "state-not-advanced":
            assert (opinion.yours and opinion.yours.new) == pytest.approx(yours)


def test_a_hand_written_world_becomes_a_grid_with_arrows():
    with debugging(OWN_WORLD) as session:
        lane = lane_after(session, session.go_to(10**6))
        assert list(lane.world.board.rows) == ["S...", "....", "....", "...G"]
        assert lane.world.actions[0] == ["right", "up", "down", "left"]  # E, N, S and W
        assert (lane.episodes, lane.listing.ending) == (300, "The program has ended.")
        assert lane.cells.value(11) == pytest.approx(5) or lane.cells.value(14) == pytest.approx(5)


def test_a_second_learner_starts_from_its_own_table():
    again = OWN_WORLD[OWN_WORLD.index("    room, agent") :].replace("300", "2")
    with debugging(OWN_WORLD + again) as session:
        lane = lane_after(session, session.go_to(10**6))
        assert lane.episodes == 2 and lane.cells.values.max() < 2


def test_a_function_that_is_never_called_gets_a_world_with_an_exact_answer():
    filled = 'raise NotImplementedError("write the target here")'
    answer = "return reward + gamma * max(next_q) * (not terminated)"
    with debugging(template("q-learning"), filled, answer) as session:
        assert session.source.world.model is not None


def test_a_changed_world_has_no_exact_answer():
    doubled = 'gym.wrappers.TransformReward(gym.make("CliffWalking-v1"), lambda r: 2 * r)'
    with debugging(CLIFF, 'gym.make("CliffWalking-v1")', doubled) as session:
        assert session.source.world.model is None


@pytest.mark.parametrize(
    ("text", "words"),
    [("print(1 / 0)", "ZeroDivisionError"), ("def target(reward): return reward", "--algo")],
)
def test_a_file_with_no_step_is_refused_with_the_reason(text, words):
    with pytest.raises(BadInput, match=words), debugging(text):
        pass


async def test_an_error_leaves_the_last_state_and_the_reason():
    with debugging(CLIFF, '", episode)', '", 1 / (1 - episode))') as session:
        async with watching(session) as user:
            await user.press("e")
            await user.see("finished episode 1.0")
            await user.press("e")
            await user.see("ZeroDivisionError at line 20")
            step = session.step
            await user.press("n", "b")
            assert session.step == step and "does not apply" in user.text


@pytest.mark.parametrize("text", [CLIFF, OLD_LAKE, OWN_WORLD, WALK_IN_THE_LOOP], ids=range(4))
async def test_no_key_breaks_it(text):
    draw = random.Random(len(text))
    keys = [*"nnneutvpNdbBarRmEPiS+-", "left", "down", "up", "right", "space", "escape", "escape"]
    with debugging(text) as session:
        async with watching(session, draw.choice([(60, 16), (160, 48)])) as user:
            for _ in range(int(os.environ.get("TDTUI_SHAKE", 600)) // 6):
                await user.send(draw.choice(keys))
                await asyncio.sleep(0.004)
                assert user.app.is_running


def test_on_a_terminal_and_quitting_ends_the_program():
    with Terminal(TDTUI, "debug", write(CLIFF, "np.max", "np.argmax")) as terminal:
        terminal.until("Your program")
        children = ["pgrep", "-P", str(terminal.process.pid)]
        [program] = map(int, subprocess.check_output(children).split())
        terminal.send("n")
        terminal.until(lambda: terminal.step == 1)
        terminal.send("u")
        terminal.until("argmax-for-max: The target holds")
        terminal.send("q")
        assert terminal.status() == 0
        with pytest.raises(ProcessLookupError):
            os.kill(program, 0)
