"""An environment, of the old API or the new, whose states and actions are counted from 0."""

import inspect
import weakref
from collections.abc import Mapping
from contextlib import suppress
from copy import copy, deepcopy
from io import StringIO
from typing import Any

import numpy as np
from gymnasium.utils.seeding import np_random

from tdtui.errors import BadInput
from tdtui.worlds.environments.old_gym import OldGenerator
from tdtui.worlds.environments.spaces import Numbering, numbers_of

Legal = tuple[int, ...]  # actions


class Stepped:
    """It knows both APIs, and nothing of states."""

    def __init__(self, env: Any, reset_args: Mapping[str, Any]) -> None:
        self.env, self.reset_args = env, reset_args
        self.inner = getattr(env, "unwrapped", env)
        for space in ("observation_space", "action_space"):
            if getattr(env, space, None) is None:
                raise BadInput(
                    f"it has no {space}; give it one, such as gymnasium.spaces.Discrete(4)"
                )
        if not any(cls.__name__ == "Discrete" for cls in type(env.action_space).__mro__):
            raise BadInput(
                f"its actions are not discrete (a {type(env.action_space).__name__} space)"
            )
        [actions] = numbers_of(env.action_space)
        assert isinstance(actions, range)
        self.actions = actions
        parameters = inspect.signature(env.reset).parameters.values()
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
        self._takes = {"seed", "options"} if takes_any else {each.name for each in parameters}
        if reset_args and "options" not in self._takes and not reset_args.keys() <= self._takes:
            raise BadInput("its reset takes no options, so --reset-arg cannot apply")
        self.info: Any = {}

    def begin(self, seed: int | None) -> Any:
        arguments: dict[str, Any] = {"seed": seed} if "seed" in self._takes else {}
        if self.reset_args:
            has_options = "options" in self._takes
            arguments |= {"options": deepcopy(self.reset_args)} if has_options else self.reset_args
        if seed is not None:
            self._seed(seed)
        result = self.env.reset(**arguments)
        if result is None:
            raise ValueError("its reset returned nothing, and must return the first observation")
        has_info = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
        has_info = has_info and not self._looks_like_an_observation(result)
        observation, self.info = result if has_info else (result, {})
        return observation

    def go(self, action: int) -> tuple[Any, float, bool, bool]:
        result = self.env.step(self.actions[action])
        if len(result) == 5:
            observation, reward, terminated, truncated, self.info = result
            return observation, float(reward), bool(terminated), bool(truncated)
        observation, reward, done, self.info = result if len(result) == 4 else (*result, {})
        truncated = isinstance(self.info, dict) and self.info.get("TimeLimit.truncated", False)
        return observation, float(reward), bool(done and not truncated), bool(truncated)

    def _seed(self, seed: int) -> None:
        """Not every environment passes its seed on to all that it draws from."""
        if hasattr(self.inner, "seed") and "seed" not in self._takes:
            with suppress(TypeError, NotImplementedError):
                self.inner.seed(seed)
        self.inner.np_random = OldGenerator(np_random(seed)[0].bit_generator)
        for stream, env in enumerate((self.env, self.inner)):
            env.action_space.seed(seed + 2**31 * (2 * stream + 1))
            env.observation_space.seed(seed + 2**31 * (2 * stream + 2))

    def _looks_like_an_observation(self, pair: tuple[Any, Any]) -> bool:
        """As of the old API, where that is a pair whose second part is a dict."""
        parts = getattr(self.env.observation_space, "spaces", ())
        second = getattr(parts[-1], "spaces", None) if isinstance(parts, tuple) and parts else None
        return isinstance(second, dict) and second.keys() == pair[1].keys()


class Numbered(Stepped):
    def __init__(self, env: Any, options: Mapping[str, Any], ours: bool) -> None:
        # One that a program passed is that program's to close.
        self.close = weakref.finalize(self, _close, env if ours else None)
        super().__init__(env, options.get("reset_args", {}))
        self.numbering = Numbering(env.observation_space, options.get("bins"))
        self.masks: dict[int, Legal] | None = None  # by state, if actions are counted among those
        self.seeded, self.state = False, 0

    def reset(self, seed: int | None) -> int:
        self.state = self.numbering.number(self.begin(seed))
        self.seeded = True
        return self.state

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        if self.masks is not None:
            action = self._unmasked(action)
        observation, reward, terminated, truncated = self.go(action)
        self.state = self.numbering.number(observation)
        return self.state, reward, terminated, truncated

    def legal(self) -> Legal:
        """In the state that it has just come to."""
        mask = self.info.get("action_mask") if isinstance(self.info, dict) else None
        if mask is None or len(mask) != len(self.actions) or not np.any(mask):
            raise ValueError(
                f'with --mask, info["action_mask"] must have {len(self.actions)} flags, and allow '
                f"at least one action, but it was {mask}"
            )
        return tuple(np.flatnonzero(mask).tolist())

    def _unmasked(self, action: int) -> int:
        assert self.masks is not None
        legal = self.legal()
        if self.state not in self.masks:  # so rare that it has a row for all the actions
            return action if action in legal else legal[action % len(legal)]
        if legal != self.masks[self.state]:
            raise ValueError("one observation has had two masks, so it does not say what is legal")
        return legal[action]

    def render(self) -> str:
        picture: Any = self.env.render() if getattr(self.env, "render_mode", "") == "ansi" else ""
        return picture.getvalue() if isinstance(picture, StringIO) else str(picture or "")

    def __deepcopy__(self, _memo: Any) -> "Numbered":
        twin = copy(self)
        twin.env, twin.seeded = deepcopy(self.env), False
        twin.inner = getattr(twin.env, "unwrapped", twin.env)
        twin.close = weakref.finalize(twin, _close, twin.env)
        return twin


def _close(env: Any) -> None:
    if env is not None:
        with suppress(Exception):  # the work is done, and must not be lost to a failed farewell
            env.close()
