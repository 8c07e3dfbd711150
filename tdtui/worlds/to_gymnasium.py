"""A `World` as a Gymnasium environment."""

from functools import cached_property
from typing import Any

import gymnasium as gym
import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.world import World

Outcomes = list[tuple[float, int, float, bool]]


class WorldEnv(gym.Env[int, int]):
    """Where a state has fewer actions than the space, their numbers wrap around."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(self, world: World, render_mode: str | None = None) -> None:
        if world.model is None:
            raise BadInput(f"{world.name} is already a Gymnasium environment")
        self.world, self.model = world, world.model
        self.render_mode = render_mode
        self.width = world.most_actions
        self.observation_space: gym.Space[Any] = gym.spaces.Discrete(world.states)
        self.action_space: gym.Space[Any] = gym.spaces.Discrete(self.width)
        self.s = int(self.model.starts[0])

    @cached_property
    def P(self) -> dict[int, dict[int, Outcomes]]:
        """`P[s][a]` lists (probability, next state, mean reward, terminated)."""
        return {
            state: {action: self._outcomes(state, action) for action in range(self.width)}
            for state in range(self.world.states)
        }

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s = int(self.np_random.choice(self.model.starts, p=self.model.start_probability))
        return self.s, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < self.width:
            raise ValueError(f"the action must be from 0 to {self.width - 1}, not {action}")
        model = self.model
        if not self.world.live[self.s]:
            return self.s, 0.0, True, False, self._info()
        *earlier, outcome = model.outcomes(self._pair(self.s, action))
        if earlier:
            totals = model.cumulative[earlier[0] : outcome]
            outcome = earlier[0] + int(totals.searchsorted(self.np_random.random(), "right"))
        reward = float(model.reward[outcome])
        if model.reward_sd[outcome]:
            reward = self.np_random.normal(reward, model.reward_sd[outcome])
        self.s = int(model.next_state[outcome])
        return self.s, reward, bool(model.terminated[outcome]), False, self._info()

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        world, board = self.world, self.world.board
        if board is None:
            names = (f"[{name}]" if s == self.s else name for s, name in enumerate(world.names))
            return " ".join(names) + "\n"
        rows = list(board.rows)
        row, column = board.place(self.s)
        rows[row] = rows[row][:column] + "@" + rows[row][column + 1 :]
        return "\n".join(rows) + "\n"

    def _pair(self, state: int, action: int) -> int:
        return int(self.world.first[state]) + int(action) % len(self.world.actions[state])

    def _outcomes(self, state: int, action: int) -> Outcomes:
        if not self.world.live[state]:
            return [(1.0, state, 0.0, True)]
        m = self.model
        return [
            (
                float(m.probability[o]),
                int(m.next_state[o]),
                float(m.reward[o]),
                bool(m.terminated[o]),
            )
            for o in m.outcomes(self._pair(state, action))
        ]

    def _info(self) -> dict[str, Any]:
        legal = np.arange(self.width) < len(self.world.actions[self.s])
        return {"action_mask": legal.astype(np.int8)}
