"""Findings about the draw that decides whether to explore: its number, its ε, and how often."""

from itertools import pairwise

from tdtui.checker import wording
from tdtui.checker.choices import Choice
from tdtui.checker.reading import Reading
from tdtui.checker.verdict import Finding

COMPARISON = r"(?i)[<>]=?.*((?<!st)eps|explor)|((?<!st)eps|explor)\w*\s*[<>]"


def misdrawn(reading: Reading) -> Finding | None:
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


def chosen_once(reading: Reading) -> Finding | None:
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


def epsilon_lost(reading: Reading, choices: list[Choice]) -> Finding | None:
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
