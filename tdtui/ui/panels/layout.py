"""Where each panel goes, for any size of terminal."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tdtui.drawing.canvas import Canvas
from tdtui.session.playback.snapshot import Snapshot
from tdtui.ui.keys import Keys
from tdtui.ui.panels.actions import draw_actions, rows_needed
from tdtui.ui.panels.bars import draw_keys, draw_status, message
from tdtui.ui.panels.board import Camera
from tdtui.ui.panels.cursor import chain
from tdtui.ui.panels.curves import draw_curves, has_curves
from tdtui.ui.panels.race import draw_lanes, lanes_across
from tdtui.ui.panels.reward import draw_reward
from tdtui.ui.panels.td_error import draw_td_error
from tdtui.ui.panels.truth import draw_truth
from tdtui.ui.panels.update import draw_update
from tdtui.ui.panels.world import draw_world

SMALLEST = 60, 16
UPDATE_WIDTH = 52


class Chrome(NamedTuple):
    """What the screen knows and the session does not."""

    playing: bool
    notice: str
    advice: str
    footer: list[tuple[str, str]]
    keys: Keys
    unsaved: bool = False


def draw_dashboard(
    canvas: Canvas, snapshot: Snapshot, chrome: Chrome, cameras: list[Camera]
) -> None:
    width, height = canvas.width, canvas.height
    if width < SMALLEST[0] or height < SMALLEST[1]:
        canvas.paragraph(0, f"The terminal is too small: {width}×{height}, and tdtui needs 60×16.")
        return
    text, ink = message(snapshot, chrome.notice, chrome.advice, chrome.playing)
    canvas.name_keys = chrome.keys.named_in
    text = canvas.name_keys(text)
    rows = 2 if height >= 24 and width < 160 else 1
    if snapshot.scene or chrome.notice or chrome.advice:  # these are never cut off
        rows = min(6, max(rows, len(canvas.part(0, 0, width - 2, 1).wrapped(text))))
    draw_status(canvas.part(0, 0, width, 1), snapshot, chrome.playing, chrome.unsaved)
    body = canvas.part(0, 1, width, height - 2 - rows)
    if len(snapshot.lanes) > 1:
        _draw_race(body, snapshot, cameras)
    else:
        _draw_single(body, snapshot, cameras[0])
    canvas.part(1, height - 1 - rows, width - 2, rows).paragraph(0, text, ink)
    draw_keys(canvas.part(0, height - 1, width, 1), chrome.footer)


def _side_width(canvas: Canvas) -> int:
    if canvas.width >= 200:
        return UPDATE_WIDTH
    return 24 if canvas.width < 76 else min(44, max(28, canvas.width // 4))


def _draw_single(canvas: Canvas, snapshot: Snapshot, camera: Camera) -> None:
    lane, height = snapshot.lane, canvas.height
    left = canvas.width - _side_width(canvas)
    below = _room_below(snapshot, left, height)
    draw_world(canvas.part(0, 0, left, height - below), snapshot, camera)

    side = canvas.part(left, 0, canvas.width, height)
    panels: list[Callable[[Canvas], None]] = []
    if lane.truth:
        panels.append(partial(draw_truth, snapshot=snapshot))
    if side.width >= UPDATE_WIDTH and height >= 44 and lane.progress:
        draw_update(side.part(0, height - 10, side.width, 10), lane)
        side = side.part(0, 0, side.width, height - 10)
    else:
        panels.append(partial(draw_update, lane=lane))
    if lane.progress:
        panels.append(partial(draw_curves, snapshot=snapshot, title="Learning curve"))
    panels = panels[: max(1, left // UPDATE_WIDTH)]
    for index, draw in enumerate(panels):
        start, stop = (left * i // len(panels) for i in (index, index + 1))
        draw(canvas.part(start, height - below, stop - start, below))
    _draw_side(side, snapshot, bool(lane.progress))


def _room_below(snapshot: Snapshot, width: int, height: int) -> int:
    """The rows under the world's panel: 9 hold a whole update, and 5 its numbers."""
    board = snapshot.lane.world.board
    if height < 17 or (board and height < 34 and (board.axes or snapshot.view.layer == "q")):
        return 5
    if height < 34:
        spare = height - board.height - any(board.wind) - 3 if board else 9
        return spare if 5 <= spare < 9 else 9  # a map that nearly fits is shown whole
    wanted = 12 if chain(snapshot.lane.world) else height
    if board and not board.axes:
        wanted = board.height * max(1, min(6, width // board.width // 2)) + 4
    return max(11, min(height - wanted, height // 2))


def _draw_side(canvas: Canvas, snapshot: Snapshot, with_reward: bool) -> None:
    lane, width, height = snapshot.lane, canvas.width, canvas.height
    error = 3 if height < (17 if with_reward else 11) else 5 if height < 34 else height // 8 * 2 + 1
    least_reward = with_reward * (4 if height < 17 else 5)
    actions = min(max(rows_needed(lane), 2) + 2, height - error - least_reward)
    draw_actions(canvas.part(0, 0, width, actions), snapshot)
    draw_td_error(canvas.part(0, actions, width, error if with_reward else height), lane)
    if with_reward:
        draw_reward(canvas.part(0, actions + error, width, height), snapshot)


def _draw_race(canvas: Canvas, snapshot: Snapshot, cameras: list[Camera]) -> None:
    width, height, lane = canvas.width, canvas.height, snapshot.lane
    stacked = lanes_across(width, snapshot) < len(snapshot.lanes)
    below = max(6, min(height // 2, 20))
    if lane.world.board:
        needed = (lane.world.board.height + any(lane.world.board.wind) + 2) * (1 + stacked)
        below = max(6, min(below, height - needed)) if needed < height - 5 else below
    draw_lanes(canvas.part(0, 0, width, height - below), snapshot, cameras)
    left = width - _side_width(canvas)
    chart = canvas.part(0, height - below, left, below)
    if left >= 2 * UPDATE_WIDTH or lane.truth or (snapshot.scene and not has_curves(snapshot)):
        beside = left // 2 * (left >= 2 * UPDATE_WIDTH)
        panel = chart.part(beside, 0, left, below)
        draw_truth(panel, snapshot) if lane.truth else draw_update(panel, lane)
        chart = chart.part(0, 0, beside, below)
    if chart.width:
        draw_curves(chart, snapshot, "Reward")
    _draw_side(canvas.part(left, height - below, width, below), snapshot, False)
