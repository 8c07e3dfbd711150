from pathlib import Path

import numpy as np
import pytest
from helpers import grid, grids, toml_world
from hypothesis import given
from hypothesis import strategies as st

from tdtui.errors import BadInput
from tdtui.worlds.catalog import built_in, find_world
from tdtui.worlds.reader import read_grid, read_world, write_grid
from tdtui.worlds.world import Definition

UP, RIGHT, DOWN, LEFT = range(4)


def outcomes(world, row, column, action):
    """{(row, column, reward, terminated): probability}"""
    model, found = world.model, {}
    for o in model.outcomes(world.first[world.board.state(row, column)] + action):
        key = *world.board.place(model.next_state[o]), model.reward[o], model.terminated[o]
        found[key] = found.get(key, 0) + model.probability[o]
    return pytest.approx(found)


def assert_same_model(one, other):
    for name in ("first", "probability", "next_state", "reward", "terminated", "starts"):
        np.testing.assert_array_equal(getattr(one.model, name), getattr(other.model, name))


def test_the_wind_is_that_of_the_column_being_left():
    assert outcomes(built_in("windy"), 3, 8, LEFT) == {(2, 7, -1, False): 1}


def test_gusts_blow_only_in_windy_columns():
    world = built_in("windy-stochastic")
    assert outcomes(world, 4, 3, RIGHT) == {(row, 4, -1, False): 1 / 3 for row in (2, 3, 4)}
    assert outcomes(world, 4, 2, RIGHT) == {(4, 3, -1, False): 1}


def test_a_slip_turns_to_either_side():
    world = grid(".../.S./...", 'slip = 0.2\nmoves = "king-stay"')
    right = {(0, 1, -1, False): 0.8, (1, 0, -1, False): 0.1, (1, 2, -1, False): 0.1}
    assert outcomes(world, 1, 1, UP) == right
    right = {(0, 2, -1, False): 0.8, (0, 0, -1, False): 0.1, (2, 2, -1, False): 0.1}
    assert outcomes(world, 1, 1, 4) == right
    assert outcomes(world, 1, 1, 8) == {(1, 1, -1, False): 1}


def test_tiles():
    world = grid("S~#/HCG/S..", '[tiles]\n"~" = {reward = -3}\nG = {reward = 10}')
    assert outcomes(world, 0, 1, RIGHT) == {(0, 1, -3, False): 1}, "a bump lands on its own tile"
    assert outcomes(world, 0, 1, UP) == {(0, 1, -3, False): 1}
    assert outcomes(world, 0, 0, DOWN) == {(1, 0, -100, True): 1}
    assert outcomes(world, 0, 1, DOWN) == {(0, 0, -100, False): 0.5, (2, 0, -100, False): 0.5}
    assert outcomes(world, 2, 2, UP) == {(1, 2, 10, True): 1}
    assert list(np.flatnonzero(world.live)) == [0, 1, 6, 7, 8]


def test_an_mdp_is_numbered_as_its_names_first_appear():
    world = built_in("max-bias")
    assert world.names == ["A", "B", "end"]
    assert [len(actions) for actions in world.actions] == [2, 10, 0]
    assert world.actions[0] == ["left", "right"]


@given(grids())
def test_chances_add_up_and_a_grid_survives_being_written(world):
    assert np.add.reduceat(world.model.probability, world.model.first[:-1]) == pytest.approx(1)
    assert_same_model(toml_world(write_grid(read_grid(world.definition))), world)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffS.#\r\n.CG\r\n"),
        ("a.txt", "\n\n    S.#  \n\n    .CG\t\n"),
        ("a.map", "s.#\nfcg"),
        ("a.txt", "S . #\n.  C G "),
        ("a.tsv", "S\t.\t#\t\n.\tC\tG\t\n\t\t\t\n"),
        ("a.csv", '\ufeffsep=,\r\n"S",".","#",,\r\n., c, G,,\r\n,,,,\r\n'),
        ("a.csv", ";;;\n;S;.;#\n;.;C;G"),
        ("a.TOML", '\ufeffmap = """\r\n  s . #\r\n  . C g\r\n  """\r\n'),
        ("a.toml", 'map = ["S.#", ".CG"]'),
    ],
)
def test_files_as_people_save_them(name, text):
    Path(name).write_bytes(text.encode())
    assert_same_model(find_world(name), grid("S.#/.CG"))


def test_a_lower_case_key_changes_the_usual_tile():
    assert_same_model(grid("s.g", "tiles.g.reward = 5"), grid("S.G", "tiles.G.reward = 5"))


