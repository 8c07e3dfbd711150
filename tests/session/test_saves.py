import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import assert_same_state, digest, finish, run_of

from tdtui.cli import watch
from tdtui.errors import BadInput
from tdtui.learning.catalog import METHODS
from tdtui.learning.choosing import find_method
from tdtui.session.history.timeline import NEAR
from tdtui.session.saving import archive, names, schema, store
from tdtui.session.saving.autosave import Autosave, NotSaved
from tdtui.session.saving.named_code import Environment, NamedCode
from tdtui.session.saving.opening import open_run
from tdtui.session.saving.packing import pack
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import built_in, find_world

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())  # by the version that saved each
Q_LEARNING = """
def target(reward, next_q, terminated, gamma):
    return reward if terminated else reward + gamma * max(next_q)
"""


def played(world="cliff", steps=50, race=(), **settings):
    session = new_session(find_world(world), {"seed": 1} | settings, race)
    finish(session.go_to(steps))
    return session


def saved(session, name="run"):
    store.save(store.path_for(name), pack(session))
    return store.path_for(name)


def rewritten(path, entry, change):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries[entry] = change(entries[entry])
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


@pytest.mark.parametrize("algo", METHODS)
def test_a_run_goes_on_bit_for_bit_from_mid_episode(algo):
    session = played("windy-stochastic", algo=algo, alpha=0.1, max_steps=70)
    resumed = open_run(saved(session))
    for each in (session, resumed):
        finish(each.go_to(200))
    assert_same_state(run_of(resumed).captured(), run_of(session).captured())


def tables(session):
    runs = session.source.timeline.runs
    return [digest(run.agent.learned(), [run.episodes, run.state]) for run in runs]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_samples_of_each_format_open_go_on_and_rewind_as_they_did(name):
    path = SAMPLES / f"{name}.tdtui"
    for file in (path, saved(open_run(path))):
        for step, expected in EXPECTED[name].items():
            session = open_run(file)
            finish(session.go_to(int(step)))
            assert tables(session) == expected


@pytest.mark.parametrize("name", EXPECTED)
def test_a_samples_last_update_is_the_one_that_a_replay_makes(name):
    session = open_run(SAMPLES / f"{name}.tdtui")
    step, opened = session.step, [run.recorder for run in session.source.timeline.unchanged]
    finish(session.go_to(0))
    finish(session.go_to(step))
    for run, records in zip(session.source.timeline.unchanged, opened, strict=True):
        assert run.recorder.move == records.move
        if run.recorder.update.state >= 0:
            assert run.recorder.update[:7] == records.update[:7]
            assert run.recorder.update[8:] == records.update[8:]


def test_there_is_a_sample_of_each_format():
    formats = {archive.read_label(SAMPLES / f"{name}.tdtui").format for name in EXPECTED}
    assert formats == set(range(1, schema.FORMAT + 1))


def test_format_1_runs_that_need_code_go_on_as_they_did():
    Path("mine.py").write_text(Q_LEARNING)
    fickle = NamedCode(
        environment=Environment("Taxi-v4", "Taxi-v4"), env_args={"fickle_passenger": True}
    )
    for name, code, expected in [
        ("own-rule", NamedCode([find_method("mine.py")]), 978408325),
        ("fickle", fickle, 4279334365),
    ]:
        session = open_run(SAMPLES / f"format-1-{name}.tdtui", code)
        finish(session.go_to(450))
        assert tables(session) == [expected]
    with pytest.raises(BadInput, match="give the --env-arg that it had"):
        open_run(
            SAMPLES / "format-1-fickle.tdtui",
            NamedCode(environment=Environment("Taxi-v4", "Taxi-v4")),
        )


def test_a_planner_opens_at_once_and_format_1_catches_up_afterwards():
    session = open_run(SAMPLES / "format-1-planner.tdtui")
    assert session.step == 0
    finish(session.opening)
    assert (session.step, session.source.sweep.v.sum()) == (7, pytest.approx(13.0462600625))
    again = open_run(saved(session))
    assert (again.step, again.opening, again.source.timeline.step) == (7, None, 50)
    assert (again.source.sweep.v == session.source.sweep.v).all()


@pytest.mark.parametrize("algo", METHODS)
def test_every_field_is_saved_by_a_name_or_follows_from_the_settings(algo):
    session = played(algo=algo, steps=333, q0="random", epsilon_decay=0.9, max_steps=40, n=3)
    assert_same_state(run_of(open_run(saved(session))).captured(), run_of(session).captured())


