"""Temporal-difference learning, step by step in the terminal.

>>> import tdtui
>>> tdtui.solve("cliff").start_value
-13.0
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tdtui.api import check, make_env, mdp, replay, solve, train, watch
    from tdtui.errors import BadInput
    from tdtui.results import Result, Solution

__all__ = [
    "BadInput",
    "Result",
    "Solution",
    "check",
    "make_env",
    "mdp",
    "replay",
    "solve",
    "train",
    "watch",
]


def __getattr__(name: str) -> Any:
    """Load the API on first use, so that the command starts without it."""
    if name not in __all__:
        raise AttributeError(f"module 'tdtui' has no attribute {name!r}")
    from tdtui import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
