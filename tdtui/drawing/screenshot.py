"""A screen of characters as an image, in the font that Matplotlib brings."""

from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

WIDTH, HEIGHT, MARGIN = 12, 24, 12  # of a cell, and round the screen
FONT_SIZE, BASELINE = 20, 19
INK, PAPER = "#dadada", "#121212"
BLOCKS = "▁▂▃▄▅▆▇█"

# Lines are drawn, so that they join. The digits are the widths of the arms, clockwise from the top.
LINES = {
    **dict(zip("─│╭╮╰╯", ["0101", "1010", "0110", "0011", "1100", "1001"], strict=True)),
    **dict(zip("├┤┬┴┼└", ["1110", "1011", "0111", "1101", "1111", "1100"], strict=True)),
    **dict(zip("━┃┏┓┗┛", ["0303", "3030", "0330", "0033", "3300", "3003"], strict=True)),
}
BRAILLE = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]  # each bit's dot

Rows = Sequence[Sequence[Segment]]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    colour: str


class Glyph(NamedTuple):
    x: int
    y: int  # of its baseline
    char: str
    colour: str
    bold: bool


def as_image(rows: Rows) -> Image.Image:
    image = Image.new("RGB", _size(rows), PAPER)
    draw = ImageDraw.Draw(image)
    for shape in _shapes(rows):
        if isinstance(shape, Box):
            right, bottom = shape.x + shape.width - 1, shape.y + shape.height - 1
            draw.rectangle([shape.x, shape.y, right, bottom], shape.colour)
        else:
            draw.text((shape.x, shape.y), shape.char, shape.colour, _font(shape.bold), anchor="ls")
    return image


def as_svg(rows: Rows) -> str:
    """Its text stays text, and it loads nothing from elsewhere."""
    width, height = _size(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="{FONT_SIZE}" '
        'shape-rendering="crispEdges">',
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
    ]
    shapes = list(_shapes(rows))
    for x, y, across, down, colour in (shape for shape in shapes if isinstance(shape, Box)):
        parts.append(f'<rect x="{x}" y="{y}" width="{across}" height="{down}" fill="{colour}"/>')
    for word in _words([shape for shape in shapes if isinstance(shape, Glyph)]):
        places, text = " ".join(str(glyph.x) for glyph in word), "".join(g.char for g in word)
        weight = ' font-weight="bold"' if word[0].bold else ""
        style = f'y="{word[0].y}" fill="{word[0].colour}"{weight}'
        parts.append(f'<text x="{places}" {style}>{escape(text)}</text>')
    return "\n".join([*parts, "</svg>\n"])


def _words(glyphs: list[Glyph]) -> list[list[Glyph]]:
    words: list[list[Glyph]] = []
    for glyph in glyphs:
        if words and words[-1][-1]._replace(char=glyph.char) == glyph._replace(x=glyph.x - WIDTH):
            words[-1].append(glyph)
        else:
            words.append([glyph])
    return words


def _size(rows: Rows) -> tuple[int, int]:
    columns = max(sum(segment.cell_length for segment in row) for row in rows)
    return columns * WIDTH + 2 * MARGIN, len(rows) * HEIGHT + 2 * MARGIN


def _shapes(rows: Rows) -> Iterator[Box | Glyph]:
    for line, row in enumerate(rows):
        x, y, marks = MARGIN, MARGIN + line * HEIGHT, list[Box | Glyph]()
        for segment in row:
            style, width = segment.style or Style(), segment.cell_length * WIDTH
            ink, paper = _hex(style.color, INK), _hex(style.bgcolor, PAPER)
            if style.reverse:
                ink, paper = paper, ink
            if paper != PAPER and width:
                yield Box(x, y, width, HEIGHT, paper)
            if style.underline and width:
                marks.append(Box(x, y + HEIGHT - 2, width, 1, ink))
            for char in segment.text:
                marks += _marks(char, x, y, ink, bool(style.bold))
                x += cell_len(char) * WIDTH
        yield from marks


def _marks(char: str, x: int, y: int, ink: str, bold: bool) -> Sequence[Box | Glyph]:
    if char in BLOCKS:
        height = HEIGHT * (BLOCKS.index(char) + 1) // 8
        return [Box(x, y + HEIGHT - height, WIDTH, height, ink)]
    if char in LINES:
        up, right, down, left = map(int, LINES[char])
        thick = max(up, right, down, left)
        across, along = WIDTH // 2 - thick // 2, HEIGHT // 2 - thick // 2
        arms = [
            Box(x + across, y, up, along + thick, ink),
            Box(x + across, y + along, WIDTH - across, right, ink),
            Box(x + across, y + along, down, HEIGHT - along, ink),
            Box(x, y + along, across + thick, left, ink),
        ]
        return [arm for arm in arms if arm.width and arm.height]
    if "⠀" <= char <= "⣿":
        dots = [dot for bit, dot in enumerate(BRAILLE) if ord(char) >> bit & 1]
        return [Box(x + 2 + 6 * column, y + 2 + 6 * row, 3, 3, ink) for column, row in dots]
    return [] if char.isspace() else [Glyph(x, y + BASELINE, char, ink, bold)]


def _hex(colour: Color | None, default: str) -> str:
    return default if colour is None or colour.is_default else colour.get_truecolor().hex


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"
    return ImageFont.truetype(str(Path(matplotlib.get_data_path(), "fonts/ttf", name)), FONT_SIZE)
