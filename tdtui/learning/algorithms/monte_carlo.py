"""Constant-α Monte Carlo, section 6.1:  V(Sₜ) ← V(Sₜ) + α [Gₜ − V(Sₜ)]

Every visit is updated when the episode ends, the earliest first. Control does the same to Q.
"""

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.learning.agent import Agent, Update
from tdtui.learning.algorithms.sarsa import Sarsa
from tdtui.learning.algorithms.td0 import TD0
from tdtui.learning.environment import NONE, Transition
from tdtui.settings import Settings
from tdtui.worlds.world import World

SHOWN = 500  # the most visits that the screen is told of


class MonteCarlo(Agent):
    target_formula = "G = R₁ + γ·R₂ + γ²·R₃ + …"
    one_step = False

    visited: Ints  # the entry of each step of this episode
    rewards: Floats
    length: int
    done: int  # visits before this one have had their update
    settled: int  # how many visits the last step updated at once

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.visited = np.zeros(0, np.int32)
        self.rewards = np.zeros(0)
        self.length = self.done = self.settled = 0

    def learn(self, t: Transition) -> Update:
        self.visited[self.length] = self.entry(t.state, t.action)
        self.rewards[self.length] = t.reward
        self.length += 1
        self.settled = 0
        if t.terminated or t.truncated:
            return self.update_all(0.0 if t.terminated else self.next_value(t.next_state))
        return self.on_the_way(t)

    def on_the_way(self, t: Transition) -> Update:
        """Monte Carlo learns nothing until the episode ends."""
        return Update(NONE, 0.0, 0.0, 0.0, 0.0)

    def update_all(self, next_value: float) -> Update:
        """Move each waiting visit toward its return. `next_value` stands for what was cut off."""
        returns = self.rewards  # worked out in place, from the end
        G = next_value
        for t in range(self.length - 1, self.done - 1, -1):
            G = self.rewards[t] + self.gamma * G
            returns[t] = G
        earliest = self.move_toward(self.visited[self.done], returns[self.done], next_value)
        for t in range(self.done + 1, self.length):
            self.move_toward(self.visited[t], returns[t], next_value)
        self.settled = self.length - self.done
        self.length = self.done = 0
        return earliest

    def settle(self, state: int) -> None:
        if self.length > self.done:
            self.update_all(self.next_value(state))

    def make_room(self, steps: int) -> None:
        if self.length + steps > len(self.rewards):
            self.resize(2 * self.length + steps)

    def trim(self) -> None:
        self.resize(self.length)

    def resize(self, size: int) -> None:
        visited, rewards = np.zeros(size, np.int32), np.zeros(size)
        visited[: self.length] = self.visited[: self.length]
        rewards[: self.length] = self.rewards[: self.length]
        self.visited, self.rewards = visited, rewards

    def terms(self) -> tuple[int, float]:
        return self.settled, 1.0

    def reach(self) -> dict[int, float]:
        waiting = self.visited[max(self.done, self.length - SHOWN) : self.length]
        return {self.state_of(entry): 1.0 for entry in waiting}

    def remark(self) -> str:
        if self.settled:
            return f"The end updated {self.settled:,} visits at once; above is the earliest."
        return f"{self.length - self.done:,} visits wait for the episode to end."


class MonteCarloPrediction(MonteCarlo, TD0):
    name = "mc"
    title = "Monte Carlo"
    about = "predicts a policy's values from whole returns"


class MonteCarloControl(MonteCarlo, Sarsa):
    name = "mc-control"
    title = "Monte Carlo control"
    about = "learns action values from whole returns"
    picks_ahead = False
