"""Findings about how actions are chosen. They rest on counts that luck would give under once in
a hundred thousand checks, and every check has the same luck."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from tdtui.checker import claims, wording
from tdtui.checker.reading import Reading
from tdtui.checker.rule import FAR
from tdtui.checker.situations import Situation
from tdtui.checker.verdict import Finding
from tdtui.inside.rewriting import ABOUT_EXPLORING

DRAW = r"randint|integers|randrange|choice|sample\("
COMPARISON = r"(?i)[<>]=?.*((?<!st)eps|explor)|((?<!st)eps|explor)\w*\s*[<>]"
NOT_THE_CHANCE = re.compile(
    r"decay|min|max|thresh|rand|start|end|final|init|[-+*/(]", re.IGNORECASE
)


class Choice(NamedTuple):
    situation: Situation
    q: list[float]  # that it was made from
    action: int

    @property
    def best(self) -> list[int]:
        top = max(self.q)
        return [action for action, value in enumerate(self.q) if value >= top - 1e-12 * abs(top)]

    @property
    def explores(self) -> bool:
        return self.action not in self.best


def about_exploring(reading: Reading) -> Iterator[Finding]:
    choices = _choices(reading)
    if fault := _misdrawn(reading) or _chosen_once(reading):
        yield fault
        return
    if len(choices) < 30:
        return
    tried = {(choice.situation.state, choice.action) for choice in choices}
    # Where some actions may be illegal, only a state in which all were taken shows the true rate.
    has_masks = not reading.given or reading.given.get("own_world")
    free = [c for c in choices if all((c.situation.state, a) in tried for a in range(len(c.q)))]
    fault = (
        _from_the_wrong_row(reading, choices)
        or _first_action_passed_over(reading, choices)
        or _epsilon_lost(reading, choices)
        or _never_explores(reading, choices)
        or _never_explored(reading, choices, tried)
        or _wrong_rate(reading, free if has_masks else choices)
    )
    yield from filter(None, [fault, _biased_ties(reading, choices)])


def why_all_at_random(reading: Reading) -> str:
    """A random behaviour is fine for Q-learning, but here another one was meant."""
    choices, place = _choices(reading), reading.search(COMPARISON)
    if not (place and re.search(COMPARISON, place.code)):
        return ""
    if len(choices) < 500 or not _explains(choices, lambda _: 1.0):
        return ""
    return (
        f"Its updates are right, but it took every action at random: {place} (`{place.code}`) "
        f"never ran in {len(reading.moves):,} steps. If it should have, that is the bug. If it "
        "waits for a warm-up, make that shorter for the check."
    )


def _misdrawn(reading: Reading) -> Finding | None:
    """The random number that is compared with ε."""
    draws = [draw for draw in reading.part.draws if draw[:2] == reading.part.draws[0][:2]]
    if len(draws) < 30:
        return None
    numbers, chances = [draw.number for draw in draws], [draw.chance for draw in draws]
    place = reading.source.place(draws[0].file, draws[0].line)
    if max(numbers) <= 1 < sorted(chances)[len(draws) // 4] and chances[-1] >= max(chances[0], 3):
        message = (
            f"The ε here is {wording.number(chances[-1])}, so every random number is below it. It "
            "should be a chance, from 0 to 1."
        )
        return Finding("biased-exploration", message, place)
    if max(chances) > 1:  # it may be in per cent
        return None
    if sum(one == other for one, other in pairwise(numbers)) > 0.6 * len(draws) and any(
        x % 1 for x in numbers
    ):
        message = (
            "The number that is compared with ε stays the same from step to step, so the agent "
            "explores on all of them or on none. Draw it afresh for each action."
        )
        return Finding("biased-exploration", message, place)
    below, expected = sum(d.number < d.chance for d in draws), sum(d.chance for d in draws)
    is_even = all(0 <= x <= 1 for x in numbers) and any(x % 1 for x in numbers)
    if is_even or not any(0 < draw.chance < 1 for draw in draws):
        return None
    low, high = map(wording.number, (min(numbers), max(numbers)))
    message = (
        f"The number that is compared with ε is not drawn evenly from 0 to 1: it went from {low} "
        f"to {high}, and fell below ε {below / len(draws):.0%} of the time, where "
        f"{expected / len(draws):.0%} is right. Draw it with rand() or random()."
    )
    return Finding("biased-exploration", message, place)


def _chosen_once(reading: Reading) -> Finding | None:
    """Episodes differ in their action, and none ever changes it."""
    if reading.moves:
        taken = [(m.episode, m.before, m.step.action) for m in reading.moves]
    elif reading.layout.predicts:
        return None
    else:
        taken = [(s.store.restarts, s.state, s.place) for s in reading.situations if s.store]
    pairs = [(one, other) for one, other in pairwise(taken) if one[0] == other[0]]
    firsts = {other[1:] for one, other in pairwise(taken) if one[0] != other[0]}
    varies = len(firsts) > len({state for state, _ in firsts})
    if len(pairs) < 200 or not varies or any(one[2] != other[2] for one, other in pairs):
        return None
    message = (
        "The action is chosen once, and then repeated to the end of the episode. Choose it afresh "
        "in each state."
    )
    place = reading.place_of_step(reading.moves[0]) if reading.moves else reading.place_of()
    return Finding("biased-exploration", message, place)


def _choices(reading: Reading) -> list[Choice]:
    """Not one after a step that stayed put: it may have been made before that step's update."""
    situations = reading.situations
    columns = {(s.store.column, s.place) for s in situations if s.store}
    if reading.layout.predicts or reading.layout.in_order or len(columns) != len(dict(columns)):
        return []
    choices = []
    for before, s in pairwise(situations):
        q = s.row
        if reading.layout.tables:
            q = [
                a + b
                for a, b in zip(s.row, s.other_row or [reading.first_value] * len(q), strict=False)
            ]
        if s.state != before.state and s.place < len(q) > 1 and all(abs(x) < 1e100 for x in q):
            choices.append(Choice(s, q, s.place))
    return choices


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


