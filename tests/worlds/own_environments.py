"""A line of four cells, where action 1 goes on, at a cost of 1."""

import gymnasium as gym
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, Tuple


class Line(gym.Env):
    observation_space, action_space = Discrete(4), Discrete(2)
    slip = 0.0

    def __init__(self, claimed_slip=0.0, limit=None):
        self.limit = limit
        self.P = {
            s: {
                a: [(1 - claimed_slip, s + a, -1, s + a == 3), (claimed_slip, s, -1, False)]
                for a in (0, 1)
            }
            for s in range(3)
        }

    def seen(self):
        return self.s

    def start(self):
        return 0

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.s, self.t = (options or {}).get("start", self.start()), 0
        return self.seen(), self.info()

    def step(self, action):
        self.s += action * (self.np_random.random() >= self.slip)
        self.t += 1
        return self.seen(), -1, self.s == 3, self.t == self.limit, self.info()

    def info(self):
        return {"action_mask": [self.s == 1, True]}


class Slippery(Line):
    slip = 0.2


class UnevenStarts(Line):
    def start(self):
        return int(self.np_random.random() < 0.4)


class TwoStarts(Line):
    def start(self):
        return int(self.np_random.integers(2))


class Nested(Line):
    observation_space = Dict(a=Tuple([Box(0, 1, (1,), int), Dict()]), b=MultiBinary(1))

    def seen(self):
        return {"b": np.array([self.s % 2]), "a": (np.array([self.s // 2]), {})}


class Overriding(Line):
    def step(self, action):
        return super().step(action)


class Broken(Line):
    def step(self, action):
        return self.misspelt


class Ramp(Line):
    observation_space = Box(np.array([0.0, -np.inf]), np.array([4.0, np.inf]), dtype=float)

    def seen(self):
        return np.array([self.s + 0.5, 7.0])
