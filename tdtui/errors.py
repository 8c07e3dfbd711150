"""The one exception that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class BadInput(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Says where any mistake is: in which file, or which part of one."""
    try:
        yield
    except BadInput as error:
        error.args = (f"{place}: {error}",)
        raise


def unknown(kind: str, name: str, known: Iterable[str], advice: str = "") -> BadInput:
    """The error for a misspelt name, with the nearest one as a suggestion."""
    names = list(known)
    by_spelling = {each.lower().lstrip("-"): each for each in names}
    name = name[:80]
    typed = name.lower().lstrip("-")
    nearest = get_close_matches(typed, by_spelling, n=1, cutoff=0.7)
    nearest += [each for each in by_spelling if len(typed) > 1 and each.startswith(typed)]
    if nearest:
        return BadInput(f"unknown {kind} {name!r}; did you mean {by_spelling[nearest[0]]!r}?")
    return BadInput(f"unknown {kind} {name!r}; {advice or 'choose from ' + ', '.join(names[:16])}")


def describe(error: BaseException) -> str:
    """An exception from someone else's code, in a line."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")
