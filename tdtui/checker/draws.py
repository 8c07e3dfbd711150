"""Findings about the draw that decides whether to explore: its number, its ε, and how often."""

from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

from tdtui.checker import wording
from tdtui.checker.choices import Choice
from tdtui.checker.reading import Reading
from tdtui.checker.record import Draw
from tdtui.checker.verdict import Finding

COMPARISON = r"(?i)[<>]=?.*((?<!st)eps|explor)|((?<!st)eps|explor)\w*\s*[<>]"


def misdrawn(reading: Reading) -> Finding | None:
    draws = [draw for draw in reading.part.draws if draw.line == reading.part.draws[0].line]
    if len(draws) < 30:
        return None
    if max(draw.chance for draw in draws) > 1:  # then it may be in per cent
        message = _why_no_chance(draws)
    else:
        message = _why_stale(draws) or _why_uneven(draws)
    place = reading.source.place(draws[0].file, draws[0].line)
    return Finding("biased-exploration", message, place) if message else None


def _why_no_chance(draws: list[Draw]) -> str:
    """An ε that starts high and decays may be meant, so that is left to `why_never_greedy`."""
    first, last = draws[0].chance, draws[-1].chance
    always_explores = sum(draw.number <= 1 < draw.chance for draw in draws) > 0.75 * len(draws)
    if not (always_explores and last >= max(first, 3)):
        return ""
    return (
        f"The ε here is {wording.number(last)}, so every random number is below it. It should be "
        "a chance, from 0 to 1."
    )


def _why_stale(draws: list[Draw]) -> str:
    repeats = sum(one.number == other.number for one, other in pairwise(draws))
    if repeats <= 0.6 * len(draws) or not any(draw.number % 1 for draw in draws):
        return ""
    return (
        "The number that is compared with ε stays the same from step to step, so the agent "
        "explores on all of them or on none. Draw it afresh for each action."
    )


def _why_uneven(draws: list[Draw]) -> str:
    numbers = [draw.number for draw in draws]
    is_even = all(0 <= x <= 1 for x in numbers) and any(x % 1 for x in numbers)
    if is_even or not any(0 < draw.chance < 1 for draw in draws):
        return ""
    low, high = map(wording.number, (min(numbers), max(numbers)))
    below = sum(draw.number < draw.chance for draw in draws) / len(draws)
    expected = sum(draw.chance for draw in draws) / len(draws)
    return (
        f"The number that is compared with ε is not drawn evenly from 0 to 1: it went from {low} "
        f"to {high}, and fell below ε {below:.0%} of the time, where {expected:.0%} is right. "
        "Draw it with rand() or random()."
    )


def why_never_greedy(reading: Reading) -> str:
    draws = reading.part.draws
    always_explores = all(draw.number <= 1 <= draw.chance for draw in draws)
    if len(draws) < 500 or not always_explores or draws[-1].chance == 1:
        return ""
    place = reading.source.place(draws[-1].file, draws[-1].line)
    return (
        f"Its updates are right, but its choice of actions could not be seen: at {place}, ε was "
        f"still {wording.number(draws[-1].chance)} after {len(draws):,} choices, and a chance "
        "cannot be above 1. Check how it is set, and how it decays."
    )


class Taken(NamedTuple):
    episode: int
    state: Any
    action: Any


def chosen_once(reading: Reading) -> Finding | None:
    """No episode ever changes its action, though the policy is not the same action everywhere."""
    if reading.moves:
        taken = [Taken(move.episode, move.before, move.step.action) for move in reading.moves]
    elif reading.layout.predicts:
        return None
    else:
        taken = [Taken(s.store.restarts, s.state, s.place) for s in reading.situations if s.store]
    first_actions: dict[Any, set[Any]] = defaultdict(set)  # by the state that an episode starts in
    for before, now in pairwise(taken):
        if now.episode != before.episode:
            first_actions[now.state].add(now.action)
        elif now.action != before.action:
            return None
    later_steps = len(taken) - len({each.episode for each in taken})
    if later_steps < 200 or all(len(actions) == 1 for actions in first_actions.values()):
        return None
    message = (
        "The action is chosen once, and then repeated to the end of the episode. Choose it afresh "
        "in each state."
    )
    place = reading.place_of_step(reading.moves[0]) if reading.moves else reading.place_of()
    return Finding("biased-exploration", message, place)


def epsilon_lost(reading: Reading, choices: list[Choice]) -> Finding | None:
    """It is handed on for an episode's first action, and left at 0 for the others."""
    chances = [draw.chance for draw in reading.part.draws]
    threes = zip(chances, chances[1:], chances[2:], strict=False)
    between_zeros = sum(before == after == 0 < chance for before, chance, after in threes)
    # At every other draw, the 0 would be a way to ask for the best action of S′.
    is_once_an_episode = 5 <= between_zeros < 0.3 * len(chances)
    if not is_once_an_episode or sum(choice.explores for choice in choices) > between_zeros:
        return None
    message = (
        f"ε is {wording.number(max(chances))} for {len(chances) - chances.count(0):,} of "
        f"{len(chances):,} choices, and 0 for the rest. Is it passed to this line in every call?"
    )
    return Finding("biased-exploration", message, reading.search(COMPARISON))
