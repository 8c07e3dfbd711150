"""`tdtui check` on files as people write them."""

import csv
import inspect
import sys
import venv
from pathlib import Path

import pytest
from checker import loops
from checker.programs import CLIFF, OLD_LAKE, OWN_WORLD, WALK_IN_THE_LOOP, notebook, write


def named(findings):
    return [finding["name"] for finding in findings]


@pytest.mark.parametrize(
    ("text", "algo", "alpha", "gamma"),
    [
        (CLIFF, "q-learning", 0.5, 0.9),
        (OLD_LAKE, "sarsa", None, 0.95),
        (OWN_WORLD, "q-learning", 0.2, 0.8),
        (WALK_IN_THE_LOOP, "td0", 0.1, 1),
    ],
    ids=["endless script", "old gym", "own world", "no step"],
)
def test_a_right_program_is_named_with_its_settings(tdtui, text, algo, alpha, gamma):
    found = tdtui(f"check {write(text)} --json")
    assert (found["ok"], found["algo"]) == (True, algo)
    assert found["settings"] == {"alpha": alpha, "gamma": gamma}
    assert tdtui("check mine.py --json") == found


def test_the_books_liberties_are_notes_unless_strict(tdtui):
    found = tdtui(f"check {write(CLIFF)} --json")
    assert (found["verdict"], named(found["notes"])) == (
        "notes",
        ["biased-ties", "terminal-bootstrap"],
    )
    assert named(tdtui("check mine.py --strict --json", 1)["faults"]) == named(found["notes"])


@pytest.mark.parametrize(
    ("edits", "name", "line"),
    [
        (("np.zeros((48, 4))", "np.ones((48, 4))"), "terminal-bootstrap", 17),
        (("gamma * np.max", "np.max"), "missing-gamma", 17),
        (("(target - Q[state, action])", "target"), "update-arithmetic", 18),
        (("env.action_space.sample()", "np.random.randint(0, 3)"), "biased-exploration", 13),
        (("< epsilon", "> epsilon"), "biased-exploration", 12),
        (("np.random.rand()", "np.random.randn()"), "biased-exploration", 12),
        (("Q[next_state]", "Q[next_state + 1]"), "crash", 17),
    ],
)
def test_a_fault_is_at_its_line(tdtui, edits, name, line):
    [fault] = tdtui(f"check {write(CLIFF, *edits)} --json", 1)["faults"]
    assert (fault["name"], fault["line"]) == (name, line)


def test_a_state_that_is_overwritten_too_soon(tdtui):
    edits = "        Q[state, action] +=", "        state = next_state\n        Q[state, action] +="
    found = tdtui(f"check {write(CLIFF, *edits)} --json", 1)
    assert any("overwritten before its update" in fault["message"] for fault in found["faults"])


def test_a_world_that_is_a_function_and_pays_only_at_its_far_end(tdtui):
    text = """
import random
def move(s, a):
    s = max(0, s + (1 if a else -1))
    return s, float(s == 30)
Q = [[0.0, 0.0] for _ in range(31)]
for episode in range(100):
    s = 0
    while s < 30:
        a = random.randrange(2) if random.random() < 0.1 else Q[s].index(max(Q[s]))
        s_next, reward = move(s, a)
        Q[s][a] += 0.5 * (reward + 0.9 * max(Q[s_next]) - Q[s][a])
        s = s_next
"""
    assert tdtui(f"check {write(text)} --json")["algo"] == "q-learning"


def test_an_array_of_one_number_is_a_number_as_it_used_to_be(tdtui):
    edits = "env.action_space.sample()", "int(np.random.randint(0, 4, size=1))"
    assert tdtui(f"check {write(CLIFF, *edits)} --json")["ok"]


def test_two_loops_on_one_table_are_two_learners(tdtui):
    short = OLD_LAKE.replace("50000", "60")
    loop = short[short.index("for k in") :].replace(
        "table[s2, a2]", "max(table[s2, b] for b in range(4))"
    )
    found = tdtui(f"check {write(short + loop)} --json")
    assert found["algos"] == ["sarsa", "q-learning"]


def test_a_last_reward_of_ones_own_is_no_skipped_update(tdtui):
    edits = (
        "0.5, 0.9",
        "1, 0.9",
        "        target =",
        "        reward = 100 if done else reward\n        target =",
    )
    assert tdtui(f"check {write(CLIFF, *edits)} --json")["ok"]


