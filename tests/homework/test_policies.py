"""Given policies, and what a greedy one scores."""

import json
from pathlib import Path

import pytest
from helpers import mdp
from simulator import simulator

from tdtui import BadInput, solve, train

ARROWS = ">>>.\n^.^.\n>>^<\n"
ROWS = [[0, 1, 0, 0]] * 3 + [[1], [1, 0, 0, 0], [], [1, 0, 0, 0], [0.25] * 4]
ROWS += [[0, 1, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.txt", ARROWS),
        ("p.txt", "\ufeff→ → → +1\r\n↑ # ↑ -1\r\n\r\n→ → ↑ ←\r\n"),
        ("p.txt", "RRR \nU U \nRRUL"),
        ("p.csv", "right;right;right;\nup;;up;\nr;r;u;l"),
        ("p.json", json.dumps(ROWS)),
        ("p.json", json.dumps([1, 1, 1, None, 0, None, "up", 0, 1, 1, 0, {"left": 1}])),
    ],
)
def test_each_form_gives_the_same_values(name, text):
    Path(name).write_text(text, "utf-8")
    assert solve("four-by-three", policy=name).start_value == pytest.approx(0.5082, abs=5e-5)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"policy": ">>>.\n^.^."}, "it has 2 rows, but the map has 3"),
        ({"policy": ">>>.\n^.^\n>>^<"}, "row 2: it has 3 cells, but the map has 4"),
        ({"policy": [[0.5, 0, 0, 0]] * 12}, r"state \(0,0\): its chances add up to 0.5"),
        ({"policy": [[1, 0]] * 12}, "expected 4 chances"),
        ({"policy": "optiml"}, "did you mean 'optimal'"),
        ({"policy": "random", "algo": "sarsa"}, "Sarsa learns its own policy"),
        ({"behaviour": "random", "algo": "mc"}, "only td0 corrects"),
        ({"policy": ARROWS, "behaviour": "optimal"}, r"never takes right in \(2,0\)"),
    ],
)
def test_a_mistake_is_named(given, message):
    with pytest.raises(BadInput, match=message):
        train("four-by-three", **given)


@pytest.mark.parametrize("algo", ["td0", "mc", "n-step-td", "td-lambda"])
def test_each_prediction_method_learns_it(algo):
    edge = "............\n............\n>>>>>>>>>>>v\n^..........."
    result = train("cliff", algo=algo, policy=edge, measures="rms_error")
    assert result.v[36] == pytest.approx(-13)
    assert result.mean["rms_error"][-1] < 1e-6  # over the states that the policy comes to


def test_a_policy_that_never_ends():
    with pytest.raises(BadInput, match=r"under the policy given, .* unbounded"):
        solve("cliff", policy=[0] * 48)
    assert solve("cliff", policy=[0] * 48, gamma=0.5).start_value == pytest.approx(-2)


def test_evaluating_changes_nothing_and_needs_no_particular_number_of_jobs():
    job = {"episodes": 60, "runs": 5, "seed": 1}
    for world in ("windy-stochastic", "Blackjack-v1"):
        plain, one, two = (
            train(world, **job, **more)
            for more in ({}, {"evaluate": 9, "jobs": 1}, {"evaluate": 9, "jobs": 2})
        )
        assert (plain.learned == one.learned).all() and plain.steps == one.steps
        assert one.greedy == two.greedy and plain.greedy is None


def test_the_greedy_score_by_hand(tdtui):
    greedy = tdtui("train cliff --evaluate 7 --seed 1 --json")["greedy"]
    assert greedy == {"episodes": 7, "return": -13, "sd": 0, "length": 13, "truncated": 0}
    stuck = train(
        mdp(("A", "wait", "A", 1), ("A", "go", "end", -1)),
        gamma=0.5,
        max_steps=9,
        evaluate=2,
        seed=1,
    )
    assert (stuck.greedy["return"], stuck.greedy["truncated"]) == (9, 2)
    coin = train(
        mdp(("A", "toss", "end", 0, 0.5), ("A", "toss", "end", 2, 0.5)),
        evaluate=4000,
        runs=2,
        seed=1,
    )
    assert (coin.greedy["return"], coin.greedy["sd"]) == pytest.approx((1, 1), abs=0.04)
    assert (
        train("cliff", policy=[0] * 48, episodes=1, gamma=0.5, max_steps=5, evaluate=1).greedy[
            "length"
        ]
        == 5
    )


def test_train_shows_the_policy_beside_the_optimum(tdtui):
    words = " ".join(tdtui("train Taxi-v4 --episodes 3000 --evaluate 20000 --seed 1").split())
    assert "optimal policy 7.93 13.07" in words
    exact = float(words.split("greedy policy ")[1].split()[0])
    assert float(words.split("episodes: return ")[1].split(",")[0]) == pytest.approx(exact, abs=1)
    assert "walk in a circle" in tdtui("train cliff --episodes 3 --seed 1")


def test_a_score_against_a_setting(tdtui):
    line = (
        "compare cliff --algo sarsa,q --alpha 0.5,min(0.9,1/n) --slip 0,0.1 --runs 3 --episodes 9"
    )
    results = tdtui(f"{line} --seed 1 --against slip --json --csv s.csv --plot s.svg")
    assert [each["settings"]["slip"] for each in results] == [0, 0.1] * 4
    alone = train("cliff", algo="q", alpha="min(0.9,1/n)", slip=0.1, runs=3, episodes=9, seed=1)
    assert results[-1]["score"]["return"]["mean"] == pytest.approx(alone.mean["return"].mean())
    assert results[-1]["mean"]["return"] == alone.mean["return"].tolist()
    assert len(Path("s.csv").read_text().splitlines()) == 9
    assert "Sarsa, α 0.5" in Path("s.svg").read_text("utf-8")
    assert "several values" in tdtui(f"{line} --against gamma", 2)
    lakes = tdtui("compare FrozenLake-v1 --env-arg is_slippery=true,false --episodes 5 --json")
    assert [each["settings"]["is_slippery"] for each in lakes] == ["true", "false"]


async def test_painting_a_policy_and_writing_it():
    async with simulator(alpha=1) as user:
        await user.press("i", "up", *["right"] * 11, "down")
        await user.enter("w", "")
        await user.press("escape")
        assert solve("cliff", policy="policy.txt").start_value == -13
        await user.press(*"e" * 13)
        assert user.run.agent.V[36] == -13 and "TD(0)" in user.text
        assert len(user.session.source.timeline.log.changes) == 2


async def test_the_simulator_shows_the_greedy_score_and_takes_the_worlds_settings():
    async with simulator() as user:
        await user.enter("g", "12000")
        await user.see("greedy: -13" if "✗" in user.text else "policy: -13")
        await user.press("s", "up", "ctrl+u", *"-2", "enter")
        await user.see("best -26" if "best -" in user.text else "each step -2")
