"""Exact answers by dynamic programming (chapter 4)."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from tdtui.arrays import Bools, Floats, Ints, argmax_per_row, per_row
from tdtui.background import Report, unheard
from tdtui.planning.bellman import TIE, Answer, Bellman
from tdtui.planning.traps import Unbounded
from tdtui.worlds.world import NONE, World

SWEEPS = 40  # between evaluations: each carries good news one state further


def solve(world: World, gamma: float, epsilon: float = 0.0, report: Report = unheard) -> Answer:
    """The best ε-greedy policy and its values, by policy iteration. At ε = 0, the optimum."""
    bellman = Bellman(world, gamma, epsilon, report)
    return bellman.answer(optimal_values(bellman))


def evaluate(world: World, pi: Floats, gamma: float, report: Report = unheard) -> Answer:
    """The values of the policy with the flat table of chances `pi`."""
    bellman = Bellman(world, gamma, report=report)
    v = _with_finite_starts(bellman, bellman.evaluate(pi))
    return _of_policy(bellman, pi, v, v)


def values_within(bellman: Bellman, pi: Floats, steps: int) -> Answer:
    """What that policy earns within this many steps."""
    first = bellman.world.first
    sweeps = _sweeps(bellman, steps, bellman.report, lambda q: per_row(np.add, pi * q, first))
    return _of_policy(bellman, pi, *deque(sweeps, maxlen=1)[0])


def _of_policy(bellman: Bellman, pi: Floats, onward: Floats, v: Floats) -> Answer:
    q, likeliest = bellman.action_values(onward), argmax_per_row(pi, bellman.world.first)
    best, taken = bellman.best(onward, q), (pi > 0) & bellman.dynamics.live
    return Answer(v + 0.0, q + 0.0, best, taken, likeliest, bellman.start_value(v))


def optimal_values(bellman: Bellman) -> Floats:
    world, dynamics, traps = bellman.world, bellman.dynamics, bellman.traps
    if bellman.epsilon and traps.states.any():  # exploring leads into every trap in the end
        raise Unbounded(world, np.flatnonzero(traps.states)[0])
    # In a trap the search begins with no action, as if the agent could give up there. It goes on
    # only to find any loop that pays, since then the trap would be worth +∞ and not −∞.
    allowed = traps.safe | traps.states[dynamics.state]
    greedy = argmax_per_row(dynamics.reward, world.first)
    choice = np.where((traps.escape == NONE) & ~traps.states, greedy, traps.escape)
    rest = dynamics.first_of(traps.resting)

    tried: set[int] = set()
    while (key := hash(choice.tobytes())) not in tried:
        tried.add(key)
        bellman.report(f"trying policy {len(tried):,}")
        exploring = bellman.epsilon * dynamics.evenly(dynamics.live)
        v = bellman.evaluate(exploring + (1 - bellman.epsilon) * dynamics.only(choice))
        _with_finite_starts(bellman, v)
        better_off_resting = traps.can_rest & (v < 0) & (choice != rest) & (bellman.epsilon == 0)
        if better_off_resting.any():
            choice = np.where(better_off_resting, rest, choice)
        else:
            choice = _improved(bellman, choice, v, allowed)
    return np.where(traps.states, -np.inf, v)


def _improved(bellman: Bellman, choice: Ints, v: Floats, allowed: Bools) -> Ints:
    """A better policy. It changes only for a clear gain, so it never drifts into a circle."""
    world, choice = bellman.world, choice.copy()
    tolerance = bellman.tolerance(v, bellman.action_values(v))

    def chosen(q: Floats) -> Floats:
        return np.where(world.live & (choice != NONE), q[choice], 0)

    for _ in range(SWEEPS):
        q = bellman.action_values(v)
        open_q = np.where(allowed, q, -np.inf)
        top = np.where(world.live, bellman.largest(open_q), 0)
        better = top > chosen(q) + tolerance + TIE * abs(top)
        if not better.any():
            break
        winners = np.flatnonzero(open_q == np.where(better, top, np.nan).repeat(bellman.counts))
        choice[world.state_of_pair[winners]] = winners
        v = bellman.backup(q, chosen(q))
    return choice


def _with_finite_starts(bellman: Bellman, v: Floats) -> Floats:
    starts = bellman.dynamics.model.starts
    for start in starts[np.isinf(v[starts])]:
        raise Unbounded(bellman.world, start)
    return v


def solve_within(
    world: World, steps: int, gamma: float, epsilon: float = 0.0, report: Report = unheard
) -> Answer:
    """The best expected return within this many steps: as many sweeps of value iteration from 0.

    The best actions are those with all the steps still to go.
    """
    bellman = Bellman(world, gamma, epsilon)
    [(before, v)] = deque(_sweeps(bellman, steps, report, bellman.best_backup), maxlen=1)
    q = bellman.action_values(before)
    best = bellman.best(before, q)
    route = bellman.dynamics.toward_an_end(best)
    route = np.where(route == NONE, argmax_per_row(q, world.first), route)
    earning = bellman.dynamics.only(route)
    return Answer(v + 0.0, q + 0.0, best, earning, route, bellman.start_value(v))


def start_value_within(
    world: World, steps: int, gamma: float, epsilon: float, unlimited: Answer, report: Report
) -> float:
    """What a limit on an episode's steps leaves of the start's value."""
    bellman, finite = Bellman(world, gamma, epsilon), np.isfinite(unlimited.v)
    for done, (_, v) in enumerate(_sweeps(bellman, steps, report, bellman.best_backup)):
        if done % 16 == 0 and np.allclose(v[finite], unlimited.v[finite], rtol=TIE, atol=0):
            return unlimited.start_value  # however many sweeps are left, they change nothing
    return bellman.start_value(v)


def _sweeps(
    bellman: Bellman, steps: int, report: Report, backup: Callable[[Floats], Floats]
) -> Iterator[tuple[Floats, Floats]]:
    """The values before and after each sweep from 0, until one changes nothing."""
    v = np.zeros(bellman.world.states)
    for done in range(steps):
        report(f"sweep {done + 1:,} of {steps:,}")
        before, v = v, backup(bellman.action_values(v))
        yield before, v
        if np.array_equal(before, v):
            break
