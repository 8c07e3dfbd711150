import numpy as np
import pytest
from helpers import finish, grid, grids, mdp, mdps
from hypothesis import given, settings
from hypothesis import strategies as st

import tdtui
from tdtui.planning import exact
from tdtui.planning.paths import follow
from tdtui.session.playback.snapshot import take_snapshot
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import built_in, find_world


@pytest.mark.parametrize(
    ("world", "gamma", "epsilon", "start_value"),
    [
        ("cliff", 1, 0, -13),
        ("cliff", 0.9, 0, -7.458134),
        ("cliff", 1, 0.1, -20.707677),
        ("gridworld", 0.97, 0, 0.858734),
        ("windy", 1, 0, -15),
        ("windy", 1, 0.1, -17.048323),
        ("windy-king", 1, 0, -7),
        ("windy-stochastic", 1, 0, -10.964609),
    ],
)
def test_reference_values(world, gamma, epsilon, start_value):
    solution = tdtui.solve(world, gamma=gamma, epsilon=epsilon)
    assert solution.start_value == pytest.approx(start_value, abs=1e-5)


def test_the_cliffs_start_and_its_ties():
    solution = tdtui.solve("cliff")
    assert solution.q[36] == pytest.approx([-13, -113, -14, -14])
    assert (solution.policy[36], solution.policy[0]) == ([0], [1, 2])
    assert solution.policy[37:] == [[]] * 11
    assert not solution.v[37:].any()


def test_the_walk():
    assert tdtui.solve("random-walk").v == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0, 0])
    result = tdtui.train("random-walk", alpha=1e-12, episodes=1, measures=["rms_error"])
    assert result.mean["rms_error"][0] == pytest.approx(0.235702, abs=1e-6)


def test_the_error_leaves_out_cells_that_the_agent_never_acts_in():
    result = tdtui.train("cliff", alpha=1e-12, episodes=1, max_steps=5, measures=["rms_error"])
    distances = [11 - column + 3 - row for row in range(3) for column in range(12)] + [13]
    assert result.mean["rms_error"][0] == pytest.approx(np.sqrt(np.mean(np.square(distances))))


def test_a_given_policy():
    world = mdp(("A", "wait", "A", -1), ("A", "leave", "end", -2))
    assert exact.evaluate(world, np.array([0.75, 0.25]), 1).v[0] == pytest.approx(-5)


@pytest.mark.parametrize("name", ["FrozenLake-v1", "gridworld", "maze"])
def test_the_best_route_at_gamma_1_reaches_the_goal(name):
    world = find_world(name)
    answer = exact.solve(world, 1)
    pi = np.zeros(world.pairs)
    pi[answer.route[world.live]] = 1
    assert exact.evaluate(world, pi, 1).v == pytest.approx(answer.v)
    assert answer.start_value > 0.8
    assert follow(world, answer.route.item).ending == "goal"


def test_the_best_epsilon_greedy_path_on_the_cliff_is_the_middle_one():
    world = built_in("cliff")
    assert len(follow(world, exact.solve(world, 1, 0.1).route.item).moves) == 15


LOOP = mdp(("A", "again", "A", 1), ("A", "leave", "end", 0))
PAYING_TRAP = mdp(
    ("A", "leave", "end", 0), ("A", "enter", "B", 0), ("B", "pay", "B", 0.5), ("B", "go", "C", 1),
    ("C", "back", "B", -9),
)  # fmt: skip
RISKED_TRAP = mdp(("A", "go", "end", 0, 0.99), ("A", "go", "B", 0, 0.01), ("B", "suffer", "B", -1))


@pytest.mark.parametrize("world", [LOOP, PAYING_TRAP, RISKED_TRAP, grid("S.#G")])
def test_unbounded_values_are_refused_but_learning_goes_on(world):
    with pytest.raises(tdtui.BadInput, match="unbounded"):
        tdtui.solve(world)
    with pytest.raises(tdtui.BadInput, match="rms_error needs exact values"):
        tdtui.train(world, measures=["rms_error"])
    assert tdtui.train(world, episodes=3, max_steps=10).steps > 0
    assert np.isfinite(tdtui.solve(world, gamma=0.9).v).all()


@pytest.mark.parametrize(
    ("world", "value"),
    [
        (mdp(("A", "enter", "B", -1), ("A", "leave", "end", -3), ("B", "rest", "B", 0)), -1),
        (mdp(("A", "leave", "end", -3), ("A", "rest", "A", 0)), 0),
        (mdp(("A", "rest", "A", 0), ("A", "leave", "end", 3)), 3),
        (mdp(("A", "leave", "end", 2), ("B", "unreached", "B", 1)), 2),
        (grid("S.G.S.", "step_reward = -1"), -2),
        (grid("SG..S"), -2),
    ],
)
def test_free_traps_unreached_loops_and_several_starts(world, value):
    assert tdtui.solve(world).start_value == pytest.approx(value)


@settings(max_examples=40)
@given(grids() | mdps(), st.sampled_from([0, 0.5, 0.9]), st.sampled_from([0, 0.3, 1]))
def test_it_agrees_with_plain_sweeps(world, gamma, epsilon):
    model, v = world.model, np.zeros(world.states)
    for _ in range(250):
        worth = model.reward + gamma * v[model.next_state] * ~model.terminated
        rows = world.split(np.add.reduceat(model.probability * worth, model.first[:-1]))
        v = np.array([(1 - epsilon) * max(q) + epsilon * sum(q) / len(q) if q else 0 for q in rows])
    assert exact.solve(world, gamma, epsilon).v == pytest.approx(v * world.live, abs=1e-6)


@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize("name", ["cliff", "maze", "windy-stochastic"])
def test_sweeps_end_at_the_optimum(method, name):
    session = new_session(built_in(name), {"algo": method})
    finish(session.finish_episode())
    assert session.source.sweep.v == pytest.approx(tdtui.solve(name).v, abs=1e-6)
    assert take_snapshot(session, (9, 9)).lane.path.ending == "goal"


def test_value_iteration_by_hand_and_back():
    session = new_session(grid("S..G"), {"algo": "value-iteration"})
    for step, right in [(1, [-1, -1, -1]), (3, [-3, -2, -1]), (2, [-2, -2, -1])]:
        finish(session.go_to(step))
        assert list(session.source.sweep.v[:3]) == right


def test_a_large_tangle_satisfies_the_bellman_equation():
    draw = np.random.default_rng(1)
    moves = [
        (s, a, draw.integers(3000), draw.integers(-3, 4), 0.5)
        for s in range(3000)
        for a in (0, 0, 1, 1)
    ]
    world = mdp(*moves, start=0)
    solution, model = tdtui.solve(world, gamma=0.95), world.model
    q = (model.reward + 0.95 * solution.v[model.next_state]).reshape(-1, 2, 2).mean(axis=2)
    live = world.live[:3000]
    assert solution.v[:3000][live] == pytest.approx(q.max(axis=1)[live], abs=1e-8)
