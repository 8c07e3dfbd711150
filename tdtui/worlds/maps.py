"""The text of a map, however it was typed or saved, as rows of tiles."""

from collections.abc import Collection
from itertools import takewhile
from operator import not_

from tdtui.errors import BadInput
from tdtui.worlds.world import MAX_STATES

SEPARATORS = ",;\t"


def read_map(text: str, tiles: Collection[str]) -> list[str]:
    """One string a row and one character a cell, each of them among `tiles`."""
    separators = [mark for mark in SEPARATORS if mark not in tiles]
    blank = "".join(separators) + ' "\r\n\xa0'
    if len(text) - sum(map(text.count, blank)) > MAX_STATES:
        raise BadInput(f"the map has more than {MAX_STATES:,} cells, which is the limit")
    numbered = enumerate(text.splitlines(), start=1)
    lines = {
        n: line for n, line in numbered if line.strip().strip(blank) and not line.startswith("sep=")
    }
    table = [_cells(line, separators) for line in lines.values()]
    margin = min((len(list(takewhile(not_, cells))) for cells in table), default=0)
    rows: list[str] = []
    for row, (number, cells) in enumerate(zip(lines, table, strict=True), start=1):
        try:
            rows.append(_tiles(cells[margin:], tiles))
            if len(rows[-1]) != len(rows[0]):
                raise BadInput(f"it has {len(rows[-1])} cells, but row 1 has {len(rows[0])}")
        except BadInput as error:
            line_number = f" (line {number})" if number != row else ""
            raise BadInput(f"map row {row}{line_number}: {error}") from None
    if not any("S" in row for row in rows):
        raise BadInput("the map has no start; mark one with S" if rows else "the map is empty")
    return rows


def _cells(line: str, separators: list[str]) -> list[str]:
    """Empty cells on the left are kept, since they place the others."""
    for mark in separators:
        if mark in line.strip():
            fields = line.rstrip().rstrip(f'{mark} "').split(mark)
            return [field.strip().strip('"') for field in fields]
    words = line.split()
    return words if len(words) > 1 else list(line.strip())


def _tiles(cells: list[str], tiles: Collection[str]) -> str:
    row = [cell if cell in tiles else cell.swapcase() for cell in cells]
    for column, (typed, tile) in enumerate(zip(cells, row, strict=True), start=1):
        if not tile:
            raise BadInput(f"column {column} is empty; write . for floor")
        if len(typed) > 1:
            raise BadInput(
                f"column {column} holds {typed[:20]!r}, but a cell is one character; "
                "separate all the cells of a row or none, and write . for floor"
            )
        if tile not in tiles:
            raise BadInput(
                f"unknown tile {typed!r} in column {column}; "
                f"use one of {' '.join(tiles)} or add it under [tiles]"
            )
    return "".join(row)
