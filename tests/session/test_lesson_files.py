"""A teacher's own lesson."""

from pathlib import Path

import pytest
from helpers import finish, run_of, screen_of

from tdtui.errors import BadInput
from tdtui.session.lessons import playing
from tdtui.session.saving.archive import write
from tdtui.session.saving.opening import open_run
from tdtui.session.saving.packing import pack
from tdtui.session.view.pseudocode import Stage

HEAD = 'title = "Week [b]3"\nworld = "cliff"\n'
FIRST = '[[scenes]]\ntext = "Hello"\n'


def begin(text):
    Path("week3.toml").write_text(text)
    return playing.begin_lesson("week3.toml")


def test_it_asks_answers_points_and_stops_part_way():
    second = '[[scenes]]\ntext = "Look"\nsteps = 3\nline = "target"\npoint = [2, 5]\n'
    session = begin(
        f'{HEAD}{FIRST}question = "Why?"\nanswer = "Because."\npoint = "reward"\n{second}'
    )
    text = screen_of(session)
    assert all(part in text for part in ("Week [b]3", "Hello Why?", "┏━ Reward", "1 of 2"))
    assert "Because." not in text
    finish(playing.go_on(session))
    assert "Why? Because." in screen_of(session) and session.step == 0

    finish(session.go_to(50))  # the user wanders off, and the scene is still shown as written
    finish(playing.go_on(session))
    assert (session.step, session.source.part_way.stage) == (2, Stage.TARGET)
    assert screen_of(session).splitlines()[6][22:26] == "▶ ·◀"


@pytest.mark.parametrize(
    ("name", "goes_on"), [("q-learning", True), ("sarsa", False), ("value-iteration", False)]
)
def test_a_lesson_ends_when_another_method_takes_over(name, goes_on):
    session = begin(HEAD + FIRST)
    session.switch(name)
    assert ("Hello" in screen_of(session)) == goes_on


def test_a_save_holds_the_lesson_and_its_world():
    Path("class").mkdir()
    Path("class/w.txt").write_text("S..G")
    scenes = f'{FIRST}[[scenes]]\ntext = "There"\nuntil = "goal"\n'
    Path("class/l.toml").write_text(f'title = "T"\nworld = "w.txt"\n{scenes}')
    session = playing.begin_lesson("class/l.toml")
    finish(playing.go_on(session))
    assert (run_of(session).episodes, run_of(session).length) == (1, 0)
    with open("run.tdtui", "wb") as file:
        write(file, pack(session))
    for path in Path("class").iterdir():
        path.unlink()
    resumed = open_run(Path("run.tdtui"))
    assert playing.page_of(resumed).text == "There"
    assert playing.page_of(playing.begin_again(resumed)).text == "Hello"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('txt = "a"', "scene 2: unknown key 'txt'; did you mean 'text'?"),
        ("speed = 3", "scene 2: the key 'text' is missing"),
        ('text = "a"\nepisodes = "ten"', "scene 2: episodes: expected a whole number"),
        ('text = "a"\nspeed = 0', "scene 2: speed: must be"),
        ('text = "a"\nlayer = "polcy"', "scene 2: layer: unknown value 'polcy'; did you mean"),
        ('text = "a"\nlane = 1', "scene 2: lane: the learners are numbered from 0 to 0"),
        ('text = "a"\npoint = [4, 0]', r"scene 2: point: \[4, 0\] is off the map"),
        ('text = "a"\npoint = "rewards"', "scene 2: point: unknown name 'rewards'; did you"),
        ('text = "a"\ninspect = 48', "scene 2: inspect: the states are numbered from 0 to 47"),
        ('text = "a"\nsteps = 1\nline = "coin"', "scene 2: line: Q-learning has only these"),
        ('text = "a"\nanswer = "b"', "scene 2: answer: there is no question"),
        (f'text = "{"a " * 300}"', "scene 2: text: it shows 600 characters"),
    ],
)
def test_a_mistake_is_named_by_scene_and_key(keys, message):
    with pytest.raises(BadInput, match=f"week3.toml: {message}"):
        begin(f"{HEAD}{FIRST}[[scenes]]\n{keys}")


@pytest.mark.parametrize(
    ("head", "message"),
    [
        ('world = "clif"', "world: unknown world 'clif'"),
        ('world = "this:Thing-v0"', "world: unknown world"),
        ('world = "cliff"\nsettings = { alpha = 2 }', "settings: alpha must be"),
        ('world = "cliff"\nsettings = { algo = "mine.py" }', "settings: a lesson cannot name code"),
        ('world = "cliff"\nrace = ["q", "mine.py:alpha=1"]', "race: a lesson cannot name code"),
        ('world = "cliff"\nrace = ["q", "q:algo=mine.py"]', "race: a lesson cannot name code"),
        ('world = { map = "S.?" }', "world: "),
        ('batch = "A,0,B"', "batch: "),
        ("", "give one of the keys"),
        pytest.param(f"world = {'9' * 5000}", "not valid TOML", id="a huge number"),
    ],
)
def test_a_lesson_is_only_data_and_its_other_mistakes_are_named_too(head, message):
    Path("mine.py").write_text("open('ran', 'w')")
    with pytest.raises(BadInput, match=message):
        begin(f'title = "T"\n{head}\n{FIRST}')
    assert not Path("ran").exists()
