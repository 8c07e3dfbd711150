"""What a policy scores in an episode, on average, worked out exactly."""

import math
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats, per_row
from tdtui.background import Report, unheard
from tdtui.planning import exact
from tdtui.planning.bellman import Bellman
from tdtui.planning.dynamics import Dynamics
from tdtui.planning.traps import Unbounded
from tdtui.worlds.world import World

LONGEST = 10_000  # steps: a higher limit on an episode counts as none


class Score(NamedTuple):
    total: float  # the sum of rewards
    steps: float  # ∞ if an episode may never end
    value: float  # the discounted sum


def greedy_chances(world: World, q: Floats) -> Floats:
    """The best actions of each state share them evenly."""
    best = world.is_largest(q)
    return np.asarray(best / per_row(np.add, best.astype(float), world.first)[world.state_of_pair])


def score_of(
    world: World, pi: Floats, gamma: float, max_steps: int, report: Report = unheard
) -> Score:
    plain, discounted, timed = (Bellman(world, each, report=report) for each in (1.0, gamma, 1.0))
    timed.dynamics.reward = -timed.dynamics.live.astype(float)
    is_reached = world.reached_by(pi > 0)[world.state_of_pair]  # a loop elsewhere is of no account
    pi = np.where(is_reached, pi, 0.0)

    def from_the_start(bellman: Bellman) -> float:
        if max_steps <= LONGEST:
            return exact.values_within(bellman, pi, max_steps).start_value
        try:
            return bellman.start_value(bellman.evaluate(pi))
        except Unbounded:
            return math.inf

    total = from_the_start(plain)
    return Score(total, -from_the_start(timed), total if gamma == 1 else from_the_start(discounted))


def best_score(world: World, gamma: float, max_steps: int, report: Report = unheard) -> Score:
    answer = exact.solve(world, gamma, report=report)
    score = score_of(
        world, Dynamics(world).only(answer.route).astype(float), gamma, max_steps, report
    )
    if max_steps > LONGEST:
        return score
    best = exact.start_value_within(world, max_steps, gamma, 0.0, answer, report)
    return score._replace(value=best, total=best if gamma == 1 else score.total)
