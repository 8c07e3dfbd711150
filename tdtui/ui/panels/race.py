"""Several learners, each with its own picture of the world."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief
from tdtui.drawing.plots import MARKS
from tdtui.session.playback.snapshot import Snapshot
from tdtui.settings import differences, varied
from tdtui.ui.panels.curves import curves_of, greedy_score, measure_of, shows_error
from tdtui.ui.panels.world.board import Camera
from tdtui.ui.panels.world.cursor import Lanes, chain
from tdtui.ui.panels.world.layers import Heat
from tdtui.ui.panels.world.panel import (
    change_keys,
    draw_key,
    draw_picture,
    rows_for_world,
    scale_key,
)


def lane_labels(snapshot: Snapshot) -> list[str]:
    """Each learner's algorithm, and the settings in which it differs from the others."""
    settings = [lane.settings for lane in snapshot.lanes]
    names = [name for lane in snapshot.lanes for name in lane.adjustable]
    if "epsilon_decay" in varied(settings):  # then ε differs too, and changes all the time
        names = [name for name in names if name != "epsilon"]
    settings = [
        each.changed({"epsilon": f"{each.epsilon:.3g}"}) if each.epsilon_decay < 1 else each
        for each in settings
    ]
    titles, phrases = [lane.title for lane in snapshot.lanes], differences(settings, names)
    if len(set(titles)) == 1 and phrases[0]:
        return [" ".join(own) for own in phrases]
    return [" ".join([title, *own]) for title, own in zip(titles, phrases, strict=True)]


def lanes_across(width: int, snapshot: Snapshot) -> int:
    world, lanes = snapshot.lane.world, len(snapshot.lanes)
    needed = 2 * world.board.width + 2 if world.board else 5 * len(chain(world)) or 30
    return lanes if width // lanes >= min(needed, 40) else 2


def rows_for_lanes(width: int, most: int, snapshot: Snapshot) -> int:
    across = lanes_across(width, snapshot)
    down = -(-len(snapshot.lanes) // across)
    return down * (rows_for_world(width // across - 2, most // down - 2, snapshot) + 2)


def draw_lanes(canvas: Canvas, snapshot: Snapshot, cameras: list[Camera]) -> None:
    across = lanes_across(canvas.width, snapshot)
    width, height = canvas.width // across, canvas.height // -(-len(snapshot.lanes) // across)
    scores = _scores(snapshot)
    heats = [Heat(lane, snapshot.view.layer) for lane in snapshot.lanes]
    for index, (lane, label) in enumerate(zip(snapshot.lanes, lane_labels(snapshot), strict=True)):
        panel = canvas.part(index % across * width, index // across * height, width, height)
        panel.tag(Lanes(index))
        panel.framed("")
        chosen = index == snapshot.view.lane
        title = f"{'▶' if chosen else ' '}{MARKS[index]} {label} "
        panel.part(1, 0, width - 2, 1).write(0, 0, title, f"line{index} bold")
        score = f" {scores[index]} "
        if greedy := greedy_score(lane, measure_of(snapshot)):
            score += f" greedy {greedy} " if len(score + greedy) + 11 <= width else ""
        episode = f" episode {lane.episodes + 1:,} "
        panel.write(1, height - 1, score)
        if len(score + episode) <= width - 2:
            panel.right(height - 1, episode, "dim", margin=1)
            between = panel.part(1 + len(score), height - 1, width - 2 - len(score + episode), 1)
            draw_key(between, change_keys(lane)[::-1])
        heat = heats[index]
        heat.scale_with(heats)
        draw_picture(panel.part(1, 1, width - 2, height - 2), snapshot, lane, heat, cameras[index])
        if chosen and lane.world.board and not lane.world.board.axes:
            top = panel.part(1 + panel.measure(title), 0, width - 2 - panel.measure(title), 1)
            top.line(0, 0, *top.fitting(scale_key(panel, heat), []))


def _scores(snapshot: Snapshot) -> list[str]:
    """Where each learner's curve ends."""
    if shows_error(snapshot) or snapshot.lane.truth:
        accuracies = [lane.accuracy for lane in snapshot.lanes]
        if all(accuracies):
            return [f"RMS error {brief(each.rms[-1])}" for each in accuracies if each]
    measure = measure_of(snapshot)
    return [
        f"{measure.title.lower()} {measure.spell(curve.means[-1]) if curve.window else '–'}"
        for curve in curves_of(snapshot, measure)
    ]
