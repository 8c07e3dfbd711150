import re

import numpy as np
import pytest
from helpers import assert_same_state, finish, grid, mdp, run_of

from tdtui.arithmetic import calculate
from tdtui.errors import BadInput
from tdtui.learning.catalog import METHODS
from tdtui.session.practice.card import Card
from tdtui.session.practice.questions import about_chance, about_update
from tdtui.session.practice.quiz import Quiz, marked
from tdtui.session.setup import new_session
from tdtui.session.view.explanation import explain
from tdtui.worlds.catalog import find_world

WORLD = mdp(("A", "go", "B", -1), *(("B", name, "end", 0) for name in "xyz"))


def question(kind, algo):
    """From A, worth 1, to B, whose actions are worth 2, 5 and −1. Sarsa's A′ is x."""
    session = new_session(WORLD, {"algo": algo, "alpha": 0.1, "gamma": 0.9, "epsilon": 0.3})
    agent, [a, b] = run_of(session).agent, map(WORLD.names.index, "AB")
    for table in (agent.Q, agent.table(0), agent.table(1)):
        table[a][:], table[b][:] = 1, [2, 5, -1]
    session.drive(0)
    if algo == "sarsa":
        session.drive(0)
        run = run_of(session)  # that ended the episode, so take the first move again
        agent.Q[a][:], agent.Q[b][:] = 1, [2, 5, -1]
        run.drive(0)
        agent.next_action = 0
        run.prepare()
    return about_update(kind, explain(run_of(session)), WORLD)


@pytest.mark.parametrize(
    ("algo", "kind", "typed", "verdict"),
    [
        ("sarsa", "target", "-1+0.9*2", "right"),
        ("sarsa", "target", "0,8", "right"),
        ("sarsa", "target", "3.5", "You took the max: that is Q-learning's target"),
        ("sarsa", "target", "1", "You left out γ"),
        ("sarsa", "target", "-1.9", "another action's value"),
        ("sarsa", "target", "1.8", "left out the reward"),
        ("sarsa", "error", "-0.2", "right"),
        ("sarsa", "error", "0.2", "The sign"),
        ("sarsa", "error", "2.5", "You took the max"),
        ("q-learning", "target", "0.8", "Sarsa's target"),
        ("q-learning", "target", "2.69", "Expected Sarsa's target"),  # 0.7·5 + 0.3·2 = 4.1
        ("q-learning", "new value", "1.25", "right"),
        ("q-learning", "new value", "1.35", "You added α·target"),
        ("q-learning", "new value", "3.5", "That is the target"),
        ("q-learning", "new value", "77", ""),
        ("expected-sarsa", "target", "2.69", "right"),
        ("expected-sarsa", "target", "-1 + 0.9*0.7*5", "the exploring actions are left out"),
        ("double-q", "target", "3.5", "right"),
    ],
)
def test_an_answer_is_marked_and_its_mistake_named(algo, kind, typed, verdict):
    card = marked(Card(question(kind, algo)), typed)
    assert card.is_right == (verdict == "right")
    assert card.is_right or (verdict in card.comment and bool(verdict) == bool(card.comment))


@pytest.mark.parametrize(
    ("turn", "typed", "verdict"),
    [
        *[(0, typed, "right") for typed in ("0.8", "80%", "80", "0,7+0,3/3")],
        (0, "0.7", "lacks its ε/n"),
        (1, "0.1", "right"),
        (1, "0.15", "ε goes only to the others"),
    ],
)
def test_the_chance_of_an_action(turn, typed, verdict):
    asked = about_chance(WORLD, WORLD.names.index("B"), np.array([2.0, 5, -1]), 0.3, turn)
    card = marked(Card(asked), typed)
    assert card.is_right if verdict == "right" else verdict in card.comment


@pytest.mark.parametrize("algo", METHODS)
@pytest.mark.parametrize("world", ["gridworld", "cliff", "random-walk", "Blackjack-v1"])
def test_questions_come_from_the_run_and_follow_from_their_own_numbers(algo, world):
    settings = {"algo": algo, "seed": 2, "max_steps": 60}
    session, quiz = new_session(find_world(world), settings), Quiz()
    for turn in range(5):
        finish(quiz.go_on("", session))
        asked = quiz.card.question
        assert abs(asked.answers[0]) > 0
        assert abs(asked.answers[0] - asked.answers[1]) <= 2 * asked.tolerance
        sums = re.split("[=←:]", asked.working)[-1]
        finish(quiz.go_on(re.sub(r"\([a-z ]+\)", "", sums), session))
        assert (quiz.card.right, quiz.card.tried) == (turn + 1, turn + 1), asked
    plain = new_session(find_world(world), settings)
    finish(plain.go_to(session.step))
    assert_same_state(run_of(session).captured(), run_of(plain).captured())


def test_a_slip_of_the_fingers_is_not_counted():
    card = marked(Card(question("target", "q-learning")), "3..5")
    assert (card.typed, card.tried) == (None, 0) and "type a number" in card.comment


def test_a_world_that_teaches_nothing_says_so():
    session = new_session(grid("S.G", "step_reward = 0"), {"seed": 1})
    finish((quiz := Quiz()).go_on("", session))
    assert quiz.card.question is None and "nothing to ask" in quiz.card.comment


@pytest.mark.parametrize(
    ("typed", "value"),
    [("0,5", 0.5), ("−1 + 0.9×2", 0.8), (".5[3-1]", 1), ("2^3 = 8", 8), ("007", 7), ("1e-2", 0.01)],
)
def test_sums_as_people_type_them(typed, value):
    assert calculate(typed) == pytest.approx(value)


@pytest.mark.parametrize("typed", ["", "1/0", "9^9^9", "abs(1)", "1 2", "True", "(" * 999, "1e999"])
def test_anything_else_is_refused(typed):
    with pytest.raises(BadInput):
        calculate(typed)
