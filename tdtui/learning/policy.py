"""The ε-greedy policy over one row of action values."""

import numpy as np

from tdtui.arrays import Floats, Ints, per_row
from tdtui.learning.chance import Random

# Why an action was taken.
GREEDY, TIE, EXPLORING, FIXED_POLICY, DRIVEN = range(5)


def largest(q: Floats) -> float:
    top: float = q[0]
    for a in range(1, len(q)):
        top = q[a] if q[a] > top else top
    return top


def greedy(q: Floats, random: Random) -> tuple[int, int]:
    """One of the best actions, evenly, and whether it was GREEDY or a TIE."""
    best, top = 0, q[0]
    for a in range(1, len(q)):
        best = a if q[a] > top else best
        top = q[a] if q[a] > top else top
    ties = 0
    for a in range(len(q)):
        ties += int(q[a] >= top)
    if ties <= 1:
        return best, GREEDY

    # Walk along the row until that many ties lie behind. Counting, where an `if` would be usual,
    # spares the processor from guessing at a coin toss.
    ties_to_pass = random.below(ties)
    best = 0
    for a in range(len(q) - 1):
        ties_to_pass -= int(q[a] >= top)
        best += int(ties_to_pass >= 0)
    return best, TIE


def epsilon_greedy(q: Floats, epsilon: float, random: Random) -> tuple[int, int]:
    """With chance ε any action, the best included. Else a greedy one."""
    if random.uniform() < epsilon:
        return random.below(len(q)), EXPLORING
    return greedy(q, random)


def expected(q: Floats, epsilon: float) -> float:
    """Σₐ π(a) q(a). The best actions share 1 − ε, and all actions share ε."""
    total = 0.0
    for a in range(len(q)):
        total += q[a]
    return (1 - epsilon) * largest(q) + epsilon * (total / len(q))


def chances(q: Floats, first: Ints, epsilon: float) -> Floats:
    """π(a | s) for a whole flat table."""
    counts = np.diff(first)
    best = q == np.repeat(per_row(np.maximum, q, first), counts)
    ties = np.repeat(per_row(np.add, best.astype(float), first), counts)
    return np.asarray((1 - epsilon) * best / np.maximum(ties, 1) + epsilon / counts.repeat(counts))
