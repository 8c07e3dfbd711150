"""A table with a header, as people type it or save it from a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from tdtui.errors import BadInput

MEGABYTES = 256
SEPARATORS = "\t;,| "
TITLE_LINES = 20  # that may stand above the header
# An empty line, a comment, a fence, or the rule under a typed header.
NO_ROW = re.compile(r'[\t;,| "]*|(# |```).*|(?=.*---)[-:=+|\s]*')
TRUTHS = dict.fromkeys(["1", "1.0", "true", "yes", "t", "y", "x"], True)
TRUTHS |= dict.fromkeys(["", "0", "0.0", "false", "no", "f", "n"], False)

Columns = Mapping[str, Sequence[str]]  # each one's name, with the others that it goes by


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]  # a known column's own name, or else as it was typed


def plain_name(typed: str) -> str:
    """`Next State`, `next_state` and `next-state` are one name."""
    return re.sub(r"[\s_.\-#]", "", re.sub("[′’]", "'", typed).lower())


def find_header(lines: Sequence[str], columns: Columns) -> Header | None:
    """The line near the top that names the most columns, if any names two."""
    known = {plain_name(each): name for name in columns for each in (name, *columns[name])}
    best, most = None, 1
    for number, line in enumerate(lines[:TITLE_LINES], start=1):
        for separator in SEPARATORS:
            typed = next(_split([line[:2000]], separator))
            names = [known.get(plain_name(each), each.strip()) for each in typed]
            if (count := len(columns.keys() & names)) > most:
                best, most = Header(number, separator, names), count
    return best


def read_rows(
    text: str, columns: Columns, needed: Sequence[str]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The columns that it has, and each row's line with a cell for every one of `columns`."""
    lines = text.splitlines(keepends=True)
    header = find_header(lines, columns)
    if header is None:
        raise BadInput(f"it needs a header line, such as: {','.join(needed)}")
    for name in columns:
        if name in needed and name not in header.names:
            found = ", ".join(filter(None, header.names))[:200]
            raise BadInput(f"line {header.line}: there is no column {name!r} among {found}")
        if header.names.count(name) > 1:
            raise BadInput(f"line {header.line}: two columns both mean {name!r}")
    return [name for name in columns if name in header.names], _rows(lines, header, columns)


def read_truth(typed: str) -> bool:
    if typed.lower() not in TRUTHS:
        raise BadInput(f"terminated is true or false, not {typed[:40]!r}")
    return TRUTHS[typed.lower()]


def check_spellings(names: Iterable[str], kind: str) -> None:
    """`right` beside `Right` is a slip of the hand far more often than it is two things."""
    seen: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
        if len(name) > 1 and seen.setdefault(plain, name) != name:
            raise BadInput(
                f"is {name[:40]!r} the same {kind} as {seen[plain][:40]!r}? "
                "Spell them alike, or make them differ by more"
            )


def _rows(lines: list[str], header: Header, columns: Columns) -> Iterator[tuple[int, list[str]]]:
    width = len(header.names)
    places = [header.names.index(name) if name in header.names else width for name in columns]
    reader = _split(islice(lines, header.line, None), header.separator)
    number = header.line
    try:
        for cells in reader:
            number = header.line + reader.line_num
            line = lines[number - 1].strip()
            if not line[:1].isalnum() and NO_ROW.fullmatch(line):
                continue
            if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                raise BadInput(
                    f"line {number}: it has {len(cells)} cells, but the header has {width}; "
                    f"put quotes around a cell that holds {header.separator!r}"
                )
            cells += [""] * (width + 1 - len(cells))
            yield number, [cells[place].strip() for place in places]
    except csv.Error as error:
        raise BadInput(f"line {number + 1}: {error}") from None


def _split(lines: Iterable[str], separator: str) -> Any:
    lines = map(str.strip, lines) if separator == " " else lines
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)
