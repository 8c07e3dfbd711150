"""From the evidence to the smallest set of faults that explains all of it."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from tdtui.checker.evidence import KINDS, STATES, Evidence, Fault, Trial
from tdtui.checker.examples import example, first_difference
from tdtui.checker.mistakes import GENERAL, Theory, theories
from tdtui.checker.replay import Way, agree, closest, ways_of_call
from tdtui.learning.catalog import METHODS

FALSE_ALARM = 1e-11  # for each count, of which there are fewer than 10


def judge(evidence: Evidence, algo: str) -> list[Fault]:
    if evidence.fault:
        return [evidence.fault]
    for theory in theories(algo):
        if (updates := _explained(theory, evidence)) is not None:
            faults = [_fault(name, theory, algo, updates) for name in theory.faults(algo)]
            return faults + list(_habits(theory, evidence))
    return [Fault("unknown", first_difference(evidence, algo)), *_biased_ties(evidence)]


def _explained(theory: Theory, evidence: Evidence) -> list[Way] | None:
    """Every update as the theory has it, if that gives just what the learner's code gave."""
    updates = []
    for call in evidence.calls:
        result = math.nan if call.result is None else call.result
        fitting = [way for way in ways_of_call(theory, call) if agree(way.target, result)]
        drawn_anew = theory.variant and theory.variant.fault == "next-action-not-taken"
        if not fitting or drawn_anew:  # a `target` function takes no actions
            return None
        updates.append(fitting[0])
    for trial in evidence.trials:
        course = closest(theory, trial, exact=True) if KINDS[theory.algo] == evidence.kind else None
        if course is None:
            return None
        updates += course
    return updates


def _fault(name: str, theory: Theory, algo: str, updates: list[Way]) -> Fault:
    why = theory.variant.why if theory.variant and name not in GENERAL else GENERAL.get(name)
    if why is None:
        found, wanted = METHODS[theory.algo], METHODS[algo]
        why = (
            f"This is {found.title} ({found.name}), whose target is {found.target_formula}. "
            f"That of {wanted.title} is {wanted.target_formula}."
        )
    return Fault(name, f"{example(updates, theory.without(name, algo))} {why}".strip())


def _habits(theory: Theory, evidence: Evidence) -> Iterator[Fault]:
    """Faults in how a loop acts, which its tables alone do not show."""
    if evidence.calls or evidence.kind == "v":
        return
    greedy_trials = [trial for trial in evidence.trials if trial.epsilon == 0]
    if any(closest(theory, trial, exact=True, greedy=True) is None for trial in greedy_trials):
        table = "Q1 + Q2" if evidence.kind == "two" else "Q"
        yield Fault(
            "unknown",
            f"At ε 0 your loop took an action that was not a best one "
            f"by {table}. With no exploring, every action should be greedy.",
        )
        return
    yield from _biased_ties(evidence)
    bandit = evidence.bandits["one best"]
    if sum(t.reward < 0 for t in bandit.steps) <= 2:  # of about 75; by chance, under 1e-30
        yield Fault(
            "unknown",
            f"At ε 0.5 your loop took the best of two actions all through {len(bandit.steps)} "
            "steps. It should take the other about a quarter of the time: it never explores.",
        )
    if evidence.kind == "two":
        yield from _unfair_coin(bandit)


def _biased_ties(evidence: Evidence) -> Iterator[Fault]:
    if evidence.calls or evidence.kind == "v":
        return
    for name, first_tied in (("all tied", 0), ("some tied", 1)):
        trial = evidence.bandits[name]
        counts = Counter(t.action for t in trial.steps)
        tied = [counts[action] for action in range(first_tied, trial.actions)]
        if counts[0] * first_tied <= 2 and _uneven(tied):
            yield Fault(
                "biased-ties",
                f"With Q(S) = {[-0.5] * first_tied + [0] * len(tied)} and ε 0, you took the tied "
                f"actions {tied} times; each should get about {sum(tied) // len(tied)}. The book's "
                "pseudocode allows any tie-break, but argmax always takes the first: where values "
                "stay tied, as before the first reward, the agent keeps walking into one wall.",
            )
            return


def _unfair_coin(bandit: Trial) -> Iterator[Fault]:
    """Each update takes a value the share α of the way to ±1, so the values count the updates."""
    values = np.array(bandit.tables, float).reshape(2, STATES, -1)[:, 0]
    updates = np.log1p(-abs(values)).sum(axis=1) / math.log1p(-bandit.alpha)
    if np.isfinite(updates).all() and _uneven(counts := [round(each) for each in updates]):
        yield Fault(
            "unfair-coin",
            f"In {sum(counts)} steps you updated Q1 {counts[0]} times and Q2 {counts[1]}; each "
            f"should get about {sum(counts) // 2}. A table that is seldom updated is a poor judge.",
        )


def _uneven(counts: list[int]) -> bool:
    """By Hoeffding's inequality, even chances stray this far less often than FALSE_ALARM."""
    total = sum(counts)
    limit = math.sqrt(total * math.log(2 / FALSE_ALARM) / 2)
    return any(abs(count - total / len(counts)) > limit for count in counts)
