"""What a file that was written for the old `gym` expects to find."""

import builtins
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

import gymnasium
import numpy as np

from tdtui.inside.stand_ins import FOR_SHOW, StandIn

ONLY_DRAWS = FOR_SHOW | {"pygame", "pyglet", "cv2"}


class OldGenerator(np.random.Generator):
    """With the names that `np_random` used to have."""

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape or None)

    def randint(self, *arguments: Any, **options: Any) -> Any:
        return self.integers(*arguments, **options)


class DiscreteEnv(gymnasium.Env[Any, Any]):
    """The base of most courses' grids, which Gymnasium has dropped."""

    def __init__(self, nS: int, nA: int, P: Any, isd: Any) -> None:
        self.nS, self.nA, self.P, self.isd = nS, nA, P, np.asarray(isd)
        self.observation_space = gymnasium.spaces.Discrete(nS)
        self.action_space = gymnasium.spaces.Discrete(nA)
        self.s = int(self.isd.argmax())

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s = self._draw(self.isd)
        return self.s, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        outcomes = self.P[self.s][action]
        _, self.s, reward, done = outcomes[self._draw([each[0] for each in outcomes])]
        return self.s, reward, done, False, {}

    def _draw(self, chances: Any) -> int:
        return int((np.cumsum(chances) > self.np_random.random()).argmax())


def importer(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    """The `__import__` of an environment's file. It stands in only for what is missing."""
    package = name.partition(".")[0]
    if level or package not in {"gym", *ONLY_DRAWS} or find_spec(package):
        return builtins.__import__(name, globals, locals, fromlist, level)
    if package != "gym" or "rendering" in (*name.split("."), *(fromlist or ())):
        return StandIn(package)
    if "discrete" in (name.rpartition(".")[2], *(fromlist or ())) and "toy_text" in name:
        return SimpleNamespace(
            DiscreteEnv=DiscreteEnv, discrete=SimpleNamespace(DiscreteEnv=DiscreteEnv)
        )
    return builtins.__import__("gymnasium" + name[3:], globals, locals, fromlist, level)
