"""Stands between the learner's code and its world, at each `step` and `reset`."""

from __future__ import annotations

import random
import re
from typing import Any, Callable, Sequence

from .cells import Finder, as_number, is_number, plain
from .obliging import Obliging, Outcome
from .pace import Pace
from .rewriting import DONE, OLD_STYLE, REWARD

Names = Sequence[str]  # that the code unpacks a result into
Place = Sequence[Any]  # a file and a line
ENDINGS = ["truncated", "terminated"]
# The steps at which a probe ends an episode, in each way by turns.
STAGED = {step: ENDINGS[step // 37 % 2] for step in range(185, 629, 37)}
STAGED.update({step: ENDINGS[1 - step % 2] for step in range(2001, 3500, 53)})
LIFT_AT = 80  # steps into an episode


class Worlds:
    def __init__(
        self, report: Callable[..., None], pace: Pace, finder: Finder, probes: bool, old_api: bool
    ) -> None:
        self.report, self.pace, self.finder = report, pace, finder
        self.probes, self.old_api = probes, old_api
        self.has_probed = self.shows_models = False
        self._noise = random.Random(1)
        self._inside = False  # a step, which may be a wrapper's that calls another
        self._facts: dict[str, Any] = {}
        self._known: Any = None
        self._was_reset: Any = None
        self._length = 0  # of the episode so far

    def render(self, world: Any, _names: Names, _place: Place) -> Any:
        return (lambda *_, **__: None) if _is_gymnasium(world) else world.render

    def reset(self, world: Any, names: Names, _place: Place) -> Any:
        if not hasattr(world, "step"):
            return world.reset

        def reset(*arguments: Any, **options: Any) -> Any:
            observation = result = world.reset(*arguments, **options)
            if _is_gymnasium(world) and _has_info(result):
                observation = result[0]
                is_old = names == OLD_STYLE or (self.old_api and not names)
                result = observation if is_old else result
            elif isinstance(world, Obliging) and names and names != OLD_STYLE:
                result = observation, {}
            if not self._inside and not _is_an_agent(world):
                self._was_reset, self._length = world, 0
                self.pace.resets += 1
                self.report("reset", plain(observation))
            return result

        return reset

    def step(self, world: Any, names: Names, place: Place) -> Any:
        if not (hasattr(world, "reset") or len(names) > 2) or _is_an_agent(world):
            return world.step

        def step(*arguments: Any, **options: Any) -> Any:
            was_inside, self._inside = self._inside, True
            if self.probes and self._length == LIFT_AT and _is_gymnasium(world):
                self._lift(world.unwrapped)
            try:
                result = world.step(*arguments, **options)
            finally:
                self._inside = was_inside
            if isinstance(result, Outcome):
                if len(names) < 2:  # it asks the world for the rest, so a probe would not be heard
                    return result
                result = result.arranged(names)
            given = [*arguments, *options.values()]
            if not (isinstance(result, (tuple, list)) and len(result) > 1 and len(given) <= 2):
                return result
            action = given[-1] if given else 0
            if not was_inside:
                result = self._seen(world, list(result), names, action, place)
            if _is_gymnasium(world) and len(result) == 5 and self._wants_four(names):
                observation, reward, terminated, truncated, info = result
                if truncated and isinstance(info, dict):
                    info = {**info, "TimeLimit.truncated": not terminated}
                return observation, reward, terminated or truncated, info
            return result

        return step

    def nudge(self, result: Any, names: Names) -> Any:
        """The reward from a world whose steps cannot be followed, such as a plain function."""
        if not self.probes or self.pace.steps:
            return result
        if len(names) == 1 and is_number(result):
            self.has_probed = True
            return self._nudged(result)
        if type(result) is not tuple or len(result) != len(names):
            return result
        self.has_probed = True
        return tuple(
            self._nudged(x) if REWARD.search(name) and is_number(x) else x
            for name, x in zip(names, result)
        )

    def _nudged(self, reward: Any) -> Any:
        return reward - self._noise.randint(1, 9) / 100

    def _lift(self, car: Any) -> None:
        """The mountain car would take too long to reach its goal, so it is put just below it."""
        if type(car).__name__ == "MountainCarEnv":
            car.state = car.goal_position - self._noise.uniform(0.01, 0.1), 0.02

    def _wants_four(self, names: Names) -> bool:
        is_exact = len(names) > 1 and not any(name.startswith("*") for name in names)
        return len(names) == 4 if is_exact else self.old_api

    def _seen(
        self, world: Any, result: list[Any], names: Names, action: Any, place: Place
    ) -> tuple[Any, ...]:
        at = _places(world, result, names)
        ends = {name: bool(result[at[name]]) for name in ENDINGS if name in at}
        is_over = any(ends.values())
        staged = STAGED.get(self.pace.steps, "") if self.probes and not is_over else ""
        if staged in at:
            result[at[staged]] = ends[staged] = True
        elif self.probes and "reward" in at and ends and not is_over:
            # So that every update tells something. With no flag, R itself may mark the end.
            result[at["reward"]] = self._nudged(result[at["reward"]])
        self.has_probed |= self.probes
        self._length += 1
        if world is not self._known:
            if world is not self._was_reset:  # some programs make a new world for each episode
                self.report("reset", None)
            self._meet(world, tells_apart="truncated" in at and not self._wants_four(names))
        self.pace.note_step(is_over and ends.get("terminated", False))
        reward = as_number(result[at["reward"]]) if "reward" in at else None
        flags = ends.get("terminated"), ends.get("truncated", False), staged in at
        self.report("step", *place, plain(action), plain(result[at["observation"]]), reward, *flags)
        return tuple(result)

    def _meet(self, world: Any, tells_apart: bool) -> None:
        self._known, spec = world, getattr(world, "spec", None)
        actions = getattr(getattr(world, "action_space", None), "n", 0)
        self.finder.actions = int(actions) if is_number(actions) else 0
        inner, limit = world, None
        while inner is not None and _is_gymnasium(inner):
            limit = limit or vars(inner).get("_max_episode_steps")
            inner = vars(inner).get("env")
        arguments = getattr(spec, "kwargs", None) or {}
        facts = {
            "name": str(getattr(spec, "id", None) or type(world).__name__),
            "arguments": {str(k): plain(x) for k, x in arguments.items() if k != "render_mode"},
            "actions": self.finder.actions,
            "limit": plain(limit),
            "tells_apart": tells_apart,
            "is_gymnasium": _is_gymnasium(world),
        }
        if facts != self._facts:
            self._facts = facts
            self.report("world", facts)
            if self.shows_models:
                self.report("model", _model(getattr(world, "unwrapped", world)))


def _model(world: Any) -> list[Any] | None:
    """The outcomes of each state and action, if it has them in the form of Gymnasium's `P`."""
    try:
        rows = [world.P[state] for state in range(len(world.P))]
        return [
            [[[float(x) for x in outcome[:4]] for outcome in row[a]] for a in range(len(row))]
            for row in rows
        ]
    except Exception:
        return None


def _places(world: Any, result: list[Any], names: Names) -> dict[str, int]:
    """Where each thing stands in what `step` returned."""
    flags = [place for place, x in enumerate(result) if type(x).__name__.startswith("bool")]
    if _is_gymnasium(world) or len(names) != len(result):
        rewards, ends = [1], [2] if len(result) > 2 else []
    else:
        rewards = [place for place, name in enumerate(names) if REWARD.search(name)]
        ends = flags or [place for place, name in enumerate(names) if DONE.search(name)]
    places = {"reward": rewards[0]} if rewards and is_number(result[rewards[0]]) else {}
    if ends and (ends[0] in flags or result[ends[0]] in (0, 1)):
        places["terminated"] = ends[0]
    if len(result) == 5 and ends[:1] == [2] and (3 in flags or _is_gymnasium(world)):
        places["truncated"] = 3
    others = [place for place in range(len(result)) if place not in places.values()]
    return {"observation": (others or [0])[0], **places}


def _is_gymnasium(world: Any) -> bool:
    return hasattr(type(world), "unwrapped")


def _is_an_agent(thing: Any) -> bool:
    """Some have a `step` and a `reset` of their own."""
    return bool(re.search(r"agent|learner|sarsa|schedul", type(thing).__name__, re.IGNORECASE))


def _has_info(result: Any) -> bool:
    return isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
