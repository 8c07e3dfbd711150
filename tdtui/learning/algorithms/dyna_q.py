"""Dyna-Q, section 8.2: Q-learning on each real step, and again on remembered ones."""

import numpy as np

from tdtui.arrays import Bools, Floats, Ints
from tdtui.learning.agent import Update
from tdtui.learning.algorithms.q_learning import QLearning
from tdtui.learning.environment import NONE, Transition
from tdtui.settings import Settings
from tdtui.worlds.world import World

SHOWN = 64  # the most planned updates that the screen is told of


class DynaQ(QLearning):
    name = "dyna-q"
    title = "Dyna-Q"
    about = "learns from real steps and from remembered ones"
    one_step = False
    uses = ("planning",)

    planning: int
    # Model(S, A): what each pair led to when it was last taken.
    reward: Floats
    next_state: Ints
    terminated: Bools
    seen: Ints  # the states acted in: the first `seen_count` of these
    seen_count: int
    tried: Ints  # in each state's row, the pairs taken: the first `tried_count[s]`
    tried_count: Ints
    planned: Ints

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.reward = np.zeros(world.pairs)
        self.next_state = np.full(world.pairs, NONE, np.int32)
        self.terminated = np.zeros(world.pairs, bool)
        self.seen = np.zeros(world.states, np.int32)
        self.seen_count = 0
        self.tried = np.zeros(world.pairs, np.int32)
        self.tried_count = np.zeros(world.states, np.int32)
        self.planned = np.zeros(SHOWN, np.int32)

    def tune(self, settings: Settings) -> None:
        super().tune(settings)
        self.planning = settings.planning

    def learn(self, t: Transition) -> Update:
        update = self.update_from_model(self.remember(t))
        for i in range(self.planning):
            state = self.seen[self.random.below(self.seen_count)]
            pair = self.tried[self.entry(state, self.random.below(self.tried_count[state]))]
            self.update_from_model(pair)
            self.planned[i % SHOWN] = state
        return update

    def update_from_model(self, pair: int) -> Update:
        next_value = 0.0 if self.terminated[pair] else self.next_value(self.next_state[pair])
        return self.move_toward(pair, self.reward[pair] + self.gamma * next_value, next_value)

    def remember(self, t: Transition) -> int:
        pair = self.entry(t.state, t.action)
        if self.tried_count[t.state] == 0:
            self.seen[self.seen_count] = t.state
            self.seen_count += 1
        if self.next_state[pair] == NONE:
            self.tried[self.entry(t.state, self.tried_count[t.state])] = pair
            self.tried_count[t.state] += 1
        self.reward[pair] = t.reward
        self.next_state[pair] = t.next_state
        self.terminated[pair] = t.terminated
        return pair

    def step_cost(self, max_steps: int) -> int:
        return 1 + self.planning

    def begin_run(self) -> None:
        self.fill(self.Q)
        self.seen_count = 0
        for state in range(len(self.tried_count)):
            self.tried_count[state] = 0
        for pair in range(len(self.next_state)):
            self.next_state[pair] = NONE

    def reach(self) -> dict[int, float]:
        return dict.fromkeys(self.planned[: self.planning].tolist(), 1.0) if self.seen_count else {}

    def remark(self) -> str:
        return f"Then {self.planning:,} planned updates, of remembered steps drawn at random."
