"""What the terminal can show, and the colours and characters that suit it."""

import os
import sys
import unicodedata
from dataclasses import dataclass
from functools import cache

from rich.style import Style

# Mid-tones read on dark and light backgrounds. Blue against orange is safe for colour-blind users.
# Each ink has a form for 256 colours, for 16, and for none.
INKS = {
    "dim": ("color(244)", "dim", "dim"),
    "frame": ("color(242)", "dim", "dim"),
    "bold": ("bold", "bold", "bold"),
    "underline": ("underline", "underline", "underline"),
    "key": ("bold color(32)", "bold cyan", "bold"),
    "good": ("color(32)", "cyan", "none"),
    "bad": ("color(166)", "red", "none"),
    "note": ("color(172)", "yellow", "bold"),
    "agent": ("bold color(16) on color(220)", "bold white on magenta", "bold reverse"),
    "trail": ("bold color(214)", "bold red", "bold"),
    "path": ("bold color(16) on color(230)", "black on yellow", "bold reverse"),
    "cursor": ("reverse", "reverse", "reverse"),
    "goal": ("bold color(231) on color(29)", "bold black on green", "bold"),
    "danger": ("color(173) on color(52)", "black on red", "none"),
    "alarm": ("bold color(231) on color(160)", "bold white on red", "bold reverse"),
    "wall": ("color(241)", "dim", "none"),
}
HEAT = (17, 18, 25, 31, 38, 80)  # dark to light
BASIC_HEAT = ("white on blue", "black on cyan", "black on white")
SHADES = " ·░▒▓"  # in place of heat, where there are no colours
for level, colour in enumerate(HEAT):
    text = 16 if level > 3 else 231
    INKS[f"heat{level}"] = (f"color({text}) on color({colour})", BASIC_HEAT[level // 2], "none")
LINES = (32, 166, 35, 169, 142, 99, 244, 37, 203, 130)
BASIC_LINES = ("cyan", "red", "green", "magenta", "yellow", "blue")
for index, colour in enumerate(LINES):
    INKS[f"line{index}"] = (f"color({colour})", BASIC_LINES[index % len(BASIC_LINES)], "none")

WORDS = {"α": "alpha", "γ": "gamma", "ε": "eps", "δ": "delta", "λ": "lambda", "π": "pi"}
WORDS |= {"Σ": "sum", "…": "...", "≤": "<=", "≥": ">=", "±": "+/-", " ← ": " <- ", " → ": " -> "}
WORDS |= {"· ": "- ", "·": "*"}
LIKENESSES = {
    "^": "↑▲",
    ">": "→▶▸›≥",
    "v": "↓",
    "<": "←◀‹≤",
    "/": "↗↙",
    "\\": "↘↖",
    "-": "─━┄−–—↔╴╶╸╺▔",
    "|": "│┃↕▏▕▎▊▌▐",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼✛±",
    "#": "█▇▆▉◆",
    "%": "▓",
    "=": "▅▄▀▒",
    "_": "▁▂▃",
    ":": "░┊",
    ".": "·…•",
    "*": "★●",
    "o": "○∘◇",
    "x": "▼✗×",
    "'": "′’",
    "~": "≈↝",
    "!": "≠",
    "a": "α",
    "d": "δ",
    "e": "ε",
    "g": "γ",
    "l": "λ",
}
_LIKENESS = {fancy: plain for plain, all_fancy in LIKENESSES.items() for fancy in all_fancy}


@dataclass(frozen=True)
class Look:
    ascii: bool = False
    colours: int = 256  # or 16, or 0

    def style(self, inks: str, paper: Style | None = None) -> Style:
        """The style for ink names with spaces between, the later ones on top."""
        return _style(inks, (256, 16, 0).index(self.colours), paper)

    def spell(self, text: str) -> str:
        """Prose for this terminal. In ASCII it grows, since α becomes alpha."""
        if not self.ascii or text.isascii():
            return text
        for symbol, word in WORDS.items():
            text = text.replace(symbol, word)
        return "".join(map(plain, text))


def detect_look(color_system: str | None, ascii: bool = False) -> Look:
    colours = {"truecolor": 256, "256": 256, None: 0}.get(color_system, 16)
    return Look(ascii or not locale_is_utf8(), 0 if os.environ.get("NO_COLOR") else colours)


def locale_is_utf8() -> bool:
    if os.name == "nt":
        return sys.stdout.isatty() or sys.stdout.encoding == "utf-8"
    everything, characters, language = map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))
    if characters == "C.UTF-8" and sys.flags.utf8_mode:
        characters = None  # Python put it there, in place of the plain C locale
    return "utf8" in (everything or characters or language or "").lower().replace("-", "")


@cache
def plain(char: str) -> str:
    """The one ASCII character that is most like this one."""
    if char in _LIKENESS:
        return _LIKENESS[char]
    base = unicodedata.normalize("NFKD", char)[:1]
    return base if base.isascii() else "?"


@cache
def _style(inks: str, form: int, paper: Style | None) -> Style:
    return Style.combine(
        [paper or Style.null(), *(Style.parse(INKS[ink][form]) for ink in inks.split())]
    )
