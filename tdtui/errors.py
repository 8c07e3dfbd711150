"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""


def unknown(kind: str, name: str, known: Iterable[str]) -> BadInput:
    """The error for a misspelt name, with the nearest one as a suggestion."""
    names = list(known)
    by_lower_case = {each.lower(): each for each in names}
    name = name[:80]
    if nearest := get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5):
        return BadInput(f"unknown {kind} {name!r}; did you mean {by_lower_case[nearest[0]]!r}?")
    return BadInput(f"unknown {kind} {name!r}; choose from {', '.join(names[:16])}")


def describe(error: BaseException) -> str:
    """An exception from someone else's code, in a line."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")
