"""A map: the size of its cells, and the part of a large one that is in view."""

from dataclasses import dataclass

from tdtui.drawing.canvas import Canvas
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.world.grid_view import CORNERS, GridView, Pitch
from tdtui.ui.panels.world.layers import Heat
from tdtui.ui.panels.world.marks import Pointers, draw_marks
from tdtui.ui.panels.world.scenery import draw_scenery
from tdtui.worlds.grid import MOVES

WIDEST = 22


@dataclass
class Camera:
    """The first row and column in view. It moves only when the focus nears an edge."""

    row: int = 0
    column: int = 0


def draw_board(
    canvas: Canvas, lane: Lane, heat: Heat, camera: Camera, pointers: Pointers
) -> GridView:
    board = lane.world.board
    assert board
    room_down = canvas.height - _wind_rows(lane)
    pitch = pitch_for(canvas.width, canvas.height, lane, heat.name)
    gap_across, gap_down = pitch.across - pitch.inside[0], pitch.down - pitch.inside[1]
    rows = min(len(lane.cells.rows), max(1, (room_down + gap_down) // pitch.down))
    columns = min(len(lane.cells.columns), max(1, (canvas.width + gap_across) // pitch.across))
    row, column = board.place(lane.focus)
    camera.row = _follow(camera.row, row, rows, lane.cells.rows)
    camera.column = _follow(camera.column, column, columns, lane.cells.columns)

    width, height = columns * pitch.across - gap_across, rows * pitch.down - gap_down
    left, top = max(0, canvas.width - width) // 2, max(0, room_down - height + 1) // 2
    window = (
        range(camera.row, camera.row + rows),
        range(camera.column, camera.column + columns),
        lane.focus % board.depth,
    )
    grid = GridView(canvas.part(left, top, width, height), lane, heat, pitch, window)
    grid.draw()
    draw_scenery(grid)
    draw_marks(grid, pointers)
    _draw_wind(canvas.part(left, top + height, width, 1), grid)
    if top and pitch.across > 3:
        _draw_axes(canvas, grid, left, top)
    return grid


def pitch_for(width: int, height: int, lane: Lane, layer: str) -> Pitch:
    """The largest cells with which the whole map fits, or else small ones."""
    board = lane.world.board
    assert board
    height -= _wind_rows(lane)
    least = 12 if lane.world.most_actions <= 4 else 17
    across, down = min((width + 1) // board.width, WIDEST), (height + 1) // board.height
    has_a_side_for_each = len(lane.world.action_names - MOVES.keys()) <= len(CORNERS)
    if layer in ("policy", "q") and not lane.predicts and has_a_side_for_each:
        if across >= least + 2 and down >= 4 and (layer == "q" or lane.world.most_actions <= 4):
            return Pitch(across, max(d for d in (4, 6, 8) if d <= min(down, across // 3 + 1)), True)
        if layer == "q":
            return Pitch(max(min(across, 16), least), 4 if down >= 4 else 3, True)

    across, down = width // board.width, height // board.height
    if across < (2 if layer == "policy" else 4):
        across = 4 if layer == "policy" else 5
    down = max(1, min(down, across // 2, 6))
    return Pitch(min(across, max(6, 4 * down + 2)), down)


def rows_taken(width: int, height: int, lane: Lane, layer: str) -> int:
    """By the whole map, with the cells that suit this much room."""
    assert lane.world.board
    pitch = pitch_for(width, height, lane, layer)
    gap = pitch.down - pitch.inside[1]
    return lane.world.board.height * pitch.down - gap + _wind_rows(lane)


def _wind_rows(lane: Lane) -> int:
    return 1 if lane.world.board and any(lane.world.board.wind) else 0


def _draw_axes(canvas: Canvas, grid: GridView, left: int, top: int) -> None:
    """The numbers that name a cell, where there is room for them."""
    for place, column in enumerate(grid.columns):
        x = left + place * grid.pitch.across + grid.start_of(str(column))
        canvas.put(x, top - 1, str(column) if len(str(column)) < grid.width else "", "frame")
    for place, row in enumerate(grid.rows if left > len(str(grid.rows[-1])) else []):
        y = top + place * grid.pitch.down + grid.arrow_row
        canvas.put(left - len(str(row)) - 1, y, str(row), "frame")


def _draw_wind(canvas: Canvas, grid: GridView) -> None:
    winds = grid.board.wind[grid.columns.start : grid.columns.stop]
    for place, wind in enumerate(winds):
        if wind:
            text = f"{'↑' if wind > 0 else '↓'}{abs(wind)}"
            canvas.put(place * grid.pitch.across + grid.start_of(text), 0, text, "dim")
    calm = next((place for place, wind in enumerate(winds) if wind), 0) * grid.pitch.across
    if calm >= 5:
        canvas.write(calm - 5, 0, "wind", "dim")


def _follow(first: int, focus: int, shown: int, known: range) -> int:
    margin = min(2, shown // 3)
    if not first + margin <= focus < first + shown - margin:
        first = focus - shown // 2
    return max(known.start, min(first, known.stop - shown))
