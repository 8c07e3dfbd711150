"""State values noted down at ever wider intervals, for drawing the error over time.

They are values and not errors, so that the curve can follow a change of yardstick.
"""

import math
from bisect import bisect_right

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.learning.loop import Run
from tdtui.worlds.world import World

MOST_STATES = 1000
STEPS = sorted({0} | {math.ceil(10 * 1.12**k) for k in range(330)})


def judged_states(world: World) -> Ints:
    """The states over which the error is taken: all that count, or an even spread of them."""
    live = np.flatnonzero(world.live)
    return live[:: math.ceil(len(live) / MOST_STATES)]


def sample(run: Run) -> Floats:
    agent, world, states = run.agent, run.world, judged_states(run.world)
    if run.method.predicts:
        return agent.V.values[states]
    if world.width:
        return np.asarray(agent.Q.values.reshape(-1, world.width)[states].max(axis=1))
    return np.array([agent.Q[state].max() for state in states])


def next_sample(step: int) -> int:
    return STEPS[bisect_right(STEPS, step)]
