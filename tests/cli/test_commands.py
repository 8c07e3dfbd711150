import csv
import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest


def rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_train_as_json(tdtui):
    result = tdtui("train cliff --method Expected_Sarsa --episodes 3 --max-steps 20 --json")
    assert (result["world"], result["algo"], result["runs"]) == ("cliff", "expected-sarsa", 1)
    assert (result["steps"], result["truncated"], result["mean"]["length"]) == (60, 3, [20] * 3)
    assert result["ci95"] == {"return": None, "length": None}
    assert (len(result["q"]), result["q"][47], result["settings"]["alpha"]) == (48, [0] * 4, 0.5)
    again = f"train cliff --algo expected-sarsa --seed {result['settings']['seed']}"
    assert tdtui(f"{again} --episodes 3 --max-steps 20 --json")["q"] == result["q"]


def test_an_mdp_comes_with_its_names(tdtui):
    result = tdtui("train max-bias --algo q --episodes 2 --measure left,rms_error --json")
    assert [len(row) for row in result["q"]] == [2, 10, 0]
    assert (result["states"], result["actions"][0]) == (["A", "B", "end"], ["left", "right"])
    assert list(result["mean"]) == ["return", "length", "rms_error", "left"]
    assert tdtui("train random-walk --episodes 1 --alpha 1e-9 --json")["v"][5:] == [0, 0]


def test_the_trace_has_each_step(tdtui):
    result = tdtui("train cliff --algo double-q --episodes 2 --seed 1 --trace t --json")
    steps = [json.loads(line) for line in Path("t").read_text().splitlines()]
    assert (len(steps), steps[0]["episode"], steps[-1]["episode"]) == (result["steps"], 1, 2)
    assert {step["table"] for step in steps} == {0, 1}
    for step in steps:
        assert step["error"] == step["target"] - step["old"]
        assert step["new"] == step["old"] + 0.5 * step["error"]


def test_solve(tdtui):
    result = tdtui("solve FrozenLake-v1 --env-arg is_slippery=False --gamma 0.9 --json")
    assert (result["start_value"], result["policy"][0]) == (pytest.approx(0.59049), [1, 2])
    assert "-20.707677" in tdtui("solve cliff --epsilon 0.1")
    assert "right" in tdtui("solve max-bias")


def test_compare_is_train_over_every_combination_on_one_seed(tdtui):
    results = tdtui("compare gridworld --algo sarsa,q --q0 -1,0 --episodes 5 --runs 2 --json")
    combinations = [(each["algo"], each["settings"]["q0"]) for each in results]
    assert combinations == [("sarsa", -1), ("sarsa", 0), ("q-learning", -1), ("q-learning", 0)]
    [seed] = {each["settings"]["seed"] for each in results}
    alone = tdtui(f"train gridworld --q0 -1 --episodes 5 --runs 2 --seed {seed} --json")
    assert (alone["mean"], alone["ci95"]) == (results[2]["mean"], results[2]["ci95"])
    assert "B Sarsa, α 0.5" in tdtui("compare cliff --algo sarsa --alpha 0.1,0.5 --episodes 9")


def test_learners_compared_in_a_world_that_only_steps_do_not_disturb_each_other(tdtui):
    job = "Blackjack-v1 --episodes 300 --runs 2 --seed 1 --json"
    assert tdtui(f"compare {job} --algo sarsa,q")[1]["mean"] == tdtui(f"train {job}")["mean"]


def test_a_figure_in_every_form(tdtui):
    figure = tdtui("figure windy --runs 3 --seed 5 --csv f.csv --plot f.png --json")
    [series] = figure["series"]
    assert (figure["settings"]["runs"], len(series["ci95"])) == (3, 170)
    assert [float(row["x"]) for row in rows("f.csv")] == series["x"]
    assert rows("f.csv")[0]["seed"] == "5"
    assert Path("f.png").read_bytes().startswith(b"\x89PNG")
    assert "time steps" in tdtui("figure windy")


def test_users_text_stays_text(tdtui):
    Path("w.toml").write_text('name = "=1+1 $\\\\frac$ [b]<i>"\nmap = "SG"')
    assert "=1+1 $\\frac$ [b]<i>" in tdtui("train w.toml --episodes 2 --csv w.csv --plot w.svg")
    assert rows("w.csv")[1]["world"] == "'=1+1 $\\frac$ [b]<i>"
    assert "Learning on =1+1 $\\frac$ [b]<i>" in "".join(
        ElementTree.parse("w.svg").getroot().itertext()
    )


def test_batch_and_list(tdtui):
    assert tdtui("batch --json") == {"td0": {"A": 0.75, "B": 0.75}, "mc": {"A": 0, "B": 0.75}}
    assert "75.0%" in tdtui("batch")
    assert "windy-king" in tdtui("list --json")["worlds"]
    assert "Double Q-learning" in tdtui("list")


RULES = {
    "q-learning": ("next_q", "max(next_q)"),
    "sarsa": ("next_q, next_action", "next_q[next_action]"),
    "td0": ("next_v", "next_v"),
}


