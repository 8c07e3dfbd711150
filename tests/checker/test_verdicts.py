"""Loops in many styles, right and spoiled, checked as a notebook's functions are."""

import inspect
import linecache
import os
from functools import partial

import gymnasium
import pytest
from checker import loops

import tdtui
from tdtui.checker.template import template

SEEDS = int(os.environ.get("TDTUI_SEEDS", 1))
STYLES = [(algo, loop) for algo, styles in loops.CORRECT.items() for loop in styles]


def names(function, algo):
    return sorted(finding.name for finding in tdtui.check(function, algo).findings)


def spoiled(loop, *edits):
    """A correct loop with some of its text replaced, in a cell of its own."""
    source = inspect.getsource(loops)
    own = inspect.getsource(loop)
    for right, wrong in zip(edits[::2], edits[1::2], strict=True):
        assert right in own
        source, own = source.replace(own, own.replace(right, wrong)), own.replace(right, wrong)
    name, scope = f"<cell {len(linecache.cache)}>", {"__name__": "notebook"}
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), scope)
    scope["seed"](0)
    return scope[loop.__name__]


@pytest.mark.parametrize(("algo", "loop"), STYLES, ids=[loop.__name__ for _, loop in STYLES])
def test_correct_code_is_recognised(algo, loop):
    for seed in range(SEEDS):
        loops.seed(seed)
        verdict = tdtui.check(loop)
        assert (verdict.verdict, verdict.algo) == ("right", algo), verdict
        assert verdict.as_json()["settings"] == {"alpha": 0.25, "gamma": 0.75}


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
NEVER_THE_LAST = (
    "pick(Q[s], epsilon)",
    "rng.integers(3) if rng.random() < epsilon else pick(Q[s], 0)",
)
A_NORMAL_DRAW = "pick(Q[s], epsilon)", "pick(Q[s], 1 if np.random.randn() < epsilon else 0)"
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
    ("double-q", loops.double_first_argmax, ("Q1[s] + Q2[s]", "Q1[s]"), "biased-exploration"),
    ("q-learning", loops.q_numpy, ("(Q[s], epsilon)", "(Q[s], 0)"), "biased-exploration"),
    ("q-learning", loops.q_numpy, ("(Q[s], epsilon)", "(Q[s], 1)"), "biased-exploration"),
    ("q-learning", loops.q_numpy, (" - Q[s, a])", ")"), "update-arithmetic"),
    ("q-learning", loops.q_numpy, ("] += alpha", "] = alpha"), "update-arithmetic"),
    ("q-learning", loops.q_numpy, ("Q[s2].max()", "Q[s2].argmax()"), "argmax-for-max"),
    ("q-learning", loops.q_numpy, ("s, done = s2,", "done ="), "state-not-advanced"),
    ("q-learning", loops.q_numpy, ("zeros(env)", "zeros(env, int)"), "integer-table"),
    (
        "q-learning",
        loops.q_numpy,
        ("Q[s, a] +=", "if not terminated: Q[s, a] +="),
        "skipped-update",
    ),
    ("q-learning", loops.q_numpy, ("done = False", "done = env.step(1)[2]"), "wasted-step"),
    ("q-learning", loops.q_numpy, NEVER_THE_LAST, "biased-exploration"),
    ("q-learning", loops.q_numpy, A_NORMAL_DRAW, "biased-exploration"),
    ("q-learning", loops.q_numpy, ("(r +", "(np.nan + r +"), "crash"),
    ("sarsa", loops.sarsa_numpy, (*NO_END, *NO_GAMMA), "missing-gamma terminal-bootstrap"),
    ("sarsa", loops.sarsa_numpy, (*REDRAW, *DONE), "next-action-not-taken truncation-as-terminal"),
    ("sarsa", loops.q_numpy, (*ARGMAX, *NO_END), "biased-ties terminal-bootstrap wrong-algorithm"),
]


@pytest.mark.parametrize(("algo", "loop", "edits", "expected"), FAULTY)
def test_each_fault_is_named(algo, loop, edits, expected):
    verdict = tdtui.check(spoiled(loop, *edits), algo)
    assert sorted(finding.name for finding in verdict.findings) == expected.split(), verdict


