import inspect
from functools import partial

import pytest
from checker import loops

from tdtui.checker.judge import judge
from tdtui.checker.template import template
from tdtui.checker.worker import observe, observe_function

STYLES = [(algo, loop) for algo, styles in loops.CORRECT.items() for loop in styles]


def verdict(function, algo):
    return judge(observe_function(function, algo), algo)


def names(function, algo):
    return sorted(fault.name for fault in verdict(function, algo))


def spoiled(loop, *edits):
    """A correct loop with some of its text replaced."""
    source = inspect.getsource(loop)
    for right, wrong in zip(edits[::2], edits[1::2], strict=True):
        assert right in source
        source = source.replace(right, wrong)
    scope = vars(loops).copy()
    exec(source, scope)
    return scope[loop.__name__]


@pytest.mark.parametrize(("algo", "loop"), STYLES, ids=[loop.__name__ for _, loop in STYLES])
def test_correct_code_passes_on_twenty_seeds(algo, loop):
    for seed in range(20):
        loops.seed(seed)
        assert verdict(loop, algo) == []


NO_END = " * (not terminated)", ""
NO_END_IF = "r if terminated else ", ""
DONE = "(not terminated)", "(not (terminated or truncated))"
DONE_IF = "r if terminated else", "r if terminated or truncated else"
NO_GAMMA = "gamma * ", ""
ARGMAX = (
    "pick(Q[s], epsilon)",
    "(rng.integers(Q.shape[1]) if rng.random() < epsilon else Q[s].argmax())",
)
ARGMAX_UNLESS_ALL_TIED = (
    "pick_from_list(Q[s], epsilon)",
    "(Q[s].index(max(Q[s])) if any(Q[s]) and random.random() >= epsilon "
    "else random.randrange(len(Q[s])))",
)
REDRAW = "s, a, done = s2, a2,", "s, a, done = s2, pick(Q[s2], epsilon),"
WORTH = "(1 - epsilon) * max(Q[s2]) + epsilon * math.fsum(Q[s2]) / len(Q[s2])"

FAULTY = [
    ("q-learning", loops.q_numpy, NO_END, "terminal-bootstrap"),
    ("q-learning", loops.q_chatty_lists, NO_END_IF, "terminal-bootstrap"),
    ("sarsa", loops.sarsa_numpy, NO_END, "terminal-bootstrap"),
    ("double-q", loops.double_lists_random_ties, NO_END_IF, "terminal-bootstrap"),
    ("td0", loops.td0_numpy, NO_END, "terminal-bootstrap"),
    ("sarsa", loops.sarsa_numpy, DONE, "truncation-as-terminal"),
    ("expected-sarsa", loops.expected_by_formula, DONE_IF, "truncation-as-terminal"),
    ("double-q", loops.double_first_argmax, DONE, "truncation-as-terminal"),
    ("q-learning", loops.q_keyed_by_pair, NO_GAMMA, "missing-gamma"),
    ("td0", loops.td0_recorded_first, NO_GAMMA, "missing-gamma"),
    ("sarsa", loops.sarsa_as_a_class, NO_GAMMA, "missing-gamma"),
    ("sarsa", loops.q_numpy, (), "wrong-algorithm"),
    ("sarsa", loops.q_picks_before_updating, (), "wrong-algorithm"),
    ("q-learning", loops.sarsa_nested_dicts, (), "wrong-algorithm"),
    ("expected-sarsa", loops.q_chatty_lists, (), "wrong-algorithm"),
    ("sarsa", loops.expected_by_formula, (), "wrong-algorithm"),
    ("double-q", loops.q_keyed_by_pair, (), "wrong-algorithm"),
    ("q-learning", loops.double_first_argmax, (), "wrong-algorithm"),
    ("q-learning", loops.td0_recorded_first, (), "wrong-algorithm"),
    ("expected-sarsa", loops.expected_by_formula, (WORTH, "np.mean(Q[s2])"), "expectation-weights"),
    (
        "expected-sarsa",
        loops.expected_by_probabilities,
        ("pi(s2) @", "(epsilon / Q.shape[1] + (1 - epsilon) * (Q[s2] == Q[s2].max())) @"),
        "expectation-weights",
    ),
    (
        "expected-sarsa",
        loops.expected_with_one_greedy_action,
        ("] += 1 - epsilon", "] = 1 - epsilon"),
        "expectation-weights",
    ),
    (
        "expected-sarsa",
        loops.expected_by_probabilities,
        ("(pi(s2) @ Q[s2])", "(Q[s2] @ Q[s2] / Q[s2].sum() if Q[s2].sum() else 0)"),
        "expectation-weights",
    ),
    ("expected-sarsa", loops.expected_by_probabilities, ("pi(s2)", "pi(s)"), "expectation-weights"),
    ("q-learning", loops.q_numpy, ARGMAX, "biased-ties"),
    ("q-learning", loops.q_chatty_lists, ARGMAX_UNLESS_ALL_TIED, "biased-ties"),
    ("sarsa", loops.sarsa_numpy, REDRAW, "next-action-not-taken"),
    ("sarsa", loops.sarsa_nested_dicts, ("= s2, a2", "= s2, act(s2)"), "next-action-not-taken"),
    ("double-q", loops.double_first_argmax, ("B[s2, A", "A[s2, A"), "one-table-target"),
    (
        "double-q",
        loops.double_lists_random_ties,
        ("tables[1 - i][s2][best]", "max(tables[1 - i][s2])"),
        "one-table-target",
    ),
    ("double-q", loops.double_first_argmax, ("B[s2, A[", "A[s2, B["), "swapped-tables"),
    (
        "double-q",
        loops.double_lists_random_ties,
        ("(tables[i][s2], 0)", "(tables[1 - i][s2], 0)", "tables[1 - i][s2][b", "tables[i][s2][b"),
        "swapped-tables",
    ),
    ("double-q", loops.double_first_argmax, ("< 0.5", "< epsilon / 5"), "unfair-coin"),
    ("double-q", loops.double_lists_random_ties, ("random.getrandbits(1)", "0"), "unfair-coin"),
    ("sarsa", loops.sarsa_numpy, ("Q[s2, a2]", "Q[s2].min()"), "unknown"),
    ("q-learning", loops.q_chatty_lists, ("max(Q[s2])", "min(Q[s2])"), "unknown"),
    ("expected-sarsa", loops.expected_by_formula, (WORTH, "min(Q[s2])"), "unknown"),
    ("double-q", loops.double_first_argmax, ("].argmax()", "].argmin()"), "unknown"),
    ("double-q", loops.double_first_argmax, ("Q1[s] + Q2[s]", "Q1[s]"), "unknown"),
    ("q-learning", loops.q_numpy, ("(Q[s], epsilon)", "(Q[s], 0)"), "unknown"),
    ("q-learning", loops.q_numpy, ("(Q[s], epsilon)", "(Q[s], 1)"), "unknown"),
    ("q-learning", loops.q_numpy, (" - Q[s, a])", ")"), "unknown"),
    ("q-learning", loops.q_numpy, ("(r +", "(np.nan + r +"), "crash"),
    ("sarsa", loops.sarsa_numpy, (*NO_END, *NO_GAMMA), "missing-gamma terminal-bootstrap"),
    ("sarsa", loops.sarsa_numpy, (*REDRAW, *DONE), "next-action-not-taken truncation-as-terminal"),
    ("sarsa", loops.q_numpy, (*ARGMAX, *NO_END), "biased-ties terminal-bootstrap wrong-algorithm"),
]