def _chances(reading: Reading, choices: list[Choice]) -> dict[str, Callable[[Choice], float]]:
    """Each thing that may be the program's ε, by its name."""
    texts = [text for text in choices[-1].situation.numbers if ABOUT_EXPLORING.search(text)]
    found: dict[str, Callable[[Choice], float]] = {}
    for text in texts:
        values = [choice.situation.numbers.get(text, 0.0) for choice in choices]
        changes = [b - a for a, b in pairwise(values) if b != a]
        turns = sum(a * b < 0 for a, b in pairwise(changes))  # many, in a random draw
        if all(0 <= x <= 1 for x in values) and turns <= 10 and not NOT_THE_CHANCE.search(text):
            found[text] = lambda choice, text=text: choice.situation.numbers.get(text, 0.0)  # type: ignore[misc]
    return found


def _expected(choices: list[Choice], epsilon: Callable[[Choice], float]) -> float:
    return sum(epsilon(choice) * (1 - len(choice.best) / len(choice.q)) for choice in choices)


def _explains(choices: list[Choice], epsilon: Callable[[Choice], float]) -> bool:
    """With room for policies that explore only among the other actions."""
    explored, expected = sum(choice.explores for choice in choices), _expected(choices, epsilon)
    most = sum(epsilon(choice) for choice in choices if len(choice.best) < len(choice.q))
    return bool(
        0.8 * expected - FAR * expected**0.5 <= explored <= 1.1 * most + FAR * most**0.5 + 2
    )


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
        "\"nothing known yet\" even where it is the best. Test max, and not argmax."
    )
    return Finding("argmax-for-max", message, place)


def _epsilon_lost(reading: Reading, choices: list[Choice]) -> Finding | None:
    """It is handed on for an episode's first action, and left at 0 for the others."""
    chances = [draw.chance for draw in reading.part.draws]
    lone = sum(
        not a and b > 0 and not c
        for a, b, c in zip(chances, chances[1:], chances[2:], strict=False)
    )
    if not 5 <= lone < 0.3 * len(chances) or sum(choice.explores for choice in choices) > lone:
        return None
    message = (
        f"ε is {wording.number(max(chances))} for {len(chances) - chances.count(0):,} of "
        f"{len(chances):,} choices, and 0 for the rest. Is it passed on in every call?"
    )
    return Finding("biased-exploration", message, reading.search(COMPARISON))


def _never_explores(reading: Reading, choices: list[Choice]) -> Finding | None:
    if sum(choice.explores for choice in choices) > 2:
        return None
    chances = _chances(reading, choices)
    if "epsilon" in reading.given and not reading.given.get("other_epsilon"):
        chances["ε"] = lambda _: reading.given["epsilon"]
    for name, epsilon in chances.items():
        if (expected := _expected(choices, epsilon)) > 20:
            first, last = epsilon(choices[0]), epsilon(choices[-1])
            is_greedy_share = min(map(epsilon, choices)) > 0.95 and last >= first
            message = (
                f"In {len(choices):,} steps the agent always took a best action. With {name} "
                f"{wording.number(first)}, it should have tried about {expected:,.0f} others."
            )
            if not is_greedy_share:
                return Finding("biased-exploration", message, reading.search(COMPARISON))
    if _expected(choices, lambda _: 1.0) < 200:
        return None
    if unused := claims.unused_epsilon(reading.source, reading.site):
        message = "This ε is never used: the agent always took a best action, and never explored."
        return Finding("biased-exploration", message, unused)
    message = "The agent never tried an action other than its best, so it can miss a better way."
    return Finding("biased-exploration", message, reading.place_of(), is_fault=False)


def _never_explored(
    reading: Reading, choices: list[Choice], tried: set[tuple[object, int]]
) -> Finding | None:
    """An action is passed over only where it is legal and, for a softmax, no worse."""
    explorations = [choice for choice in choices if choice.explores]
    drawn, ever = Counter(choice.action for choice in explorations), {action for _, action in tried}
    is_even = any(_explains(choices, epsilon) for epsilon in _chances(reading, choices).values())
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
    chances, given = _chances(reading, choices), reading.given.get("epsilon")
    explored = sum(choice.explores for choice in choices)
    rate = explored / max(_expected(choices, lambda _: 1.0), 1)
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
        if _explains(choices, lambda _: given):
            return None
        inverted = (
            " Is the comparison the wrong way round?"
            if _explains(choices, lambda _: 1 - given)
            else ""
        )
        message = f"Given ε {given:g}, {observed}, where {given:.0%} is right.{inverted}"
        return Finding("biased-exploration", message, reading.search(COMPARISON))
    if not reading.part.choosing or any(
        _explains(choices, epsilon) for epsilon in chances.values()
    ):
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
        elif len(chances) == 1 and explored + 15 < _expected(choices, epsilon) / 4:
            message += ". Every action must have that chance of being a random one."
        else:
            continue
        return Finding("biased-exploration", message, reading.search(COMPARISON))
    return None


def _is_inverted(choices: list[Choice], epsilon: Callable[[Choice], float]) -> bool:
    """Also in its usual state, as others may be meant to be left at random."""
    [(usual, _)] = Counter(choice.situation.state for choice in choices).most_common(1)
    there = [choice for choice in choices if choice.situation.state == usual]
    return all(_explains(some, lambda choice: 1 - epsilon(choice)) for some in (choices, there))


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
