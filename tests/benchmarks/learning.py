"""Steps a second, against a plain C loop that is timed beside each measurement."""

import os
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import gymnasium as gym
import numpy as np
import table_rl
from common import FOLDER, TDTUI, Terminal, grid_file, row, train

from tdtui.learning.catalog import METHODS
from tdtui.session.setup import new_session
from tdtui.worlds.catalog import built_in
from tdtui.worlds.names import BUILT_IN

SHORT = ("gridworld", "random-walk", "four-by-three", "bridge", "discount")  # in their episodes
HEADLINE = "cliff --algo q-learning --episodes 500 --runs 10000"
RULES = """
import numpy as np
def by_max(reward, next_q, terminated, gamma):
    return reward if terminated else reward + gamma * max(next_q)
def by_numpy(reward, next_q, other_q, terminated, gamma):
    return reward if terminated else reward + gamma * other_q[np.argmax(next_q)]
def chances(q, epsilon):
    pi = np.ones(len(q)) * epsilon / len(q)
    pi[np.argmax(q)] += 1 - epsilon
    return pi
def with_arrays(reward, next_q, terminated, gamma, epsilon):
    return reward if terminated else reward + gamma * np.sum(chances(next_q, epsilon) * next_q)
def by_dot(reward, next_q, terminated, gamma, epsilon):
    return reward if terminated else reward + gamma * np.dot(chances(next_q, epsilon), next_q)
"""


def c_loop(runs=2000):
    steps, seconds, _ = subprocess.check_output([FOLDER / "cliff", str(runs)]).split()
    return int(steps) / float(seconds)


def in_gymnasium(make_agent):
    env, steps, started = gym.make("CliffWalking-v1"), 0, time.perf_counter()
    for _ in range(5):
        act, observe = make_agent()
        for _ in range(500):
            (state, _), done = env.reset(), False
            while not done:
                action = act(state)
                next_state, reward, done, _, _ = env.step(action)
                observe(state, action, reward, next_state, done)
                state, steps = next_state, steps + 1
    return steps / (time.perf_counter() - started)


def textbook_agent():
    Q, rng = np.zeros((48, 4)), np.random.default_rng(1)

    def act(s):
        if rng.random() < 0.1:
            return rng.integers(4)
        return rng.choice(np.flatnonzero(Q[s] == Q[s].max()))

    def observe(s, a, r, s2, done):
        Q[s, a] += 0.5 * (r + Q[s2].max() * (not done) - Q[s, a])

    return act, observe


def table_rl_agent():
    explorer = table_rl.explorers.ConstantEpsilonGreedy(0.1, 4)
    step_size = table_rl.step_size_schedulers.ConstantStepSize(0.5)
    agent = table_rl.learners.QLearning(48, 4, step_size, explorer, discount=1.0, initial_val=0.0)
    return (
        lambda s: agent.act(s, True),
        lambda s, a, r, s2, done: agent.observe(s2, r, done, False, training_mode=True),
    )


def textbook_blackjack(episodes):
    env, rng = gym.make("Blackjack-v1"), np.random.default_rng(1)
    Q, steps, started = defaultdict(lambda: np.zeros(2)), 0, time.perf_counter()
    for _ in range(episodes):
        (s, _), done = env.reset(), False
        while not done:
            a = rng.integers(2) if rng.random() < 0.1 else Q[s].argmax()
            s2, r, done, _, _ = env.step(a)
            Q[s][a] += 0.1 * (r + Q[s2].max() * (not done) - Q[s][a])
            s, steps = s2, steps + 1
    return steps / (time.perf_counter() - started)


