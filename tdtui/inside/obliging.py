"""The meadow for code that was written for a world of its own, which its file does not have.

It works out what each attribute means from its name, and gives a step's results in the order of
the names that they are unpacked into.
"""

from __future__ import annotations

import random
import re
from typing import Any, Sequence

from .meadow import PAYS, TILES, Meadow
from .rewriting import DONE, REWARD

STATES, ACTIONS, START = Meadow.nS, Meadow.nA, TILES.index("S")
ENDS = [state for state, tile in enumerate(TILES) if tile in PAYS]
COUNT_OF = "(n|nb|no|num|number|total)_?(of_?)?"
SIZE = "_?(space_?)?(n|num|size|count|dim)"
MEANINGS = {  # of a name, with no `get` and no underscores; the first that fits wins
    "actions": rf"a|{COUNT_OF}(a|actions?)|actions?{SIZE}",
    "states": rf"s|{COUNT_OF}(s|states?|obs\w*)|(states?|obs\w*){SIZE}",
    "any action": r"(sample|random)\w*",
    "all actions": r"(valid|legal|possible|available|allowed|all)?(action|move)(s|space|list|set)",
    "all states": r"(all)?states|(state|observation)(space|list)",
    "ends": r"(terminal|end|goal)states|terminals",
    "is over": r"(is)?(game|episode)?(terminal|terminated|done|over|end|ended|finished)(state)?",
    "start": r"(start|init|initial|starting)(state)?",
    "state": r"(cur|curr|current)?(state|observation|obs)(idx|id|index)?|observe",
    "score": r"score",
    "limit": r"max\w*(steps?|len|length)|horizon",
    "gamma": r"gamma|discount\w*",
    "step": r"(take|do|make|perform|execute|apply)(action|step|move)|act|move|transition\w*",
    "idle": r"render|close|seed|display|show",
}


class Number(int):
    """It may be meant as an attribute or as a method."""

    def __call__(self, *_: Any) -> int:
        return int(self)


class Range(list):  # type: ignore[type-arg]
    """It may be meant as a list, as a method that gives one, as a count, or as a space."""

    n = property(len)

    def __call__(self, *_: Any) -> list[int]:
        return list(self)

    def __index__(self) -> int:
        return len(self)

    def sample(self) -> int:
        return random.randrange(len(self))


class IsOver:
    def __init__(self, world: Obliging) -> None:
        self.world = world

    def __bool__(self) -> bool:
        return self.world.at in ENDS

    def __call__(self, state: Any = None) -> bool:
        return bool(self) if state is None else state in ENDS


class Outcome(tuple):  # type: ignore[type-arg]
    """S′, R and whether it has ended."""

    def arranged(self, names: Sequence[str]) -> tuple[Any, ...]:
        state, reward, is_over = self
        left = {REWARD: reward, DONE: is_over, re.compile("^(?!_$|info|trunc)"): state}
        results = []
        for name in names:
            fitting = next((form for form in left if form.search(name)), None)
            results.append(left.pop(fitting) if fitting else False if "trunc" in name else {})
        return tuple(results)


class Obliging:
    def __init__(self) -> None:
        self.at, self.total, self.spec = START, 0.0, Meadow().spec

    def reset(self, *_: Any, **__: Any) -> int:
        self.at, self.total = START, 0.0
        return self.at

    def step(self, *state_and_action: int) -> Outcome:
        *given, action = state_and_action
        [(_, self.at, reward, is_over)] = Meadow.P[given[0] if given else self.at][action]
        self.total += reward
        return Outcome((self.at, reward, is_over))

    def __getattr__(self, name: str) -> Any:
        word = re.sub("^get|_", "", name.lower())
        meaning = next((each for each in MEANINGS if re.fullmatch(MEANINGS[each], word)), None)
        if meaning is None or name.startswith("__"):
            raise AttributeError(f"the small grid has no `{name}`")
        return {
            "actions": Number(ACTIONS),
            "states": Number(STATES),
            "any action": Range(range(ACTIONS)).sample,
            "all actions": Range(range(ACTIONS)),
            "all states": Range(range(STATES)),
            "ends": Range(ENDS),
            "is over": IsOver(self),
            "start": Number(START),
            "state": Number(self.at),
            "score": lambda: self.total,
            "limit": Number(200),
            "gamma": 0.75,
            "step": self.step,
            "idle": lambda *_, **__: None,
        }[meaning]
