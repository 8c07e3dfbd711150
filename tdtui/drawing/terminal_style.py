"""What the terminal can show, and the colours and characters that suit it."""

import codecs
import locale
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
WORDS |= {"· ": "- ", "·": "*", "∞": "inf"}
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
    "8": "∞",
    "a": "α",
    "d": "δ",
    "e": "ε",
    "g": "γ",
    "l": "λ",
}
_LIKENESS = {fancy: plain for plain, all_fancy in LIKENESSES.items() for fancy in all_fancy}


@dataclass(frozen=True)
class TerminalStyle:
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


def detect_style(color_system: str | None, ascii: bool | None = None) -> TerminalStyle:
    """With `ascii` None, the locale decides."""
    colours = {"truecolor": 256, "256": 256, None: 0}.get(color_system, 16)
    plain = not _shows_unicode() if ascii is None else ascii
    return TerminalStyle(plain, 0 if os.environ.get("NO_COLOR") else colours)


def _shows_unicode() -> bool:
    encoding = sys.stdout.encoding if os.name == "nt" else locale.getencoding()
    # Python reads the C locale as UTF-8, and one that is not installed, as over SSH, as ASCII.
    asked = os.environ.get("LC_ALL") or (sys.flags.utf8_mode and os.environ.get("LANG"))
    return asked not in ("C", "POSIX") and codecs.lookup(encoding).name in ("utf-8", "ascii")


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
