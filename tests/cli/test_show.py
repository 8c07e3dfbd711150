import csv
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import finish

from tdtui.session.saving import store
from tdtui.session.saving.packing import pack
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import find_world

SAMPLES = Path(__file__).parents[1] / "session/samples"


def save(world, steps, race=(), **settings):
    session = new_session(find_world(world), {"seed": 1} | settings, race)
    finish(session.go_to(steps))
    store.save(store.path_for("run"), pack(session))


def test_it_gives_what_train_learns_at_any_step_and_never_changes_the_save(tdtui):
    trained = [tdtui(f"train cliff --seed 1 --episodes {n} --json") for n in (1, 2, 3)]
    save("cliff", trained[1]["steps"])
    before = store.path_for("run").read_bytes()
    for episodes, result in enumerate(trained, start=1):
        step = "" if episodes == 2 else f"run --step {result['steps']}"
        assert tdtui(f"show {step} --json") == {
            "world": "cliff",
            "step": result["steps"],
            "learners": [{"algo": "q-learning", "episodes": episodes, "q": result["q"]}],
        }
    assert [run.path.read_bytes() for run in store.saved_runs()] == [before]


def test_a_race_as_text_a_table_and_a_picture(tdtui):
    Path("w.toml").write_text(
        'start = "=A"\nterminal = "end"\ntransitions = ['
        '{from="=A", action="@go", to="end", reward=4}, {from="=A", action="stop", to="end"}]'
    )
    save("w.toml", 50, ["q:alpha=1", "td0:alpha=0.5"], epsilon=1)
    text = tdtui("show --csv t.csv --plot t.svg")
    assert "Q-learning, α 1, 50 episodes" in text and "4.000000" in text
    with open("t.csv", newline="") as file:
        rows = [(r["algo"], r["state_name"], r["action"], r["value"]) for r in csv.DictReader(file)]
    assert rows[:2] == [("q-learning", "'=A", "'@go", "4.0"), ("q-learning", "'=A", "stop", "0.0")]
    assert [row[:3] for row in rows[2:]] == [("td0", "'=A", ""), ("td0", "end", "")]
    assert "TD(0), α 0.5" in "".join(ElementTree.parse("t.svg").getroot().itertext())


@pytest.mark.parametrize("world", ["cliff", "Blackjack-v1", "Taxi-v4"])
def test_every_kind_of_world_has_a_picture(tdtui, world):
    save(world, 200)
    tdtui("show --plot p.png")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_with_its_own_rule_is_shown_without_it_and_runs_on_with_it(tdtui):
    shutil.copy(SAMPLES / "format-1-own-rule.tdtui", "run.tdtui")
    [learner] = tdtui("show run.tdtui --json")["learners"]
    assert learner["algo"] == "mine.py" and np.any(learner["q"])
    assert "no earlier steps" in tdtui("show run.tdtui --step 5", 2)
    assert "--algo" in tdtui("show run.tdtui --step 400", 2)
    Path("mine.py").write_text("def target(reward): return reward")
    assert tdtui("show run.tdtui --step 400 --algo mine.py --json")["step"] == 400
    assert "would overwrite" in tdtui("show run.tdtui --csv run.tdtui", 2)


def test_a_planner_comes_beside_its_waiting_learner(tdtui):
    shutil.copy(SAMPLES / "format-1-planner.tdtui", "run.tdtui")
    shown = tdtui("show run.tdtui --json")
    assert (shown["step"], max(shown["planner"]["v"])) == (50, 1)
