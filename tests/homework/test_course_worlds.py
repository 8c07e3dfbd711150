"""The values that courses publish, and exit tiles."""

from pathlib import Path

import numpy as np
import pytest
from helpers import finish, grid, run_of

import tdtui
from tdtui import BadInput
from tdtui.session.history.draft import Draft
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import find_world

FLOOR = [0, 1, 2, 4, 6, 8, 9, 10, 11]  # of the 4×3 world
EDGE = "............\n............\n>>>>>>>>>>>v\n^...........\n"
TOP = ">>>>>>>>>>>v\n^..........v\n^..........v\n^...........\n"


def near(*values):
    return pytest.approx(values, abs=5e-5)


def test_russell_and_norvig():
    v = tdtui.solve("four-by-three").v
    assert v[FLOOR] == near(0.8116, 0.8678, 0.9178, 0.7616, 0.6603, 0.7053, 0.6553, 0.6114, 0.3879)
    berkeley = {"step_reward": 0, "gamma": 0.9}
    assert [tdtui.solve("four-by-three", **berkeley).start_value] == near(0.4907)
    assert tdtui.solve("four-by-three", max_steps=5, **berkeley).v[:3] == near(
        0.5076, 0.7155, 0.8409
    )
    given = tdtui.solve("four-by-three", policy=">>>.\n^.^.\n>>^<")
    assert given.v[8:] == near(0.5082, 0.5266, 0.5766, 0.3570)
    assert given.policy[8] == [1] and given.best_action[3] == 0


def test_berkeley():
    assert tdtui.solve("bridge").v[8:13] == near(-17.28, -30.4416, -36.5587, -25.776, -10.8)
    discount = tdtui.solve("discount")
    assert [discount.start_value] == near(2.9289)
    assert discount.v[:5] == near(4.4765, 5.1665, 5.8841, 6.6836, 7.5087)
    assert tdtui.solve("bridge", slip=0).start_value == pytest.approx(10 * 0.9**5)


def test_the_long_walk_and_the_cliff():
    assert tdtui.solve("random-walk-19").v[:19] == pytest.approx(np.linspace(-0.9, 0.9, 19))
    assert tdtui.solve("cliff", policy=EDGE).start_value == -13
    assert tdtui.solve("cliff", policy=TOP).start_value == -17
    assert tdtui.solve("cliff", policy=TOP, max_steps=5).start_value == -5


def test_an_exit_pays_for_leaving_and_has_no_other_action():
    world = grid("SX", 'step_reward = -2\n[tiles]\nX = { reward = 7, then = "exit" }')
    assert world.actions[1] == ("exit",)
    assert tdtui.solve(world, gamma=0.5).as_json()["q"][1] == [7]
    assert tdtui.solve(world, gamma=0.5).start_value == -2 + 0.5 * 7
    assert tdtui.train(world, alpha=1, seed=1).q[0, 1] == 5


@pytest.mark.parametrize(
    "text",
    ["S _ 0.5\n_ # -10", "s,_,+0.5\r\n_,#,−10\r\n", "S;;0,5\n;#;-10", "S\t.\t.5\n.\t#\t-1e1"],
)
def test_numbers_as_cells(text):
    Path("w.txt").write_text(text, "utf-8")
    assert tdtui.solve("w.txt", gamma=0.5).v.tolist() == [0.125, 0.25, 0.5, 0.0625, 0, 0]


def test_a_digit_that_is_a_tile_stays_one():
    assert tdtui.solve(grid("S 1 G", "[tiles]\n1 = { reward = -5 }")).start_value == -6


def test_only_our_grids_have_a_slip():
    with pytest.raises(BadInput, match="slip can be set for a built-in grid"):
        tdtui.solve("max-bias", slip=0.1)
    with pytest.raises(BadInput, match="slip must be a number from 0 to 1"):
        tdtui.train("cliff", slip=2)


@pytest.mark.parametrize("algo", ["sarsa", "dyna-q", "q-lambda", "n-step-sarsa", "double-q", "mc"])
def test_painting_an_exit_keeps_what_was_learned_elsewhere(algo):
    session = new_session(find_world("four-by-three"), {"seed": 1, "algo": algo, "alpha": "1/n"})
    finish(session.go_to(900))
    finish(session.finish_episode())
    before = [run_of(session).agent.value(state) for state in range(12)]
    draft = Draft(session.source.world)
    draft.paint(0, 0, draft.rows[0][3])
    draft.paint(1, 3, ".")
    session.edit(draft.definition)
    agent = run_of(session).agent
    assert [agent.value(state) for state in range(12)] == [0, *before[1:7], 0, *before[8:]]
    finish(session.go_to(4000))
    assert run_of(session).agent.value(0) == pytest.approx(1, abs=0.05)
