"""Schedules, softmax and ρ, against formulas that are written out here."""

import json
import math
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    agent_for,
    assert_same_state,
    feed,
    finish,
    mdp,
    mdps,
    run_of,
    screen_of,
    toml_world,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import tdtui
from tdtui import BadInput
from tdtui.compiler.fields import capture
from tdtui.compiler.kernel import Kernel
from tdtui.experiments.training import Training
from tdtui.formula import Formula
from tdtui.learning.catalog import METHODS
from tdtui.learning.choosing import settings_for
from tdtui.learning.parts.random import Random
from tdtui.session.saving import store
from tdtui.session.saving.opening import open_run
from tdtui.session.saving.packing import pack
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import find_world

ALPHAS = {
    "1/n": lambda n, k: 1 / n,
    "60/(59+n)": lambda n, k: 60 / (59 + n),
    "max(0.1, 1/sqrt(n*k))": lambda n, k: max(0.1, 1 / math.sqrt(n * k)),
    "n**-0.7": lambda n, k: n**-0.7,
}
LEVELS = {
    "100/(100+n)": lambda n, k: 100 / (100 + n),
    "0.05+0.95*exp(-k/3)": lambda n, k: 0.05 + 0.95 * math.exp(-k / 3),
    "min(1, 1/log(2+n+k), 0.8)": lambda n, k: min(1 / math.log(2 + n + k), 0.8),
}
COIN = mdp(("A", "toss", "end", 0, 0.5), ("A", "toss", "end", 1, 0.5))


def traced(world, **settings):
    tdtui.train(world, episodes=6, max_steps=12, gamma=0.9, trace="t.jsonl", **settings)
    return [json.loads(line) for line in Path("t.jsonl").read_text().splitlines()]


def chances(q, level, softmax):
    if softmax:
        weights = [math.exp(value / level) for value in q]
        return [weight / sum(weights) for weight in weights]
    return [level / len(q) + (1 - level) * (value == max(q)) / q.count(max(q)) for value in q]


@settings(max_examples=80)
@given(
    world=mdps(noisy=True),
    algo=st.sampled_from(["sarsa", "q-learning", "expected-sarsa", "double-expected-sarsa"]),
    alpha=st.sampled_from(list(ALPHAS)),
    level=st.sampled_from(list(LEVELS)),
    explores_by=st.sampled_from(["epsilon", "temperature"]),
    seed=st.integers(0, 99),
)
def test_every_step_follows_the_formulas(world, algo, alpha, level, explores_by, seed):
    tables = [world.split(np.zeros(world.pairs)) for _ in range(2)]
    updates, choices, chosen_with = Counter(), Counter(), None

    def choose(state, k):
        choices[state] += 1
        return LEVELS[level](choices[state] - 1, k)

    for t in traced(world, algo=algo, alpha=alpha, seed=seed, **{explores_by: level}):
        s, a, s_next, k, table = (
            t["state"],
            t["action"],
            t["next_state"],
            t["episode"],
            t.get("table", 0),
        )
        assert t[explores_by] == pytest.approx(chosen_with or choose(s, k))
        Q, chosen_with = tables[table], None
        if t["terminated"]:
            q_next = 0
        elif algo == "q-learning":
            q_next = max(Q[s_next])
        elif algo == "sarsa":
            q_next, level_next = Q[s_next][t["next_action"]], choose(s_next, k)
            chosen_with = None if t["truncated"] else level_next
        else:
            pi = chances(Q[s_next], LEVELS[level](choices[s_next], k), explores_by == "temperature")
            q_next = np.dot(pi, tables[1 - table][s_next] if "double" in algo else Q[s_next])
        updates[table, s, a] += 1
        assert t["alpha"] == pytest.approx(ALPHAS[alpha](updates[table, s, a], k))
        new = Q[s][a] + t["alpha"] * (t["reward"] + 0.9 * q_next - Q[s][a])
        assert t["new"] == pytest.approx(new)
        Q[s][a] = t["new"]


@settings(max_examples=40)
@given(world=mdps(), seed=st.integers(0, 99))
def test_rho_weighs_each_step(world, seed):
    draw = np.random.default_rng(seed)
    pi, b = (
        [draw.dirichlet([2] * len(row)).tolist() if row else [] for row in world.actions]
        for _ in "πb"
    )
    V = defaultdict(float)
    for t in traced(world, policy=pi, behaviour=b, alpha=0.3, seed=seed):
        s, a = t["state"], t["action"]
        target = t["reward"] + (0 if t["terminated"] else 0.9 * V[t["next_state"]])
        V[s] += 0.3 * pi[s][a] / b[s][a] * (target - V[s])
        assert (t["rho"], t["new"]) == pytest.approx((pi[s][a] / b[s][a], V[s]))


def test_off_policy_td_finds_the_values_of_the_other_policy():
    result = tdtui.train(
        "four-by-three",
        policy="optimal",
        behaviour="random",
        alpha="20/(200+n)",
        episodes=50_000,
        seed=1,
    )
    assert result.v == pytest.approx(tdtui.solve("four-by-three").v, abs=0.06)


def test_softmax_draws_by_its_weights_and_never_overflows():
    policy, random = agent_for("sarsa", actions=3, temperature=2).policy, Random(1)
    q = 1e6 + 2 * np.log([1.0, 2.0, 5.0])
    drawn = Counter(policy.choose(0, q, 2.0, random)[0] for _ in range(20_000))
    assert [drawn[a] / 20_000 for a in range(3)] == pytest.approx([1 / 8, 2 / 8, 5 / 8], abs=0.012)
    assert policy.choose(0, q, 0.0, random)[0] == 2


