import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tdtui import BadInput, train
from tdtui.checker import checking
from tdtui.checker.record import Record

RULE = "import helper\ndef target(reward): return reward\n"


def command(line, **env):
    env = {name: value for name, value in (os.environ | env).items() if value is not None}
    words = [sys.executable, "-m", "tdtui", *line.split()]
    return subprocess.run(words, env=env, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    "line",
    [
        "compare gridworld --algo v.py,q --csv v.py",
        "train gridworld --algo v.py:target --trace v.py",
        "train gridworld --algo v.py --csv helper.py",
        "train gridworld --algo v.py --csv link.csv",
        "train ~/map.txt --csv home/map.txt",
    ],
)
def test_no_output_replaces_what_the_command_reads(tdtui, line):
    files = {"v.py": RULE, "helper.py": "# mine", "home/map.txt": "SG"}
    Path("home").mkdir()
    for name, text in files.items():
        Path(name).write_text(text)
    Path("link.csv").symlink_to("v.py")
    assert "would overwrite" in tdtui(f"{line} --episodes 1", 2)
    assert {name: Path(name).read_text() for name in files} == files


def test_nor_does_a_trace_from_python():
    Path("map.txt").write_text("SG")
    with pytest.raises(BadInput, match="would overwrite"):
        train("map.txt", trace="map.txt")


def test_a_comparison_that_would_not_fit_is_refused(tdtui):
    alphas = ",".join(str(i / 100) for i in range(1, 101))
    line = f"compare cliff --alpha {alphas} --episodes 10000000 --measure none"
    assert "the limit is 20,000,000" in tdtui(line, 2)


def test_a_template_writes_its_own_file_and_replaces_none(tdtui):
    tdtui("check --template sarsa mine.py")
    assert "tdtui check mine.py --algo sarsa" in Path("mine.py").read_text()
    assert "already there" in tdtui("check --template td0 mine.py", 2)


def test_a_file_that_timed_out_among_others_is_tried_alone(tdtui, monkeypatch):
    starved, watch = ["b.py"], checking.watch

    def watch_on_a_busy_machine(source, python, probes):
        if source.path.name in starved:
            starved.clear()
            return Record(out_of_time=True)
        return watch(source, python, probes)

    monkeypatch.setattr(checking, "watch", watch_on_a_busy_machine)
    right = "def target(reward, next_v, terminated, gamma):\n"
    right += "    return reward + gamma * next_v * (not terminated)\n"
    for name in ("a.py", "b.py"):
        Path(name).write_text(right)
    assert tdtui("check a.py b.py --algo td0 --jobs 2 --json")["b.py"]["ok"]
    assert not starved


def test_advice_is_only_given_when_it_is_near(tdtui):
    assert "did you mean" not in tdtui("train cliff --slot-machine 2", 2)
    assert "tdtui solve" in tdtui("train cliff --algo value-iteration", 2)


def test_a_notebooks_backend_does_not_stop_a_plot():
    backend = "module://matplotlib_inline.backend_inline"
    assert command("train cliff --episodes 2 --plot c.png", MPLBACKEND=backend).returncode == 0
    assert Path("c.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("env", "flag", "is_ascii"),
    [
        ({"LANG": "en_IN"}, "", False),
        ({"LC_CTYPE": "UTF-8"}, "", False),
        ({"LC_ALL": "C"}, "--unicode", False),
        ({"LANG": "C"}, "", True),
        ({"LANG": "C.UTF-8"}, "--ascii", True),
    ],
)
def test_which_characters_are_sent(env, flag, is_ascii):
    done = command(f"solve cliff {flag}", **dict.fromkeys(["LC_ALL", "LC_CTYPE", "LANG"]) | env)
    assert (done.returncode, done.stdout.isascii()) == (0, is_ascii)


@pytest.mark.parametrize("trouble", ["switched off", "unfit"])
def test_without_the_compiler_there_is_one_notice_and_the_same_result(tdtui, trouble):
    Path("broken/numba").mkdir(parents=True)
    Path("broken/numba/__init__.py").write_text("__version__ = '9'")
    path = os.pathsep.join(["broken", os.environ.get("PYTHONPATH", "")])
    env = {"NUMBA_DISABLE_JIT": "1"} if trouble == "switched off" else {"PYTHONPATH": path}
    line = "compare max-bias --algo q,double-q --runs 15 --episodes 100 --seed 1 --json"
    done = command(line, **env)
    assert (done.returncode, done.stderr.count("compiler failed")) == (0, 1)
    assert [each["mean"] for each in json.loads(done.stdout)] == [e["mean"] for e in tdtui(line)]


def test_the_cache_mends_itself_and_drops_old_kernels(tmp_path):
    line = "train random-walk --runs 100 --episodes 100"
    assert command(line, NUMBA_CACHE_DIR="cache").returncode == 0
    [index] = Path("cache").rglob("*.nbi")
    old = index.with_name("kernel.kernel_0123456789abcdef01234567-1.py311.nbi")
    old.write_bytes(index.read_bytes())
    index.write_bytes(b"")
    done = command(line, NUMBA_CACHE_DIR="cache")
    assert (done.returncode, "failed" in done.stderr) == (0, False)
    assert index.stat().st_size and not old.exists()
