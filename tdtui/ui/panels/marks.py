"""What is drawn over the cells: paths, the agent, and what the last step did."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import arrow
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.grid_view import GridView
from tdtui.ui.panels.layers import Heat
from tdtui.worlds.world import GOAL, GUST, LULL, SLIPPED

REACH = "░▒▓█"


def draw_marks(grid: GridView, heat: Heat, cursor: int | None) -> None:
    lane, last = grid.lane, grid.height - 1
    two_lines = heat.name == "policy" and grid.height > 1 and grid.width > 3 and not grid.roomy
    middle = (grid.height - 1 - two_lines) // 2

    if heat.name in ("policy", "q") and lane.path and lane.path.ending != "tie":
        for state in lane.path.moves:
            if cell := grid.cell(state):
                cell.part(0, middle, cell.width, 1).tint("path")
    if heat.name in ("policy", "q") and lane.truth and lane.truth.answer and not lane.predicts:
        _draw_truth(grid, heat)
    for state, (glyph, ink) in corner_marks(lane, with_reach=grid.width > 2).items():
        if cell := grid.cell(state):
            cell.overlay(0, last, glyph, ink)
    for state in lane.falls:
        if cell := grid.cell(state):
            _stamp(cell, "✗", "alarm")
    told = lane.explanation
    if told and told.events & GOAL and (cell := grid.cell(told.landing)):
        _stamp(cell, "★", "agent")
    if lane.state is not None and (cell := grid.cell(lane.state)):
        label = agent_label(lane)[: 1 if grid.roomy and grid.width < 14 else grid.width]
        if heat.name == "policy" and not grid.roomy:
            cell.put(
                0,
                middle,
                label.rjust((cell.width + len(label) + 1) // 2).ljust(cell.width),
                "agent",
            )
        elif grid.roomy and heat.name in ("policy", "q"):
            cell.tint("agent")
            cell.put((cell.width - len(label)) // 2, middle, label, "agent")
        else:
            cell.tint("agent")
            cell.put(0, 0, "@", "agent")
    if cursor is not None and (cell := grid.cell(cursor)):
        cell.tint("cursor")
        cell.put(cell.width - 1, 0, "]", None)
        cell.put(0, 0, "[", None)


def agent_label(lane: Lane) -> str:
    events = lane.explanation.events if lane.explanation else 0
    upset = "↝" if events & SLIPPED else "≈" if events & (GUST | LULL) else ""
    names = lane.world.actions[lane.state or 0]
    going = arrow(names[lane.choice]) if lane.choice is not None and names[1:] else ""
    return f"{upset}@{going}"


def corner_marks(lane: Lane, with_reach: bool = True) -> dict[int, tuple[str, str]]:
    """By state. The later kinds matter more, and win."""
    marks = dict.fromkeys(lane.trail, ("•", "trail"))
    if lane.sweep:
        changed = lane.cells.states[lane.cells.visits > 0].tolist()
        return dict.fromkeys(changed, ("◆", "trail"))
    if told := lane.explanation:
        for state, weight in told.touched.items():
            if with_reach and weight > 0.01:
                marks[state] = REACH[min(int(weight * len(REACH)), len(REACH) - 1)], "trail"
        if told.update:
            if not told.move.terminated:
                marks[told.move.next_state] = "◇", "trail"
            marks[told.update.state] = "◆", "trail"
    return marks


def differs(lane: Lane, state: int) -> bool:
    """Does the greedy policy favour an action here that is not among the best?"""
    assert lane.truth and lane.truth.answer
    best = lane.truth.answer.best[lane.world.row(state)]
    return bool(lane.world.live[state]) and not best[lane.cells.favoured(state)].all()


def _draw_truth(grid: GridView, heat: Heat) -> None:
    lane, right = grid.lane, grid.width - 1
    best_path = lane.accuracy.best_path.moves if lane.accuracy and lane.accuracy.best_path else {}
    for row in grid.rows:
        for column in grid.columns:
            state = grid.board.state(row, column, grid.depth)
            cell = grid.cell(state)
            if cell and state in best_path:
                cell.underline(cell.height - 1)
            if cell and state not in heat.cold and differs(lane, state):
                cell.put(right * (grid.width > 2), 0, "≠", "alarm")


def _stamp(cell: Canvas, glyph: str, ink: str) -> None:
    for y in range(cell.height):
        cell.put(
            0,
            y,
            (glyph * (y == (cell.height - 1) // 2)).rjust(cell.width // 2 + 1).ljust(cell.width),
            ink,
        )
