"""Mistakes that leave the formula of the update as it should be, and their harmless neighbours."""

import pytest
from checker.programs import (
    CAR,
    CLIFF,
    CORRIDOR,
    FOR_A_MISSING_WORLD,
    OLD_LAKE,
    OWN_WORLD,
    WALK_IN_THE_LOOP,
    write,
)

LEAVES_FIRST = "            total +=", "            if done: break\n            total +="
DRAWN_ONCE = (
    "random.random() <",
    "u <",
    "        state, done,",
    "        global u\n        u = random.random()\n        state, done,",
)
CHOSEN_ONCE = (
    "at, done = room.reset(), False",
    "at, done, way = room.reset(), False, agent.act((0, 0))",
    "while not done:\n            way = agent.act(at)",
    "for _ in range(9):",
)
STALE_START = (
    "at, done = room.reset(), False",
    "room.reset(); done = False",
    "    for _ in",
    "    at = (0, 0)\n    for _ in",
)
DONE_ONCE = (
    "    done = False\n",
    "",
    "for episode in range(10**9)",
    "done = False\nfor episode in range(99)",
)
ANEW = "    for _ in range(300):\n", "    for _ in range(300):\n        agent = Agent()\n"
MASKED = (
    "reward + gamma * np.max(Q[next_state])",
    "(reward + gamma * np.max(Q[next_state])) * (not done)",
)
TWO_NAMES = (
    "Q = np",
    "A = Q = np",
    "        Q[state, action] +=",
    "        if np.random.rand() < 0.5:\n"
    "            A[state, action] += alpha * (target - A[state, action])\n"
    "        else:\n            Q[state, action] +=",
)
ALWAYS_EXPLORES = "0.9, 0.2", "0.9, 1.0"
NO_FLAG = (
    "else -1, self.at == (3, 3)",
    "else -1",
    "to, reward, done = room.step(way)",
    "to, reward = room.step(way); done = to == (3, 3)",
)

