import json
import os
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import assert_same_state, finish

from tdtui.cli import watch
from tdtui.errors import BadInput
from tdtui.learning.algorithms import ALGORITHMS, find_algorithm
from tdtui.session import save_format, store
from tdtui.session.keeper import Keeper
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import built_in, find_world

SAMPLES = Path(__file__).parent / "samples"


def played(world="cliff", steps=50, race=(), **settings):
    session = new_session(find_world(world), {"seed": 1} | settings, race)
    finish(session.go_to(steps))
    return session


def saved(session, name="run"):
    store.save(store.named_path(name), save_format.pack(session))
    return store.named_path(name)


def rewritten(path, entry, change):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries[entry] = change(entries[entry])
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_a_run_goes_on_bit_for_bit_from_mid_episode(algo):
    session = played("windy-stochastic", algo=algo, alpha=0.1, max_steps=70)
    resumed = save_format.read(saved(session))
    for each in (session, resumed):
        finish(each.go_to(200))
    assert_same_state(resumed.run.captured(), session.run.captured())


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.tdtui")), ids=lambda path: path.stem)
def test_the_samples_of_each_format_still_open_and_replay(path):
    session = save_format.read(path)
    states, step = [run.captured() for run in session.timeline.runs], session.step
    assert step == 300
    assert all(run.agent.learned().any() for run in session.timeline.runs)
    finish(session.go_to(0))
    finish(session.go_to(step))
    for run, state in zip(session.timeline.runs, states, strict=True):
        assert_same_state(run.captured(), state)


def test_there_is_a_sample_of_the_current_format():
    assert save_format.FORMAT in {save_format.read_label(p).format for p in SAMPLES.iterdir()}


def test_a_save_holds_its_world():
    Path("w.txt").write_text("S.#\n..G")
    path = saved(played("w.txt"))
    Path("w.txt").unlink()
    assert save_format.read(path).run.world.board.rows == ["S.#", "..G"]
    assert save_format.read(saved(played("Taxi-v4"))).run.world.model is not None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "damaged"),
        (lambda path: path.write_text("hello"), "damaged"),
        (lambda path: rewritten(path, "0/agent.Q.values.npy", lambda d: d[:-8]), "damaged"),
        (lambda path: rewritten(path, "header.json", lambda d: d.replace(b"SCC", b"S")), "damaged"),
        (lambda path: rewritten(path, "label.json", lambda _: b'{"format": 99}'), "newer tdtui"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_message_and_is_left_alone(spoil, message):
    path = saved(played())
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(BadInput, match=message):
        save_format.read(path)
    assert path.read_bytes() == before


def test_a_run_with_its_own_rule_needs_it_named_again():
    Path("mine.py").write_text("open('ran', 'w').close()\ndef target(reward): return reward")
    session = played(algo="mine.py")
    path = saved(session)
    Path("ran").unlink()
    with pytest.raises(BadInput, match=r"tdtui --resume --algo mine\.py"):
        save_format.read(path)
    assert not Path("ran").exists()
    resumed = save_format.read(path, rules=[find_algorithm("./mine.py")])
    assert (resumed.run.agent.Q.values == session.run.agent.Q.values).all()
    assert (resumed.step, resumed.run.length, resumed.run.state) == (50, 0, 36)
    with pytest.raises(BadInput, match="rewind is unavailable"):
        finish(resumed.go_to(10))


def test_a_world_that_only_steps_needs_naming_again_and_is_never_imported():
    session = played("Blackjack-v1")
    path = saved(session)
    resumed = save_format.read(path, find_world("Blackjack-v1"))
    assert (resumed.run.agent.Q.values == session.run.agent.Q.values).all()
    finish(resumed.go_to(60))

    def renamed(data):
        header = json.loads(data)
        header["world"][1] = "this:Zen-v0"
        return json.dumps(header)

    rewritten(path, "header.json", renamed)
    with pytest.raises(BadInput, match="needs its world named again"):
        save_format.read(path)
    assert "this" not in sys.modules


def kept(session, complaints=None):
    keeper = Keeper(session, (complaints if complaints is not None else []).append)
    finish(session.go_to(session.step + 1))
    keeper.save()
    keeper.finish()
    return keeper


def test_an_untouched_launch_makes_no_save():
    keeper = Keeper(new_session(built_in("cliff"), {}), print)
    keeper.session.view.layer = "visits"
    keeper.save()
    assert not keeper.finish()
    assert store.saved_runs() == []


def test_the_latest_twenty_are_kept_with_all_that_are_named_or_unreadable():
    named = saved(played())
    newer = store.folder("auto") / "newer.tdtui"
    store.save(newer, save_format.pack(played()))
    rewritten(newer, "label.json", lambda _: b'{"format": 99}')
    for path in (named, newer):
        os.utime(path, (0, 0))
    for steps in range(23):
        kept(played(steps=steps))
    automatic = [s.path for s in store.saved_runs() if s.path not in (named, newer)]
    assert len(automatic) == 20
    assert named.exists() and newer.exists()
    assert save_format.read(store.find_save("")).step == 23


def test_two_copies_of_one_run_never_overwrite_each_other():
    kept(played())
    one, other = (save_format.read(store.find_save("")) for _ in range(2))
    finish(other.go_to(70))
    kept(one), kept(other)
    assert sorted(save_format.read(s.path).step for s in store.saved_runs()) == [51, 52, 71]


def test_a_full_disk_gives_one_notice_and_keeps_the_last_good_save(monkeypatch):
    complaints = []
    keeper = kept(played(), complaints)

    def full(file, packed):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(save_format, "write", full)
    for step in (60, 70):
        finish(keeper.session.go_to(step))
        keeper.save()
        assert not keeper.finish()
    assert len(complaints) == 1
    assert "No space left" in complaints[0]
    [path] = store.folder("auto").iterdir()
    assert save_format.read(path).step == 51


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "x" * 61])
def test_a_name_cannot_leave_the_folder(name):
    with pytest.raises(BadInput):
        store.named_path(name)


def test_a_failing_world_and_a_switch_still_leave_a_sound_save(monkeypatch):
    session = played("Blackjack-v1", algo="double-q")
    monkeypatch.setattr(session.run.world.env, "step", lambda _: 1 / 0)
    session.switch("sarsa")
    with pytest.raises(BadInput, match="ZeroDivisionError"):
        session.play(1)
    resumed = save_format.read(saved(session), find_world("Blackjack-v1"))
    assert (resumed.step, resumed.run.settings.algo) == (50, "sarsa")


def test_naming_a_rule_again_switches_nothing():
    Path("mine.py").write_text("def target(reward): return reward")
    saved(played(race=["sarsa", "mine.py"]))
    resumed = watch._session(watch.parser().parse(["--resume", "--algo", "mine.py"]))
    assert [run.settings.algo for run in resumed.timeline.runs] == ["sarsa", "mine.py"]


def test_a_driven_move_is_not_carried_into_the_new_episode():
    Path("mine.py").write_text("def target(reward, next_action): return reward")
    session = played("max-bias", 0, algo="mine.py")
    session.drive("left")
    resumed = save_format.read(saved(session), rules=[find_algorithm("mine.py")])
    assert resumed.run.held.transition() is None
