"""Where each panel goes, for any size of terminal. More room buys more explanation."""

from collections.abc import Callable
from typing import NamedTuple

from tdtui.drawing.canvas import Canvas
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.practice.card import Card
from tdtui.session.view.pseudocode import Stage, pseudocode
from tdtui.ui.panels.actions import draw_actions, rows_needed
from tdtui.ui.panels.batch import draw_batch
from tdtui.ui.panels.program import draw_listing, draw_output
from tdtui.ui.panels.progress import draw_progress
from tdtui.ui.panels.race import draw_lanes, rows_for_lanes
from tdtui.ui.panels.step.other_rules import draw_other_rules
from tdtui.ui.panels.step.pseudocode import draw_pseudocode
from tdtui.ui.panels.step.update import draw_update
from tdtui.ui.panels.symbols import draw_symbols
from tdtui.ui.panels.td_error import draw_td_error
from tdtui.ui.panels.truth import draw_truth
from tdtui.ui.panels.world.board import Camera, pitch_for
from tdtui.ui.panels.world.layers import layer_for
from tdtui.ui.panels.world.panel import draw_world, rows_for_world

READING_WIDTH = 52  # that a panel of words and arithmetic needs
Placed = dict[str, Canvas]  # by the names that a lesson can point at


class Panel(NamedTuple):
    name: str
    draw: Callable[[Canvas, Snapshot], None]
    least: int  # rows, with its frame
    usual: int
    most: int
    growth: int = 1  # rows at a time


SYMBOLS = Panel("symbols", draw_symbols, 5, 8, 14)


def draw_panels(
    canvas: Canvas, snapshot: Snapshot, cameras: list[Camera], card: Card | None = None
) -> Placed:
    """In practice, the question takes the place of the panels that would give it away."""
    if snapshot.lane.batch:
        return draw_batch(canvas, snapshot)
    explainers = [] if card else _explainers(snapshot, canvas.height)
    gauges = _gauges(snapshot, card)
    if len(snapshot.lanes) > 1:
        return _draw_race(canvas, snapshot, cameras, explainers, gauges)
    if _gains_from_the_whole_width(canvas, snapshot):
        return _draw_wide(canvas, snapshot, cameras[0], explainers, gauges)

    side = _side_width(canvas)
    if canvas.width >= 116 and canvas.height >= 30 and len(explainers) > 1:
        for panel in [each for each in explainers if each.name == "pseudocode"]:
            explainers.remove(panel)
            gauges, side = [panel._replace(least=panel.usual), *gauges], max(side, READING_WIDTH)
    left = canvas.columns_from(0, canvas.width - side)

    def world_rows(most: int) -> int:
        return rows_for_world(left.width - 4, most - 2, snapshot) + 2

    rows, below = _share_rows(left, world_rows, explainers)
    draw_world(left.rows_from(0, rows), snapshot, cameras[0])
    placed = {"world": left.rows_from(0, rows)} | _place(left.rows_from(rows), below, snapshot)
    return placed | _stack(canvas.columns_from(left.width), gauges, snapshot)


def _explainers(snapshot: Snapshot, height: int) -> list[Panel]:
    """What the user has asked for comes first."""
    lane, view, panels = snapshot.lane, snapshot.view, []
    if view.other_rules and lane.method:
        panels.append(Panel("other rules", draw_other_rules, 7, 10, 11))
    if view.pseudocode and lane.method:
        rows = len(pseudocode(lane.method, lane.settings)) + 2
        panels.append(Panel("pseudocode", draw_pseudocode, 8, rows, rows))
    if view.pseudocode and lane.listing:
        panels.append(Panel("code", draw_listing, 7, 12 if height >= 28 else 9, 22))
    if lane.truth:
        panels.append(Panel("truth", draw_truth, 5, 9, 16))
    usual = 12 if height >= 28 else 8 if lane.world.board else 9
    return [*panels, Panel("update", draw_update, 6, usual, 18)]


def _gauges(snapshot: Snapshot, card: Card | None) -> list[Panel]:
    lane, panels = snapshot.lane, []
    asks_for_a_chance = bool(card and card.question and card.question.kind == "chance")
    with_chances = not (card and asks_for_a_chance and card.typed is None)
    with_chances &= lane.listing is None or lane.predicts  # a program's are its own secret
    if lane.world.most_actions > 1 or not lane.predicts:
        rows = max(rows_needed(lane), 2) + 2

        def draw(canvas: Canvas, snapshot: Snapshot) -> None:
            draw_actions(canvas, snapshot, with_chances)

        panels.append(Panel("q-values", draw, min(rows, 4), min(rows, 6), rows))
    panels.append(Panel("td-error", draw_td_error, 3, 5, 11, growth=2))
    if lane.listing:
        panels.append(Panel("output", draw_output, 4, 5, 12))
    if lane.progress:
        panels.append(Panel("reward", draw_progress, 4, 9, 999, growth=3))
    return panels


