"""The text of a map, however it was typed or saved, as rows of tiles."""

from collections.abc import Collection
from itertools import takewhile
from operator import not_

from tdtui.errors import BadInput, naming
from tdtui.worlds.world import MAX_STATES

SEPARATORS = ";\t,"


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


def cells_of(text: str, tiles: Collection[str]) -> dict[int, list[str]]:
    """The cells of each row as they were typed, by the number of its line."""
    separators = [mark for mark in SEPARATORS if mark not in tiles]
    blank = "".join(separators) + ' "\r\n\xa0'
    table, count = {}, 0
    for number, line in enumerate(text.splitlines(), start=1):
        if line.strip().strip(blank) and not line.startswith("sep="):
            table[number] = _cells(line, separators)
            count += len(table[number]) - table[number].count("")
        if count > MAX_STATES:
            raise BadInput(f"the map has more than {MAX_STATES:,} cells, which is the limit")
    margin = min((len(list(takewhile(not_, cells))) for cells in table.values()), default=0)
    return {number: cells[margin:] for number, cells in table.items()}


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
