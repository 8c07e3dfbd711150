"""The panel that holds the world, with its scale above and its key below."""

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.glyphs import ARROWS, arrow
from tdtui.drawing.numbers import brief, percent, signed
from tdtui.learning.parts.model import Model
from tdtui.learning.parts.part import Part
from tdtui.learning.parts.returns import Visits
from tdtui.learning.parts.traces import Traces
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.world.board import Camera, draw_board, rows_taken
from tdtui.ui.panels.world.chain import CHAIN_ROWS, draw_chain
from tdtui.ui.panels.world.cursor import chain
from tdtui.ui.panels.world.grid_view import GridView
from tdtui.ui.panels.world.layers import Heat, layer_for
from tdtui.ui.panels.world.marks import Pointers, marks_of
from tdtui.ui.panels.world.network import draw_network, fitting_plan
from tdtui.ui.panels.world.scenery import FLOOR
from tdtui.ui.panels.world.sheets import action_keys, draw_sheets, rows_for_sheets
from tdtui.ui.panels.world.state_table import draw_own_picture, draw_state_table

REACH: dict[type[Part], str] = {Visits: "waiting", Traces: "traced", Model: "replayed"}
LEAST_FOR_A_NETWORK = 10  # rows that it may ask for, however few are offered
Key = tuple[str, str, str]  # a mark, its ink, and what it means


