"""Exact answers are exact, and a policy that is shown earns the value that is shown."""

import random
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from tdtui import solve


def write_mdp(*moves, start="A"):
    lines = ",\n".join(
        f'{{from="{s}", action="{a}", to="{to}", reward={r}, probability={p[0] if p else 1}}}'
        for s, a, to, r, *p in moves
    )
    Path("w.toml").write_text(f'start = {start!r}\nterminal = "end"\ntransitions = [{lines}]')


def by_name(solution):
    return dict(zip(solution.world.names, solution.v, strict=True))


def tangle(states, seed=1):
    draw = random.Random(seed)
    for state in range(states):
        yield f"s{state}", "go", "end", 0, 0.1
        for _ in range(2):
            yield f"s{state}", "go", f"s{draw.randrange(states)}", draw.uniform(-1, 1), 0.45


@pytest.mark.parametrize(("slippery", "value"), [(True, 0.823529), (False, 1)])
def test_the_best_actions_really_cross_the_lake(tdtui, slippery, value):
    policy = tdtui(f"solve FrozenLake-v1 --env-arg is_slippery={slippery} --json")["best_action"]
    env = gym.make("FrozenLake-v1", is_slippery=slippery, max_episode_steps=5000)
    wins = 0
    for episode in range(300):
        (state, _), over = env.reset(seed=episode), False
        while not over:
            state, reward, terminated, truncated, _ = env.step(policy[state])
            wins, over = wins + reward, terminated or truncated
    assert wins / 300 == pytest.approx(value, abs=0.07)
    assert [state for state, action in enumerate(policy) if action is None] == [5, 7, 11, 12, 15]


def test_among_tied_best_actions_it_takes_the_quickest():
    assert solve("FrozenLake-v1").best_action[:5] == [0, 3, 3, 3, 0]


def test_the_printed_policy_never_walks_into_a_wall(tdtui):
    rows = tdtui("solve FrozenLake-v1 --env-arg is_slippery=false").splitlines()[3::2]
    assert [row.split() for row in rows] == [
        ["S", "↓→", "→", "↓", "←"],
        ["↓", "H", "↓", "H"],
        ["→", "↓→", "↓", "H"],
        ["H", "→", "→", "G"],
    ]


def test_a_step_limit_that_changes_the_answer_is_told(tdtui):
    text = " ".join(tdtui("solve FrozenLake-v1").split())
    assert "0.823529 with no limit" in text and "100 steps" in text and "0.744190" in text
    within = tdtui("solve FrozenLake-v1 --max-steps 100 --json")["start_value"]
    assert within == pytest.approx(0.744190, abs=1e-6)
    assert tdtui("solve FrozenLake-v1 --json")["step_limit"]["start_value"] == within
    assert tdtui("solve gridworld --json")["step_limit"] is None


def test_within_a_few_steps_by_hand(tdtui):
    write_mdp(("A", "wait", "A", 0), ("A", "borrow", "B", 1), ("B", "repay", "end", -2))
    for steps, v, q in [(1, [1, 0, -2], [0, 1]), (2, [1, 0, -2], [1, -1])]:
        answer = tdtui(f"solve w.toml --max-steps {steps} --json")
        assert (answer["v"], answer["q"][0], answer["best_action"][0]) == (v, q, 2 - steps)
    assert solve("cliff", max_steps=10**15).start_value == -13


def test_a_trap_that_can_be_avoided_is_worth_minus_infinity(tdtui):
    write_mdp(("A", "safe", "end", 1), ("A", "jump", "pit", 0), ("pit", "flail", "pit", -1))
    answer = tdtui("solve w.toml --json")
    assert (answer["start_value"], answer["v"], answer["q"][0]) == (1, [1, 0, None], [1, None])
    assert "-∞" in tdtui("solve w.toml")
    job = "train w.toml --alpha 1 --epsilon 1 --max-steps 5 --episodes 30 --seed 1"
    assert tdtui(f"{job} --measure rms_error --json")["mean"]["rms_error"][-1] == 0


@pytest.mark.parametrize("way_back", [[], [("s0", "spare", "rich", -2e12)]])
def test_a_huge_value_does_not_spoil_the_small_ones(way_back):
    write_mdp(*tangle(1500), start=["s0"])
    alone = solve("w.toml")
    rich = [("rich", "go", "end", 1e12, 0.5), ("rich", "go", "s0", 1e12, 0.5)]
    write_mdp(*tangle(1500), *rich, *way_back, start=["s0", "rich"])
    values = by_name(solve("w.toml"))
    assert values.pop("rich") > 1e12
    assert values == pytest.approx(by_name(alone), rel=1e-9, abs=1e-10)


@pytest.mark.parametrize("leads_back", [False, True])
def test_a_corridor_does_not_make_a_tangle_be_eliminated(monkeypatch, leads_back):
    from scipy.sparse.linalg import splu

    def watched(matrix, **options):
        factors = splu(matrix, **options)
        filled.append(factors.nnz)
        return factors

    filled = []
    monkeypatch.setattr("tdtui.planning.linear.splu", watched)
    corridor = [(f"c{i}", "go", f"c{i + 1}", -1) for i in range(500)]
    door = [("c500", "go", "s0", 0)]
    if leads_back:
        door += [("s1", "back", "c0", 500.5, 0.9), ("s1", "back", "end", 0, 0.1)]
    write_mdp(*corridor, *door, *tangle(4000), start="c0")
    solution = solve("w.toml")
    assert by_name(solution)["c0"] == pytest.approx(by_name(solution)["s0"] - 500)
    assert np.isfinite(solution.v).all() and max(filled) < 50_000


@pytest.mark.parametrize(
    "text",
    ["0,0;-1;0,1;-1\n0,1;-1", "0,0\t-1\t0,1\t-1\n0,1\t-1", "0,0 -1 0,1 -1\n0,1 -1"],
)
def test_a_batch_has_one_separator_and_its_names_may_hold_the_others(tdtui, text):
    Path("e.csv").write_text(text)
    assert tdtui("batch e.csv --json")["td0"] == {"0,0": -2, "0,1": -1}
    Path("e.csv").write_text("3 0,-1,2 0,-1")
    assert tdtui("batch e.csv --json")["mc"] == {"3 0": -2, "2 0": -1}


def test_an_end_tile_is_drawn_as_itself_with_its_reward(tdtui):
    Path("w.toml").write_text('map = "$S.G"\n[tiles]\n"$" = { reward = 7, then = "end" }')
    assert [line.split()[0] for line in tdtui("solve w.toml").splitlines()[3:]] == ["$", "+7"]
