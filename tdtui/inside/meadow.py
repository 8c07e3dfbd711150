"""The world for a function that its file never calls. Like most that courses use, it has four
actions, no limit on steps, and terminal states that the agent never acts in."""

from __future__ import annotations

import importlib
import random
from types import SimpleNamespace
from typing import Any

from .old_gym import available

MAP = ["...H..", ".S..X.", "......", "..X..H", "H.....", "...H.G"]
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
PAYS = {"H": -5.0, "G": 10.0}
WAY_OUT = -2.0  # any action on an X pays this and ends the episode, so its values come to tie
TILES, SIDE = "".join(MAP), len(MAP)


def _outcome(state: int, down: int, across: int) -> tuple[float, int, float, bool]:
    if TILES[state] == "X":
        return 1.0, TILES.index("H"), WAY_OUT, True
    row, column = divmod(state, SIDE)
    state = min(max(row + down, 0), SIDE - 1) * SIDE + min(max(column + across, 0), SIDE - 1)
    return 1.0, state, PAYS.get(TILES[state], -1.0), TILES[state] in PAYS


class Space:
    def __init__(self, n: int) -> None:
        self.n, self.shape = n, ()

    def sample(self) -> int:
        return random.randrange(self.n)

    def seed(self, seed: Any = None) -> None:
        pass


class Meadow:
    nS, nA = len(TILES), len(MOVES)
    n_states = num_states = nS
    n_actions = num_actions = nA
    P = [[[_outcome(state, *move)] for move in MOVES] for state in range(nS)]

    def __init__(self, space: Any = Space) -> None:
        self.observation_space, self.action_space = space(self.nS), space(self.nA)
        self.spec: Any = SimpleNamespace(id="Meadow-v0", max_episode_steps=1000)
        self.s = TILES.index("S")

    @property
    def unwrapped(self) -> Meadow:
        return self

    def reset(self, *, seed: Any = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        self.s = TILES.index("S")
        return self.s, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if action not in range(self.nA):
            raise ValueError(f"{action!r} is not one of this world's four actions")
        [(_, self.s, reward, terminated)] = self.P[self.s][int(action)]
        return self.s, reward, terminated, False, {}

    def close(self) -> None:
        pass

    def seed(self, seed: Any = None) -> None:
        pass


def make() -> Meadow:
    """A real Gymnasium environment where there is Gymnasium, so that wrappers accept it."""
    name = available()
    if name is None:
        return Meadow()
    gym = importlib.import_module(name)

    class GymnasiumMeadow(Meadow, gym.Env):  # type: ignore[misc, name-defined]
        pass

    meadow = GymnasiumMeadow(gym.spaces.Discrete)
    meadow.spec = gym.envs.registration.EnvSpec(meadow.spec.id, "", max_episode_steps=1000)
    return meadow
