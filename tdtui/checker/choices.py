"""The actions that a learner took, each beside the values that it had to go by."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from tdtui.checker.reading import Reading
from tdtui.checker.rule import FAR
from tdtui.checker.situations import Situation
from tdtui.inside.rewriting import ABOUT_EXPLORING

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


def choices_of(reading: Reading) -> list[Choice]:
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


def epsilons_of(reading: Reading, choices: list[Choice]) -> dict[str, Callable[[Choice], float]]:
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


def expected_explorations(choices: list[Choice], epsilon: Callable[[Choice], float]) -> float:
    return sum(epsilon(choice) * (1 - len(choice.best) / len(choice.q)) for choice in choices)


def explains(choices: list[Choice], epsilon: Callable[[Choice], float]) -> bool:
    """With room for policies that explore only among the other actions."""
    explored, expected = (
        sum(choice.explores for choice in choices),
        expected_explorations(choices, epsilon),
    )
    most = sum(epsilon(choice) for choice in choices if len(choice.best) < len(choice.q))
    return bool(
        0.8 * expected - FAR * expected**0.5 <= explored <= 1.1 * most + FAR * most**0.5 + 2
    )
