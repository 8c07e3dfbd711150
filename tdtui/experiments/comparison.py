"""Trainings side by side: every combination of some settings, on the same seeds."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from tdtui.errors import BadInput
from tdtui.experiments.training import EPISODES, Result
from tdtui.learning.choosing import settings_for
from tdtui.settings import Settings, differences
from tdtui.worlds.world import World

MAX_COMBINATIONS = 1000
MAX_EPISODES = 20_000_000  # in all the curves together, which take about 70 bytes each
MAX_ENTRIES = 50_000_000  # in all the final tables


def combinations(
    world: World, choices: Mapping[str, Sequence[Any]], episodes: int
) -> list[Settings]:
    if (count := math.prod(map(len, choices.values()))) > MAX_COMBINATIONS:
        raise BadInput(f"that makes {count:,} combinations, and the limit is {MAX_COMBINATIONS:,}")
    if (total := count * EPISODES.read("episodes", episodes)) > MAX_EPISODES:
        raise BadInput(
            f"{count:,} combinations make curves of {total:,} episodes in all, and the limit is "
            f"{MAX_EPISODES:,}; compare fewer at a time"
        )
    if (total := count * world.pairs) > MAX_ENTRIES:
        raise BadInput(
            f"{count:,} combinations make tables of {total:,} values in all, and the limit is "
            f"{MAX_ENTRIES:,}; compare fewer at a time"
        )
    return [
        settings_for(world, **dict(zip(choices, values, strict=True)))
        for values in product(*choices.values())
    ]


def settings_in_use(results: Sequence[Result]) -> dict[str, list[Any]]:
    """The values that each setting takes, leaving out those that no algorithm here reads."""
    read = {name for result in results for name in result.method.settings}
    each = [result.settings.as_dict() for result in results]
    names = [name for name in each[0] if name in read]
    return {name: list(dict.fromkeys(settings[name] for settings in each)) for name in names}


def labels(results: Sequence[Result]) -> list[str]:
    """Each result's algorithm, and the settings in which it differs from the others."""
    phrases = differences([result.settings for result in results], [*settings_in_use(results)])
    return [
        ", ".join([result.method.title, *own]) for result, own in zip(results, phrases, strict=True)
    ]