def test_a_method_that_is_not_known_does_not_hide_one_that_is(tdtui):
    monte_carlo = WALK_IN_THE_LOOP.replace("reward + V[s_next]", "(G := random.random())")
    assert tdtui(f"check {write(WALK_IN_THE_LOOP + monte_carlo)} --json")["algo"] == "td0"


def test_a_file_is_not_right_while_a_part_of_it_may_be_wrong(tdtui):
    odd = WALK_IN_THE_LOOP.replace("V[s_next]", "V[s_next] ** 2")
    assert "Only a part" in tdtui(f"check {write(WALK_IN_THE_LOOP + odd)} --json", 3)["reason"]


def test_a_function_that_crashes_is_not_hidden_by_one_that_is_right(tdtui):
    right = inspect.getsource(loops.q_numpy)
    wrong = right.replace("q_numpy", "other").replace("Q[s2]", "R[s2]")
    write(inspect.getsource(loops).partition("def q_numpy")[0] + right + wrong)
    assert named(tdtui("check mine.py --json", 1)["faults"]) == ["crash"]


def test_a_notebook_with_magics_and_a_broken_cell(tdtui):
    setup, loop = CLIFF.replace("np.max", "np.argmax").split("\n\nfor")
    notebook("%matplotlib inline\n!pip install gym", "oops(", setup, f"%%time\nfor{loop}")
    [fault] = tdtui("check mine.ipynb --json", 1)["faults"]
    assert (fault["name"], fault["cell"], fault["line"]) == ("argmax-for-max", 4, 11)
    assert "With R -1, " in fault["message"]


@pytest.mark.parametrize(
    ("edits", "advice"),
    [
        (("import numpy as np", "import absent_arrays as np"), "imports absent_arrays"),
        (("env = gym", "input()\nraise SystemExit\nenv = None and gym"), "no input"),
        (
            (
                "alpha, gamma,",
                "import sys; size = int(sys.argv[1]); del env, Q\nalpha, gamma,",
                "np.zeros((48, 4))",
                "0",
                "range(10**9)",
                "range(size)",
            ),
            "--args",
        ),
        (("np.max(Q[next_state])", "np.median(Q[next_state])"), "no one-step rule"),
        (("if np.random.rand() <", "if episode < 10**6 or np.random.rand() <"), "never ran"),
    ],
)
def test_what_we_cannot_read_is_not_their_fault(tdtui, edits, advice):
    found = tdtui(f"check {write(CLIFF, *edits)} --json", 3)
    assert (found["ok"], found["verdict"], found["faults"]) == (False, "unchecked", [])
    assert advice in found["reason"]


def test_a_check_changes_no_file(tdtui, tmp_path):
    for name in ("work/Q.npy", "work/log.txt", "elsewhere/kept.txt"):
        write("precious", name=name)
    kept = tmp_path / "elsewhere/kept.txt"
    saving = (
        "import os\nassert open('log.txt').read() == 'precious'\nos.remove('log.txt')\n"
        f"np.save('Q.npy', Q)\nopen({str(kept)!r}, 'w').write('lost')\nos.remove({str(kept)!r})\n"
    )
    write(CLIFF + saving, name="work/mine.py")

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    assert tdtui("check work/mine.py --json")["ok"]
    assert files() == before


def test_another_python_needs_nothing_installed(tdtui):
    venv.create("bare")
    python = Path("bare", "Scripts" if sys.platform == "win32" else "bin", "python")
    assert tdtui(f"check {write(OWN_WORLD)} --python {python} --json")["verdict"] == "right"
    assert "gym" in tdtui(f"check {write(CLIFF)} --python {python} --json", 3)["reason"]
    assert "cannot run" in tdtui("check mine.py --python no/such/python", 2)


def test_a_class_is_marked_from_its_folder(tdtui):
    write(OWN_WORLD, name="class/=ada.py")
    write(OWN_WORLD, "self.discount * future", "future", name="class/bo.py")
    write("print('to do')", name="class/cy.py")
    assert "1 right, 1 wrong, 1 not checked" in tdtui("check class --csv marks.csv --jobs 2", 1)
    with open("marks.csv", encoding="utf-8-sig") as file:
        rows = [(row["verdict"], row["faults"]) for row in csv.DictReader(file)]
    assert rows == [("right", ""), ("wrong", "missing-gamma"), ("unchecked", "")]