MDP = 'start="A"\nterminal=["end"]\ntransitions=[{from="A", action="go", to="end", %s}]'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('map = "S..\\n\\n.G"', r"row 2 \(line 3\): it has 2 cells, but row 1 has 3"),
        ('map = "S.X"', "row 1: unknown tile 'X' in column 3"),
        ('map = "S,,G"', "row 1: column 2 is empty"),
        ('map = "S,,\\n,,G"', "row 2: column 1 is empty"),
        ('map = "SG"\nslip = "0.1"', "slip: expected a number, but found text"),
        ('map = "S.. .G"', "a cell is one character"),
        ('map = "..G"', "no start"),
        ('map = ""', "the map is empty"),
        ('map = "SG"\nslipp = 0.1', "unknown key 'slipp'; did you mean 'slip'"),
        ('mapp = "SG"', "did you mean 'map'"),
        ('map = "SG"\nslip = nan', r"slip: must be a finite number \(not NaN\)"),
        ('map = "SG"\nslip = 2', "slip: .*at most 1"),
        ('map = "SG"\nmoves = "kings"', "moves: .*did you mean 'king'"),
        ('map = "SG"\nwind = [1]', "wind has 1 entries, but the map has 2 columns"),
        ('map = "SG"\ntiles.G.reward = inf', "tiles, G, reward: must be a finite"),
        ('map = "SG"\ntiles.G.rewards = 1', "tiles, G: unknown key 'rewards'"),
        ('map = "SG"\ndefaults.alpha = 0', "alpha must be a number above 0"),
        ('map = "SG"\ndefaults.algo = "evil.py"', "cannot name code"),
        ('map = "SG', "not valid TOML"),
        (MDP % "probability=0.9", "'go' from 'A' add up to 0.9, not 1"),
        (MDP % "reward=nan", "transitions, entry 1, reward: must be a finite"),
        (MDP % "rewrad=1", "entry 1: unknown key 'rewrad'; did you mean 'reward'"),
        (MDP.replace('to="end"', 'to="B"') % "reward=1", "'B' has no transitions"),
        (MDP.replace('start="A"', "") % "reward=1", "'start' is missing"),
    ],
)
def test_a_broken_file_gets_the_place_and_the_cause(text, message):
    Path("w.toml").write_text(text)
    with pytest.raises(BadInput, match=f"^w.toml: .*{message}"):
        find_world("w.toml")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"S" + b"." * 250_000, "more than 250,000 cells"),
        (b" " * (16 * 2**20 + 1), "limit of 16 MB"),
        ("SG".encode("utf-16"), "not UTF-8"),
    ],
    ids=["states", "bytes", "encoding"],
)
def test_limits(data, message):
    Path("w.txt").write_bytes(data)
    with pytest.raises(BadInput, match=message):
        find_world("w.txt")


def test_the_largest_map_loads():
    world = read_world(Definition("map", "big", "S" + ("." * 499 + "\n.") * 499 + "." * 498 + "G"))
    assert world.live.sum() == 249_999


def test_control_characters_in_names_are_spelt_out():
    assert grid("SG", r'name = "a\u001b[2J\n"').name == r"a\x1b[2J\n"


VALUES = st.sampled_from(
    ["1", "-1", "0.5", "nan", "true", '"S"', '"SG"', '"A"', "[]", "[1, 2]", '["A"]', "{}", "1e400",
     "2027-01-01", "{S = {then = 'end'}}", "{alpha = []}", "{ab = {}}", "9" * 30, "[{}]", "[[]]",
     '[{from="A", action=1, to="A"}]', '[{from="A", action=1, to="B", probability=0}]']
)  # fmt: skip
KEYS = "map name moves slip wind gusts max_steps tiles defaults start terminal transitions measure"


@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=4), st.sampled_from([0, 1]))
def test_any_toml_gives_a_world_or_a_message(entries, kind):
    sound = [{"map": '"SG"'}, {"start": '"A"', "transitions": '[{from="A", action=1, to="A"}]'}]
    try:
        world = toml_world("\n".join(f"{k} = {v}" for k, v in (sound[kind] | entries).items()))
    except BadInput as error:
        assert str(error)
    else:
        assert world.live.any()


@given(st.text('SG.#sß,;\t "\r\n\x00') | st.text())
def test_any_map_gives_a_world_or_a_message(text):
    try:
        world = read_world(Definition("map", "fuzz", text))
    except BadInput as error:
        assert str(error)
    else:
        assert world.states == world.board.height * world.board.width
