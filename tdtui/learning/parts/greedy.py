"""The best action of a row, with ties broken evenly.

Counting, where an `if` would be usual, spares the processor from guessing at a coin toss.
"""

import math

from tdtui.arrays import Floats
from tdtui.compiler.fields import in_range
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.reasons import GREEDY, TIE


def argmax(q: Floats, random: Random) -> int:
    action, _ = greedy(q, random)
    return action


@in_range
def second_best(q: Floats) -> float:
    """The same as the best, if two are tied."""
    top, second = q[0], -math.inf
    for a in range(1, len(q)):
        loser = top if top < q[a] else q[a]
        second = loser if loser > second else second
        top = q[a] if q[a] > top else top
    return float(second)


@in_range
def greedy(q: Floats, random: Random) -> tuple[int, int]:
    """One of the best actions, and whether it was alone (GREEDY) or in a TIE."""
    best, top = 0, q[0]
    for a in range(1, len(q)):
        best = a if q[a] > top else best
        top = q[a] if q[a] > top else top
    if not second_best(q) >= top:
        return best, GREEDY

    ties = 0
    for a in range(len(q)):
        ties += int(q[a] >= top)
    # Walk along the row until a random number of ties lie behind.
    ties_to_pass = random.below(ties)
    best = 0
    for a in range(len(q) - 1):
        ties_to_pass -= int(q[a] >= top)
        best += int(ties_to_pass >= 0)
    return best, TIE
