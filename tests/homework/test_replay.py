"""Exam questions: what is Q after these transitions?"""

from pathlib import Path

import pytest

from tdtui import BadInput, replay, train
from tdtui.worlds.names import BUILT_IN

STEPS = "state,action,reward,next_state\nA,go,1,B\nB,stop,2,\nA,go,1,B\nB,go,0,\n"
FIRST = "state,action,value\nB,go,4\nB,stop,2\n"


def replayed(steps=STEPS, first=None, **settings):
    Path("t.csv").write_text(steps, "utf-8")
    if first:
        Path("q.csv").write_text(first, "utf-8")
    return replay("t.csv", **{"alpha": 0.5, "gamma": 0.9, "q0": first and "q.csv"} | settings)


def test_driving_home(tdtui):
    done = tdtui("replay --json")
    assert [update["error"] for update in done["updates"]] == [10, -5, 5, 3, 0]
    assert list(done["v"].values()) == [40, 30, 20, 13, 3]
    assert "V(reach car) ← 35 + 0.5·(30 − 35) = 32.5" in tdtui("replay --alpha 0.5")


@pytest.mark.parametrize(
    ("algo", "target"), [("q-learning", 4.6), ("sarsa", 2.8), ("expected-sarsa", 1 + 0.9 * 3.8)]
)
def test_each_rule_by_hand(algo, target):
    update = replayed(first=FIRST, algo=algo, epsilon=0.2)["updates"][0]
    assert (update["old"], update["target"], update["new"]) == pytest.approx(
        (0, target, target / 2)
    )


def test_every_state_has_every_action_and_the_end_is_worth_nothing():
    assert replayed(q0=10, gamma=1)["q"] == {
        "A": {"go": 10.75, "stop": 10},
        "B": {"go": 5, "stop": 6},
    }
    assert replayed("state,reward,next_state\nA,1,end\nA,3,", alpha="1/n", q0=9)["v"] == {"A": 2}


@pytest.mark.parametrize("names", ["01", "12", "AB"])
def test_the_double_tables(names):
    one, two = names
    first = f"state,action,value,table\nB,x,1,{one}\nB,y,2,{one}\nB,x,5,{two}\nB,y,3,{two}"
    steps = f"state,action,reward,next_state,table\nA,x,0,B,{one}\nA,x,0,B,{two}"
    done = replayed(steps, first, algo="double-q", gamma=1)
    assert [update["target"] for update in done["updates"]] == [3, 1]
    assert [done[table]["A"]["x"] for table in ("q1", "q2", "q")] == [1.5, 0.5, 1]


@pytest.mark.parametrize(
    "steps",
    [
        "\ufeffsep=;\r\nWeek 3;;;\r\n\r\nState;Action;Reward;Next State\r\n"
        "A;go;1,0;B\r\nB;stop;2;\r\n;;;\r\n",
        "s   a     r  s'\nA   go    1  B\nB   stop  +2\n",
        "| r | S′ | a | s |\n|---|---|---|---|\n| 1 | B | go | A |\n| 2 | | stop | B |",
        "state\taction\treward\tnext_state\tdone\nA\tgo\t1\tB\tFalse\nB\tstop\t2\tA\tTrue",
    ],
)
def test_tables_as_people_type_and_save_them(steps):
    assert replayed(steps)["q"] == {"A": {"go": 0.5, "stop": 0}, "B": {"go": 0, "stop": 1}}


@pytest.mark.parametrize(
    ("steps", "settings", "message"),
    [
        ("A,go,1,B", {}, "needs a header line"),
        ("state,action,next_state\nA,go,B", {}, "no column 'reward'"),
        (STEPS + "A,go,one,B", {}, "line 6: expected a reward"),
        (STEPS + "A,go,0,5,B", {}, "line 6: it has 5 cells"),
        (STEPS + "A,go,1,B", {"algo": "sarsa"}, "line 6: the rule needs the action taken in B"),
        ("state,reward,next_state\nA,1,", {"algo": "q"}, "line 2: Q-learning needs its action"),
        (STEPS, {"algo": "mc"}, "a one-step rule"),
        (STEPS, {"first": FIRST + "B,go,1"}, "line 4: line 2 has already"),
    ],
)
def test_a_mistake_is_named_with_its_line(steps, settings, message):
    with pytest.raises(BadInput, match=message):
        replayed(steps, **settings)


@pytest.mark.parametrize("world", BUILT_IN[::2])
@pytest.mark.parametrize(
    "own",
    [
        {"algo": "sarsa", "alpha": "1/n"},
        {"algo": "q-learning"},
        {"algo": "expected-sarsa", "epsilon_decay": 0.9},
        {"algo": "double-q"},
        {"algo": "double-expected-sarsa"},
        {"algo": "td0", "policy": "optimal", "behaviour": "random"},
    ],
)
def test_a_trace_replays_to_the_same_table(world, own):
    result = train(world, episodes=8, max_steps=60, gamma=0.9, q0=0, seed=1, trace="t.jsonl", **own)
    done = replay("t.jsonl", algo=own["algo"], gamma=0.9)
    assert len(done["updates"]) == result.steps
    for state, value in done.get("v", {}).items():
        assert value == pytest.approx(result.v[int(state)])
    for state, row in done.get("q", {}).items():
        assert list(row.values()) == pytest.approx(result.q[int(state), list(map(int, row))])
