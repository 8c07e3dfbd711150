"""What can only be learned of an environment by walking about in it."""

import math
import random
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple

from tdtui.worlds.bins import Bins, read_bins
from tdtui.worlds.environments.numbered import Legal, Numbered, Stepped
from tdtui.worlds.environments.spaces import Continuous, continuous_in, numbers_of

SHORT, LONGEST = 2000, 300_000  # steps of a survey
PATIENCE = 1  # second, for a walk that only serves the picture
EPISODE = 500  # steps, after which it begins another


def masks_of(env: Numbered) -> dict[int, Legal]:
    """It takes the least tried action each time, until it has long met nothing new."""
    masks: dict[int, Legal] = {}
    tries: Counter[tuple[int, int]] = Counter()
    draw, state, last_news, length = random.Random(0), env.reset(0), 0, 0
    for step in range(LONGEST):
        legal = env.legal()
        if masks.setdefault(state, legal) != legal:
            raise ValueError("one observation has had two masks, so it does not say what is legal")
        action = min(legal, key=lambda a: (tries[state, a], draw.random()))
        last_news = last_news if tries[state, action] else step
        if step > 1.5 * last_news + SHORT:
            break
        tries[state, action] += 1
        state, _, terminated, truncated = env.step(action)
        length += 1
        if terminated or truncated or length > max(EPISODE, len(tries)):
            state, length = env.reset(None), 0
    return masks


class Walk(NamedTuple):
    steps: list[tuple[int, int, int]]  # S, A and S′
    starts: set[int]
    endings: dict[int, float]  # what it paid to come to each state that only ends episodes


def walk_in(env: Numbered) -> Walk:
    """It takes the least tried action each time, until it has long met nothing new."""
    draw, state = random.Random(0), env.reset(0)
    walk, tries = Walk([], {state}, {}), Counter[tuple[int, int]]()
    deadline, last_news = monotonic() + PATIENCE, 0
    for count in range(1, 15 * SHORT):
        if monotonic() > deadline or (count > last_news + SHORT and walk.endings):
            break
        action = min(range(len(env.actions)), key=lambda a: (tries[state, a], draw.random()))
        last_news = last_news if tries[state, action] else count
        tries[state, action] += 1
        after, reward, terminated, truncated = env.step(action)
        walk.steps.append((state, action, after))
        if terminated:
            walk.endings[after] = reward
        state = after
        if terminated or truncated or count % (5 * SHORT) == 0:
            walk.starts.add(state := env.reset(None))
    for state, _ in tries:
        walk.endings.pop(state, None)
    return walk


def bins_to_try(env: Any, options: Mapping[str, Any]) -> str:
    """Where a number has no bound, its range is what random play comes to."""
    space = env.observation_space
    numbers = [each for each in numbers_of(space) if isinstance(each, Continuous)]
    given = [bins.parts for bins in read_bins(options["bins"])] if "bins" in options else []
    usual = 20 if len(numbers) <= 2 else max(2, min(10, int(1500 ** (1 / len(numbers)))))
    counts = given if len(given) == len(numbers) else (given or [usual])[:1] * len(numbers)
    if not given and all(_is_a_small_count(number) for number in numbers):
        counts = [int(number.high - number.low) + 1 for number in numbers]
    if all(number.is_bounded for number in numbers):
        return ",".join(map(str, counts if len(set(counts)) > 1 else counts[:1]))
    reach = [1.0] * len(numbers)
    with suppress(Exception):
        reach = _reach(Stepped(env, options.get("reset_args", {})), space)
    return ",".join(
        str(Bins(count) if number.is_bounded else Bins(count, -far, far))
        for count, number, far in zip(counts, numbers, reach, strict=True)
    )


def _is_a_small_count(number: Continuous) -> bool:
    return number.low >= 0 and number.low % 1 == number.high % 1 == 0 and 1 < number.high <= 30


def _reach(env: Stepped, space: Any) -> list[float]:
    draw, seen = random.Random(0), [continuous_in(space, env.begin(0))]
    for _ in range(SHORT):
        observation, _, terminated, truncated = env.go(draw.randrange(len(env.actions)))
        seen.append(
            continuous_in(space, env.begin(None) if terminated or truncated else observation)
        )
    furthest = [max(map(abs, each)) for each in zip(*seen, strict=True)]
    return [float(f"{x:.1g}") if 0 < x < math.inf else 1.0 for x in furthest]