def test_double_expected_sarsa_by_hand():
    targets = {}
    for _ in range(2):
        agent = agent_for("double-expected-sarsa", gamma=1, epsilon=0.2, alpha=1)
        agent.Q1[1][:], agent.Q2[1][:] = [1, 2], [5, 3]
        for update in feed(agent, [(0, 0, 0.0, 1)] * 9, ending=""):
            targets[update.table] = update.target
    assert targets == pytest.approx({0: 0.1 * 5 + 0.9 * 3, 1: 0.9 * 1 + 0.1 * 2})


@pytest.mark.parametrize("algo", [name for name in METHODS if "double" not in name])
def test_one_over_n_is_the_mean_in_every_algorithm(algo):
    result = tdtui.train(
        COIN, algo=algo, alpha="1/n", episodes=40, runs=3, q0=9, planning=0, seed=1
    )
    assert result.v[0] == pytest.approx(result.mean["return"].mean())


@pytest.mark.parametrize(
    "own",
    [
        {"algo": "sarsa-lambda", "alpha": "n**-0.7", "epsilon": "100/(100+n+k)"},
        {"algo": "double-expected-sarsa", "temperature": "0.05+exp(-k/9)"},
        {"policy": "optimal", "behaviour": "random"},
    ],
)
def test_compiled_gives_the_same_bits(own):
    world = find_world("four-by-three")
    training = Training(world, settings_for(world, seed=1, **own), 30, 2, evaluate=5)
    plain, compiled = (training.block(range(2)) for _ in range(2))
    for block in (plain, compiled):
        for part in block.agent.parts:
            part.make_room(10**5)
    plain.advance(10**5)
    Kernel(compiled)(compiled, 10**5)
    assert plain.finished
    assert_same_state(capture(compiled), capture(plain))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2n^2", 18),
        ("1/N²", 1 / 9),
        ("−k + 05", 3),
        ("2(n+1)", 8),
        ("(-2)**n", -8),
        ("1e-1*k", 0.2),
    ],
)
def test_a_formula_as_on_paper(text, value):
    assert Formula(text).at(3, 2) == pytest.approx(value)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"alpha": "2/n"}, "is 2 at n = 1,"),
        ({"alpha": "n/1000"}, "at n = 1001,"),
        ({"alpha": "1-k/10"}, "is 0 at k = 10,"),
        ({"epsilon": "1/n"}, "has no value at n = 0,"),
        ({"epsilon": "1-k/100"}, "is -0.01 at k = 101,"),
        ({"temperature": "log(5-k)"}, "at k = 4,"),
        ({"alpha": "9**9**9**9*n"}, "is inf at n = 1,"),
        ({"alpha": "0.5+(n-300)/(n-300)/9"}, "has no value at n = 300,"),  # met only in the run
        ({"alpha": "1/t"}, "'t' is unknown"),
        ({"alpha": "0,5"}, "with a point"),
        ({"alpha": "(1/n"}, "a bracket"),
        ({"alpha": "open('x', 'w').close()"}, "a formula has only"),
        ({"epsilon": "1/k", "epsilon_min": 0.1}, "put its decay and floor in that"),
        ({"temperature": 0}, "above 0"),
    ],
)
def test_a_bad_formula_is_refused_with_its_place(given, message):
    with pytest.raises(BadInput, match=message):
        tdtui.train(COIN, **given)
    assert not Path("x").exists()


def test_a_formula_need_only_hold_for_the_episodes_that_there_are():
    tdtui.train(COIN, epsilon="1-k/100", alpha="0.5**n", temperature=None, episodes=100)
    with pytest.raises(BadInput, match="k = 101"):
        new_session(COIN, {"epsilon": "1-k/100"})


def test_a_world_file_holds_formulas_but_opens_no_file():
    assert tdtui.train(toml_world('map="SG"\n[defaults]\nalpha="1/n"'), seed=1).q[0, 1] == -1
    Path("p.txt").write_text(">.")
    with pytest.raises(BadInput, match="only you can name"):
        tdtui.train(toml_world('map="SG"\n[defaults]\npolicy="p.txt"'))


@pytest.mark.parametrize(
    "own",
    [
        {"algo": "sarsa", "alpha": "1/n", "epsilon": "5/(5+n)"},
        {"algo": "double-expected-sarsa", "alpha": "1/k", "temperature": "1/k"},
        {"policy": "p.txt", "behaviour": "random"},
    ],
)
def test_it_is_saved_and_rewound_and_is_what_train_does(own):
    Path("p.txt").write_text(">>>.\n^.^.\n>>^<")
    trained = tdtui.train("four-by-three", episodes=20, seed=1, **own)
    session = new_session(find_world("four-by-three"), {"seed": 1} | own)
    finish(session.go_to(trained.steps))
    assert (run_of(session).agent.learned() == trained.learned).all()
    session.tune({"alpha": "2/(1+n)", "slip": 0.1})
    finish(session.go_to(trained.steps + 40))
    store.save(Path("run.tdtui"), pack(session))
    Path("p.txt").unlink()
    resumed = open_run(Path("run.tdtui"))
    finish(resumed.go_to(7))
    screen_of(resumed)
    for each in (session, resumed):
        finish(each.go_to(trained.steps + 90))
    assert_same_state(run_of(resumed).captured(), run_of(session).captured())


def test_the_screen_shows_what_was_used():
    session = new_session(COIN, {"alpha": "1/n", "epsilon": "1/k", "seed": 1})
    finish(session.go_to(4))
    text = screen_of(session, (120, 36))
    assert "α 1/n = 0.25" in text and "ε 1/k = 0.2 " in text and "+ 0.25·" in text
    session.tune({"epsilon": 0.3})
    finish(session.go_to(9))
    session.tune({"epsilon": "1/k"})
    assert "ε 1/k = 0.1 " in screen_of(session, (120, 36))
