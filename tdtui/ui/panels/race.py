"""Several learners, each with its own picture of the world."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief
from tdtui.drawing.plots import MARKS
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane
from tdtui.settings import differences, varied
from tdtui.ui.panels.board import Camera
from tdtui.ui.panels.cursor import Lanes, chain
from tdtui.ui.panels.layers import Heat
from tdtui.ui.panels.reward import moving_average, pays_the_same
from tdtui.ui.panels.world import draw_picture


def lane_labels(snapshot: Snapshot) -> list[str]:
    """Each learner's algorithm, and the settings in which it differs from the others."""
    settings = [lane.settings for lane in snapshot.lanes]
    names = [name for lane in snapshot.lanes for name in lane.adjustable]
    if "epsilon_decay" in varied(settings):  # then ε differs too, and changes all the time
        names = [name for name in names if name != "epsilon"]
    settings = [each.changed({"epsilon": f"{each.epsilon:.3g}"}) for each in settings]
    titles, phrases = [lane.title for lane in snapshot.lanes], differences(settings, names)
    if len(set(titles)) == 1 and phrases[0]:
        return [" ".join(own) for own in phrases]
    return [" ".join([title, *own]) for title, own in zip(titles, phrases, strict=True)]


def lanes_across(width: int, snapshot: Snapshot) -> int:
    world, lanes = snapshot.lane.world, len(snapshot.lanes)
    needed = 2 * world.board.width + 2 if world.board else 5 * len(chain(world)) or 30
    return lanes if width // lanes >= min(needed, 40) else 2


def draw_lanes(canvas: Canvas, snapshot: Snapshot, cameras: list[Camera]) -> None:
    across = lanes_across(canvas.width, snapshot)
    width, height = canvas.width // across, canvas.height // -(-len(snapshot.lanes) // across)
    for index, (lane, label) in enumerate(zip(snapshot.lanes, lane_labels(snapshot), strict=True)):
        panel = canvas.part(index % across * width, index // across * height, width, height)
        panel.tag(Lanes(index))
        panel.framed("")
        chosen = index == snapshot.view.lane
        title = f"{'▶' if chosen else ' '}{MARKS[index]} {label} "
        panel.part(1, 0, width - 2, 1).write(0, 0, title, f"line{index} bold")
        score = f" {_score(snapshot, lane)} "
        episode = f" episode {lane.episodes + 1:,} "
        panel.write(1, height - 1, score)
        if len(score + episode) <= width - 2:
            panel.right(height - 1, episode, "dim", margin=1)
        heat = Heat(lane, snapshot.view.layer)
        draw_picture(panel.part(1, 1, width - 2, height - 2), snapshot, lane, heat, cameras[index])


def _score(snapshot: Snapshot, lane: Lane) -> str:
    assert lane.progress
    if lane.accuracy:
        return f"RMS error {brief(lane.accuracy.rms[-1])}"
    if pays_the_same(snapshot) and lane.path and lane.path.ending == "goal":
        return f"path of {len(lane.path.moves):,}"
    return f"avg {moving_average(lane.progress)}"
