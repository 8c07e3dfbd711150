"""An environment's own table P, which is trusted only if its steps bear it out."""

import dis
import inspect
import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tdtui.errors import describe
from tdtui.worlds.environments.numbered import Legal, Numbered
from tdtui.worlds.mdp import ROUNDING, Result
from tdtui.worlds.world import GOAL

LEAST, LEAST_WITH_LUCK, MOST = 1000, 10_000, 150_000  # steps
LINGERING = 2000  # steps of one episode, to find a limit that P cannot show
LEAST_RESETS, MOST_RESETS = 300, 30_000
RARE = 1e-3  # an outcome that is less likely is not waited for
FAR = 5.5  # standard deviations
SLACK = 4  # more counts, for where they are too few to follow a bell curve
STEPS_A_STATE, RESETS_A_START = 20, 40

Pairs = list[list[list[Result]]]  # [state][action][outcome]


class Untrue(Exception):
    """Why P cannot be trusted."""


class Claim(NamedTuple):
    pairs: Pairs
    starts: dict[int, float]
    limit: int | None  # at which it truncates every episode
    steps: int  # that it was checked against


def checked_claim(env: Numbered, masks: dict[int, Legal] | None) -> Claim:
    """`env` is a copy, to be used up."""
    if _overrides_step(env.inner):
        raise Untrue("its class inherits P, and overrides step")
    env.reset(0)
    try:
        pairs = _read(env.inner.P, env.numbering.states, env.actions)
    except (LookupError, TypeError, ValueError) as error:
        raise Untrue(
            f"P[s][a] is not a list of (probability, next state, reward, done): {describe(error)}"
        ) from None
    starts = _starts(env)
    tour = Tour(env, pairs, starts, masks)
    tour.see_everything()
    tour.linger()
    tour.check_chances()
    return Claim(pairs, starts, tour.limit(), tour.counts.total())


def _overrides_step(env: Any) -> bool:
    """Is `step` written further down its line of classes than P is, or put on the object?"""
    line = type(env).__mro__
    with_p = next((place for place, cls in enumerate(line) if _sets_p(cls)), 0)
    return "step" in vars(env) or any("step" in vars(cls) for cls in line[:with_p])


def _sets_p(cls: type) -> bool:
    """Does it have a P, or a method with `self.P = …` in it?"""
    methods = filter(inspect.isfunction, vars(cls).values())
    instructions = (each for method in methods for each in dis.get_instructions(method))
    return "P" in vars(cls) or any(
        (i.opname, i.argval) == ("STORE_ATTR", "P") for i in instructions
    )


def _read(P: Any, states: int, actions: range) -> Pairs:
    def results(state: int, action: int) -> list[Result]:
        merged: dict[tuple[int, float, bool], float] = {}
        for chance, to, reward, done in P[state][action] if _has(P, state, action) else ():
            if not (0 <= to < states and chance >= 0 and math.isfinite(reward)):
                raise ValueError(f"P[{state}][{action}] has {chance, to, reward, done}")
            key = int(to), float(reward), bool(done)
            merged[key] = merged.get(key, 0.0) + float(chance)
        if merged and abs(sum(merged.values()) - 1) > ROUNDING:
            raise ValueError(f"P[{state}][{action}] adds up to {sum(merged.values()):g}")
        return [Result(p, *key, events=GOAL * key[2]) for key, p in merged.items() if p]

    return [[results(state, action) for action in actions] for state in range(states)]


def _has(P: Any, state: int, action: int) -> bool:
    """Terminal states and illegal actions are often left out."""
    if isinstance(P, dict) and state not in P:
        return False
    return not isinstance(P[state], dict) or action in P[state]


def _starts(env: Numbered) -> dict[int, float]:
    """As it declares them in `isd`, its initial state distribution, or else evenly."""
    declared = getattr(env.inner, "initial_state_distrib", getattr(env.inner, "isd", None))
    seen: Counter[int] = Counter()
    for count in range(1, MOST_RESETS):
        seen[env.reset(None)] += 1
        is_settled = declared is not None or len(seen) == 1
        if count >= (
            LEAST_RESETS if is_settled else max(10 * LEAST_RESETS, RESETS_A_START * len(seen))
        ):
            break
    else:
        raise Untrue("it has too many starts to tell their chances; declare them as `isd`")
    starts = dict.fromkeys(sorted(seen), 1 / len(seen))
    if declared is not None and np.shape(declared) == (env.numbering.states,):
        starts = {state: float(p) for state, p in enumerate(declared) if p}
    expected = {state: p * seen.total() for state, p in starts.items()}
    surprise = sum((seen[state] - n) ** 2 / n for state, n in expected.items())
    if (
        seen.keys() - starts.keys()
        or surprise > len(starts) + FAR * (2 * len(starts)) ** 0.5 + SLACK
    ):
        raise Untrue("its starts are neither evenly likely, nor as `isd` declares them")
    return starts


