"""Some rows and columns of a board, cell by cell."""

from functools import lru_cache

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import TILE_GLYPHS, arrows
from tdtui.drawing.numbers import fit
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.cursor import States
from tdtui.ui.panels.layers import Heat
from tdtui.worlds.grid import MOVES

CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]  # for actions that are not moves


def q_width(lane: Lane) -> int:
    return 12 if lane.world.width <= 4 else 17


class GridView:
    """Some rows and columns of a board, filling a canvas."""

    def __init__(self, canvas: Canvas, lane: Lane, rows: range, columns: range, depth: int) -> None:
        assert lane.world.board
        self.canvas, self.lane, self.board = canvas, lane, lane.world.board
        self.rows, self.columns, self.depth = rows, columns, depth
        self.pitch = max(1, canvas.width // len(columns)), max(1, canvas.height // len(rows))
        wide = self.pitch[0] >= q_width(lane) and self.pitch[1] >= 3
        self.width, self.height = self.pitch[0] - wide, self.pitch[1] - (wide and self.pitch[1] > 3)
        self.roomy = wide and not lane.predicts  # there is room for every action's value

    def draw(self, heat: Heat) -> None:
        self.canvas.tag(States(self.state_at))
        live, board, depth = self.lane.world.live, self.board, self.board.depth
        for y, row in enumerate(self.rows):
            first = board.state(row, self.columns[0], self.depth)
            for x, column in enumerate(self.columns):
                state, tile = first + x * depth, board.rows[row][column]
                if live[state]:
                    lines, ink = self.content(state, tile, heat), heat.ink(state)
                else:
                    lines, ink = self.scenery(tile)
                for dy, line in enumerate(lines):
                    self.canvas.put(x * self.pitch[0], y * self.pitch[1] + dy, line, ink)
                if board.fences and row * board.width + column in board.fences:
                    for dy in range(self.height):
                        self.canvas.put(
                            (x + 1) * self.pitch[0] - 1, y * self.pitch[1] + dy, "┃", "bold"
                        )

    def scenery(self, tile: str) -> tuple[list[str], str]:
        role = self.board.roles[tile]
        glyph, ink = TILE_GLYPHS[role]
        if role == "wall" or (role == "cliff" and not self.canvas.terminal.colours):
            return [glyph * self.width] * self.height, ink
        return self.centred([tile if role in ("goal", "hole") else glyph], " "), ink

    def content(self, state: int, tile: str, heat: Heat) -> list[str]:
        shaded = not self.canvas.terminal.colours and heat.name not in ("policy", "q")
        filler = heat.shade(state) if shaded else " "
        room = max(1, self.width - 1)
        if self.roomy and heat.name in ("policy", "q"):
            lines = self.action_values(state, filler)
        elif heat.name == "policy":
            texts = [self.policy(state, heat)]
            if self.height > 1 and room > 2:
                blank = state in heat.cold and not heat.numbers[state]
                texts.append("" if blank else heat.text(state, room))
            lines = self.centred(texts, filler)
        elif heat.name == "exact":
            texts = [heat.text(state, room), fit(self.lane.cells.value(state), min(room, 8))]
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
        favoured = self.lane.cells.favoured(state)
        if len(favoured) == len(names):
            return "+"
        return arrows([names[action] for action in favoured], max(1, self.width - 1))

    def action_values(self, state: int, filler: str) -> list[str]:
        """Each action's value on its own side of the cell, round the best ones' arrows."""
        cells, names = self.lane.cells, self.lane.world.actions[state]
        sides = dict(zip([name for name in names if name not in MOVES], CORNERS, strict=False))
        third = 5 if self.width < 16 else (self.width - 1) // 3
        lines = [filler * self.width] * self.height
        best = [names[action] for action in cells.favoured(state)]
        texts = {(0, 0): "+" if len(best) == len(names) else arrows(best, self.width - 2 * third)}
        for name, value in zip(names, cells.q[cells.row(state)].tolist(), strict=True):
            texts[sides.get(name) or MOVES[name]] = fit(value, third - (len(names) > 4))
        for (down, across), text in texts.items():
            y = (self.height - 1) // 2 + down * max(1, (self.height - 1) // 2)
            x = (across + 1) * (self.width - len(text)) // 2
            lines[y] = lines[y][:x] + text + lines[y][x + len(text) :]
        return lines

    def centred(self, texts: list[str], filler: str) -> list[str]:
        return list(_centred(tuple(texts), filler, self.width, self.height))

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


@lru_cache(maxsize=4096)
def _centred(texts: tuple[str, ...], filler: str, width: int, height: int) -> tuple[str, ...]:
    above = (height - len(texts)) // 2
    pad = " " if height > 1 else filler  # shading beside a number makes it hard to read
    return tuple(
        (pad * ((width - len(text) + 1) // 2) + text).ljust(width, pad)[:width]
        if text
        else filler * width
        for text in [""] * above + list(texts) + [""] * (height - above - len(texts))
    )
