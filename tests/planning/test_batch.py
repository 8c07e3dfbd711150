import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdtui.errors import BadInput
from tdtui.planning.batch import Experience, batch_mc, batch_td
from tdtui.planning.episodes import BOOK_EXAMPLE, read_episodes


def values(text, gamma=1.0):
    names, episodes = read_episodes(text)
    data = Experience.of(episodes, gamma)
    return list(batch_td(data, len(names), gamma)), list(batch_mc(data, len(names)))


def test_the_books_example():
    assert values(BOOK_EXAMPLE) == ([0.75, 0.75], [0, 0.75])


def test_a_discounted_loop():
    """A returns to itself half the time, and pays 1.5 on average. Its returns are 2 and 2."""
    assert values("A,1,A,2", 0.5) == (pytest.approx([2]), [2])
    assert values("A,1,A,0\nA,5", 1) == (pytest.approx([3]), [2])


def test_a_long_chain():
    td, mc = values(",".join(f"s{i},1" for i in range(3000)))
    assert td == pytest.approx(mc)
    assert mc[0] == 3000


@pytest.mark.parametrize(
    "text",
    [
        "A;0.5;B;-1\r\nB;2\r\n",
        "A;0,5;B;-1\nB;2;;",
        "A\t0.5\tB\t-1\n\nB\t2\t\t",
        "  A  0.5 B −1  \n# a comment\nB 2 # another",
        '"A","0.5","B","-1"\n,,,\n"B","2","",""',
        "A, 0.5, B, -1,\nB, +2.",
        "sep=;\nA,0.5; B,-1\nB;2",
    ],
)
def test_files_as_people_save_them(text):
    assert read_episodes(text) == read_episodes("A,0.5,B,-1\nB,2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,0\n\nB,one", "line 3: expected a reward.*'one'"),
        ("A,0,B", "line 1: the last state, 'B', has no reward"),
        ("A,0,B,#N/A", "line 1: expected a reward.*#N/A"),
        ("A,nan", "line 1: expected a reward"),
        ("A,1e999", "line 1: 1e999 is beyond"),
        ("A,1,,2", "line 1: a state has no name"),
        ("A;1,000", "line 1: the comma in 1,000 could mark"),
        ("0,0;-1;0,1;-1\n0,1", "line 2: the last state"),
        ("# nothing", "no episodes"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        read_episodes(text)


@given(st.text('AB01.,;\t #"-e\n\x00') | st.text())
def test_any_text_gives_episodes_or_a_message(text):
    try:
        names, episodes = read_episodes(text)
    except BadInput as error:
        assert str(error)
    else:
        assert all(episodes)
        assert {state for episode in episodes for state, _ in episode} == set(range(len(names)))