def others_code():
    (FOLDER / "rules.py").write_text(RULES)
    for name, runs in (("by_max", 2000), ("by_numpy", 2000), ("with_arrays", 1000), ("by_dot", 50)):
        speed = train(f"cliff --algo {FOLDER}/rules.py:{name} --runs {runs} --jobs 1")
        row(f"your own rule, {name}", f"{speed / c_loop():.3f}× C")
    speed = train(f"cliff --episodes 100000 --trace {FOLDER}/trace.jsonl")
    row("--trace", f"{speed / c_loop():.3f}× C")
    train("Blackjack-v1 --episodes 200000")  # so that it is in the cache
    for episodes in (20_000, 400_000):
        speed = train(f"Blackjack-v1 --episodes {episodes}")
        row(
            f"Blackjack, {episodes:,} episodes",
            f"{speed / textbook_blackjack(50_000):.2f}× a textbook loop",
        )


def simulator_speed():
    with Terminal(TDTUI, "--play", "--speed", "max") as terminal:
        terminal.until(lambda: "Quit" in terminal.text and terminal.step > 10**7)
        first, started = terminal.step, time.perf_counter()
        terminal.pump(4)
        seconds = time.perf_counter() - started
        return (terminal.step - first) / seconds


def peak_memory_mb(runs):
    command = [TDTUI, "train", "cliff", "--episodes", "50", "--runs", str(runs), "--json"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def slowest_rewind():
    session = new_session(built_in("windy-stochastic"), {"seed": 1, "algo": "double-q"})
    [run] = session.source.timeline.runs
    session.source.timeline.engines.of(run).compile(run).result()
    times = []
    for step in [10**8, *np.random.default_rng(1).integers(10**8, size=50).tolist()]:
        started = time.perf_counter()
        list(session.go_to(step))
        times.append(time.perf_counter() - started)
    return f"{max(times[1:]):.3f} s, with {session.source.timeline.checkpoints.bytes / 1e6:.1f} MB"


def against_c(world, algo):
    """With enough runs for about half a second."""
    large = "100x100" in world
    job = f"{world} --algo {algo} --jobs 1 --episodes {100 if large else 500} --max-steps 100000"
    wanders = METHODS[algo].predicts or not METHODS[algo].one_step
    runs = 40_000 if world == "max-bias" else 8000 if world in SHORT else 1000
    runs = 4 if large else 20 if wanders and runs == 1000 else runs
    return train(f"{job} --runs {runs}") / c_loop()


def main():
    source = Path(__file__).with_name("cliff.c")
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", FOLDER / "cliff"], check=True)
    rounds = [
        (
            c_loop(10_000),
            train(f"{HEADLINE} --jobs 1"),
            train(f"{HEADLINE} --jobs 2"),
            simulator_speed(),
        )
        for _ in range(5)
    ]
    c, one, two, live = np.array(rounds).T
    row("the C loop", f"{median(c) / 1e6:.0f}M steps/s")
    row("train, one job", f"{median(one) / 1e6:.0f}M, {median(one / c):.2f}× C")
    row("train, two jobs", f"{median(two) / 1e6:.0f}M, {median(two / one):.2f}× one job")
    row("the simulator at max", f"{median(live) / 1e6:.0f}M, {median(live / one):.2f}× one job")
    for name, agent in (("Gymnasium and NumPy", textbook_agent), ("table-rl", table_rl_agent)):
        speed = in_gymnasium(agent)
        row(name, f"{speed / 1e3:.0f}k, 1/{median(one) / speed:,.0f} of one job")
    row("memory at 1,000 and 200,000 runs", [round(peak_memory_mb(n)) for n in (1000, 200_000)])
    row("slowest of 50 jumps within 100 million steps", slowest_rewind())
    others_code()

    one_step = [name for name, algorithm in METHODS.items() if algorithm.one_step]
    row("× C", one_step)
    for world in [*BUILT_IN, grid_file(12, slip=0.2), grid_file(100)]:
        row(Path(world).stem, "  ".join(f"{against_c(world, algo):.2f}" for algo in one_step))
    for algo in METHODS.keys() - one_step:
        row(f"{algo} on maze", f"{against_c('maze', algo):.2f}")


if __name__ == "__main__":
    main()
