"""Maps as courses hand them out."""

import shlex
from pathlib import Path

import pytest

import tdtui
from tdtui.cli.main import main
from tdtui.worlds.catalog import find_world

WALLED = ["#####", "#S.##", "#...#", "##.G#", "#####"]


def rows(text, **options):
    Path("w.txt").write_bytes(text.encode())
    return list(find_world("w.txt", options=options).board.rows)


@pytest.mark.parametrize(
    "text",
    [
        "#####\n#S ##\n#   #\n## G#\n#####\n",
        "  #####\r\n  #S ##  \r\n  #   #\r\n  ## G#\r\n  #####\r\n\r\n",
        "#####\n#S ##\n# . #\n## G#\n#####",
        repr(WALLED),
        "MAZE = [\n" + "".join(f'    "{row}",  # a row\n' for row in WALLED) + "]\n",
        "".join(f'"{row}",\n' for row in WALLED),
        f"grid = np.array({[list(row.replace('.', ' ')) for row in WALLED]})",
    ],
)
def test_forms_of_one_map(text):
    assert rows(text) == WALLED


def test_spaces_that_an_editor_has_trimmed_are_put_back():
    assert rows("S  #\n #\n   G") == ["S..#", ".#..", "...G"]


def test_spaces_that_part_the_cells_still_do():
    assert rows("# # #\nS # G\n. . .") == ["###", "S#G", "..."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S . .. G\n. . . . .", "a cell is one character"),
        ("#####\n#S G#\n#  #\n#####", "row 3: it has 4 cells"),
        ("2,3\nS..\n..G", "line 1: '2,3' looks like the map's size"),
        ("numStates 2\ntransition 0 0 1", "line 1: .* from,action,to,probability,reward"),
        ("#S.F#", r"no cell ends an episode \(F is floor\).* --tiles F=goal"),
    ],
)
def test_the_cause_is_named(text, message):
    with pytest.raises(tdtui.BadInput, match=message):
        rows(text)


@pytest.mark.parametrize(
    "text",
    [
        "%%%%%\n%P %%\n%   %\n%% .%\n%%%%%",
        "1 1 1 1 1\n1 2 0 1 1\n1 0 0 0 1\n1 1 0 3 1\n1 1 1 1 1",
        "[[1,1,1,1,1],[1,2,0,1,1],[1,0,0,0,1],[1,1,0,3,1],[1,1,1,1,1]]",
        "*****\n*A **\n*   *\n** B*\n*****",
        "QQQQQ\nQs-QQ\nQ---Q\nQQ-zQ\nQQQQQ",
    ],
)
def test_the_legend_that_is_suggested_can_be_pasted(text, capsys):
    Path("w.txt").write_text(text)
    assert main(["solve", "w.txt"]) == 2
    [flag, legend] = shlex.split(capsys.readouterr().err.split("Try ")[1])
    assert (flag, rows(text, tiles=legend)) == ("--tiles", WALLED)


def test_a_legend():
    assert rows("P ,=\n. x ", tiles="P=start,,=floor,==cliff,space=wall,x=hole,.=goal") == [
        "S#.C",
        "G#H#",
    ]
    assert (
        tdtui.solve(["A-", "-B"], tiles={"A": "start", "B": "goal", "-": "floor"}).start_value == -2
    )
    with pytest.raises(tdtui.BadInput, match="unknown tile '5'"):  # and not an exit that pays 5
        rows("2 5 3", tiles="2=start,3=goal")
    with pytest.raises(tdtui.BadInput, match="did you mean 'wall'"):
        rows("S%G", tiles="%=wal")
    with pytest.raises(tdtui.BadInput, match="--tiles is for a bare map"):
        tdtui.solve("cliff", tiles="x=wall")


def test_a_map_in_a_python_file():
    Path("levels.py").write_text(f"SMALL = {WALLED}")
    assert tdtui.solve("levels.py:SMALL").start_value == -4
