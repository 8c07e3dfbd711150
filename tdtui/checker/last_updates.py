"""What an episode's last update counted, where the code need not treat it as it does the others."""

import math
from collections import Counter
from itertools import product
from typing import NamedTuple

from tdtui.checker.fitting import Fit
from tdtui.checker.reading import Reading
from tdtui.checker.situations import Move, Situation
from tdtui.inside.rewriting import REWARD

BOOTSTRAP = "After a terminal step nothing more is to be had, so the target is R alone."


class LastUpdate(NamedTuple):
    """What it counted S′ as, and with which reward."""

    worth: float
    reward: float


def last_update(reading: Reading, s: Situation) -> LastUpdate | None:
    """None if it is not an update toward any reward that we know of."""
    fit = reading.fit
    assert fit
    for reward, worth in product(possible_rewards(fit, s), _possible_worths(reading, s)):
        if fit.gives(s, worth, reward):
            return LastUpdate(worth, reward)
    return next((LastUpdate(0.0, x) for x in s.fresh.values() if fit.gives(s, 0.0, x)), None)


def is_skipped(reading: Reading, move: Move) -> bool:
    """Is its value left as it was, and not because it had already reached its target?"""
    s, fit = move.situation, reading.fit
    if s is None or fit is None:
        return s is None and move.set_to is None
    if s.new != s.old or math.isnan(fit.reward.of(s)):
        return False
    targets = product(_possible_worths(reading, s), possible_rewards(fit, s))
    return not any(fit.gives(s, worth, reward) for worth, reward in targets)


def possible_rewards(fit: Fit, s: Situation) -> list[float]:
    """Many programs put a reward of their own in place of the last one."""
    named = [x for text, x in s.fresh.items() if REWARD.search(text)]
    return [fit.reward.of(s), *([s.step.reward] if s.step and s.step.reward else []), *named]


def _possible_worths(reading: Reading, s: Situation) -> list[float]:
    assert reading.fit
    carried = [s.fresh[text] for text in sorted(reading.carriers & s.fresh.keys())]
    return [0.0, *carried, *reading.fit.worths(s)]


def hidden_limit(reading: Reading) -> int | None:
    """A world with one `done` may also use it for its limit on steps."""
    if reading.part.world.get("is_gymnasium") and reading.part.world.get("limit"):
        return None
    lengths = Counter(
        move.number for move in reading.moves if move.step.terminated and not move.step.staged
    )
    longest = max(lengths, default=0)
    return longest if longest >= 20 and (lengths[longest] > 2 or longest % 50 == 0) else None
