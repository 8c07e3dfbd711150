"""Trainings side by side: every combination of some settings, on the same seeds."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from tdtui.errors import BadInput
from tdtui.experiments.result import Result
from tdtui.experiments.training import EPISODES
from tdtui.settings import SETTINGS, spell_value
from tdtui.worlds.options import OPTIONS
from tdtui.worlds.world import World

MAX_COMBINATIONS = 1000
MAX_EPISODES = 20_000_000  # in all the curves together, which take about 70 bytes each
MAX_ENTRIES = 50_000_000  # in all the final tables


def check_count(world: World, count: int, episodes: int) -> None:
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


def combinations(choices: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    if (count := math.prod(map(len, choices.values()))) > MAX_COMBINATIONS:
        raise BadInput(f"that makes {count:,} combinations, and the limit is {MAX_COMBINATIONS:,}")
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def settings_of(result: Result) -> dict[str, Any]:
    """Its learner's and its world's."""
    return result.settings.as_shown() | dict(result.world.options)


def settings_in_use(results: Sequence[Result]) -> dict[str, list[Any]]:
    """The values that each setting takes, leaving out those that nothing here reads."""
    read = {name for result in results for name in result.method.reads(result.settings)}
    each = [settings_of(result) for result in results]
    names = [name for name in each[0] if name in read or name not in SETTINGS]
    return {name: list(dict.fromkeys(settings[name] for settings in each)) for name in names}


def label_of(name: str) -> str:
    declared = SETTINGS.get(name) or OPTIONS.get(name)
    return declared.label if declared else name


def labels(results: Sequence[Result], leaving_out: str = "") -> list[str]:
    """Each result's algorithm, and the settings in which it differs from the others."""
    in_use = settings_in_use(results)
    varied = [name for name in in_use if in_use[name][1:] and name not in ("algo", leaving_out)]

    def label(result: Result) -> str:
        own = settings_of(result)
        phrases = (f"{label_of(name)} {spell_value(own[name])}" for name in varied)
        return ", ".join([result.method.title, *phrases])

    return list(map(label, results))
