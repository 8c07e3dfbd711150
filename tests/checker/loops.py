"""Correct loops, in as many styles as learners write them."""

import math
import random
import secrets
from collections import Counter, defaultdict

import gymnasium as gym
import numpy as np

rng = np.random.default_rng()


def seed(number):
    global rng
    rng = np.random.default_rng(number)
    random.seed(number)
    np.random.seed(number)


def zeros(env, dtype=float):
    return np.zeros((env.observation_space.n, env.action_space.n), dtype)


def pick(row, epsilon):
    if rng.random() < epsilon:
        return rng.integers(len(row))
    return rng.choice(np.flatnonzero(row == row.max()))


def pick_from_list(row, epsilon):
    best = [a for a in range(len(row)) if row[a] == max(row)]
    return random.randrange(len(row)) if random.random() < epsilon else random.choice(best)


def q_numpy(env, episodes, alpha, gamma, epsilon):
    Q = zeros(env)
    for _ in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon)
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * Q[s2].max() * (not terminated) - Q[s, a])
            s, done = s2, terminated or truncated
    return Q


def q_chatty_lists(env, episodes, alpha, gamma, epsilon):
    Q = [[0] * env.action_space.n for _ in range(env.observation_space.n)]
    for episode in range(episodes):
        if episode % (episodes // 100) == 0:
            print("episode", episode)
        s = env.reset()[0]
        while True:
            a = pick_from_list(Q[s], epsilon)
            s2, r, terminated, truncated, _ = env.step(a)
            goal = r if terminated else r + gamma * max(Q[s2])
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * goal
            if terminated or truncated:
                break
            s = s2
    return Q


def q_picks_before_updating(env, episodes, alpha, gamma, epsilon):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    env.reset(seed=3)
    for _ in range(episodes):
        s, _ = env.reset()
        a, over = pick(Q[s], epsilon), False
        while not over:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = pick(Q[s2], epsilon)
            Q[s][a] += alpha * (r + (0 if terminated else gamma * Q[s2].max()) - Q[s][a])
            s, a, over = s2, a2, terminated or truncated
    return Q


def q_keyed_by_pair(env, gamma, alpha, epsilon, episodes, verbose=False):
    Q, actions = Counter(), range(env.action_space.n)
    s, _ = env.reset()
    while episodes:
        a = max(actions, key=lambda a: (Q[s, a], random.random()))
        if random.random() < epsilon:
            a = env.action_space.sample()
        s2, r, terminated, truncated, _ = env.step(a)
        onward = 0 if terminated else max(Q[s2, b] for b in actions)
        Q[s, a] += alpha * (r + gamma * onward - Q[s, a])
        s = s2
        if terminated or truncated:
            episodes -= 1
            s, _ = env.reset()
    return Q


def q_float32_wrapped(env, episodes, alpha, gamma, epsilon):
    env = gym.wrappers.RecordEpisodeStatistics(env)
    Q = zeros(env, np.float32)
    for _ in range(episodes):
        s, info = env.reset()
        while "episode" not in info:
            noisy = Q[s].astype(float) + 1e-9 * np.random.rand(Q.shape[1])
            a = np.random.randint(Q.shape[1]) if np.random.rand() < epsilon else noisy.argmax()
            s2, r, terminated, _, info = env.step(a)
            Q[s, a] += alpha * (r + gamma * (1 - terminated) * Q[s2].max() - Q[s, a])
            s = s2
    env.close()
    return Q


def sarsa_numpy(env, episodes, alpha, gamma, epsilon):
    Q = zeros(env)
    for _ in range(episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = pick(Q[s2], epsilon)
            Q[s, a] += alpha * (r + gamma * Q[s2, a2] * (not terminated) - Q[s, a])
            s, a, done = s2, a2, terminated or truncated
    return Q


def sarsa_nested_dicts(env, episodes, alpha, gamma, epsilon):
    Q = {}

    def act(s):
        row = Q.setdefault(s, dict.fromkeys(range(env.action_space.n), 0.0))
        return pick_from_list(list(row.values()), epsilon)

    for _ in range(episodes):
        s, _ = env.reset()
        a = act(s)
        for _ in range(1000):
            s2, r, terminated, truncated, _ = env.step(a)
            if terminated:
                Q[s][a] += alpha * (r - Q[s][a])
                break
            a2 = act(s2)
            Q[s][a] += alpha * (r + gamma * Q[s2][a2] - Q[s][a])
            if truncated:
                break
            s, a = s2, a2
    return Q


def sarsa_as_a_class(env, episodes, alpha, gamma, epsilon):
    class Learner:
        table = zeros(env)
        dice = secrets.SystemRandom()

        def act(self, s):
            row = self.table[s]
            pool = (
                range(len(row)) if self.dice.random() < epsilon else np.where(row == row.max())[0]
            )
            return self.dice.choice(list(pool))

        def experience(self):
            s, _ = env.reset()
            a, over = self.act(s), False
            while not over:
                s2, r, terminated, truncated, _ = env.step(a)
                a2 = self.act(s2)
                yield (s, a), r + (0 if terminated else gamma * self.table[s2, a2])
                s, a, over = s2, a2, terminated or truncated

    learner = Learner()
    for _ in range(episodes):
        for pair, goal in learner.experience():
            learner.table[pair] += alpha * (goal - learner.table[pair])
    return learner.table.tolist()


def expected_by_probabilities(env, episodes, alpha, gamma, epsilon):
    Q = zeros(env)

    def pi(s):
        best = np.isclose(Q[s], Q[s].max())
        return epsilon / len(best) + (1 - epsilon) * best / best.sum()

    for _ in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = rng.choice(Q.shape[1], p=pi(s))
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * (pi(s2) @ Q[s2]) * (not terminated) - Q[s, a])
            s, done = s2, terminated or truncated
    return Q


def expected_by_formula(env, episodes, alpha, gamma, epsilon):
    Q = defaultdict(lambda: [0.0] * env.action_space.n)
    for _ in range(episodes):
        s, _ = env.reset()
        while True:
            a = pick_from_list(Q[s], epsilon)
            s2, r, terminated, truncated, _ = env.step(a)
            worth = (1 - epsilon) * max(Q[s2]) + epsilon * math.fsum(Q[s2]) / len(Q[s2])
            goal = r if terminated else r + gamma * worth
            Q[s][a] += alpha * (goal - Q[s][a])
            if terminated or truncated:
                break
            s = s2
    return dict(Q)


def expected_with_one_greedy_action(env, episodes, alpha, gamma, epsilon):
    Q = zeros(env)
    for _ in range(episodes):
        s, _ = env.reset()
        a, done = pick(Q[s], epsilon), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            weights = np.full(Q.shape[1], epsilon / Q.shape[1])
            weights[Q[s2].argmax()] += 1 - epsilon
            a2 = pick(Q[s2], epsilon)
            Q[s, a] += alpha * (r + (0 if terminated else gamma * weights @ Q[s2]) - Q[s, a])
            s, a, done = s2, a2, terminated or truncated
    return Q


def double_first_argmax(env, episodes, alpha, gamma, epsilon):
    Q1, Q2 = zeros(env), zeros(env)
    for _ in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q1[s] + Q2[s], epsilon)
            s2, r, terminated, truncated, _ = env.step(a)
            A, B = (Q1, Q2) if rng.random() < 0.5 else (Q2, Q1)
            A[s, a] += alpha * (r + gamma * B[s2, A[s2].argmax()] * (not terminated) - A[s, a])
            s, done = s2, terminated or truncated
    return Q1, Q2


