"""Other people's code may draw from Python's and NumPy's global generators. It gets its own."""

import random
from typing import Any

import numpy as np


class OwnGenerators:
    """Inside a `with` block the global generators follow `seed`, going on from the last block.
    Outside, they are as their owner left them."""

    def __init__(self, seed: int, stream: int = 0) -> None:
        self._seed = f"{seed} {stream}"
        self._own: Any = None

    def __enter__(self) -> None:
        self._theirs = _states()
        # A generator that is made with no seed asks this function for one.
        self._entropy = vars(np.random.bit_generator)["randbits"]
        vars(np.random.bit_generator)["randbits"] = random.getrandbits
        if self._own is None:
            random.seed(self._seed)
            np.random.seed(random.getrandbits(32))
        else:
            _set_states(*self._own)

    def __exit__(self, *_: object) -> None:
        self._own = _states()
        _set_states(*self._theirs)
        vars(np.random.bit_generator)["randbits"] = self._entropy


def _states() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state(legacy=False)


def _set_states(python: Any, numpy: Any) -> None:
    random.setstate(python)
    np.random.set_state(numpy)