def write_rule(name, algo, discount="gamma * "):
    parameters, value = RULES[algo]
    Path(name).write_text(
        f"print('hello')\ndef target(reward, {parameters}, terminated, gamma):\n"
        f"    return reward if terminated else reward + {discount}{value}\n"
    )


@pytest.mark.parametrize("algo", RULES)
def test_an_own_rule_that_is_right_has_the_real_ones_history(tdtui, algo):
    write_rule("mine.py", algo)
    mine, real = tdtui(f"compare gridworld --algo mine.py,{algo} --q0 random --episodes 40 --json")
    assert mine["algo"] == "mine.py"
    assert [mine.get(key) for key in "qv"] == [real.get(key) for key in "qv"]


def test_check_one_file_and_a_class(tdtui):
    write_rule("good.py", "sarsa")
    write_rule("bad.py", "sarsa", discount="")
    Path("broken.py").write_text("def target(reward):\n    return reward / 0\n")
    Path("unparsed.py").write_text("def target(:\n")
    good = tdtui("check good.py --algo sarsa --json")
    assert (good["ok"], good["verdict"], good["faults"], good["notes"]) == (True, "right", [], [])
    assert "missing-gamma" in tdtui("check bad.py --algo sarsa", 1)
    marks = tdtui("check good.py broken.py unparsed.py absent.py --algo sarsa --json", 1)
    assert [mark["verdict"] for mark in marks.values()] == ["right", "wrong", "wrong", "unchecked"]
    [crash] = marks["broken.py"]["faults"]
    assert crash["name"] == "crash" and "line 2 (`return reward / 0`)" in crash["message"]
    assert "line 1" in marks["unparsed.py"]["faults"][0]["message"]


def test_check_stops_code_that_never_returns(tdtui, monkeypatch):
    monkeypatch.setattr("tdtui.checker.launching.TIME_LIMIT", 1)
    Path("spin.py").write_text("def train(env):\n    while True: pass\n")
    assert "line 2 (`while True: pass`)" in tdtui("check spin.py --algo td0", 3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("trian cliff", "did you mean 'train'"),
        ("clif", "did you mean 'cliff'"),
        ("train cliff --algo sarssa", "did you mean 'sarsa'"),
        ("train cliff --alhpa 1", "did you mean '--alpha'"),
        ("train cliff --measure rms", "did you mean 'rms_error'"),
        ("figure max-bais", "did you mean 'max-bias'"),
        ("--lesson clif", "did you mean 'cliff'"),
        ("train", "WORLD"),
        ("train cliff --alpha 0", "alpha must be a number above 0 and at most 1"),
        ("train cliff --gamma nan", "gamma must be"),
        ("train cliff --epsilon -0.1", "epsilon must be"),
        ("train cliff --q0 inf", "q0, unless 'random', must be"),
        ("train cliff --episodes 10000001", "from 1 to 10,000,000"),
        ("train cliff --runs 0", "runs must be"),
        ("train cliff --jobs 1.5", "jobs must be"),
        ("train cliff --runs 2 --trace t", "one run"),
        ("train cliff --plot x.pdf", ".png or .svg"),
        ("train cliff --csv no/such/x.csv --runs 1000000000", "cannot write no/such/x.csv"),
        ("train w.txt --csv w.txt", "would overwrite"),
        ("train nothing.toml", "cannot read nothing.toml"),
        ("train . ", "cannot read ."),
        ("train cliff --algo bad.py", "bad.py, line 1"),
        ("train FrozenLake-v1 --env-arg slippery", "NAME=VALUE"),
        ("train FrozenLake-v1 --env-arg max_episode_steps=abc", "max_episode_steps must be"),
        ("train cliff --algo ~nobody9/m.py", "cannot read"),
        ("bad.py", "--algo bad.py"),
        ("solve w.txt", "unbounded"),
        ("batch w.txt", "w.txt: line 1"),
        ("check absent.py --algo sarsa", "cannot read absent.py"),
        ("check bad.py --algo mc", "check knows"),
        ("--speed 0", "speed"),
        ("--race sarsa", "2 to 4"),
        ("--resume", "no saved run"),
        ("--resume w.txt", "damaged"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(tdtui, line, message):
    Path("w.txt").write_text("S#G")
    Path("bad.py").write_text("def target(reward): raise KeyError")
    assert message in tdtui(line, 2)
    assert Path("w.txt").read_text() == "S#G"
    assert not list(Path().glob(".*.part"))


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_ctrl_c_stops_an_endless_episode_and_leaves_no_file():
    Path("w.txt").write_text("S#G")
    Path("out.csv").write_text("precious")
    line = "train w.txt --max-steps 1000000000000 --csv out.csv --plot out.png"
    command = [sys.executable, "-m", "tdtui", *line.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "so far" in process.stderr.readline()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
        assert "Traceback" not in process.stderr.read()
    assert sorted(path.name for path in Path().iterdir()) == ["out.csv", "w.txt"]
    assert Path("out.csv").read_text() == "precious"
