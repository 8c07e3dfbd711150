"""Small scripted Gymnasium environments that record what a loop does in them.

Their numbers are exact in binary, so that a tie for us is a tie for the learner too.
"""

import random
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import gymnasium as gym

from tdtui.checker.evidence import IDLE, STATES, Call
from tdtui.learning.environment import Transition

PULLS = 300  # of each bandit
ENDINGS = (True, False), (False, True), (True, False), (False, True), (True, True)
REWARDS = [reward for reward in range(-9, 10) if reward]


class Misuse(BaseException):
    """The loop broke the environment's rules. Its own `except Exception` must not hide that."""


class Beat(NamedTuple):
    next_state: int
    rewards: tuple[float, ...]  # by action
    terminated: bool = False
    truncated: bool = False


Episode = tuple[int, list[Beat]]  # the first state, and what each step brings


class Script(NamedTuple):
    episodes: list[Episode]
    alpha: float
    gamma: float
    epsilon: float

    @property
    def actions(self) -> int:
        return len(self.episodes[0][1][0].rewards)


class Probe(gym.Env[int, int]):
    def __init__(self, script: Script) -> None:
        self.observation_space: gym.Space[Any] = gym.spaces.Discrete(STATES)
        self.action_space: gym.Space[Any] = gym.spaces.Discrete(script.actions)
        self.spec = gym.envs.registration.EnvSpec("tdtui/Probe-v0", max_episode_steps=100)
        self.steps: list[Transition] = []
        self._episodes = iter(script.episodes)
        self._idle: Episode = IDLE, [Beat(IDLE, (0.0,) * script.actions, terminated=True)]
        self._state, self._beats = IDLE, list[Beat]()
        self._fresh = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if not self._fresh:  # a second reset in a row, as for seeding, changes nothing
            if self._beats:
                raise Misuse("called reset in the middle of an episode")
            self._state, beats = next(self._episodes, self._idle)
            self._beats, self._fresh = list(beats), True
        return self._state, {}

    def render(self) -> None:
        """There is nothing to see, but a loop may ask."""

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self._beats:
            raise Misuse(
                "called step with no episode under way; after terminated or truncated, call reset"
            )
        if action not in range(len(self._beats[0].rewards)):
            raise ValueError(f"{action!r} is not one of this environment's actions")
        to, rewards, terminated, truncated = self._beats.pop(0)
        reward = float(rewards[int(action)])
        if self._state != IDLE:
            self.steps.append(
                Transition(self._state, int(action), reward, to, terminated, truncated)
            )
        self._state, self._fresh = to, False
        return to, reward, terminated, truncated, {}


def scripts() -> Iterator[Script]:
    """The shortest first, and all short enough to try every way that hidden choices could go."""
    draw = random.Random(6)
    lengths = [[1], [1, 1], [2, 1], [2, 2], [2, 2, 2], [3, 2, 3], [2, 4, 1, 3], [3, 3, 2, 4]]
    for episodes, epsilon, actions, states in product(lengths, (0.5, 0.25, 0.0), (2, 3), (2, 3)):

        def beat(*ending: bool, actions: int = actions, states: int = states) -> Beat:
            return Beat(draw.randrange(states), tuple(draw.sample(REWARDS, actions)), *ending)

        yield Script(
            [
                (
                    draw.randrange(states),
                    [*(beat() for _ in range(n - 1)), beat(*draw.choice(ENDINGS))],
                )
                for n in episodes
            ],
            draw.choice((0.25, 0.5)),
            draw.choice((0.5, 0.75)),
            epsilon,
        )
    for reward in (4.0, -4.0) * 4:  # these end with ties among values that are not 0
        ties = [(1, [Beat(IDLE, (reward,) * 2, terminated=True)])] * 8
        yield Script([*ties, (0, [Beat(1, (1.0,) * 2, truncated=True)])], 1.0, 0.5, 0.75)


def bandits() -> dict[str, Script]:
    """Many one-step episodes, for what can only be judged by counting."""

    def bandit(rewards: tuple[float, ...], alpha: float, epsilon: float) -> Script:
        return Script([(0, [Beat(IDLE, rewards, terminated=True)])] * PULLS, alpha, 0.5, epsilon)

    return {
        "all tied": bandit((0, 0, 0), 0.5, 0.0),
        "some tied": bandit((-1, 0, 0, 0), 0.5, 0.0),
        "one best": bandit((-1, 1), 2**-10, 0.5),
    }


def calls() -> Iterator[Call]:
    """Arguments for a `target` function, the plainest first."""
    draw = random.Random(6)
    rows = [[2.0, 6.0], [5.0, -3.0, 1.0], [4.0, 4.0, 0.0, 1.0], [-1.0, -1.0, -1.0, -100.0]]
    rows += [[0.0, 0.0, 0.0], [3.0, 3.0], [-2.0, -7.0, -4.0], [1.0, 8.0, 8.0, 2.0, -5.0]]
    for row, (terminated, truncated), (gamma, epsilon) in product(
        rows, [(False, False), *sorted(set(ENDINGS))], ((0.9, 0.1), (0.5, 0.5), (0.75, 0.0))
    ):
        for next_action in range(len(row)):
            other = [float(value) for value in draw.sample(REWARDS, len(row))]
            reward, next_v = map(float, draw.sample(REWARDS, 2))
            yield Call(
                reward, row, other, next_v, next_action, terminated, truncated, gamma, epsilon
            )
