"""What is drawn over the cells: the greedy path, what the last step did, and the agent."""

from itertools import pairwise
from typing import NamedTuple

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.glyphs import ARROWHEADS, arrow
from tdtui.learning.update import Update
from tdtui.session.view.lane import Lane
from tdtui.session.view.pseudocode import Stage
from tdtui.ui.panels.world.grid_view import GridView
from tdtui.worlds.grid import MOVES
from tdtui.worlds.world import GUST, LULL, SLIPPED

FAINT = 0.02  # a smaller trace gets no mark


class Pointers(NamedTuple):
    cursor: int | None = None  # the user's
    lesson: int | None = None


def draw_marks(grid: GridView, pointers: Pointers) -> None:
    lane, heat = grid.lane, grid.heat
    if heat.has_arrows and lane.path and lane.path.ending != "tie":
        _draw_path(grid)
    for state, (glyph, ink) in marks_of(lane).items():
        grid.mark(state, glyph, ink)
    if heat.has_arrows and lane.truth and lane.truth.answer and not lane.predicts:
        _draw_truth(grid)
    if lane.state is not None:
        _draw_agent(grid, lane.state)
    if update := shown_update(lane):
        _draw_change(grid, update)
    if pointers.lesson is not None and (cell := grid.cell(pointers.lesson)):
        cell.tint("pointer reverse")
        _bracket(grid, cell, "▶", "◀")
    if pointers.cursor is not None and (cell := grid.cell(pointers.cursor)):
        cell.tint("reverse")
        _bracket(grid, cell, "[", "]")


def _bracket(grid: GridView, cell: Canvas, left: str, right: str) -> None:
    """Unless the corners hold numbers."""
    crowded = grid.pitch.roomy and grid.lane.world.most_actions > 4
    if not crowded and grid.width > 2 and (grid.heat.has_arrows or grid.height > 1):
        cell.put(0, 0, left, None)
        cell.put(cell.width - 1, 0, right, None)


def shown_update(lane: Lane) -> Update | None:
    told = lane.explanation
    return told.update if told and told.shows(Stage.UPDATE) else None


def marks_of(lane: Lane) -> dict[int, Phrase]:
    """By state. The later kinds matter more, and win."""
    if lane.sweep:
        return dict.fromkeys(lane.cells.states[lane.cells.visits > 0].tolist(), ("◆", "marker"))
    marks = dict.fromkeys(lane.trail, ("•", ""))
    told = lane.explanation
    if told and told.shows(Stage.DONE):
        marks |= {state: ("∘", "marker") for state, z in told.touched.items() if z > FAINT}
    if update := shown_update(lane):
        marks[update.state] = "◆", "marker"
    return marks


def agent_label(lane: Lane) -> str:
    told, upset = lane.explanation, ""
    if told and told.shows(Stage.ACT) and told.move.next_state == lane.state:
        if told.events & SLIPPED:
            upset = "↝"
        elif told.events & (GUST | LULL):
            upset = "≈"
    names = lane.world.actions[lane.state or 0]
    going = arrow(names[lane.choice]) if lane.choice is not None and len(names) > 1 else ""
    return f"{upset}@{going}"


def differs(lane: Lane, state: int) -> bool:
    """Does the greedy policy favour an action here that is not among the best?"""
    assert lane.truth and lane.truth.answer
    best = lane.truth.answer.best[lane.world.row(state)]
    return bool(lane.world.live[state]) and not best[lane.cells.favoured(state)].all()


