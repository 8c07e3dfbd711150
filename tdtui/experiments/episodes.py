"""Recorded episodes: one a line, states and rewards in turn."""

import csv
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from tdtui.errors import BadInput
from tdtui.learning.batch import Episode
from tdtui.settings import LARGEST
from tdtui.text import printable
from tdtui.worlds.world import check_size

BOOK_EXAMPLE = "A,0,B,0\n" + "B,1\n" * 6 + "B,0\n"  # Example 6.4
SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
COMMENT = re.compile(r'^[\s"]*#.*|\s#(\s.*|$)')  # but not a spreadsheet's #N/A
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


class Recording(NamedTuple):
    names: list[str]
    episodes: list[Episode]


def read_episodes(text: str) -> Recording:
    numbers: dict[str, int] = {}
    episodes: list[Episode] = []
    for line_number, whole_line in enumerate(text.splitlines(), start=1):
        line = COMMENT.sub("", whole_line).strip().strip(",;\t ")
        if not line.strip(',;\t" ') or line.startswith("sep="):
            continue
        try:
            steps = _steps(line)
        except (BadInput, csv.Error) as error:
            raise BadInput(f"line {line_number}: {error}") from None
        episodes.append([(numbers.setdefault(s, len(numbers)), reward) for s, reward in steps])
        check_size(len(numbers))
    if not episodes:
        raise BadInput("there are no episodes; write one a line, as in A,0,B,0")
    return Recording([printable(name) for name in numbers], episodes)


def _steps(line: str) -> list[tuple[str, float]]:
    """One separator throughout allows decimal commas, and spaces in names; a mixture does not."""
    mark = next((mark for mark in ";\t," if mark in line), " ")
    fields = next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    tidy = len(fields) % 2 == 0 and all(map(NUMBER.fullmatch, fields[1::2]))
    if not tidy or any(map(SEPARATOR.search, fields[::2])):
        with suppress(BadInput):
            return _pairs(SEPARATOR.split(line))
    return _pairs(fields)


def _pairs(fields: list[str]) -> list[tuple[str, float]]:
    rewards = [_reward(field) for field in fields[1::2]]
    if len(fields) % 2:
        raise BadInput(f"the last state, {fields[-1][:40]!r}, has no reward after it")
    if not (fields and all(fields)):
        raise BadInput("a state has no name")
    return list(zip(fields[::2], rewards, strict=True))


@lru_cache(maxsize=1024)
def _reward(field: str) -> float:
    field = field.replace("−", "-")
    if not NUMBER.fullmatch(field):
        raise BadInput(f"expected a reward, a finite number, but found {field[:40]!r}")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", field):
        raise BadInput(
            f"the comma in {field} could mark decimals or thousands; use a point or none"
        )
    reward = float(field.replace(",", "."))
    if abs(reward) > LARGEST:
        raise BadInput(f"the reward {field[:40]} is beyond ±{LARGEST:g}")
    return reward
