"""At γ 1, where loops that are free, traps and ties make it hard."""

import itertools
import random

import numpy as np
import pytest
from helpers import finish, grid, mdp

from tdtui.errors import BadInput
from tdtui.planning import exact
from tdtui.planning.sweeps import PLANNERS
from tdtui.session.setup import new_session


def random_grid(draw):
    height, width = draw.randint(1, 3), draw.randint(2, 4)
    cells = draw.choices("....#GHC", k=height * width)
    cells[draw.randrange(len(cells))] = "S"
    return grid(
        "/".join("".join(cells[row * width :][:width]) for row in range(height)),
        f"slip = {draw.choice([0, 0, 0.2])}\nwind = {draw.choices([0, 0, 1, 2], k=width)}\n"
        f"step_reward = {draw.choice([0, 0, -1])}\ntiles.G.reward = {draw.choice([0, 10, -1])}",
    )


def random_mdp(draw):
    states = "ABCD"[: draw.randint(1, 4)]
    return mdp(
        *(
            (state, action, draw.choice([*states, "end"]), draw.choice([0, 0, 0, -1, -2, 1]), p)
            for state in states
            for action in range(draw.randint(1, 3))
            for p in draw.choice([[1], [1], [0.5, 0.5]])
        )
    )


def solved(world):
    try:
        return exact.solve(world, 1)
    except BadInput:
        return None


def planned(world, name):
    planner = PLANNERS[name](world, 1)
    sweep = planner.first()
    try:
        while not sweep.finished:
            assert sweep.count < 20_000
            sweep = planner.after(sweep)
    except BadInput:
        return None
    return sweep


def earned(world, pairs):
    """By brute force: the rewards of 2³⁰ steps, or −∞ if they have not died down by then."""
    model, chain = world.model, np.zeros((world.states, world.states))
    reward = np.zeros(world.states)
    for state, pair in zip(np.flatnonzero(world.live), pairs, strict=True):
        for outcome in model.outcomes(pair):
            reward[state] += model.probability[outcome] * model.reward[outcome]
            if not model.terminated[outcome]:
                chain[state, model.next_state[outcome]] += model.probability[outcome]
    total, step = reward, chain
    for _ in range(30):
        total, chain = total + chain @ total, chain @ chain
    still_paying = sum(chain @ np.linalg.matrix_power(step, k) @ abs(reward) for k in range(12))
    return np.where(still_paying > 1e-9, -np.inf, total)


def choices(world, allowed):
    rows = (world.row(state) for state in np.flatnonzero(world.live))
    return [(row.start + np.flatnonzero(allowed[row])).tolist() for row in rows]


@pytest.mark.parametrize("make", [random_mdp, random_grid])
@pytest.mark.parametrize("name", PLANNERS)
def test_a_planner_ends_where_solve_does_with_a_policy_that_earns_it(make, name):
    answered = 0
    for seed in range(120):
        world = make(draw := random.Random(seed))
        answer, sweep = solved(world), planned(world, name)
        assert (answer is None) == (sweep is None), seed
        if answer:
            assert sweep.v == pytest.approx(answer.v, abs=1e-8), seed
            for shown in (sweep.pi > 0, answer.earning):
                policy = [draw.choice(pairs) for pairs in choices(world, shown)]
                assert earned(world, policy) == pytest.approx(answer.v, abs=1e-4), seed
            answered += 1
    assert answered > 60


def test_solve_finds_the_best_of_all_policies():
    for seed in range(150):
        world = random_mdp(random.Random(seed))
        if answer := solved(world):
            every = itertools.product(*choices(world, np.ones(world.pairs, bool)))
            best = np.max([earned(world, policy) for policy in every], axis=0)
            assert answer.v == pytest.approx(best, abs=1e-6), seed


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize(
    "world",
    [
        grid("H./G./S.", "step_reward = 0\nwind = [1, 2]\ntiles.G.reward = 0"),
        grid(".SCCG", "step_reward = 0\nwind = [2, 2, 1, 2, 0]\ntiles.G.reward = 10"),
    ],
)
def test_where_waiting_is_free_nothing_is_worth_less_than_0(name, world):
    session = new_session(world, {"algo": name})
    finish(session.finish_episode())
    assert not session.source.sweep.v.any()


def test_a_chain_that_almost_never_ends_is_not_cut_off_early():
    world = mdp(("A", "go", "A", -1, 0.9999), ("A", "go", "end", -1, 0.0001))
    assert planned(world, "value-iteration").v[0] == pytest.approx(-10_000, rel=1e-10)
