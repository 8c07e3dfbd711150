"""A grid world: its cells, and the part of a large map that is in view."""

from dataclasses import dataclass

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import TILE_GLYPHS, arrows
from tdtui.drawing.numbers import fit
from tdtui.session.snapshot import Lane
from tdtui.ui.panels.cursor import States, shown_ranges
from tdtui.ui.panels.layers import Heat
from tdtui.ui.panels.marks import draw_marks
from tdtui.worlds.grid import MOVES

CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]  # for actions that are not moves


@dataclass
class Camera:
    """The first row and column in view. It moves only when the focus nears an edge."""

    row: int = 0
    column: int = 0


def draw_board(canvas: Canvas, lane: Lane, heat: Heat, camera: Camera, cursor: int | None) -> None:
    board = lane.world.board
    assert board
    if board.axes:
        _draw_table(canvas, lane, heat, cursor)
        return
    windy = any(board.wind)
    width, height = cell_size(canvas.width, canvas.height - windy, lane, heat.name)
    rows = min(board.height, max(1, (canvas.height - windy) // height))
    columns = min(board.width, max(1, canvas.width // width))
    row, column = board.place(lane.focus)
    camera.row = _follow(camera.row, row, rows, board.height)
    camera.column = _follow(camera.column, column, columns, board.width)
    left = max(0, canvas.width - columns * width) // 2
    top = max(0, canvas.height - windy - rows * height) // 2
    sheet = Sheet(
        canvas.part(left, top, columns * width, rows * height),
        lane,
        range(camera.row, camera.row + rows),
        range(camera.column, camera.column + columns),
        lane.focus % board.depth,
    )
    sheet.draw(heat, cursor)
    for i, wind in enumerate(board.wind[camera.column : camera.column + columns]):
        blowing = f"{'↑' if wind > 0 else '↓'}{abs(wind)}" if wind else ""
        canvas.put(left + i * width, top + rows * height, blowing.center(width), "good")


def cell_size(room_across: int, room_down: int, lane: Lane, layer: str) -> tuple[int, int]:
    board = lane.world.board
    assert board
    across, down = room_across // board.width, room_down // board.height
    if layer == "q" and (across < _q_width(lane) or down < 3):
        return _q_width(lane), 3
    if across < (2 if layer == "policy" else 4):
        across = 4 if layer == "policy" else 5
    height = max(1, min(down, (across + 1) // 2, 7))
    return min(across, {1: 6, 2: 8}.get(height, max(4 * height, _q_width(lane)))), height


def _q_width(lane: Lane) -> int:
    return 12 if lane.world.width <= 4 else 17


def _follow(first: int, focus: int, shown: int, total: int) -> int:
    margin = min(2, shown // 3)
    if not first + margin <= focus < first + shown - margin:
        first = focus - shown // 2
    return max(0, min(first, total - shown))


def _draw_table(canvas: Canvas, lane: Lane, heat: Heat, cursor: int | None) -> None:
    """Sheets side by side, with numbered rows and columns: Blackjack's policy."""
    board = lane.world.board
    assert board and board.axes
    rows, columns = shown_ranges(lane.world)
    row = min(max(board.place(lane.focus)[0], rows[0]), rows[-1])
    visible = min(len(rows), max(1, canvas.height - 2))
    rows = rows[max(0, min(row - rows[0] - visible // 2, len(rows) - visible)) :][:visible]
    across = max(1, (canvas.width - 3 - board.depth) // (board.depth * len(columns)))
    width = min(6, across if heat.name == "policy" else max(across, 4))
    sheets = range(board.depth) if width <= across else [lane.focus % board.depth]
    canvas.write(0, 0, board.axes[0].label, "dim")
    for y, number in enumerate(rows, start=2):
        canvas.write(0, y, f"{number:2}", "dim")
    for place, depth in enumerate(sheets):
        area = canvas.part(4 + place * (len(columns) * width + 1), 0, len(columns) * width, 99)
        label = f"{board.sheets[depth]}; {board.axes[1].label}"
        area.centre(0, label if len(label) <= area.width else board.sheets[depth], "bold")
        area.put(0, 1, "".join(f"{n}".center(width)[-width:] for n in columns), "dim")
        Sheet(area.part(0, 2, area.width, len(rows)), lane, rows, columns, depth).draw(heat, cursor)


class Sheet:
    """Some rows and columns of a board, filling a canvas."""

    def __init__(self, canvas: Canvas, lane: Lane, rows: range, columns: range, depth: int) -> None:
        assert lane.world.board
        self.canvas, self.lane, self.board = canvas, lane, lane.world.board
        self.rows, self.columns, self.depth = rows, columns, depth
        self.pitch = max(1, canvas.width // len(columns)), max(1, canvas.height // len(rows))
        wide = self.pitch[0] >= _q_width(lane) and self.pitch[1] >= 3
        self.width, self.height = self.pitch[0] - wide, self.pitch[1] - (wide and self.pitch[1] > 3)
        self.roomy = wide and not lane.predicts  # there is room for every action's value

    def draw(self, heat: Heat, cursor: int | None) -> None:
        self.canvas.tag(States(self.state_at))
        live, board = self.lane.world.live, self.board
        for y, row in enumerate(self.rows):
            for x, column in enumerate(self.columns):
                state, tile = board.state(row, column, self.depth), board.rows[row][column]
                if live[state]:
                    lines, ink = self.content(state, tile, heat), heat.ink(state)
                else:
                    lines, ink = self.scenery(tile)
                for dy, line in enumerate(lines):
                    self.canvas.put(x * self.pitch[0], y * self.pitch[1] + dy, line, ink)
                if row * board.width + column in board.fences:
                    for dy in range(self.height):
                        self.canvas.put(
                            (x + 1) * self.pitch[0] - 1, y * self.pitch[1] + dy, "┃", "bold"
                        )
        draw_marks(self, heat, cursor)

    def scenery(self, tile: str) -> tuple[list[str], str]:
        role = self.board.roles[tile]
        glyph, ink = TILE_GLYPHS[role]
        if role == "wall" or (role == "cliff" and not self.canvas.look.colours):
            return [glyph * self.width] * self.height, ink
        return self.centred([tile if role in ("goal", "hole") else glyph], " "), ink

    def content(self, state: int, tile: str, heat: Heat) -> list[str]:
        shaded = not self.canvas.look.colours and heat.name not in ("policy", "q")
        filler = heat.shade(state) if shaded else " "
        room = max(1, self.width - 1)
        if self.roomy and heat.name in ("policy", "q"):
            lines = self.action_values(state, filler)
        elif heat.name == "policy":
            blank = state in heat.cold and not heat.numbers[state]
            texts = [self.policy(state, heat), "" if blank else heat.text(state, room)]
            lines = self.centred(texts[: self.height if room > 2 else 1], filler)
        elif heat.name == "exact":
            texts = [heat.text(state, room), fit(self.lane.cells[state].value, min(room, 8))]
            lines = self.centred(texts[: self.height], filler)
        else:
            lines = self.centred([heat.text(state, room)], filler)
        if tile not in ".F" and self.width > 1:
            lines[0] = tile + lines[0][1:]
        return lines

    def policy(self, state: int, heat: Heat) -> str:
        names = self.lane.world.actions[state]
        if state in heat.cold and not self.lane.predicts:
            return "+"
        favoured = self.lane.cells[state].favoured
        if len(favoured) == len(names):
            return "+"
        return arrows([names[action] for action in favoured], max(1, self.width - 1))

    def action_values(self, state: int, filler: str) -> list[str]:
        """Each action's value on its own side of the cell, round the best ones' arrows."""
        cell, names = self.lane.cells[state], self.lane.world.actions[state]
        sides = dict(zip([name for name in names if name not in MOVES], CORNERS, strict=False))
        third = 5 if self.width < 16 else (self.width - 1) // 3
        lines = [filler * self.width] * self.height
        best = [names[action] for action in cell.favoured]
        texts = {(0, 0): "+" if len(best) == len(names) else arrows(best, self.width - 2 * third)}
        for name, value in zip(names, cell.q, strict=True):
            texts[sides.get(name) or MOVES[name]] = fit(value, third - (len(names) > 4))
        for (down, across), text in texts.items():
            y = (self.height - 1) // 2 + down * max(1, (self.height - 1) // 2)
            x = (across + 1) * (self.width - len(text)) // 2
            lines[y] = lines[y][:x] + text + lines[y][x + len(text) :]
        return lines

    def centred(self, texts: list[str], filler: str) -> list[str]:
        above = (self.height - len(texts)) // 2
        lines = [""] * above + texts + [""] * (self.height - above - len(texts))
        pad = " " if self.height > 1 else filler  # shading beside a number makes it hard to read
        return [
            (pad * ((self.width - len(text) + 1) // 2) + text).ljust(self.width, pad)[: self.width]
            if text
            else filler * self.width
            for text in lines
        ]

    def cell(self, state: int) -> Canvas | None:
        """A state's own part of the canvas, if it is in view."""
        row, column = self.board.place(state)
        if (
            row not in self.rows
            or column not in self.columns
            or state % self.board.depth != self.depth
        ):
            return None
        x, y = (column - self.columns[0]) * self.pitch[0], (row - self.rows[0]) * self.pitch[1]
        return self.canvas.part(x, y, self.width, self.height)

    def state_at(self, x: int, y: int) -> int:
        row = self.rows[0] + (y - self.canvas.top) // self.pitch[1]
        column = self.columns[0] + (x - self.canvas.left) // self.pitch[0]
        return self.board.state(row, column, self.depth)