WRONG = {
    "running total": (
        CORRIDOR,
        ("= reward +", "= total +"),
        "update-arithmetic",
        23,
        "sum of the rewards",
    ),
    "no reward": (
        CLIFF,
        ("reward + gamma", "gamma", "np.zeros", "-np.ones"),
        "update-arithmetic",
        17,
        "left out",
    ),
    "last reward masked": (CLIFF, MASKED, "skipped-update", 18, "last step"),
    "ε for α": (CORRIDOR, ("+= alpha", "+= epsilon"), "update-arithmetic", 24, "`epsilon`"),
    "no α": (CORRIDOR, ("+= alpha *", "+="), "update-arithmetic", 24, "never used"),
    "α for γ": (CORRIDOR, ("gamma * Q", "alpha * Q"), "missing-gamma", 23, "`alpha`"),
    "arguments swapped": (
        CORRIDOR,
        ("\nlearn(alpha, gamma, epsilon)", "\nlearn(epsilon, gamma, alpha)"),
        "update-arithmetic",
        29,
        "order",
    ),
    "no step, last move dropped": (CORRIDOR, LEAVES_FIRST, "skipped-update", 21, "last step"),
    "no flag, last step dropped": (
        OWN_WORLD,
        (*NO_FLAG, "agent.learn(at", "done or agent.learn(at"),
        "skipped-update",
        36,
        "last step",
    ),
    "draw of whole numbers": (
        CORRIDOR,
        ("random.random()", "random.randint(0, 100)"),
        "biased-exploration",
        11,
        "from 0 to 100",
    ),
    "drawn once": (CORRIDOR, DRAWN_ONCE, "biased-exploration", 11, "stays the same"),
    "chosen once": (OWN_WORLD, CHOSEN_ONCE, "biased-exploration", 35, "chosen once"),
    "ε not passed": (
        CORRIDOR,
        ("choose(next_state, epsilon)", "choose(next_state)"),
        "biased-exploration",
        11,
        "every call",
    ),
    "a poor action never explored": (
        CORRIDOR,
        ("randrange(3)", "randint(1, 2)"),
        "biased-exploration",
        12,
        "never drew action 0",
    ),
    "A′ from S": (
        CORRIDOR,
        (*ALWAYS_EXPLORES, "choose(next_state,", "choose(state,"),
        "state-not-advanced",
        22,
        "old state",
    ),
    "start not taken": (OWN_WORLD, STALE_START, "state-not-advanced", 34, "`reset` returns"),
    "done not set back": (CLIFF, DONE_ONCE, "unknown", 11, "first episode"),
    "table made anew": (OWN_WORLD, ANEW, "unknown", 17, "thrown away"),
    "shared rows": (
        CORRIDOR,
        ("[[0.0, 0.0, 0.0] for _ in range(6)]", "[[0.0] * 3] * 6"),
        "unknown",
        4,
        "share one row",
    ),
    "whole row": (
        CLIFF,
        ("Q[state, action] +=", "Q[state] +="),
        "update-arithmetic",
        18,
        "every action",
    ),
    "two names": (CLIFF, TWO_NAMES, "one-table-target", None, "two names"),
    "named for another": ("# Sarsa\n" + CLIFF, (), "wrong-algorithm", 18, "says Sarsa"),
    "goal shares a bin": (CAR, ("0 if terminated else ", ""), "terminal-bootstrap", 16, "not 0"),
    "terminal pays twice": (
        WALK_IN_THE_LOOP,
        ("5 + [0.0]", "5 + [1.0]"),
        "terminal-bootstrap",
        9,
        "terminal",
    ),
    "ε never used": (
        CLIFF,
        (
            "np.random.rand() < epsilon",
            "False",
            "alpha, gamma, epsilon = 0.5, 0.9, 0.1",
            "alpha, gamma = 0.5, 0.9\nepsilon = 0.1",
        ),
        "biased-exploration",
        7,
        "never used",
    ),
    "from another row": (
        CLIFF,
        ("Q[next_state])", "Q[next_state // 2])"),
        "unknown",
        17,
        "row for S′",
    ),
    "set outright": (
        CAR,
        (
            "        s = place(observation)",
            "        if terminated: Q[s][a] = 0\n        s = place(observation)",
        ),
        "update-arithmetic",
        17,
        "wiped out",
    ),
    "missing world": (
        FOR_A_MISSING_WORLD,
        ("max(Q[s2]) -", "max(Q[s]) -"),
        "state-not-advanced",
        10,
        "S′",
    ),
}

ROW_OF_A_TUPLE = (
    "[0.0, 0.0, 0.0] for",
    "(0.0, 0.0, 0.0) for",
    "Q[state][action] += alpha * (target - Q[state][action])",
    "new = Q[state][action] + alpha * (target - Q[state][action]); "
    "Q[state] = (*Q[state][:action], new, *Q[state][action + 1 :])",
)
COUNTS = (
    "Q = [",
    "N = [[0.0] * 3 for _ in range(6)]\nQ = [",
    "            state, action =",
    "            N[state][action] += 0.05\n            state, action =",
)
BOTH_APIS = (
    "plt.show()",
    "def show():\n    s, r, done, cut, info = env.step(0)",
    "for k in",
    "def learn():\n for k in",
    "set_xdata([k])",
    "set_xdata([k])\nlearn()",
)