def rows_for_world(width: int, most: int, snapshot: Snapshot) -> int:
    """What the picture makes good use of, given this room. It may want more than `most`."""
    lane, board = snapshot.lane, snapshot.lane.world.board
    if board and board.axes:
        return rows_for_sheets(lane, most)
    if board:
        axis = 1 if most >= 18 else 0  # for the columns' numbers
        return rows_taken(width, most - axis, lane, layer_for(lane, snapshot.view.layer)) + axis
    if chain(lane.world):
        return max(CHAIN_ROWS, min(most, width // 5 + CHAIN_ROWS))
    if plan := fitting_plan(lane.world, width, max(most, LEAST_FOR_A_NETWORK)):
        return max(plan.rows, min(most, plan.rows + lane.world.most_actions + 1))
    return min(most, lane.world.states + 1) if not lane.picture else most


def draw_world(canvas: Canvas, snapshot: Snapshot, camera: Camera) -> None:
    lane = snapshot.lane
    heat = Heat(lane, snapshot.view.layer)
    is_chain = _fits_as_chain(canvas.width - 4, lane)
    is_a_network = fitting_plan(lane.world, canvas.width - 4, canvas.height - 2) is not None
    shows_no_policy = is_chain or is_a_network or lane.predicts
    title = "Values" if heat.has_arrows and shows_no_policy else heat.layer.title
    seed = "" if lane.sweep else f"seed {lane.settings.seed}"
    inside = canvas.framed(title)
    grid = draw_picture(inside, snapshot, lane, heat, camera)

    top = canvas.part(len(title) + 5, 0, canvas.width - len(title) - 7, 1)
    heading = _heading(top, lane, heat, grid, is_chain)
    if grid is None or grid.board.depth == 1:
        heading = top.fitting(heading, [])
    top.line(0, 0, *heading)
    keys = _keys(lane, heat, grid, is_a_network and not is_chain and heat.name != "q")
    bottom = canvas.part(2, canvas.height - 1, canvas.width - 4, 1)
    if top.length(heading) + len(seed) + 3 <= top.width:
        top.right(0, f" {seed} " if seed else "", "dim")
    elif seed:
        bottom.right(0, f" {seed} ", "dim")
        bottom = bottom.columns_from(0, bottom.width - len(seed) - 2)
    draw_key(bottom, keys)
    if grid:
        _draw_scroll_signs(canvas, grid)


def draw_picture(
    canvas: Canvas, snapshot: Snapshot, lane: Lane, heat: Heat, camera: Camera
) -> GridView | None:
    pointers = Pointers(snapshot.view.cursor, snapshot.page.state if snapshot.page else None)
    board = lane.world.board
    if board and not board.axes:
        return draw_board(canvas, lane, heat, camera, pointers)
    if board:
        draw_sheets(canvas, lane, heat, pointers)
    elif _fits_as_chain(canvas.width, lane):
        draw_chain(canvas, lane, heat, chain(lane.world), pointers)
    elif heat.name != "q" and (plan := fitting_plan(lane.world, canvas.width, canvas.height)):
        draw_network(canvas, lane, heat, plan, pointers)
    elif lane.picture.strip() and heat.name == "policy" and pointers.cursor is None:
        draw_own_picture(canvas, lane)
    else:
        draw_state_table(canvas, lane, heat, pointers)
    return None


def draw_key(canvas: Canvas, keys: list[Key]) -> None:
    x = 0
    for glyph, ink, meaning in keys:
        if x + len(glyph) + canvas.measure(meaning) + 3 <= canvas.width:
            canvas.put(x, 0, " ")
            canvas.put(x + 1, 0, glyph, ink)
            x = canvas.write(
                x + 1 + len(glyph), 0, f" {meaning} " if glyph else f"{meaning} ", "dim"
            )


def _fits_as_chain(width: int, lane: Lane) -> bool:
    return 0 < 2 * len(chain(lane.world)) <= width + 1


def _heading(
    canvas: Canvas, lane: Lane, heat: Heat, grid: GridView | None, is_chain: bool
) -> list[Phrase]:
    board = lane.world.board
    if board and board.axes and heat.name == "policy" and not lane.predicts:
        return [(f" ({board.axes[0].label}, {board.axes[1].label}, {board.sheets[-1]}) ", "dim")]
    if grid and board and board.depth > 1:
        words = f" {board.sheets[grid.sheet]} ".replace(",", " ,").split(" ")
        return [
            (word if word == "," else f" {word}", "goal" if word in board.roles else "")
            for word in words[1:]
        ]
    if is_chain and heat.shows_values:
        learned = "learned" if lane.predicts or lane.world.most_actions == 1 else "each action's Q"
        return [(" ● ", "bold"), (f"{learned}{'  ┄┄ true' if lane.true_values else ''} ", "dim")]
    return scale_key(canvas, heat)


def scale_key(canvas: Canvas, heat: Heat) -> list[Phrase]:
    coloured = bool(canvas.terminal.colours)
    if heat.low == heat.high or (heat.has_arrows and not coloured):
        return []
    return heat.legend(coloured)


def _keys(lane: Lane, heat: Heat, grid: GridView | None, is_a_network: bool) -> list[Key]:
    """The most needed first."""
    board = lane.world.board
    keys: list[Key] = []
    if heat.unit > 1:
        keys.append(("", "", f"numbers are in {brief(heat.unit)}s"))
    if grid and len(grid.columns) < grid.board.width:
        keys.append(
            ("", "", f"columns {grid.columns[0]}-{grid.columns[-1]} of {grid.board.width:,}")
        )
    if lane.state is not None:
        keys.append(("@", "changed", "agent"))
    if board and board.axes:
        return keys + action_keys(lane) + change_keys(lane)[:1]
    others = [name for name in lane.world.actions[lane.focus] if name not in (*ARROWS, "exit")]
    initials = [(arrow(name), "bold", name) for name in others if name[1:] and heat.has_arrows]
    if board and board.caption:  # without these, its picture means nothing
        keys, initials = [("", "", board.caption), *initials, *keys], []
    keys += (
        [*change_keys(lane)[:1], ("↺", "bold", "may stay")] if is_a_network else change_keys(lane)
    )
    if board and board.slip:
        keys.append(("", "", f"{percent(board.slip)} of moves slip"))
    if grid and heat.has_arrows and not lane.predicts:
        keys += initials
        if lane.truth and lane.truth.answer:
            keys += [("≠", "hazard", "not optimal"), ("_", "", "best path")]
        if lane.path and lane.path.ending != "tie":
            arrives = lane.path.ending in ("goal", "far")
            keys.append(("━▶", "bold", "greedy path" if arrives else "greedy path, so far"))
    if grid:
        keys += _tile_keys(lane, heat, grid)
    if grid and "•" in _glyphs(lane) and not heat.has_cold_cells:  # the two would look alike
        keys.append(("•", "", "trail"))
    return keys


def change_keys(lane: Lane) -> list[Key]:
    glyphs = _glyphs(lane)
    keys: list[Key] = []
    if "◆" in glyphs:
        keys.append(("◆", "change", "changed" if lane.sweep else "updated"))
    if "∘" in glyphs:
        assert lane.explanation
        method = lane.explanation.method
        keys += [("∘", "change", word) for part, word in REACH.items() if method.has(part)]
    return keys


def _glyphs(lane: Lane) -> set[str]:
    return {glyph for glyph, _ in marks_of(lane).values()}


def _tile_keys(lane: Lane, heat: Heat, grid: GridView) -> list[Key]:
    keys: list[Key] = []
    for tile, reward in lane.world.tile_rewards.items():
        if tile not in FLOOR and grid.board.roles[tile] == "floor":
            keys.append((tile, "bold", signed(reward)))
    if step_reward := next(filter(None, map(lane.world.tile_rewards.get, FLOOR)), None):
        keys.append(("", "", f"each step {signed(step_reward)}"))
    if heat.has_cold_cells and heat.has_arrows:
        keys.append(("·", "bold", "nothing learned yet"))
    if heat.has_arrows and not grid.pitch.roomy and grid.board.depth == 1:
        keys.append(("+", "bold", "any move" if lane.predicts else "tied"))
    if heat.name == "exact" and grid.height > 2:
        keys.append(("", "", "exact above, learned below"))
    return keys


def _draw_scroll_signs(canvas: Canvas, grid: GridView) -> None:
    """On the frame, where the map goes on."""
    middle = canvas.height // 2
    if grid.columns.start > 0:
        canvas.put(0, middle, "◀", "bold")
    if grid.columns.stop < grid.board.width:
        canvas.put(canvas.width - 1, middle, "▶", "bold")
    if grid.rows.start > 0:
        canvas.put(canvas.width - 1, 1, "▲", "bold")
    if grid.rows.stop < grid.board.height:
        canvas.put(canvas.width - 1, canvas.height - 2, "▼", "bold")