class Tour:
    """Walks through every outcome that P promises, and compares what happens."""

    def __init__(
        self, env: Numbered, pairs: Pairs, starts: dict[int, float], masks: dict[int, Legal] | None
    ) -> None:
        self.env, self.pairs, self.masks, self.draw = env, pairs, masks, random.Random(0)
        self.counts: Counter[tuple[int, int, int]] = Counter()  # by state, action and outcome
        self.unseen = {state: self._likely(state) for state in self._reached(starts)}
        self.has_luck = any(pairs[s][a][1:] for s in self.unseen for a in self.legal(s))
        self.cut_at: set[int] = set()  # the lengths of episodes that it truncated
        self.longest = self.length = 0
        self.state = env.reset(None)

    def legal(self, state: int) -> Sequence[int]:
        if self.masks is not None and state not in self.masks:
            raise Untrue("some of its states are too rare for their masks to be seen")
        actions = self.masks[state] if self.masks is not None else range(len(self.pairs[state]))
        for action in actions:
            if not self.pairs[state][action]:
                raise Untrue(f"P has no outcome for action {action} in state {state}")
        return actions

    def see_everything(self) -> None:
        """It heads for the nearest state with an unseen outcome, learning the way as it goes."""
        distance: dict[int, float] = defaultdict(float)  # a guess, which only ever rises
        unfinished = {state for state, outcomes in self.unseen.items() if outcomes}
        start = self.state  # where the end of an episode leads

        def onward(action: int) -> float:
            """The expected distance after it, with a little noise to break ties."""
            results = self.pairs[self.state][action]
            steps = (
                r.probability * distance[start if r.terminated else r.next_state] for r in results
            )
            return sum(steps) + self.draw.random() / 100

        for step in range(MOST):
            state = self.state
            if state in unfinished:
                action, _ = min(self.unseen[state])
            elif unfinished:
                nearest, action = min((onward(a), a) for a in self.legal(state))
                distance[state] = 1 + nearest
            elif step < (LEAST_WITH_LUCK if self.has_luck else LEAST):
                action = self.draw.choice(self.legal(state))
            else:
                return
            self.unseen[state].discard((action, self._take(action)))
            if not self.unseen[state]:
                unfinished.discard(state)
            if self.length > LINGERING + STEPS_A_STATE * len(self.unseen):  # it may be in a trap
                self.state, self.length = self.env.reset(None), 0
            start = start if self.length else self.state
        raise Untrue(f"{MOST:,} steps did not reach all of it, so it could not be checked")

    def linger(self) -> None:
        """It avoids the end for as long as it can, to see if something else ends the episode."""

        def risk(action: int) -> float:
            ends = sum(r.probability for r in self.pairs[self.state][action] if r.terminated)
            return ends + self.draw.random() / 100

        self.state, self.length = self.env.reset(None), 0
        for _ in range(LINGERING + 1):
            self._take(min(self.legal(self.state), key=risk))

    def check_chances(self) -> None:
        """Each outcome by itself, and then all the likeliest ones together."""
        tries: Counter[tuple[int, int]] = Counter()
        for (state, action, _), count in self.counts.items():
            tries[state, action] += count
        excess = variance = 0.0
        for (state, action), n in tries.items():
            chances = [result.probability for result in self.pairs[state][action]]
            for outcome, p in enumerate(chances):
                off, spread = self.counts[state, action, outcome] - n * p, n * p * (1 - p)
                if abs(off) > FAR * abs(spread) ** 0.5 + SLACK:
                    raise Untrue(f"action {action} in state {state} has other chances than P says")
                if outcome == chances.index(max(chances)):
                    excess, variance = excess + off, variance + abs(spread)
        if abs(excess) > FAR * variance**0.5 + 1 + ROUNDING * tries.total():
            raise Untrue("its outcomes do not come as often as P says")

    def limit(self) -> int | None:
        if self.cut_at and self.cut_at != {self.longest}:
            raise Untrue("it cuts episodes short in a way that P cannot show")
        return self.longest if self.cut_at else None

    def _take(self, action: int) -> int:
        """Returns which outcome came about."""
        state, results = self.state, self.pairs[self.state][action]
        to, reward, terminated, truncated = self.env.step(action)
        matching = (
            outcome
            for outcome, result in enumerate(results)
            if (result.next_state, result.terminated) == (to, terminated)
            and math.isclose(result.reward, reward, rel_tol=1e-6, abs_tol=1e-12)
        )
        if (outcome := next(matching, None)) is None:
            ending = ", and the episode ended" if terminated else ""
            raise Untrue(
                f"action {action} in state {state} led to {to} with a reward of {reward:g}"
                f"{ending}, which P does not allow"
            )
        self.counts[state, action, outcome] += 1
        self.state, self.length = to, self.length + 1
        self.longest = max(self.longest, self.length)
        if truncated and not terminated:
            self.cut_at.add(self.length)
        if terminated or truncated:
            self.state, self.length = self.env.reset(None), 0
        if self.state not in self.unseen:
            raise Untrue(f"an episode began in state {self.state}, which was not expected")
        return outcome

    def _reached(self, starts: dict[int, float]) -> set[int]:
        seen, waiting = set(starts), list(starts)
        while waiting:
            state = waiting.pop()
            results = [result for a in self.legal(state) for result in self.pairs[state][a]]
            found = {result.next_state for result in results if not result.terminated} - seen
            seen |= found
            waiting += found
        return seen

    def _likely(self, state: int) -> set[tuple[int, int]]:
        return {
            (action, outcome)
            for action in self.legal(state)
            for outcome, result in enumerate(self.pairs[state][action])
            if result.probability >= RARE
        }
