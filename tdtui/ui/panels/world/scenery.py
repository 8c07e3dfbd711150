"""The tiles of a map that are not just floor, each with what it pays."""

import re

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import TILE_GLYPHS, exit_ink
from tdtui.drawing.numbers import signed
from tdtui.session.view.pseudocode import Stage
from tdtui.ui.panels.world.grid_view import GridView
from tdtui.worlds.world import GOAL

FLOOR = ".F"


def draw_scenery(grid: GridView) -> None:
    board, live = grid.board, grid.lane.world.live
    is_scenery = grid.lane.world.likely_scenery
    named = re.split(r"\W+", board.sheets[grid.sheet])  # such as where Taxi's passenger waits
    for row in grid.rows:
        first = board.state(row, 0, grid.sheet)
        for column in grid.columns:
            tile, state = board.rows[row][column], first + column * board.depth
            if tile in board.exits:
                _draw_exit(grid, grid.cells_at(row, column), board.exits[tile], state)
            elif not live[state] or (is_scenery[state] and state in grid.heat.cold):
                _draw_tile(grid, grid.cells_at(row, column), tile, state)
            elif tile in named:
                grid.mark(state, tile, "goal")
            elif tile not in FLOOR:
                grid.mark(state, tile, "bright")
            if row * board.width + column in board.fences:
                _draw_fence(grid, row, column)
        _name_the_cliff(grid, row)


def _draw_tile(grid: GridView, cell: Canvas, tile: str, state: int) -> None:
    role = grid.board.roles[tile]
    glyph, ink = TILE_GLYPHS[role]
    cell.fill(glyph if role == "wall" else " ", ink)
    if role in ("floor", "start"):  # it cannot be reached
        cell.put(grid.centre, grid.arrow_row, glyph, ink)
    if role not in ("goal", "hole"):
        return

    rewards = grid.lane.world.tile_rewards
    pay = signed(rewards[tile]) if tile in rewards else ""
    name = role if tile in "GH" and cell.width > 6 else tile
    told = grid.lane.explanation
    if state in grid.lane.falls:
        name = f"✗ {name}" if cell.width > len(name) + 2 else "✗"
    elif told and told.events & GOAL and told.landing == state and told.shows(Stage.OBSERVE):
        name = f"★ {name}" if cell.width > len(name) + 2 else "★"
    if cell.height > 1:
        top = min(grid.arrow_row, cell.height - 2)
        cell.put(grid.start_of(name), top, name, ink)
        if pay and len(f"pays {pay}") < cell.width:  # the other cells' numbers are values
            pay = f"pays {pay}"
        if len(pay) < cell.width:
            cell.put(grid.start_of(pay), top + 1, pay, ink)
    else:
        text = f"{name} {pay}" if len(name + pay) + 2 <= cell.width else name
        cell.put(grid.start_of(text), 0, text, ink)


def _draw_exit(grid: GridView, cell: Canvas, reward: float, state: int) -> None:
    """What it pays and, since it is a state like any other, what has been learned of it."""
    ink, pay = exit_ink(reward), signed(reward)
    cell.fill(" ", ink)
    label = f"exit {pay}" if len(pay) + 6 < cell.width else pay
    if cell.height == 1 and not grid.heat.has_arrows and grid.lane.world.live[state]:
        label = grid.number(state)
    if len(label) > cell.width:
        label = label[0]
    cell.put(grid.start_of(label), grid.arrow_row, label, f"{ink} bold")
    if cell.height > 1 and grid.lane.world.live[state] and state not in grid.heat.cold:
        cell.put(grid.start_of(grid.number(state)), grid.number_row, grid.number(state), ink)


def _draw_fence(grid: GridView, row: int, column: int) -> None:
    cell = grid.cells_at(row, column, 2)
    for y in range(cell.height):
        cell.overlay(grid.pitch.across - 1, y, "┃", "bright")


def _name_the_cliff(grid: GridView, row: int) -> None:
    """Once for the longest stretch, clear of where the agent has just fallen."""
    board, kinds = grid.board, ""
    for column in grid.columns:
        is_cliff = board.roles[board.rows[row][column]] == "cliff"
        fallen = is_cliff and board.state(row, column, grid.sheet) in grid.lane.falls
        if fallen:
            cell = grid.cells_at(row, column)
            cell.fill(" ", "alarm")
            cell.put(grid.centre, grid.arrow_row, "✗", "alarm")
        kinds += board.rows[row][column] if is_cliff and not fallen else " "
    stretches = list(re.finditer(r"(\S)\1*", kinds))
    for stretch in stretches:
        area = grid.cells_at(row, grid.columns[stretch.start()], len(stretch[0]))
        if not area.terminal.colours:  # with a gap, to keep it off the number before it
            area.columns_from(min(1, area.width - 1)).fill(TILE_GLYPHS["cliff"][0], "hazard")
    if not stretches:
        return
    longest = max(stretches, key=lambda stretch: len(stretch[0]))
    area = grid.cells_at(row, grid.columns[longest.start()], len(longest[0]))
    reward = grid.lane.world.tile_rewards.get(longest[1])
    pay = "" if reward is None else signed(reward)
    names = [f" cliff {pay}, back to S ", f" cliff {pay} ", pay, longest[1]]
    if area.height > 1 and area.width >= 12:
        top = min(grid.arrow_row, area.height - 2)
        area.centre(top, names[1], "hazard bold")
        area.centre(top + 1, " back to S ", "hazard")
    else:
        area.centre(grid.arrow_row, next(n for n in names if len(n) <= area.width), "hazard bold")