def test_every_name_in_a_save_leads_to_a_field():
    places = {place for algo in METHODS for place in run_of(played(algo=algo, steps=0)).captured()}
    assert set(names.PLACES.values()) <= places


def test_a_field_that_a_save_lacks_has_its_default():
    def without(data):
        header = json.loads(data)
        del header["view"], header["samples"], header["checkpoints"][0]["learners"][0]["visits"]
        return json.dumps(header)

    session = played()
    rewritten(path := saved(session), "header.json", without)
    assert tables(open_run(path)) == tables(session)


def test_the_first_step_back_after_resuming_replays_only_a_few_steps():
    session = played(steps=0)
    autosave = Autosave(session, print)
    for _ in session.go_to(30_000_000):
        session.source.hurry()
    autosave.save_now()
    timeline = open_run(autosave.saved_in).source.timeline
    assert timeline.step - NEAR <= timeline.checkpoints.latest(timeline.step - 1)[0]
    assert timeline.checkpoints.latest(20_000_000)[0] > 5_000_000
    finish(timeline.seek(timeline.step - 1))
    finish(session.go_to(timeline.step))
    assert_same_state(timeline.runs[0].captured(), run_of(session).captured())


def test_a_save_holds_its_world():
    Path("w.txt").write_text("S.#\n..G")
    path = saved(played("w.txt"))
    Path("w.txt").unlink()
    assert open_run(path).source.world.board.rows == ["S.#", "..G"]
    assert open_run(saved(played("Taxi-v4"))).source.world.model is not None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "damaged"),
        (lambda path: path.write_text("hello"), "damaged"),
        (lambda path: rewritten(path, "arrays.bin", lambda d: d[:-8]), "damaged"),
        (lambda path: rewritten(path, "header.json", lambda d: d.replace(b"SCC", b"S")), "damaged"),
        (lambda path: rewritten(path, "label.json", lambda _: b'{"format": 99}'), "newer tdtui"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_message_and_is_left_alone(spoil, message):
    path = saved(played())
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(BadInput, match=message):
        open_run(path)
    assert path.read_bytes() == before


def test_a_run_with_its_own_rule_needs_it_named_again_and_then_goes_straight_on():
    Path("mine.py").write_text(f"open('ran', 'w').close()\n{Q_LEARNING}")
    session = played(algo="mine.py")
    path = saved(session)
    Path("ran").unlink()
    # In a new process, since this one has the file loaded and would not run it again anyway.
    for arguments, status in [(["--resume", path], 2), (["show", path], 0)]:
        done = subprocess.run([sys.executable, "-m", "tdtui", *arguments], capture_output=True)
        assert (done.returncode, Path("ran").exists()) == (status, False)
        assert status == 0 or f"tdtui --resume {path} --algo mine.py".encode() in done.stderr
    resumed = open_run(path, NamedCode([find_method("./mine.py")]))
    for each in (session, resumed):
        finish(each.go_to(300))
    assert_same_state(run_of(resumed).captured(), run_of(session).captured())
    with pytest.raises(BadInput, match="rewind is unavailable"):
        finish(resumed.go_to(10))


def test_two_rules_with_one_file_name_are_not_mixed_up():
    for folder, value in (("a", 1), ("b", 2)):
        Path(folder).mkdir()
        Path(folder, "v.py").write_text(f"def target(reward): return {value}")
    path = saved(played(race=["a/v.py", "b/v.py"], steps=1))
    resumed = open_run(path, NamedCode([find_method("b/v.py"), find_method("a/v.py")]))
    finish(resumed.go_to(2))
    assert [run.recorder.update.target for run in resumed.source.timeline.runs] == [1, 2]


def test_a_save_never_imports_the_world_that_it_names():
    def renamed(data):
        header = json.loads(data)
        header["world"]["name"] = "this:Zen-v0"
        return json.dumps(header)

    rewritten(path := saved(played("Blackjack-v1")), "header.json", renamed)
    with pytest.raises(BadInput, match="needs its world named again: tdtui this:Zen-v0 --resume"):
        open_run(path)
    assert "this" not in sys.modules


def test_a_world_that_only_steps_comes_back_with_its_arguments():
    path = saved(played(find_world("Blackjack-v1", {"natural": True, "sab": False})))
    resumed = open_run(path)
    assert resumed.source.world.env.env.unwrapped.natural
    finish(resumed.go_to(60))
    with pytest.raises(BadInput, match="--env-arg cannot change it"):
        open_run(
            path,
            NamedCode(
                environment=Environment("Blackjack-v1", "Blackjack-v1"), env_args={"natural": False}
            ),
        )


def kept(session, told=None):
    autosave = Autosave(session, ([] if told is None else told).append)
    finish(session.go_to(session.step + 1))
    autosave.save_now()
    return autosave


def test_an_untouched_launch_makes_no_save():
    autosave = Autosave(new_session(built_in("cliff"), {}), print)
    autosave.session.view.layer = "visits"
    autosave.save_now()
    assert (autosave.saved_in, store.saved_runs()) == (None, [])


def test_beyond_the_budget_the_least_work_goes_first_and_the_user_is_told(monkeypatch):
    named, newer = saved(played(steps=1)), store.folder("auto") / "newer.tdtui"
    store.save(newer, pack(played(steps=1)))
    rewritten(newer, "label.json", lambda _: b'{"format": 99}')
    long, middling, short = (kept(played(steps=steps)).saved_in for steps in (900, 500, 20))
    os.utime(long, (0, 0))
    spent = sum(run.size for run in store.saved_runs() if not run.name)
    monkeypatch.setattr(store, "BUDGET", spent)
    told = []
    for _ in range(5):  # as if `r` were held
        last = kept(played(steps=2), told).saved_in
    assert {run.path for run in store.saved_runs()} == {named, newer, long, middling, short, last}
    assert len(told) == 4 and "least work was deleted: cliff · Q-learning · step 3" in told[0]
    monkeypatch.setattr(store, "BUDGET", spent + 2000)
    kept(played(steps=30))
    assert long.exists() and middling.exists() and not short.exists()


def test_brief_runs_do_not_bury_long_ones_in_the_list():
    paths = [kept(played(steps=steps)).saved_in for steps in (900, 1, 2, 3)]
    assert [run.path for run in store.worth_listing_first()] == [paths[i] for i in (3, 0, 2, 1)]


def test_two_copies_of_one_run_never_overwrite_each_other():
    kept(played())
    one, other = (open_run(store.find_save("")) for _ in range(2))
    finish(other.go_to(70))
    kept(one), kept(other)
    assert sorted(open_run(s.path).step for s in store.saved_runs()) == [51, 52, 71]


def test_a_full_disk_keeps_the_last_good_save_and_refuses_what_would_lose_more(monkeypatch):
    told = []
    autosave = kept(played(), told)
    session = autosave.session

    def full(file, packed):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(archive, "write", full)
        finish(session.go_to(70))
        finish(session.go_to(60))
        for would_lose in (lambda: autosave.replace(played()), lambda: session.switch("sarsa")):
            with pytest.raises(NotSaved):
                would_lose()
        assert (autosave.session, session.source.furthest) == (session, 70)
        assert len(told) == 1 and "No space left" in told[0]
        [path] = store.folder("auto").iterdir()
        assert open_run(path).step == 51
    autosave.save_now()
    assert (autosave.failure, open_run(path).source.furthest) == ("", 70)


@pytest.mark.parametrize("name", ["", "a\nb", "/", ".hidden", "x" * 61])
def test_what_is_neither_a_name_nor_a_files_path_is_refused(name):
    with pytest.raises(BadInput):
        store.path_for(name)


def test_a_failing_world_and_a_switch_still_leave_a_sound_save(monkeypatch):
    session = played("Blackjack-v1", algo="double-q")
    monkeypatch.setattr(run_of(session).world.env, "step", lambda _: 1 / 0)
    session.switch("sarsa")
    with pytest.raises(BadInput, match="ZeroDivisionError"):
        session.source.play(1)
    resumed = open_run(saved(session))
    assert (resumed.step, run_of(resumed).settings.algo) == (50, "sarsa")


def test_naming_a_rule_again_switches_nothing():
    Path("mine.py").write_text("def target(reward): return reward")
    saved(played(race=["sarsa", "mine.py"]))
    resumed = watch._session(watch.parser().parse(["--resume", "--algo", "mine.py"]))
    assert [run.settings.algo for run in resumed.source.timeline.runs] == ["sarsa", "mine.py"]


def test_a_driven_move_still_waits_for_its_update():
    session = played("max-bias", 0, algo="sarsa")
    session.drive("left")
    assert run_of(open_run(saved(session))).held == run_of(session).held
