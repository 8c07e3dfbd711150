"""Findings about how actions are chosen. They rest on counts that luck would give under once in
a hundred thousand checks, and every check has the same luck."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from tdtui.checker import claims, wording
from tdtui.checker.choices import Choice, choices_of, epsilons_of, expected_explorations, explains
from tdtui.checker.draws import COMPARISON, chosen_once, epsilon_lost, misdrawn
from tdtui.checker.reading import Reading
from tdtui.checker.verdict import Finding
from tdtui.inside.rewriting import ABOUT_EXPLORING

DRAW = r"randint|integers|randrange|choice|sample\("


def about_exploring(reading: Reading) -> Iterator[Finding]:
    if fault := misdrawn(reading) or chosen_once(reading):
        yield fault
        return
    choices = choices_of(reading)
    if len(choices) < 30:
        return
    has_masks = not reading.given or reading.given.get("own_world")
    fault = (
        _from_the_wrong_row(reading, choices)
        or _first_action_passed_over(reading, choices)
        or epsilon_lost(reading, choices)
        or _never_explores(reading, choices)
        or _never_explored(reading, choices)
        or _wrong_rate(reading, _with_no_mask(choices) if has_masks else choices)
    )
    yield from filter(None, [fault, _biased_ties(reading, choices)])


def _tried(choices: list[Choice]) -> set[tuple[object, int]]:
    return {(choice.situation.state, choice.action) for choice in choices}


def _with_no_mask(choices: list[Choice]) -> list[Choice]:
    """Some actions may be illegal, so only a state in which all were taken shows the rate."""
    tried = _tried(choices)
    return [c for c in choices if all((c.situation.state, a) in tried for a in range(len(c.q)))]


def why_seldom_greedy(reading: Reading) -> str:
    """A bonus or a warm-up would do that, but so would a best action that is wrongly looked up."""
    if not reading.part.draws:
        return ""
    choices = _with_no_mask(choices_of(reading))
    choices = choices[len(choices) // 2 :]
    if len(choices) < 200:
        return ""
    rate = sum(choice.explores for choice in choices) / len(choices)
    epsilons = epsilons_of(reading, choices).values()
    most = max((epsilon(choices[end]) for epsilon in epsilons for end in (0, -1)), default=1)
    if most >= 0.5 or rate < most + 0.25:
        return ""
    return (
        f"Its updates are right, but {rate:.0%} of its actions were not the best of their state, "
        f"with ε at {wording.number(most)}. Unless a bonus or a warm-up does that, check how the "
        "best action is looked up."
    )


def why_all_at_random(reading: Reading) -> str:
    """A random behaviour is fine for Q-learning, but here another one was meant."""
    place = reading.search(COMPARISON)
    if not (place and re.search(COMPARISON, place.code)):
        return ""
    choices = choices_of(reading)
    if len(choices) < 500 or not explains(choices, lambda _: 1.0):
        return ""
    return (
        f"Its updates are right, but it took every action at random: {place} (`{place.code}`) "
        f"never ran in {len(reading.moves):,} steps. If it should have, that is the bug. If it "
        "waits for a warm-up, make that shorter for the check."
    )


def _from_the_wrong_row(reading: Reading, choices: list[Choice]) -> Finding | None:
    own = stale = worst = 0
    for before, choice in pairwise(choices):
        if len(choice.best) == len(before.best) == 1:
            worst += choice.q[choice.action] == min(choice.q)
            own += not choice.explores
            stale += choice.action in before.best and choice.explores
    if worst > 2 * own + 50 and worst > 0.6 * len(choices):
        message = (
            "The agent mostly takes the action with the lowest value, and should take the highest."
        )
        return Finding("biased-exploration", message, reading.search("argmin|min\\("))
    agreeing = sum(b.best == c.best == [c.action] for b, c in pairwise(choices))
    differing = sum(
        len(b.best) == len(c.best) == 1 and b.best != c.best for b, c in pairwise(choices)
    )
    if stale > max(2 * (own - agreeing) + 30, 0.5 * differing):
        message = (
            f"{stale:,} times the agent took the best action of the state that it had just left, "
            f"and only {own - agreeing:,} times that of the one it was in. Choose A′ from S′."
        )
        return Finding(
            "state-not-advanced",
            message,
            reading.search(r"(next|new)_?a\w*\s*=|a\w*(2|_next|_prime)\s*="),
        )
    return None


def _first_action_passed_over(reading: Reading, choices: list[Choice]) -> Finding | None:
    place = reading.search(r"if .*argmax\(.*\) *(>|==|!=) *0\b")
    first = [choice.explores for choice in choices if choice.best == [0]]
    others = [choice.explores for choice in choices if 0 not in choice.best]
    if not (place and "argmax" in place.code and first and others):
        return None
    if sum(first) < 0.5 * len(first) or sum(others) > 0.3 * len(others):
        return None
    message = (
        "The test is of the best action's number, and not of its value, so action 0 is taken for "
        '"nothing known yet" even where it is the best. Test max, and not argmax.'
    )
    return Finding("argmax-for-max", message, place)


def _never_explores(reading: Reading, choices: list[Choice]) -> Finding | None:
    if sum(choice.explores for choice in choices) > 2:
        return None
    chances = epsilons_of(reading, choices)
    if "epsilon" in reading.given and not reading.given.get("other_epsilon"):
        chances["ε"] = lambda _: reading.given["epsilon"]
    for name, epsilon in chances.items():
        if (expected := expected_explorations(choices, epsilon)) > 20:
            first, last = epsilon(choices[0]), epsilon(choices[-1])
            is_greedy_share = min(map(epsilon, choices)) > 0.95 and last >= first
            message = (
                f"In {len(choices):,} steps the agent always took a best action. With {name} "
                f"{wording.number(first)}, it should have tried about {expected:,.0f} others."
            )
            if not is_greedy_share:
                return Finding("biased-exploration", message, reading.search(COMPARISON))
    if expected_explorations(choices, lambda _: 1.0) < 200:
        return None
    if unused := claims.unused_epsilon(reading.source, reading.site):
        message = "This ε is never used: the agent always took a best action, and never explored."
        return Finding("biased-exploration", message, unused)
    message = "The agent never tried an action other than its best, so it can miss a better way."
    return Finding("biased-exploration", message, reading.place_of(), is_fault=False)


def _never_explored(reading: Reading, choices: list[Choice]) -> Finding | None:
    """An action is passed over only where it is legal and, for a softmax, no worse."""
    explorations, tried = [choice for choice in choices if choice.explores], _tried(choices)
    drawn, ever = Counter(choice.action for choice in explorations), {action for _, action in tried}
    is_even = any(explains(choices, epsilon) for epsilon in epsilons_of(reading, choices).values())
    is_even &= reading.part.choosing is not None
    passed_over = Counter(
        action
        for choice in explorations
        for action, value in enumerate(choice.q)
        if (value >= choice.q[choice.action] or is_even)
        and action not in choice.best
        and ((choice.situation.state, action) in tried or action not in ever)
    )
    width = max(len(choice.q) for choice in choices)
    never = [
        a
        for a in range(width)
        if not drawn[a] and passed_over[a] >= (14 * (width - 1) if is_even else 20)
    ]
    if len(drawn) == 1 and len(explorations) > 60 and width > 2:
        never = [action for action in range(width) if not drawn[action]]
    unused = [a for a in range(width) if a not in ever and len(explorations) > 50 * width]
    if reading.part.world.get("actions") == width or not reading.moves:
        never = never or (unused if reading.moves else [])
    if not never or (never == unused and reading.part.world.get("actions") not in (0, None, width)):
        return None
    counts = [drawn[action] for action in range(width)]
    message = (
        f"Exploring never drew action {', '.join(map(str, never))}: it took the actions {counts} "
        f"times, and each should get about {sum(counts) // width}. An action that is not explored "
        "is given up for good after one bad try."
    )
    return Finding("biased-exploration", message, reading.search(DRAW))


def _wrong_rate(reading: Reading, choices: list[Choice]) -> Finding | None:
    if len(choices) < 100:
        return None
    chances, given = epsilons_of(reading, choices), reading.given.get("epsilon")
    explored = sum(choice.explores for choice in choices)
    rate = explored / max(expected_explorations(choices, lambda _: 1.0), 1)
    observed = f"the agent explored on about {min(rate, 1):.0%} of its steps"
    first, last = (choice.situation.numbers for choice in (choices[0], choices[-1]))
    varies = any(
        ABOUT_EXPLORING.search(text)
        and text not in chances
        and last[text] != first.get(text)
        and re.search("[-*/]", text)
        for text in last
    )
    varies |= any(epsilon(choices[0]) != epsilon(choices[-1]) for epsilon in chances.values())
    if given is not None and not varies and not reading.given.get("other_epsilon"):
        if explains(choices, lambda _: given):
            return None
        inverted = (
            " Is the comparison the wrong way round?"
            if explains(choices, lambda _: 1 - given)
            else ""
        )
        message = f"Given ε {given:g}, {observed}, where {given:.0%} is right.{inverted}"
        return Finding("biased-exploration", message, reading.search(COMPARISON))
    if not reading.part.choosing or any(explains(choices, epsilon) for epsilon in chances.values()):
        return None
    for name, epsilon in chances.items():
        at_first, at_last = epsilon(choices[0]), epsilon(choices[-1])
        if not (at_last < at_first or at_last == at_first < 0.5):  # it may be the greedy share
            continue
        message = f"With {name} at {wording.number(at_last)}, {observed}"
        is_always_asked = sum(name in c.situation.fresh for c in choices) > 0.9 * len(choices)
        if is_always_asked and _is_inverted(choices, epsilon):
            message += (
                ": the comparison is the wrong way round. It should explore when the random "
                f"number is below {name}."
            )
        elif len(chances) == 1 and explored + 15 < expected_explorations(choices, epsilon) / 4:
            message += ". Every action must have that chance of being a random one."
        else:
            continue
        return Finding("biased-exploration", message, reading.search(COMPARISON))
    return None


def _is_inverted(choices: list[Choice], epsilon: Callable[[Choice], float]) -> bool:
    """Also in its usual state, as others may be meant to be left at random."""
    [(usual, _)] = Counter(choice.situation.state for choice in choices).most_common(1)
    there = [choice for choice in choices if choice.situation.state == usual]
    return all(explains(some, lambda choice: 1 - epsilon(choice)) for some in (choices, there))


def _biased_ties(reading: Reading, choices: list[Choice]) -> Finding | None:
    for tied in (
        [c for c in choices if len(c.best) > 1],
        [c for c in choices if 1 < len(c.best) < len(c.q)],
    ):
        tied = [choice for choice in tied if not choice.explores]
        first = sum(choice.action == choice.best[0] for choice in tied)
        even = sum(1 / len(choice.best) for choice in tied)
        spread = sum(1 / len(c.best) * (1 - 1 / len(c.best)) for c in tied) ** 0.5
        if tied and first - even > 3.7 * spread:
            message = (
                f"In {len(tied):,} ties you took the first of the best actions {first:,} times, "
                f"where even chances give about {even:,.0f}. The book allows that, but while "
                "values stay tied the agent keeps walking one way. To learn sooner, draw among "
                "the best: np.random.choice(np.flatnonzero(q == q.max()))."
            )
            return Finding(
                "biased-ties", message, reading.search(r"argmax|\.index\(|idxmax|key\s*="), False
            )
    return None
