"""A bare map in someone else's symbols, and `--tiles`, which says what they mean."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping
from typing import Any

from tdtui.errors import BadInput, unknown
from tdtui.text import NUMBER
from tdtui.worlds.grid import TILES
from tdtui.worlds.maps import SPACE, Cells, cells_of

OURS = {"floor": ".", "wall": "#", "start": "S", "goal": "G", "hole": "H", "cliff": "C"}
ENTRY = re.compile(r"\s*(\S[^=,\s]*| )\s*[=:]\s*(\w+)\s*[,;]?")
USUAL = {
    "wall": "%wWxX*1+|█■▓",
    "floor": "0_-oO□",
    "start": "PpAa2@",
    "goal": "BbEeTt3$",
}
MOST_SUGGESTED = 10


class Legends:
    """What `--tiles` accepts. From Python it may be a dict."""

    placeholder = "X=wall,…"

    def read(self, name: str, given: Any) -> str:
        if isinstance(given, Mapping):
            given = ",".join(f"{key}={role}" for key, role in given.items())
        return _spelt(read_legend(str(given)))


def read_legend(text: str) -> dict[str, str]:
    """Each symbol's role."""
    legend: dict[str, str] = {}
    if ENTRY.sub("", text).strip() or not text.strip():
        raise BadInput(f"tiles takes SYMBOL=ROLE, as in '%=wall,P=start', not {text[:40]!r}")
    for symbol, role in ENTRY.findall(text):
        symbol, role = SPACE if symbol.lower() == "space" else symbol, role.lower()
        if role not in OURS:
            raise unknown("kind of tile", role, OURS)
        if legend.setdefault(symbol, role) != role:
            raise BadInput(f"tiles gives {symbol!r} two meanings")
    return legend


def translated(text: str, legend: dict[str, str]) -> str:
    """In our own tiles, with each row on the line where it was."""
    table = _cells(text, legend)
    ours = {symbol.swapcase(): OURS[role] for symbol, role in legend.items()}
    ours = {SPACE: "."} | {symbol: x for symbol, x in ours.items() if symbol not in TILES}
    ours |= {symbol: OURS[role] for symbol, role in legend.items()}
    if "" in _counts(table) and SPACE in legend:
        ours[""] = ours[SPACE]
    lines = [""] * max(table, default=0)
    for number, cells in table.items():
        lines[number - 1] = ",".join(ours.get(cell, cell) for cell in cells)
    return "\n".join(lines)


def unexplained(text: str, legend: dict[str, str]) -> list[str]:
    """The map's symbols that have no meaning yet."""
    counts = _counts(_cells(text, legend))
    known = {SPACE, "", *(key.upper() for key in (*TILES, *legend))}
    # Where the legend has digits, another is far more likely a tile that was forgotten.
    has_exits = any(map(NUMBER.fullmatch, counts)) and not any(map(NUMBER.fullmatch, legend))
    has_exits &= bool({"S", "s"} & counts.keys()) or "start" in legend.values()
    return [
        symbol
        for symbol in counts
        if symbol.upper() not in known and not (has_exits and re.fullmatch(r"_|.*\d", symbol))
    ]


def suggestion(text: str, legend: dict[str, str]) -> str:
    """The option to try, ready to paste. It goes by custom, and by how common each symbol is."""
    table = _cells(text, legend)
    counts, top = _counts(table), Counter(next(iter(table.values())))
    guess = dict(legend)
    symbols = unexplained(text, legend)[:MOST_SUGGESTED]
    for symbol in symbols:
        role = next((role for role, usual in USUAL.items() if symbol in usual), None)
        if role and not (role in ("start", "goal") and counts[symbol] > counts.total() / 4):
            guess[symbol] = role

    def lacks(role: str) -> bool:
        return role not in guess.values() and not {OURS[role], OURS[role].lower()} & counts.keys()

    for symbol in sorted(set(symbols) - guess.keys(), key=lambda x: (counts[x], x)):
        missing = [role for role in ("start", "goal") if lacks(role) and counts[symbol] <= 4]
        is_the_border = top[symbol] > 0.7 * top.total() and lacks("wall")
        guess[symbol] = missing[0] if missing else "wall" if is_the_border else "floor"
    if lacks("goal"):  # a racetrack's finish, or Pacman's food
        others = [
            x for x in "F." if x in counts and x not in guess and {".", SPACE} - {x} & {*counts}
        ]
        guess |= dict.fromkeys(others[:1], "goal")
    return f"--tiles {shlex.quote(_spelt(guess))}" if guess != legend else ""


def _cells(text: str, legend: dict[str, str]) -> Cells:
    table = cells_of(text, [*TILES, *legend], spaces=SPACE in legend)
    if "." in legend and SPACE not in legend and len(set(map(len, table.values()))) > 1:
        return cells_of(text, [*TILES, *legend], spaces=True)
    return table


def _counts(table: Cells) -> Counter[str]:
    return Counter(cell for cells in table.values() for cell in cells)


def _spelt(legend: dict[str, str]) -> str:
    return ",".join(f"{'space' if key == SPACE else key}={role}" for key, role in legend.items())
