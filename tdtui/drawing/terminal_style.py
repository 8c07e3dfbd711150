"""What the terminal can show, and the colours and characters that suit it."""

import codecs
import locale
import os
import sys
import unicodedata
from dataclasses import dataclass
from functools import cache

from rich.style import Style

# A colour means one thing. Mid-tones read on dark and light backgrounds, and blue against orange
# is safe for colour-blind users. Each ink has a form for 256 colours, for 16, and for none.
INKS = {
    "dim": ("color(244)", "dim", "dim"),
    "frame": ("color(242)", "dim", "dim"),
    "bold": ("bold", "bold", "bold"),
    "underline": ("underline", "underline", "underline"),
    "reverse": ("reverse", "reverse", "reverse"),
    "lit": ("bold color(231) on color(238)", "bold reverse", "bold reverse"),
    "alarm": ("bold color(231) on color(160)", "bold white on red", "bold reverse"),
    "pointer": ("bold color(170)", "bold magenta", "bold"),
    # Yellow is for the agent and for what has just changed, and for nothing else.
    "agent": ("bold color(16) on color(220)", "black on yellow", "bold reverse"),
    "changed": ("bold color(220) on color(234)", "bold yellow on black", "bold underline"),
    "change": ("color(178)", "yellow", "bold"),
    "target": ("color(33)", "cyan", "none"),
    "error": ("color(166)", "magenta", "none"),
    "reward": ("color(35)", "green", "none"),
    "measure": ("color(73)", "none", "none"),
    "danger": ("bold color(196)", "bold red", "bold"),
    # Tiles, and what is drawn on them.
    "fresh0": ("color(246) on color(236)", "dim", "none"),
    "fresh1": ("color(246) on color(237)", "dim", "none"),
    "goal": ("bold color(231) on color(28)", "black on green", "bold"),
    "hazard": ("color(217) on color(52)", "white on red", "none"),
    "wall": ("color(245)", "none", "none"),
    "bright": ("bold color(231)", "bold", "bold"),
    "marker": ("bold color(220)", "bold yellow", "bold"),
}
HEAT = (17, 19, 25, 31, 37)  # dark to light
BASIC_HEAT = ("white on blue",) * 2 + ("black on cyan",) * 2 + ("black on white",)
SHADES = " .░▒▓"  # in place of heat, where there are no colours
for level, colour in enumerate(HEAT):
    text = (250, 251, 252, 254, 16)[level]
    INKS[f"heat{level}"] = (f"color({text}) on color({colour})", BASIC_HEAT[level], "none")
    INKS[f"swatch{level}"] = (f"color({colour})", BASIC_HEAT[level].rpartition(" ")[2], "none")
LINES = (32, 166, 35, 169, 142, 99, 244, 37, 203, 130)
BASIC_LINES = ("cyan", "red", "green", "magenta", "yellow", "blue")
for index, colour in enumerate(LINES):
    INKS[f"line{index}"] = (f"color({colour})", BASIC_LINES[index % len(BASIC_LINES)], "none")

WORDS = {"α": "alpha", "γ": "gamma", "ε": "eps", "δ": "delta", "λ": "lambda", "π": "pi"}
WORDS |= {"ρ": "rho"}
WORDS |= {"Σ": "sum", "…": "...", "≤": "<=", "≥": ">=", "±": "+/-", " ← ": " <- ", " → ": " -> "}
WORDS |= {"· ": "- ", "·": "*", "∞": "inf", "²": "^2", "ⁿ": "^n"}
LIKENESSES = {
    "^": "↑▲",
    ">": "→▶▸›≥",
    "v": "↓▼",
    "<": "←◀‹≤",
    "/": "↗↙",
    "\\": "↘↖",
    "-": "─−–—↔╴╶╸╺",
    "|": "│┃↕▏▕▎▊▌▐",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼┝┕┯┏┓┗┛✛±",
    "#": "█▇▆▉■",
    "%": "▓",
    "=": "▅▄▀▒━",
    "_": "▁▂▃",
    ":": "░┊•",
    ".": "·…┄",
    "*": "★●◆",
    "o": "○∘◇↺",
    "x": "×",
    "X": "✗",
    "'": "′’▔",
    "~": "≈↝",
    "!": "≠",
    "8": "∞",
    "a": "α",
    "d": "δ",
    "e": "ε",
    "g": "γ",
    "l": "λ",
    "p": "π",
    "r": "ρ",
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