def _side_width(canvas: Canvas) -> int:
    if canvas.width < 76:
        return 24
    return max(28, min(canvas.width - 76, canvas.width * 3 // 10, 60))


def _share_rows(
    canvas: Canvas, world_rows: Callable[[int], int], panels: list[Panel]
) -> tuple[int, list[list[Panel]]]:
    """The world's rows, and the columns of panels that fit under it."""
    if not panels:
        return canvas.height, []
    smallest, first = world_rows(0), panels[0]
    if smallest + first.least > canvas.height:  # it scrolls, whatever room it gets
        smallest = min(smallest, max(canvas.height * 3 // 5, canvas.height - first.usual))
    across = min(len(panels), max(1, canvas.width // READING_WIDTH))
    columns = [[panel] for panel in panels[:across]]
    if canvas.width // READING_WIDTH > across and first.draw is draw_update:
        columns.append([SYMBOLS])
    for panel in panels[across:]:
        shortest = min(columns, key=_usual_rows)
        if _usual_rows([*shortest, panel]) + max(smallest, canvas.height // 3) <= canvas.height:
            shortest.append(panel)

    usual = max(map(_usual_rows, columns))
    rows = max(smallest, min(world_rows(canvas.height - usual), canvas.height - usual))
    most = max(sum(panel.most for panel in column) for column in columns)
    rows = min(max(rows, canvas.height - most), max(3, canvas.height - first.least))
    return rows, columns


def _usual_rows(panels: list[Panel]) -> int:
    return sum(panel.usual for panel in panels)


def _place(canvas: Canvas, columns: list[list[Panel]], snapshot: Snapshot) -> Placed:
    placed: Placed = {}
    for index, panels in enumerate(columns):
        start, stop = (canvas.width * i // len(columns) for i in (index, index + 1))
        placed |= _stack(canvas.columns_from(start, stop - start), panels, snapshot)
    return placed


def _stack(canvas: Canvas, panels: list[Panel], snapshot: Snapshot) -> Placed:
    """Each gets its least, then in order its usual rows, and then they grow by turns."""
    panels = list(panels)
    while panels[1:] and sum(panel.least for panel in panels) > canvas.height:
        panels.pop()
    rows = [panel.least for panel in panels]
    for index, panel in enumerate(panels):
        rows[index] += max(0, min(panel.usual - panel.least, canvas.height - sum(rows)))
    for _ in range(canvas.height):
        for index, panel in reversed(list(enumerate(panels))):
            if (
                rows[index] + panel.growth <= panel.most
                and sum(rows) + panel.growth <= canvas.height
            ):
                rows[index] += panel.growth
    placed, y = {}, 0
    for panel, height in zip(panels, rows, strict=True):
        placed[panel.name] = canvas.rows_from(
            y, height if panel is not panels[-1] else canvas.height
        )
        if placed[panel.name].height >= 3:
            panel.draw(placed[panel.name], snapshot)
        y += height
    return placed


def _gains_from_the_whole_width(canvas: Canvas, snapshot: Snapshot) -> bool:
    """Only then does a wide map have room for every action's value."""
    lane = snapshot.lane
    is_large = canvas.width >= 3 * READING_WIDTH and canvas.height >= 32
    if lane.world.board is None or lane.world.board.axes or not is_large:
        return False
    layer, rows = layer_for(lane, snapshot.view.layer), canvas.height - 20
    beside, across = (
        pitch_for(width - 4, rows, lane, layer)
        for width in (canvas.width - _side_width(canvas), canvas.width)
    )
    fits_beside = beside.across * lane.world.board.width <= canvas.width - _side_width(canvas)
    return across.roomy and not (beside.roomy and fits_beside)


def _draw_wide(
    canvas: Canvas, snapshot: Snapshot, camera: Camera, explainers: list[Panel], gauges: list[Panel]
) -> Placed:
    below = max(18, min(_usual_rows(explainers[:2]), canvas.height // 2))
    rows = min(
        canvas.height - 18,
        rows_for_world(canvas.width - 4, canvas.height - below - 2, snapshot) + 2,
    )
    draw_world(canvas.rows_from(0, rows), snapshot, camera)
    rest, width = canvas.rows_from(rows), canvas.width * 2 // 5 if explainers else 0
    placed = {"world": canvas.rows_from(0, rows)}
    if explainers:
        placed |= _stack(rest.columns_from(0, width), explainers, snapshot)
    columns = [gauges[:2], gauges[2:]] if gauges[2:] else [gauges]
    if _usual_rows([*columns[0], SYMBOLS]) <= rest.height:
        columns[0].append(SYMBOLS)
    return placed | _place(rest.columns_from(width), columns, snapshot)


def _draw_race(
    canvas: Canvas,
    snapshot: Snapshot,
    cameras: list[Camera],
    explainers: list[Panel],
    gauges: list[Panel],
) -> Placed:
    """The chart matters most, unless the user is looking into a step."""
    below = 0 if canvas.height < 10 else max(6, min(canvas.height // 2, 12))
    rows = rows_for_lanes(canvas.width, canvas.height - below, snapshot)
    if rows > canvas.height - 6 or not below:
        rows = canvas.height - below
    draw_lanes(canvas.rows_from(0, rows), snapshot, cameras)

    *gauges, chart = gauges
    told = snapshot.lane.explanation
    in_a_step = len(explainers) > 1 or (told is not None and told.stage is not Stage.DONE)
    pointed_at = snapshot.page is not None and snapshot.page.panel == "update"
    too_early = max(lane.episodes for lane in snapshot.lanes) < 2
    panels = [chart, *explainers]
    if explainers and (in_a_step or pointed_at or too_early):
        panels = [explainers[0], chart]
    rest = canvas.rows_from(rows)
    left = rest.columns_from(0, rest.width - min(_side_width(canvas), 44))
    columns = [[panel] for panel in panels[: max(1, min(2, left.width // READING_WIDTH))]]
    placed = {"world": canvas.rows_from(0, rows)} | _place(left, columns, snapshot)
    return placed | _stack(rest.columns_from(left.width), gauges, snapshot)
