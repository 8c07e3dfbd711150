"""A map with numbers among its cells, as courses draw them. Each number is an exit that pays it."""

import re
import string
from collections.abc import Iterator
from itertools import chain, count
from typing import Any

from tdtui.text import NUMBER, read_number
from tdtui.worlds.grid import TILES
from tdtui.worlds.maps import SPACE, cells_of


def with_exit_tiles(data: dict[str, Any]) -> dict[str, Any]:
    """A world file's keys, with a tile of one character in place of each number."""
    text, own = data.get("map"), data.get("tiles", {})
    if not (isinstance(text, str) and isinstance(own, dict) and re.search(r"\d", text)):
        return data
    table = cells_of(text, [*TILES, *own])
    typed = dict.fromkeys(cell for cells in table.values() for cell in cells)
    numbers = [cell for cell in typed if cell not in own and NUMBER.fullmatch(cell)]
    is_separated = any(re.search(r"\S[\s,;]+\S", line) for line in text.splitlines())
    if not (numbers and is_separated and {"S", "s"} & typed.keys()):
        return data

    rewards = {cell: read_number(cell, "a reward") for cell in numbers}
    taken = {tile.upper() for tile in (*TILES, *own, *typed)}
    keys = dict(zip(dict.fromkeys(rewards.values()), _letters(taken), strict=False))
    tiles = {cell: keys[reward] for cell, reward in rewards.items()}
    if "_" not in own:
        tiles |= {"_": ".", "": ".", SPACE: "."}
    width = max(map(len, table.values()))
    lines = [""] * max(table)  # so that a message names the user's own line
    for number, cells in table.items():
        cells = cells + [""] * (width - len(cells)) if "" in typed else cells
        lines[number - 1] = " ".join(tiles.get(cell, cell) for cell in cells)
    exits = {key: {"reward": reward, "then": "exit"} for reward, key in keys.items()}
    return {"step_reward": 0} | data | {"map": "\n".join(lines), "tiles": own | exits}


def _letters(taken: set[str]) -> Iterator[str]:
    letters = chain(string.ascii_uppercase, map(chr, count(0xC0)))
    return (x for x in letters if x.isalpha() and x == x.upper() and x not in taken)
