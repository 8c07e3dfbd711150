"""Batch updating, section 6.3: where TD(0) and Monte Carlo end up when fed the same episodes
over and over. Both limits have closed forms, so nothing is iterated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tdtui.arrays import Floats, Ints
from tdtui.background import Report, unheard
from tdtui.planning.linear import chain_values
from tdtui.worlds.world import NONE

Episode = Sequence[tuple[int, float]]  # each state, with the reward for leaving it


class Experience(NamedTuple):
    """One entry for each step of some episodes."""

    state: Ints
    reward: Floats
    next_state: Ints  # NONE at an episode's end
    returns: Floats

    @classmethod
    def of(cls, episodes: Sequence[Episode], gamma: float) -> "Experience":
        steps = []
        for episode in reversed(episodes):
            next_state, G = NONE, 0.0
            for state, reward in reversed(episode):
                G = reward + gamma * G
                steps.append((state, reward, next_state, G))
                next_state = state
        table = np.array(steps[::-1]).T
        return cls(table[0].astype(int), table[1], table[2].astype(int), table[3])

    def mean(self, values: Floats, states: int, unvisited: float) -> Floats:
        visits = np.bincount(self.state, minlength=states)
        totals = np.bincount(self.state, values, states)
        return np.where(visits, totals / np.maximum(visits, 1), unvisited)


def batch_mc(data: Experience, states: int, unvisited: float = 0.0) -> Floats:
    """The mean return after each visit to a state."""
    return data.mean(data.returns, states, unvisited)


def batch_td(
    data: Experience, states: int, gamma: float, unvisited: float = 0.0, report: Report = unheard
) -> Floats:
    """The exact values of the Markov chain that the data imply."""
    on = data.next_state != NONE
    share = 1 / np.bincount(data.state, minlength=states)[data.state[on]]
    chain = sparse.csc_array((share, (data.state[on], data.next_state[on])), (states, states))
    reward = data.mean(data.reward, states, unvisited)
    return chain_values(chain, reward, gamma, report=report)
