"""Some rows and columns of a board, cell by cell."""

from typing import NamedTuple

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import arrows
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.world.cursor import States
from tdtui.ui.panels.world.layers import Heat
from tdtui.worlds.grid import MOVES

CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]  # for actions that are not moves


class Pitch(NamedTuple):
    """From one cell to the next."""

    across: int
    down: int
    roomy: bool = False  # each action's value stands on its own side of the cell

    @property
    def inside(self) -> tuple[int, int]:
        """The cell's own width and height: large ones have gaps between them."""
        if self.roomy or (self.across >= 10 and self.down >= 4):
            return self.across - 1, self.down - 1 if self.down > 3 else self.down
        return self.across, self.down


class GridView:
    def __init__(
        self, canvas: Canvas, lane: Lane, heat: Heat, pitch: Pitch, window: tuple[range, range, int]
    ) -> None:
        """`window` is the rows, the columns and the sheet that are in view."""
        assert lane.world.board
        self.canvas, self.lane, self.heat, self.board = canvas, lane, heat, lane.world.board
        self.rows, self.columns, self.sheet = window
        self.pitch, (self.width, self.height) = pitch, pitch.inside
        self.has_numbers = not heat.has_arrows or (self.height > 1 and self.width > 3)

        # A number has a row to itself, and marks go on the arrow's row.
        self.centre = self.width // 2
        self.arrow_row = self.height // 2 if pitch.roomy else max(0, (self.height - 2) // 2)
        self.number_row = min(self.arrow_row + 1, self.height - 1)
        self.margin = 1 if self.width >= (17 if lane.world.most_actions <= 4 else 22) else 0
        self.side_width = min(6, (self.width - 2 * self.margin - 2) // 3)
        if lane.world.most_actions <= 4:  # then the middle only holds an arrow
            self.side_width = min(6, max(4, (self.width - 2 * self.margin - 4) // 2))
        if self.has_numbers:
            heat.fit_into(self.side_width if pitch.roomy else self.width - 1)

    def draw(self) -> None:
        """The cells that the agent can act in."""
        self.canvas.tag(States(self.state_at))
        live, board, heat = self.lane.world.live, self.board, self.heat
        shaded = not self.canvas.terminal.colours and not heat.has_arrows
        for y, row in enumerate(self.rows):
            first = board.state(row, self.columns[0], self.sheet)
            for x, column in enumerate(self.columns):
                state = first + x * board.depth
                if not live[state] or self.lane.world.is_exit[state]:
                    continue
                ink = f"fresh{(row + column) % 2}" if state in heat.cold else heat.ink(state)
                if self.lane.predicts and len(self.lane.cells.favoured(state)) == 1:
                    ink += " bright" if state in heat.cold else ""  # the policy is known already
                left, top = x * self.pitch.across, y * self.pitch.down
                lines = self._lines(state, heat.shade(state) if shaded else " ")
                for down, line in enumerate(lines):
                    self.canvas.put(left, top + down, line, ink)
                if self.pitch.roomy and state not in heat.cold:
                    self._draw_action_values(state, ink)

    def _lines(self, state: int, filler: str) -> list[str]:
        heat, lines = self.heat, [filler * self.width] * self.height
        if heat.has_arrows:
            lines[self.arrow_row] = self._centred(self._arrows(state), filler)
            if self.has_numbers and not self.pitch.roomy and state not in heat.cold:
                lines[self.number_row] = self._centred(self.number(state), filler)
            return lines
        lines[self.number_row] = self._centred(self.number(state), filler)
        if heat.name == "exact" and self.height > 2:
            learned = heat.spell(self.lane.cells.value(state), self.width - 1)
            lines[self.number_row + 1] = self._centred(learned, filler)
        return lines

    def number(self, state: int) -> str:
        return self.heat.text(state, max(1, self.width - 1))

    def start_of(self, text: str) -> int:
        """Centred, and off the first column, which parts it from the cell before."""
        return max(0, min(max(1, self.centre - len(text) // 2), self.width - len(text)))

    def _centred(self, text: str, filler: str) -> str:
        start = self.start_of(text)
        if filler == " ":
            return (" " * start + text).ljust(self.width)[: self.width]
        return (filler * (start - 1) + f" {text} ").ljust(self.width, filler)[: self.width]

    def _arrows(self, state: int) -> str:
        names, favoured = self.lane.world.actions[state], self.lane.cells.favoured(state)
        if len(favoured) == len(names) and (names[1:] or state in self.heat.cold):
            return "·" if state in self.heat.cold else "+"
        room = 1 if self.pitch.roomy and self.width < 15 else min(3, max(1, self.width - 2))
        return arrows([names[action] for action in favoured], room)

    def _draw_action_values(self, state: int, ink: str) -> None:
        favoured, cell = self.lane.cells.favoured(state), self.cell(state)
        assert cell
        places = self.action_places(state)
        for action, (x, y, text) in enumerate(places):
            best = action in favoured and len(favoured) < len(places)
            cell.put(x, y, text, f"{ink} bright" if best else ink)

    def action_places(self, state: int) -> list[tuple[int, int, str]]:
        """Where each action's value stands in a roomy cell, and its text."""
        cells, names = self.lane.cells, self.lane.world.actions[state]
        sides = dict(
            zip(sorted(self.lane.world.action_names - {*MOVES, "exit"}), CORNERS, strict=False)
        )
        margin, places = self.margin, []
        for name, value in zip(names, cells.q[cells.row(state)].tolist(), strict=True):
            down, across = sides.get(name) or MOVES[name]
            text = self.heat.spell(value, self.side_width)
            x = {-1: margin, 0: self.centre - len(text) // 2, 1: self.width - margin - len(text)}
            places.append((x[across], self.arrow_row * (1 + down), text))
        return places

    def mark(self, state: int, glyph: str, ink: str) -> None:
        """Where it touches no number, if the cell has such a place."""
        cell = self.cell(state)
        if cell is None or self.width < 3 or not (self.heat.has_arrows or self.height > 1):
            return
        if self.lane.world.is_exit[state]:  # its row is taken by what it pays
            is_clear = cell.char_at(0, 0) == cell.char_at(1, 0) == " "
            cell.overlay(0, 0, glyph if is_clear else "", ink)
        elif not self.pitch.roomy:
            cell.overlay(0, self.arrow_row, glyph, ink)
        elif self.lane.world.most_actions <= 4:
            cell.overlay(0, 0, glyph, ink)
        elif self.height > 3:  # the corners hold values too
            cell.overlay(self.centre - 2, 1, glyph, ink)
        elif self.lane.world.most_actions < 9:
            cell.overlay(self.centre - 1, 1, glyph, ink)

    def cell(self, state: int) -> Canvas | None:
        """A state's own part of the canvas, if it is in view."""
        row, column = self.board.place(state)
        if row in self.rows and column in self.columns and state % self.board.depth == self.sheet:
            return self.cells_at(row, column)
        return None

    def cells_at(self, row: int, column: int, count: int = 1) -> Canvas:
        x, y = column - self.columns[0], row - self.rows[0]
        width = (count - 1) * self.pitch.across + self.width
        return self.canvas.part(x * self.pitch.across, y * self.pitch.down, width, self.height)

    def state_at(self, x: int, y: int) -> int:
        row = self.rows[0] + (y - self.canvas.top) // self.pitch.down
        column = self.columns[0] + (x - self.canvas.left) // self.pitch.across
        return self.board.state(row, column, self.sheet)