def test_a_message_has_the_transition_both_numbers_and_the_reason():
    def target(reward, next_q, gamma):
        return reward + gamma * max(next_q)

    [fault] = tdtui.check(target, "q-learning").faults
    assert fault.name == "terminal-bootstrap"
    assert "terminated, γ 0.9, Q(S′) [2, 6]" in fault.message
    reward = float(fault.message.split("R ")[1].split(",")[0])
    assert f"your target is {reward + 5.4:g}, and the right one is {reward:g}." in fault.message
    assert "pseudocode allows" in fault.message


def test_a_check_leaves_the_notebooks_gymnasium_alone():
    make = gymnasium.make
    tdtui.check(spoiled(loops.q_numpy, "    Q = zeros", "    import gymnasium\n    Q = zeros"))
    assert gymnasium.make is make
    assert gymnasium.make("Taxi-v4", render_mode="ansi").render_mode == "ansi"


def test_harmless_habits_are_no_crash():
    def timed(function):
        return lambda *args, **kwargs: function(*args, **kwargs)

    habits = "    env.render(), env.spec.id, range(0, episodes, episodes // 10)\n    Q = zeros"
    loop = spoiled(loops.q_numpy, "    Q = zeros", habits)
    assert names(timed(loop), "q-learning") == []
    assert names(partial(loops.q_keyed_by_pair, verbose=True), "q-learning") == []


def test_a_row_can_be_treated_as_a_list():
    def target(reward, next_q, other_q, terminated, gamma):
        return reward if terminated else reward + gamma * other_q[next_q.index(max(next_q))]

    assert names(target, "double-q") == []


def test_the_other_algorithm_is_named():
    [fault] = tdtui.check(loops.q_numpy, "expected-sarsa").faults
    assert "This is Q-learning" in fault.message


def test_unknown_shows_the_first_difference():
    loop = spoiled(loops.td0_numpy, "V[s2] *", "abs(V[s2]) ** 0.5 *")
    [fault] = tdtui.check(loop, "td0").faults
    assert fault.name == "unknown"
    assert "your new value is" in fault.message


def test_code_is_not_judged_by_a_setting_that_it_does_not_take():
    loop = spoiled(
        loops.q_numpy,
        "alpha, gamma, epsilon):",
        "lr=0.1, discount=0.9):",
        "(Q[s], epsilon)",
        "(Q[s], 0.02)",
        "alpha *",
        "lr *",
        "gamma *",
        "discount *",
    )
    verdict = tdtui.check(loop)
    assert (verdict.verdict, verdict.as_json()["settings"]) == (
        "right",
        {"alpha": 0.1, "gamma": 0.9},
    )


def test_another_method_is_unchecked_even_where_gamma_is_one_minus_alpha():
    edits = "(r + gamma * Q[s2].max() * (not terminated) - Q[s, a])", "(goal - Q[s, a])"
    goal = (
        "            Q[s, a] +=",
        "            goal = r + gamma * np.median(Q[s2])\n            Q[s, a] +=",
    )
    assert tdtui.check(spoiled(loops.q_numpy, *edits, *goal)).verdict == "unchecked"


def test_an_epsilon_of_zero_does_not_make_q_learning_expected_sarsa():
    assert names(loops.q_float32_wrapped, "expected-sarsa") == ["wrong-algorithm"]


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
    [fault] = tdtui.check(path, algo).faults
    assert fault.name == "crash"
    assert "write the target here" in fault.message
    answer = f"return reward if terminated else reward + gamma * ({TARGETS[algo]})"
    filled = template(algo).replace('raise NotImplementedError("write the target here")', answer)
    path.write_text(filled, encoding="utf-8")
    for name in (str(path), f"{path}:target"):
        assert names(name, algo) == []


def test_a_return_inside_the_loop_is_pointed_at():
    [fault] = tdtui.check(spoiled(loops.q_numpy, "    return Q", "        return Q")).faults
    assert "returned after 1" in fault.message
    assert fault.place.code == "return Q"