def double_lists_random_ties(env, episodes, alpha, gamma, epsilon):
    tables = [defaultdict(lambda: [0.0] * env.action_space.n) for _ in range(2)]
    for _ in range(episodes):
        s, _ = env.reset()
        while True:
            a = pick_from_list(
                [(x + y) / 2 for x, y in zip(tables[0][s], tables[1][s], strict=True)], epsilon
            )
            s2, r, terminated, truncated, _ = env.step(a)
            i = random.getrandbits(1)
            best = pick_from_list(tables[i][s2], 0)
            goal = r if terminated else r + gamma * tables[1 - i][s2][best]
            tables[i][s][a] += alpha * (goal - tables[i][s][a])
            if terminated or truncated:
                break
            s = s2
    return tables


def double_stacked_last_argmax(env, episodes, alpha, gamma, epsilon):
    Q = np.stack([zeros(env), zeros(env)])
    for _ in range(episodes):
        s, _ = env.reset()
        a, done = pick(Q[:, s].sum(0), epsilon), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2, i = pick(Q[:, s2].sum(0), epsilon), rng.integers(2)
            last = np.flatnonzero(Q[i, s2] == Q[i, s2].max())[-1]
            Q[i, s, a] += alpha * (r + (1 - terminated) * gamma * Q[1 - i, s2, last] - Q[i, s, a])
            s, a, done = s2, a2, terminated or truncated
    return Q


def td0_numpy(env, episodes, alpha, gamma):
    V = np.zeros(env.observation_space.n)
    for _ in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(env.action_space.sample())
            V[s] += alpha * (r + gamma * V[s2] * (not terminated) - V[s])
            s, done = s2, terminated or truncated
    return V


def td0_recorded_first(env, episodes, alpha, gamma, epsilon):
    V = defaultdict(float)
    for _ in range(episodes):
        steps, (s, _), over = [], env.reset(), False
        while not over:
            s2, r, terminated, truncated, _ = env.step(random.randrange(env.action_space.n))
            steps.append((s, r, None if terminated else s2))
            s, over = s2, terminated or truncated
        for s, r, s2 in steps:
            V[s] += alpha * (r + (0 if s2 is None else gamma * V[s2]) - V[s])
    return V


CORRECT = {
    "q-learning": [
        q_numpy,
        q_chatty_lists,
        q_picks_before_updating,
        q_keyed_by_pair,
        q_float32_wrapped,
    ],
    "sarsa": [sarsa_numpy, sarsa_nested_dicts, sarsa_as_a_class],
    "expected-sarsa": [
        expected_by_probabilities,
        expected_by_formula,
        expected_with_one_greedy_action,
    ],
    "double-q": [double_first_argmax, double_lists_random_ties, double_stacked_last_argmax],
    "td0": [td0_numpy, td0_recorded_first],
}
