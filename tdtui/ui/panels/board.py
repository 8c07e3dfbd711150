"""A grid world: the size of its cells, and the part of a large map that is in view."""

from dataclasses import dataclass

from tdtui.drawing.canvas import Canvas
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.grid_view import GridView, q_width
from tdtui.ui.panels.layers import Heat
from tdtui.ui.panels.marks import draw_marks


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
    rows = min(len(lane.cells.rows), max(1, (canvas.height - windy) // height))
    columns = min(len(lane.cells.columns), max(1, canvas.width // width))
    row, column = board.place(lane.focus)
    camera.row = _follow(camera.row, row, rows, lane.cells.rows)
    camera.column = _follow(camera.column, column, columns, lane.cells.columns)
    left = max(0, canvas.width - columns * width) // 2
    top = max(0, canvas.height - windy - rows * height) // 2
    grid = GridView(
        canvas.part(left, top, columns * width, rows * height),
        lane,
        range(camera.row, camera.row + rows),
        range(camera.column, camera.column + columns),
        lane.focus % board.depth,
    )
    grid.draw(heat)
    draw_marks(grid, heat, cursor)
    for i, wind in enumerate(board.wind[camera.column : camera.column + columns]):
        blowing = f"{'↑' if wind > 0 else '↓'}{abs(wind)}" if wind else ""
        canvas.put(left + i * width, top + rows * height, blowing.center(width), "good")


def cell_size(room_across: int, room_down: int, lane: Lane, layer: str) -> tuple[int, int]:
    board = lane.world.board
    assert board
    across, down = room_across // board.width, room_down // board.height
    if layer == "q" and (across < q_width(lane) or down < 3):
        return q_width(lane), 3
    if across < (2 if layer == "policy" else 4):
        across = 4 if layer == "policy" else 5
    height = max(1, min(down, (across + 1) // 2, 7))
    return min(across, {1: 6, 2: 8}.get(height, max(4 * height, q_width(lane)))), height


def _follow(first: int, focus: int, shown: int, known: range) -> int:
    margin = min(2, shown // 3)
    if not first + margin <= focus < first + shown - margin:
        first = focus - shown // 2
    return max(known.start, min(first, known.stop - shown))


def _draw_table(canvas: Canvas, lane: Lane, heat: Heat, cursor: int | None) -> None:
    """Sheets side by side, with numbered rows and columns: Blackjack's policy."""
    board = lane.world.board
    assert board and board.axes
    rows, columns = board.shown()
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
        grid = GridView(area.part(0, 2, area.width, len(rows)), lane, rows, columns, depth)
        grid.draw(heat)
        draw_marks(grid, heat, cursor)