RIGHT = {
    "as it is": (CORRIDOR, (), "sarsa"),
    "three episodes": (CORRIDOR, ("2000", "3"), "sarsa"),
    "ε in per cent": (
        CORRIDOR,
        ("random.random()", "random.randint(0, 99)", "0.9, 0.2", "0.9, 20"),
        "sarsa",
    ),
    "a step size that spells eps": (CORRIDOR, ("alpha", "stepsize", "0.3,", "0.01,"), "sarsa"),
    "rows that are tuples": (CORRIDOR, ROW_OF_A_TUPLE, "sarsa"),
    "counts beside it": (CORRIDOR, COUNTS, "sarsa"),
    "a title that names another": (CORRIDOR + "print('Q-learning')", (), "sarsa"),
    "a world with no flag": (OWN_WORLD, NO_FLAG, "q-learning"),
    "both kinds of step": (OLD_LAKE, BOTH_APIS, "sarsa"),
    "mountain car": (CAR, (), "q-learning"),
    "missing world": (FOR_A_MISSING_WORLD, (), "q-learning"),
    "only its own terminal zeroed": (
        FOR_A_MISSING_WORLD,
        (
            "[0.0] * env",
            "[5.0] * env",
            "    for _ in range(episodes)",
            "    Q[-1] = [0.0] * 4\n    for _ in range(episodes)",
            "while not env.is_terminal(s):",
            "done = False\n        while not done:",
            "reward, s2 =",
            "reward, s2, done =",
        ),
        "q-learning",
    ),
    "main never called": (
        CORRIDOR,
        ("\nlearn(alpha, gamma, epsilon)", "\ndef main():\n    learn(alpha, gamma, epsilon)"),
        "sarsa",
    ),
}


@pytest.mark.parametrize(("text", "edits", "name", "line", "words"), WRONG.values(), ids=WRONG)
def test_it_is_named_at_its_line(tdtui, text, edits, name, line, words):
    faults = tdtui(f"check {write(text, *edits)} --json", 1)["faults"]
    found = [(each["name"], line and each["line"]) for each in faults if words in each["message"]]
    assert found == [(name, line)], faults


@pytest.mark.parametrize(("text", "edits", "algo"), RIGHT.values(), ids=RIGHT)
def test_it_is_no_mistake(tdtui, text, edits, algo):
    assert tdtui(f"check {write(text, *edits)} --json")["algos"] == [algo]


def test_a_wrong_function_is_not_hidden_by_a_script_that_is_right(tdtui):
    wrong = FOR_A_MISSING_WORLD.replace("- Q[s][a])", ")")
    [fault] = tdtui(f"check {write(WALK_IN_THE_LOOP + wrong)} --json", 1)["faults"]
    assert (fault["name"], fault["line"]) == ("update-arithmetic", 20)


def test_nor_is_one_that_cannot_be_run(tdtui):
    odd = FOR_A_MISSING_WORLD.replace("env.sample()", "env.roll_dice()")
    assert "Only a part" in tdtui(f"check {write(WALK_IN_THE_LOOP + odd)} --json", 3)["reason"]


@pytest.mark.parametrize(
    ("text", "edits", "advice"),
    [
        (CORRIDOR, ("0.9, 0.2", "0.9, 1.5"), "cannot be above 1"),
        (
            CORRIDOR,
            ("< epsilon", "< epsilon or random.random() < 0.5", "0.9, 0.2", "0.9, 0.01"),
            "not the best",
        ),
        (
            CORRIDOR,
            ("        for t in", "        while not done: pass\n        for t in"),
            "ever finish",
        ),
    ],
)
def test_what_may_be_meant_is_left_open(tdtui, text, edits, advice):
    assert advice in tdtui(f"check {write(text, *edits)} --json", 3)["reason"]


def test_a_function_that_is_named_for_the_other_algorithm(tdtui):
    text = CORRIDOR.replace("learn(", "q_learning(") + "def sarsa(): pass"
    [fault] = tdtui(f"check {write(text)} --json", 1)["faults"]
    assert fault["name"] == "wrong-algorithm"


def test_an_update_that_never_ran_is_pointed_out(tdtui):
    other = "        if not V: V[s] += 0.1 * (reward + V[s_next])\n        s = s_next"
    [note] = tdtui(f"check {write(WALK_IN_THE_LOOP, '        s = s_next', other)} --json")["notes"]
    assert (note["name"], note["line"]) == ("unchecked-part", 10)


def test_the_algorithm_that_is_asked_for_outranks_the_codes_own_name(tdtui):
    assert tdtui(f"check {write(CLIFF, name='sarsa.py')} --algo q-learning --json")["ok"]


def test_a_script_is_given_its_arguments(tdtui):
    write("import sys\n" + WALK_IN_THE_LOOP, "0.1 *", "float(sys.argv[1]) *")
    assert tdtui("check mine.py --args 0.05 --json")["settings"]["alpha"] == 0.05
