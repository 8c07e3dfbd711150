"""The panel that holds the world, with its legend."""

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.glyphs import TILE_GLYPHS
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.board import Camera, draw_board
from tdtui.ui.panels.layers import Heat
from tdtui.ui.panels.states import draw_states


def draw_world(canvas: Canvas, snapshot: Snapshot, camera: Camera) -> None:
    lane = snapshot.lane
    heat = Heat(lane, snapshot.view.layer)
    inside = canvas.framed(heat.layer.title, _where(lane, heat))
    if not lane.sweep and not _where(lane, heat):
        canvas.right(0, f" seed {lane.settings.seed} ", "dim", margin=2)
    elif not lane.sweep:
        canvas.right(canvas.height - 1, f" seed {lane.settings.seed} ", "dim", margin=2)
    draw_picture(inside.part(0, 0, inside.width, inside.height - 1), snapshot, lane, heat, camera)
    unexplored = heat.name == "policy" and lane.world.board and not snapshot.step
    heated = (canvas.terminal.colours or heat.name not in ("policy", "q")) and not unexplored
    x = heat.legend(inside, inside.height - 1) if heated else -1
    for glyph, (meaning, ink) in (_cast(lane) if unexplored else _keys(lane, heat)).items():
        if x + len(glyph + meaning) + 2 <= inside.width:
            inside.put(x + 1, inside.height - 1, glyph, ink)
            x = inside.write(x + 1 + len(glyph), inside.height - 1, f" {meaning}", "dim") + 1


def draw_picture(
    canvas: Canvas, snapshot: Snapshot, lane: Lane, heat: Heat, camera: Camera
) -> None:
    if lane.world.board:
        draw_board(canvas, lane, heat, camera, snapshot.view.cursor)
    else:
        draw_states(canvas, lane, heat, snapshot.view.cursor)


def _where(lane: Lane, heat: Heat) -> str:
    board = lane.world.board
    if board and not board.axes and board.depth > 1:
        return board.sheets[lane.focus % board.depth]
    return "above, and learned below" if heat.name == "exact" and board else ""


def _cast(lane: Lane) -> dict[str, Phrase]:
    """What is on a map before anything has happened."""
    board = lane.world.board
    assert board
    near = "".join(board.rows[row] for row in lane.cells.rows)
    present = {role for tile, role in board.roles.items() if tile in near} - {"floor", "start"}
    tiles = {glyph: (role, ink) for role, (glyph, ink) in TILE_GLYPHS.items() if role in present}
    return {"@": ("agent", "agent"), **tiles, "+": ("all actions tied", "")}


def _keys(lane: Lane, heat: Heat) -> dict[str, Phrase]:
    keys = {}
    board = lane.world.board
    if board and board.axes:
        return {name[0].upper(): (name, "bold") for name in lane.world.actions[0]}
    arrows = board and not lane.predicts and heat.name in ("policy", "q")
    if arrows and lane.truth and lane.truth.answer:
        keys = {"≠": ("not optimal", "alarm"), "_": ("best path", "")}
    if arrows and lane.path and lane.path.ending != "tie":
        keys["→"] = "greedy path", "path"
    if lane.explanation and lane.explanation.touched:
        keys["▓"] = "its reach", "trail"
    keys["◆"] = "changed" if lane.sweep else "updated", "trail"
    return keys if lane.sweep else keys | {"◇": ("learned from", "trail"), "•": ("trail", "trail")}