def _draw_path(grid: GridView) -> None:
    """An arrowhead in each cell, joined to the next where no number is in the way."""
    lane, board = grid.lane, grid.board
    assert lane.path
    moves = {s: a for s, a in lane.path.moves.items() if grid.cell(s) and not lane.world.is_exit[s]}
    for state, following in pairwise(lane.path.moves):
        (row, column), (next_row, next_column) = board.place(state), board.place(following)
        side_by_side = row == next_row and abs(column - next_column) == 1
        if side_by_side and state in moves and following in moves and not grid.pitch.roomy:
            both = grid.cells_at(row, min(column, next_column), 2)
            for x in range(grid.centre + 1, grid.centre + grid.pitch.across):
                if both.char_at(x, grid.arrow_row) not in board.roles:  # a tile keeps its letter
                    both.overlay(x, grid.arrow_row, "━", "bright")
    for state, action in moves.items():
        name, cell = lane.world.actions[state][action], grid.cell(state)
        assert cell
        head = ARROWHEADS.get(name) or arrow(name)
        tied = len(lane.cells.favoured(state)) > 1
        if tied and grid.width > 2:  # the other arrows would crowd it
            cell.overlay(grid.centre - 1, grid.arrow_row, " ", "")
        cell.overlay(grid.centre, grid.arrow_row, head, "bright")
        if grid.pitch.roomy and name in ARROWHEADS:
            _draw_bridge(grid, state, name)


def _draw_bridge(grid: GridView, state: int, move: str) -> None:
    """Across the gap between roomy cells."""
    cell, (down, across) = grid.cell(state), MOVES[move]
    assert cell
    x, y = cell.left - grid.canvas.left, cell.top - grid.canvas.top
    if across and grid.margin:  # right beside a number it would pass for a minus sign
        grid.canvas.put(x + grid.width if across > 0 else x - 1, y + grid.arrow_row, "━", "bold")
    elif down and grid.pitch.down > grid.height:
        grid.canvas.put(x + grid.centre, y + grid.height if down > 0 else y - 1, "┃", "bold")


def _draw_agent(grid: GridView, state: int) -> None:
    cell, label = grid.cell(state), agent_label(grid.lane)
    if cell is None:
        return
    cell.tint("agent")
    if not grid.heat.has_arrows and grid.height == 1:  # its one row is the number's
        return
    row = cell.rows_from(grid.arrow_row, 1)
    if grid.pitch.roomy and grid.lane.world.live[state] and not grid.lane.world.is_exit[state]:
        edge = grid.margin + grid.side_width + 1
        row = row.columns_from(edge, grid.width - 2 * edge)
    if len(label) > row.width:
        label = label[label.index("@") :][: row.width]
    row.put(0, 0, label.center(row.width), "agent")


def _draw_change(grid: GridView, update: Update) -> None:
    """The number itself turns yellow, if it is the one that moved."""
    lane, state = grid.lane, update.state
    cell = grid.cell(state)
    if cell is None or not grid.heat.shows_values:
        return
    if state != lane.state:
        grid.mark(state, "◆", "marker")  # over any other mark
    if state != lane.state and grid.width == 2 and grid.heat.has_arrows:
        cell.overlay(0, grid.arrow_row, "◆", "marker")  # too narrow for the lesser marks
    if state in grid.heat.cold:
        return
    if grid.pitch.roomy and not lane.world.is_exit[state]:
        x, y, text = grid.action_places(state)[update.action]
        cell.put(x, y, text, "changed")
    elif state == lane.state:
        grid.mark(state, "◆", "")
    elif grid.has_numbers and update.new == lane.cells.value(state):
        text = grid.number(state)
        cell.put(grid.start_of(text), grid.number_row, text, "changed")


def _draw_truth(grid: GridView) -> None:
    lane = grid.lane
    best_path = lane.accuracy.best_path.moves if lane.accuracy and lane.accuracy.best_path else {}
    for row in grid.rows:
        for column in grid.columns:
            state = grid.board.state(row, column, grid.sheet)
            if state in best_path:
                grid.cells_at(row, column).underline(grid.height - 1)
            if state not in grid.heat.cold and differs(lane, state):
                if grid.width < 3:
                    grid.cells_at(row, column).put(0, 0, "≠", "hazard")
                grid.mark(state, "≠", "hazard")
