"""Value iteration and policy iteration (sections 4.3 and 4.4), a sweep at a time."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from tdtui.arrays import Bools, Floats
from tdtui.worlds.world import World

SETTLED = 1e-9  # the largest change, relative to the values, of a sweep that changes nothing
REMEMBERED = 256  # sweeps, whose largest change is kept


@dataclass(frozen=True, eq=False)
class Sweep:
    """How things stand after some sweeps. The next one depends on nothing else."""

    count: int
    v: Floats
    q: Floats
    pi: Floats
    changed: Bools
    largest_changes: Floats
    corrected: bool = False  # this one replaced the values by what their policy really earns
    finished: bool = False


class Planner:
    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]

    def __init__(self, world: World, gamma: float) -> None:
        from tdtui.planning.bellman import Bellman  # SciPy would slow the launch

        self.world, self.gamma = world, gamma
        self.bellman: Bellman = Bellman(world, gamma)

    def first(self) -> Sweep:
        world, dynamics = self.world, self.bellman.dynamics
        v, q = np.zeros(world.states), np.zeros(world.pairs)
        pi = dynamics.evenly(np.ones(world.pairs, bool))
        return Sweep(0, v, q, pi, np.zeros(world.states, bool), np.zeros(0))

    def after(self, last: Sweep) -> Sweep:
        sweep = self.back_up(replace(last, corrected=False))
        if sweep.finished or last.count == REMEMBERED:
            self.refuse_if_unbounded()
        if sweep.finished:
            earning = self.bellman.answer(sweep.v).earning
            sweep = replace(sweep, pi=self.bellman.dynamics.evenly(earning))
        largest = np.append(last.largest_changes, _change(last.v, sweep.v).max())
        return replace(sweep, count=last.count + 1, largest_changes=largest[-REMEMBERED:])

    def back_up(self, last: Sweep) -> Sweep:
        raise NotImplementedError

    def formula(self, sweep: Sweep) -> list[str]:
        """What that sweep did."""
        raise NotImplementedError

    def greedy(self, v: Floats, q: Floats, best: Bools) -> Floats:
        """The policy of the `best` pairs, but for two cases that no value points to at γ 1: where
        they all lose it rests if it can, and where they are all worth −∞ it looks for a way out."""
        bellman, dynamics, traps = self.bellman, self.bellman.dynamics, self.bellman.traps
        top = bellman.largest(q)
        rests = traps.can_rest & (top <= bellman.tolerance(v, q))
        escapes = np.isinf(top) & ~traps.states
        pairs = np.where(rests[dynamics.state], traps.resting, best)
        pairs = np.where(escapes[dynamics.state], dynamics.only(traps.escape), pairs)
        return dynamics.evenly(pairs)

    def refuse_if_unbounded(self) -> None:
        """Sweeps would go on for ever, and values of −∞ would hide a loop in a trap that pays."""
        from tdtui.planning.exact import optimal_values

        dynamics, traps = self.bellman.dynamics, self.bellman.traps
        may_pay_for_ever = (dynamics.reward > 0) & (dynamics.ending == 0)
        if self.gamma == 1 and (traps.states.any() or may_pay_for_ever.any()):
            optimal_values(self.bellman)


class ValueIteration(Planner):
    name = "value-iteration"
    title = "Value iteration"
    about = "backs up every state from the model; no agent"

    def back_up(self, last: Sweep) -> Sweep:
        bellman = self.bellman
        q = bellman.action_values(last.v)
        v = bellman.largest(q)
        pi = bellman.dynamics.evenly(bellman.best(last.v, q))
        sweep = replace(last, v=v, q=q, pi=pi, changed=_differ(last.v, v, SETTLED))
        if sweep.changed.any() and not self.crawls(last):
            return sweep

        # After k sweeps, v is the best return within k steps. That can count on a cost being put
        # off until time runs out, or swing for ever. So the values must be earned to be final.
        earned = self.earned(v)
        q = bellman.action_values(earned)
        rounding = 2 * bellman.tolerance(earned, q) + 1e-14 * abs(bellman.dynamics.reward).max()
        changed = _differ(v, earned, 1e-6, rounding)
        finished = not (changed | _differ(earned, bellman.largest(q), 0, rounding)).any()
        pi = bellman.dynamics.evenly(bellman.best(earned, q))
        return replace(
            last, v=earned, q=q, pi=pi, changed=changed, corrected=not finished, finished=finished
        )

    def crawls(self, last: Sweep) -> bool:
        """Has news had time to cross the world, and do the changes still hardly shrink?"""
        if (last.count + 1) % self.patience:
            return False
        return bool(last.largest_changes[-1] > 0.9 * last.largest_changes[0])

    @cached_property
    def patience(self) -> int:
        return REMEMBERED + int(self.world.live.sum())

    def earned(self, v: Floats) -> Floats:
        """What a policy that is greedy for `v` really earns."""
        bellman, dynamics, traps = self.bellman, self.bellman.dynamics, self.bellman.traps
        answer = bellman.answer(np.where(traps.states, -np.inf, v))
        earned = bellman.evaluate(dynamics.evenly(dynamics.only(answer.route)))
        lost = np.isinf(earned) & ~traps.states
        if lost.any():
            route = np.where(lost, traps.escape, answer.route)
            earned = bellman.evaluate(dynamics.evenly(dynamics.only(route)))
        return np.where(traps.can_rest, np.maximum(earned, 0), earned)

    def formula(self, sweep: Sweep) -> list[str]:
        if sweep.corrected:
            return [
                "No policy earns the values that sweeps were giving.",
                "V(s) ← what the greedy policy really earns",
            ]
        return [
            "For every state, from the last sweep's V:",
            "V(s) ← max Σ p(s′,r|s,a)·[r + γ·V(s′)]",
        ]


class PolicyIteration(Planner):
    name = "policy-iteration"
    title = "Policy iteration"
    about = "evaluates a policy, then makes it greedy"

    def back_up(self, last: Sweep) -> Sweep:
        bellman = self.bellman
        if last.count % 2 == 0:
            v = bellman.evaluate(last.pi)
            changed = _differ(last.v, v, SETTLED)
            return replace(last, v=v, q=bellman.action_values(v), changed=changed)
        pi = self.greedy(last.v, last.q, bellman.best(last.v, last.q))
        changed = bellman.dynamics.states_with((last.pi > 0) & (pi == 0)) & self.world.live
        return replace(last, pi=pi, changed=changed, finished=not changed.any())

    def formula(self, sweep: Sweep) -> list[str]:
        if sweep.count % 2 or not sweep.count:
            return [
                "Evaluation: solve for every state",
                "V(s) = Σ π(a|s) Σ p(s′,r|s,a)·[r + γ·V(s′)]",
            ]
        return ["Improvement: for every state", "π(s) ← argmax Σ p(s′,r|s,a)·[r + γ·V(s′)]"]


def _change(before: Floats, after: Floats) -> Floats:
    """In size, among the values that are finite."""
    finite = np.isfinite(before) & np.isfinite(after)
    return abs(np.subtract(after, before, out=np.zeros(len(after)), where=finite))


def _differ(before: Floats, after: Floats, share: float, rounding: Floats | float = 0) -> Bools:
    moved = _change(before, after) > share * abs(np.nan_to_num(after, neginf=0)) + rounding
    return np.asarray(moved | (np.isinf(before) != np.isinf(after)))


PLANNERS: dict[str, type[Planner]] = {each.name: each for each in (ValueIteration, PolicyIteration)}