@pytest.mark.parametrize(("algo", "loop", "edits", "expected"), FAULTY)
def test_each_fault_is_named(algo, loop, edits, expected):
    loops.seed(0)
    assert names(spoiled(loop, *edits), algo) == expected.split()


def test_a_message_has_the_transition_both_numbers_and_the_reason():
    [fault] = verdict(lambda reward, next_q, gamma: reward + gamma * max(next_q), "q-learning")
    assert fault.name == "terminal-bootstrap"
    assert "terminated, γ 0.9, Q(S′) [2, 6]" in fault.message
    reward = float(fault.message.split("R ")[1].split(",")[0])
    assert f"your target is {reward + 5.4:g}, and the right one is {reward:g}." in fault.message
    assert "pseudocode allows" in fault.message


def test_harmless_habits_are_no_crash():
    def timed(function):
        return lambda *args, **kwargs: function(*args, **kwargs)

    habits = "    env.render(), env.spec.id, range(0, episodes, episodes // 10)\n    Q = zeros"
    loop = spoiled(loops.q_numpy, "    Q = zeros", habits)
    assert verdict(timed(loop), "q-learning") == []
    assert verdict(partial(loops.q_keyed_by_pair, verbose=True), "q-learning") == []


def test_a_row_can_be_treated_as_a_list():
    def target(reward, next_q, other_q, terminated, gamma):
        return reward if terminated else reward + gamma * other_q[next_q.index(max(next_q))]

    assert verdict(target, "double-q") == []


def test_the_other_algorithm_is_named():
    [fault] = verdict(loops.q_numpy, "expected-sarsa")
    assert "This is Q-learning" in fault.message


def test_unknown_shows_the_first_difference():
    [fault] = verdict(spoiled(loops.td0_numpy, "alpha *", "2 * alpha *"), "td0")
    yours, right = (float(part.split()[0].rstrip(",.")) for part in fault.message.split(" is ")[1:])
    assert (fault.name, yours) == ("unknown", 2 * right)


TARGETS = {
    "sarsa": "next_q[next_action]",
    "q-learning": "max(next_q)",
    "expected-sarsa": "(1 - epsilon) * next_q.max() + epsilon * next_q.mean()",
    "double-q": "other_q[next_q.argmax()]",
    "td0": "next_v",
}


@pytest.mark.parametrize("algo", TARGETS)
def test_a_target_function_is_its_own_algorithm_and_no_other(algo):
    parameters = "reward, next_q, other_q, next_v, next_action, terminated, gamma, epsilon"
    target = eval(f"lambda {parameters}: reward + gamma * ({TARGETS[algo]}) * (not terminated)")
    for wanted in TARGETS:
        assert names(target, wanted) == ["wrong-algorithm"] * (wanted != algo)


@pytest.mark.parametrize("algo", TARGETS)
def test_the_template_fails_at_its_gap_and_passes_once_filled(algo, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(template(algo), encoding="utf-8")
    [fault] = judge(observe(str(path), algo), algo)
    assert fault.name == "crash"
    assert "write the target here" in fault.message
    answer = f"return reward if terminated else reward + gamma * ({TARGETS[algo]})"
    filled = template(algo).replace('raise NotImplementedError("write the target here")', answer)
    path.write_text(filled, encoding="utf-8")
    for name in (str(path), f"{path}:target"):
        assert judge(observe(name, algo), algo) == []


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (("s2, terminated or truncated", "s2, terminated"), "call reset"),
        (("return Q", "pass"), "should return Q[state][action]"),
        (("range(episodes)", "range(0)"), "stopped after 0 steps"),
    ],
)
def test_misusing_the_environment_is_explained(edits, words):
    [fault] = verdict(spoiled(loops.q_numpy, *edits), "q-learning")
    assert words in fault.message
