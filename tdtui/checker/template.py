"""A starter file for each algorithm: a whole loop, with the target left to write."""

from tdtui.learning.catalog import METHODS

FILE = '''\
"""My {title}.

Check it:  tdtui check THIS_FILE.py --algo {name}
Watch it:  tdtui {world} --algo THIS_FILE.py
"""

import numpy as np

rng = np.random.default_rng()


def target({parameters}):
    """What the estimate should move toward: {formula}, unless the episode is over."""
    raise NotImplementedError("write the target here")

{choose}
def train(env, episodes, alpha, gamma, epsilon):
{body}'''

CHOOSE = '''
def choose(q, epsilon):
    """An epsilon-greedy action for the row q."""
    if rng.random() < epsilon:
        return rng.integers(len(q))
    return rng.choice(np.flatnonzero(q == q.max()))

'''

LOOP = """\
    {tables}
    for _ in range(episodes):
        state, _ = env.reset()
{first}        terminated = truncated = False
        while not (terminated or truncated):
{act}            next_state, reward, terminated, truncated, _ = env.step(action)
{prepare}            goal = target({arguments})
            {estimate} += alpha * (goal - {estimate})
            {advance}
    return {result}
"""

ZEROS = "np.zeros((env.observation_space.n, env.action_space.n))"
USUAL = {
    "world": "cliff",
    "choose": CHOOSE,
    "tables": f"Q = {ZEROS}",
    "first": "",
    "act": "            action = choose(Q[state], epsilon)\n",
    "prepare": "",
    "estimate": "Q[state, action]",
    "advance": "state = next_state",
    "result": "Q",
}
OWN: dict[str, tuple[dict[str, str], dict[str, str]]] = {  # the target's extra arguments, the rest
    "q-learning": ({"next_q": "Q[next_state]"}, {}),
    "expected-sarsa": ({"next_q": "Q[next_state]", "epsilon": "epsilon"}, {}),
    "sarsa": (
        {"next_q": "Q[next_state]", "next_action": "next_action"},
        {
            "first": "        action = choose(Q[state], epsilon)\n",
            "act": "",
            "prepare": "            next_action = choose(Q[next_state], epsilon)\n",
            "advance": "state, action = next_state, next_action",
        },
    ),
    "double-q": (
        {"next_q": "Q[next_state]", "other_q": "other[next_state]"},
        {
            "tables": f"Q1 = {ZEROS}\n    Q2 = Q1.copy()",
            "act": "            action = choose(Q1[state] + Q2[state], epsilon)\n",
            "prepare": "            Q, other = (Q1, Q2) if rng.random() < 0.5 else (Q2, Q1)\n",
            "result": "Q1, Q2",
        },
    ),
    "td0": (
        {"next_v": "V[next_state]"},
        {
            "world": "random-walk",
            "choose": "",
            "tables": "V = np.zeros(env.observation_space.n)",
            "act": "            action = rng.integers(env.action_space.n)\n",
            "estimate": "V[state]",
            "result": "V",
        },
    ),
}


def template(algo: str) -> str:
    extra, own = OWN[algo]
    arguments = {"reward": "reward", **extra, "terminated": "terminated", "gamma": "gamma"}
    parts = USUAL | own
    return FILE.format(
        title=METHODS[algo].title,
        name=algo,
        formula=METHODS[algo].target_formula,
        parameters=", ".join(arguments),
        body=LOOP.format(arguments=", ".join(arguments.values()), **parts),
        **parts,
    )
