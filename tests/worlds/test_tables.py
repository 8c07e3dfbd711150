"""MDPs from tables and arrays.

From 0, action 0 pays 1 and leads to 1, and action 1 pays 2 and ends. From 1, action 0 pays 4 and
ends, or goes back to 0, evenly. At γ 0.9, V(0) = 1 + 0.9·V(1) and V(1) = 2 + 0.45·V(0).
"""

from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state, run_of, screen_of
from scipy.sparse import csr_matrix

import tdtui
from tdtui.session.saving import store
from tdtui.session.saving.autosave import Autosave
from tdtui.session.saving.opening import open_run
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import find_world

V = [2.8 / 0.595, 2 + 0.45 * 2.8 / 0.595, 0]
TABLE = (
    "from,action,to,probability,reward\n0,0,1,1,1\n0,1,2,1,2\n1,0,0,0.5,0\n1,0,2,0.5,4\n1,1,2,1,1\n"
)
ROWS = [line.split(",") for line in TABLE.splitlines()]


def solved(text, **options):
    Path("t.csv").write_bytes(text.encode())
    return tdtui.solve("t.csv", gamma=0.9, **options)


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE + "2,0,2,1,0\n2,1,2,1,0",
        "\ufeffMy MDP\n\n" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace(",", ";").replace("0.5", "0,5"),
        TABLE.replace(",", "\t").replace("0.5", "1/2"),
        TABLE.replace(",", "   ").replace("0.5", "50%"),
        TABLE.replace("from,action,to,probability", "idstatefrom,idaction,idstateto,P"),
        TABLE.replace("from,action,to", "State,Action,Next State").replace("\n1,", "\n1.0,"),
        "\n".join(",".join(row[::-1]) for row in ROWS),
        "\n".join(",".join([str(index or ""), *row]) for index, row in enumerate(ROWS)),
    ],
)
def test_forms_of_one_table(text):
    solution = solved(text)
    assert solution.v == pytest.approx(V)
    assert (solution.start_value, solution.states) == (solution.v[0], ["0", "1", "2"])


def test_order_start_and_names():
    assert solved("s,s',r\n10,9,1\n9,2,3").states == ["2", "9", "10"]
    assert solved(TABLE, start=1).start_value == pytest.approx(V[1])
    named = solved(
        "state,action,next_state,reward\nhall,walk,door,-1\ndoor,open,out,5\ndoor,wait,door,0"
    )
    assert named.states == ["hall", "door", "out"]
    assert named.actions == [["walk", None], ["open", "wait"], [None, None]]
    assert tdtui.train("t.csv", episodes=1).states == named.states


def test_a_column_that_says_where_episodes_end():
    assert solved("s,a,s',r,done\nA,go,A,3,True").start_value == 3


def test_a_table_with_no_end_has_episodes_all_the_same():
    assert solved("s,a,s',r\nA,go,A,1").start_value == pytest.approx(10)
    assert tdtui.train("t.csv", episodes=2).steps == 200


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("0,0.5", "0,0.4"), "line 4: the probabilities of action '0' from state '1'"),
        (TABLE.replace("2,1,2", "2,-1,2"), "line 3: a probability must be"),
        (TABLE.replace(",4", ",four"), "line 5: expected a reward"),
        (TABLE.replace(",reward", ",cost"), "no column 'reward'"),
        (TABLE + "1,1", "line 7: it lacks"),
        ("s,s',r\nhall,Hall,1", "the same state"),
        ("s,s',r\nA,A,0\nB,A,1", "--start"),
        ("s,s',r\n", "no rows"),
    ],
)
def test_the_cause_is_named(text, message):
    with pytest.raises(tdtui.BadInput, match=message):
        solved(text)


P = np.array([[[0, 1, 0], [0.5, 0, 0.5], [0, 0, 1]], [[0, 0, 1]] * 3])
R = np.array([[[0, 1, 0], [0, 0, 4], [0, 0, 0]], [[0, 0, 2], [0, 0, 1], [0, 0, 0]]])


@pytest.mark.parametrize(
    ("p", "r"),
    [
        (P, R),
        (P.tolist(), [[1, 2], [2, 1], [0, 0]]),
        ([*map(csr_matrix, P)], [*map(csr_matrix, R)]),
    ],
)
def test_arrays(p, r):
    assert tdtui.solve(tdtui.mdp(p, r), gamma=0.9).v == pytest.approx(V)
    assert tdtui.solve(tdtui.mdp(p, r, start=1), gamma=0.9).start_value == pytest.approx(V[1])


def test_an_action_keeps_its_number_where_another_is_missing():
    lacking = P * [[[1], [0], [1]], [[1], [1], [1]]]
    solution = tdtui.solve(tdtui.mdp(lacking, R))
    assert (solution.q[1].tolist(), solution.best_action[1]) == ([-np.inf, 1], 1)


@pytest.mark.parametrize(
    ("p", "r", "message"),
    [
        (P.transpose(1, 0, 2), R, r"\[action, from, to\]"),
        (P, R[0][:2], r"R must be \[from, action\], which is \(3, 2\)"),
        (P / 2, R, "add up to 0.5"),
        (P, R * np.nan, "a reward must be"),
        ("P", R, "arrays of numbers"),
    ],
)
def test_arrays_that_cannot_be_meant(p, r, message):
    with pytest.raises(tdtui.BadInput, match=message):
        tdtui.mdp(p, r)


def test_a_run_on_a_table_is_saved_whole_and_drawn_as_a_diagram():
    solved(TABLE.replace("1,1,2,1,1", "1,1,1,1,-1"))
    session = new_session(find_world("t.csv"), {"seed": 1})
    autosave = Autosave(session, print)
    list(session.go_to(50))
    assert "↺" in screen_of(session) and "▼" in screen_of(session)
    autosave.save_now()
    Path("t.csv").unlink()
    resumed = open_run(store.find_save(""))
    list(resumed.opening or ())
    assert_same_state(run_of(resumed).captured(), run_of(session).captured())
