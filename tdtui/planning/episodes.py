"""Recorded episodes: one a line, states and rewards in turn."""

import csv
import re
from collections.abc import Iterable
from typing import NamedTuple

from tdtui.errors import BadInput
from tdtui.planning.batch import Episode
from tdtui.text import printable, read_number
from tdtui.worlds.world import check_size

BOOK_EXAMPLE = "A,0,B,0\n" + "B,1\n" * 6 + "B,0\n"  # Example 6.4
SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
COMMENT = re.compile(r'^[\s"]*#.*|\s#(\s.*|$)')  # but not a spreadsheet's #N/A


class Recording(NamedTuple):
    names: list[str]
    episodes: list[Episode]


def read_episodes(text: str) -> Recording:
    lines = {}
    for number, whole_line in enumerate(text.splitlines(), start=1):
        line = COMMENT.sub("", whole_line).strip().strip(",;\t ")
        if line.strip(',;\t" ') and not line.startswith("sep="):
            lines[number] = line
    if not lines:
        raise BadInput("there are no episodes; write one a line, as in A,0,B,0")
    # One separator for the whole file leaves the others free for names and decimal commas.
    mistakes = []
    present = [mark for mark in ";\t, " if any(mark in line for line in lines.values())]
    for separator in [*([mark for mark in present if mark in ";\t"] or present), None]:
        try:
            return _recording(lines, separator)
        except BadLine as mistake:
            if mistake.settles_the_separator:
                raise
            mistakes.append(mistake)
    raise max(mistakes, key=lambda mistake: mistake.number)  # the reading that got furthest


class BadLine(BadInput):
    def __init__(self, number: int, cause: Exception, names_so_far: Iterable[str]) -> None:
        super().__init__(f"line {number}: {cause}")
        self.number = number
        self.settles_the_separator = any(map(SEPARATOR.search, names_so_far))


def _recording(lines: dict[int, str], separator: str | None) -> Recording:
    """With no separator given, any of them will do anywhere."""
    numbers: dict[str, int] = {}
    episodes: list[Episode] = []
    for number, line in lines.items():
        try:
            steps = _pairs(_fields(line, separator))
        except (BadInput, csv.Error) as error:
            raise BadLine(number, error, numbers) from None
        episodes.append([(numbers.setdefault(s, len(numbers)), reward) for s, reward in steps])
        check_size(len(numbers))
    return Recording([printable(name) for name in numbers], episodes)


def _fields(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return [field.strip('"') for field in SEPARATOR.split(line)]
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _pairs(fields: list[str]) -> list[tuple[str, float]]:
    rewards = [read_number(field, "a reward") for field in fields[1::2]]
    if len(fields) % 2:
        raise BadInput(f"the last state, {fields[-1][:40]!r}, has no reward after it")
    if not (fields and all(fields)):
        raise BadInput("a state has no name")
    return list(zip(fields[::2], rewards, strict=True))
