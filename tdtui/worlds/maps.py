"""The text of a map, however it was typed or saved, as rows of tiles."""

import ast
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile
from operator import not_

from tdtui.errors import BadInput, naming
from tdtui.text import NUMBER
from tdtui.worlds.world import MAX_STATES

SEPARATORS = ";\t,"
SPACE = " "  # as a cell, it is floor
SIZE = re.compile(r"\d+\s*[,;x\s]\s*\d+[,;\s]*")
LIST = re.compile(r"""(?:\s*#\s.*\n)*\s*(?:[\w.]+\s*=\s*)?(?:[\w.]+\()?(?=[\[(][\s\[]*["'\d-])""")
QUOTED_LINES = re.compile(r"""(\s*(["'])[^"'\n,;]{2,}\2,?[ \t]*(\n|$))+\s*""")
Cells = dict[int, list[str]]  # each row's, by the number of its line


class UnknownTile(BadInput):
    pass


class NotAMap(BadInput):
    pass


def read_map(text: str, tiles: Collection[str]) -> list[str]:
    """One string a row and one character a cell, each of them among `tiles`."""
    rows: list[str] = []
    for row, (number, cells) in enumerate(cells_of(text, tiles).items(), start=1):
        with naming(f"map row {row}{f' (line {number})' if number != row else ''}"):
            rows.append(_tiles(cells, tiles))
            if len(rows[-1]) != len(rows[0]):
                raise BadInput(f"it has {len(rows[-1])} cells, but row 1 has {len(rows[0])}")
    if not any("S" in row for row in rows):
        raise BadInput("the map has no start; mark one with S" if rows else "the map is empty")
    return rows


def cells_of(text: str, tiles: Collection[str], spaces: bool = False) -> Cells:
    """The cells as they were typed. Unless told that `spaces` are cells, it works that out."""
    separators = [mark for mark in SEPARATORS if mark not in tiles]
    blank = "".join(separators) + ' "\r\n\xa0'
    lines = dict(enumerate(_without_python(text).splitlines(), start=1))
    table, count = {}, 0
    for number, line in lines.items():
        if line.strip().strip(blank) and not line.startswith("sep="):
            table[number] = _cells(line, separators)
            count += len(table[number]) - table[number].count("")
        if count > MAX_STATES:
            raise BadInput(f"the map has more than {MAX_STATES:,} cells, which is the limit")
    _refuse_other_forms(table, lines, tiles)
    is_delimited = any(mark in line.strip() for line in lines.values() for mark in separators)
    if table and not is_delimited and (spaces or _has_spaces_as_cells(table, lines)):
        return _character_by_character({n: lines[n] for n in range(min(table), max(table) + 1)})
    margin = min((len(list(takewhile(not_, cells))) for cells in table.values()), default=0)
    return {number: cells[margin:] for number, cells in table.items()}


def _without_python(text: str) -> str:
    """A list of strings, or of lists, as its rows."""
    literal = ""
    if opening := LIST.match(text):
        literal = text[
            opening.end() : max(text.rfind("]"), text.rfind(")") * ("]" not in text)) + 1
        ]
    elif QUOTED_LINES.fullmatch(text):
        literal = f"[{','.join(line.rstrip(', ') for line in text.strip().splitlines() if line)}]"
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        if 0 < len(literal) < 8 * MAX_STATES:
            rows = ast.literal_eval(literal)
            return "\n".join(
                row if isinstance(row, str) else ",".join(str(x).strip() or "." for x in row)
                for row in rows
            )
    return text


def _cells(line: str, separators: list[str]) -> list[str]:
    """Empty cells on the left are kept, since they place the others."""
    for mark in separators:
        if mark in line.strip() and not (mark == "\t" and ",\t" in line):
            cells = [field.strip().strip('"') for field in line.split(mark)]
            while cells and not cells[-1]:
                cells.pop()
            return cells
    words = line.split()
    return words if len(words) > 1 else list(line.strip())


def _refuse_other_forms(table: Cells, lines: dict[int, str], tiles: Collection[str]) -> None:
    if not table:
        return
    (number, first), *others = table.items()
    line = lines[number].strip()
    if SIZE.fullmatch(line) and others and len(others[0][1]) != len(first):
        raise BadInput(
            f"line {number}: {line!r} looks like the map's size. Delete that line, since a map "
            "is only its rows, with one character for each cell"
        )
    words = [cell for cell in first if re.search(r"[^\W\d_]{3}", cell) and len(set(cell)) > 3]
    if any(not all(char in tiles or char.upper() in tiles for char in word) for word in words):
        raise NotAMap(f"line {number}: {line[:40]!r} is not a row of a map")


def _has_spaces_as_cells(table: Cells, lines: dict[int, str]) -> bool:
    """Only where they cannot be what parts the cells, and it does not look like a typing slip."""
    typed = {cell for cells in table.values() for cell in cells}
    words = [cell for cell in typed if len(cell) > 1 and not NUMBER.fullmatch(cell)]
    if not words and len(set(map(len, table.values()))) == 1:
        return False
    rows = [lines[number].strip() for number in table]
    width = max(map(len, rows))
    has_a_solid_row = any(len(row) == width and SPACE not in row for row in rows)
    has_other_floor = any(re.search(r"[.F_\d]", cell) for cell in typed)
    return has_a_solid_row or not has_other_floor


def _character_by_character(lines: dict[int, str]) -> Cells:
    """Editors trim the spaces at the end of a line, so they are put back, unless it has a wall."""
    typed = {number: line.replace("\xa0", SPACE) for number, line in lines.items() if line}
    indent = min(len(line) - len(line.lstrip()) for line in typed.values() if line.strip())
    rows = {number: line[indent:].rstrip() for number, line in typed.items()}
    top, width = next(iter(rows.values())), max(map(len, rows.values()))
    if width * len(rows) > MAX_STATES:
        raise BadInput(f"the map has more than {MAX_STATES:,} cells, which is the limit")
    if (len(set(top)) == 1 and len(top) == width) or not any(SPACE in row for row in rows.values()):
        return {number: list(row) for number, row in rows.items() if row}
    return {number: list(row.ljust(width)) for number, row in rows.items()}


def _tiles(cells: list[str], tiles: Collection[str]) -> str:
    row = ["." if cell == SPACE else cell if cell in tiles else cell.swapcase() for cell in cells]
    for column, (typed, tile) in enumerate(zip(cells, row, strict=True), start=1):
        if not tile:
            raise BadInput(f"column {column} is empty; write . for floor")
        if len(typed) > 1:
            raise BadInput(
                f"column {column} holds {typed[:20]!r}, but a cell is one character; "
                "separate all the cells of a row or none, and write . for floor"
            )
        if tile not in tiles:
            raise UnknownTile(f"unknown tile {typed!r} in column {column}")
    return "".join(row)
