"""A board that is a table and not a map, such as Blackjack's: its sheets side by side."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import arrow
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.world.grid_view import GridView, Pitch
from tdtui.ui.panels.world.layers import Heat
from tdtui.ui.panels.world.marks import Pointers, draw_marks

ACTION_INKS = ("heat4", "heat1")  # two regions show a policy at a glance
MARGIN = 4
LEAST_ROWS = 10


def rows_for_sheets(lane: Lane, most: int) -> int:
    """Rows of twice the height have room for the values."""
    assert lane.world.board
    rows = len(lane.world.board.shown()[0])
    return 2 * rows + 2 if 2 * rows + 2 <= most else min(rows + 2, max(most, LEAST_ROWS + 2))


def draw_sheets(canvas: Canvas, lane: Lane, heat: Heat, pointers: Pointers) -> None:
    """Where not all rows fit, the last ones are kept: they are where the decisions lie."""
    board = lane.world.board
    assert board and board.axes
    rows, columns = board.shown()
    down = 2 if canvas.height >= 2 * len(rows) + 2 else 1
    first = max(rows.start, rows.stop - max(1, canvas.height - 2))
    if pointers.cursor is not None:
        first = max(rows.start, min(first, board.place(pointers.cursor)[0]))
    rows = range(first, rows.stop)[: max(1, canvas.height - 2)]

    across = max(1, (canvas.width - MARGIN - board.depth + 1) // (board.depth * len(columns)))
    pitch = Pitch(min(7, across if heat.name == "policy" else max(across, 4)), down)
    sheets = range(board.depth) if pitch.across <= across else [lane.focus % board.depth]
    canvas.write(0, 1, board.axes[0].label, "dim")
    for y, number in enumerate(rows):
        canvas.write(0, 2 + y * down, f"{number:3}", "dim")
    if lane.state is not None and (row := board.place(lane.state)[0]) not in rows:
        canvas.write(0, 0, f"@{row:2}", "agent")
    width = len(columns) * pitch.across
    gap = 1 if pitch.across < 3 else 2
    for place, sheet in enumerate(sheets):
        area = canvas.columns_from(MARGIN + place * (width + gap), width)
        name = [(board.sheets[sheet], "bold")]
        area.line(0, 0, *area.fitting([*name, (f"; {board.axes[1].label}:", "dim")], name))
        cells = area.rows_from(2, len(rows) * down)
        grid = GridView(cells, lane, heat, pitch, (rows, columns, sheet))
        for x, number in enumerate(columns):
            label = str(number)[-pitch.across + 1 :] if pitch.across > 2 else str(number)
            label = "T" if pitch.across < 3 and len(label) > 1 else label
            area.put(x * pitch.across + grid.start_of(label), 1, label, "dim")
        grid.draw()
        _tell_apart(grid)
        draw_marks(grid, pointers)


def _tell_apart(grid: GridView) -> None:
    """A state that has never occurred is left blank, since many never can."""
    lane = grid.lane
    unseen = set(lane.cells.states[lane.cells.visits == 0].tolist())
    for row in grid.rows:
        for column in grid.columns:
            state, cell = grid.board.state(row, column, grid.sheet), grid.cells_at(row, column)
            favoured = lane.cells.favoured(state)
            if state in unseen:
                cell.fill(" ", "")
            elif grid.heat.name == "policy" and not lane.predicts:
                cell.tint(ACTION_INKS[favoured[0] % 2] if len(favoured) == 1 else "fresh0")


def action_keys(lane: Lane) -> list[tuple[str, str, str]]:
    names = lane.world.actions[0]
    return [(arrow(name), ACTION_INKS[action % 2], name) for action, name in enumerate(names)]
