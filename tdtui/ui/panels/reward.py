"""Each episode's sum of rewards: the latest one by one, and the whole history as an average."""

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, count, fit, robust_range
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Progress
from tdtui.ui.panels.sparks import draw_bars

AVERAGED = 100  # episodes
MARGIN = 6


def moving_average(progress: Progress) -> str:
    return brief(progress.recent[-AVERAGED:].mean()) if len(progress.recent) else "–"


def draw_reward(canvas: Canvas, snapshot: Snapshot) -> None:
    lane, best = snapshot.lane, snapshot.best_return
    inside = canvas.framed("Reward", "" if best is None else f"best {brief(best)}")
    progress = lane.progress
    assert progress
    if not lane.episodes:
        inside.line(0, 0, ("so far ", "dim"), (brief(lane.total_reward), "bold"))
        inside.paragraph(1, "Each episode will add a bar: its sum of rewards.", "dim")
        return
    inside.line(0, 0, ("last ", "dim"), (brief(progress.recent[-1]), "bold"))
    inside.line(min(12, inside.width - 9), 0, ("avg ", "dim"), (moving_average(progress), "bold"))
    if inside.width >= 34:
        inside.write(23, 0, f"of last {min(AVERAGED, lane.episodes)}", "dim")

    columns, room = max(1, inside.width - MARGIN), inside.height - 1
    recent = progress.recent[-columns:]
    both = lane.episodes > len(recent) and room >= 4
    upper = room // 2 if both else room
    if both or lane.episodes == len(recent):
        edges = np.arange(lane.episodes - len(recent), lane.episodes + 1.0)
        label = f"last {len(recent)}" if both else "episodes"
        _draw_chart(inside.part(0, 1, inside.width, upper), recent, edges, progress, best, label)
    if lane.episodes > len(recent):
        area = inside.part(0, 1 + upper * both, inside.width, room - upper * both)
        if both and pays_the_same(snapshot):
            _draw_chart(
                area, *whole_history(progress, progress.lengths, columns), progress, None, "steps"
            )
        else:
            means, edges = whole_history(progress, progress.sums, columns)
            _draw_chart(area, means, edges, progress, best, f"all {count(lane.episodes)}")


def pays_the_same(snapshot: Snapshot) -> bool:
    """If every episode does, as in a maze, only their lengths show any progress."""
    means = [lane.progress.sums / lane.progress.counts for lane in snapshot.lanes if lane.progress]
    return len(set(np.concatenate(means).tolist())) == 1


def whole_history(progress: Progress, sums: Floats, columns: int) -> tuple[Floats, Floats]:
    """Means over equal stretches of episodes, and the episodes at their edges."""
    cuts = np.unique(np.linspace(0, len(sums), columns + 1).astype(int))[:-1]
    counts = np.add.reduceat(progress.counts, cuts)
    return np.add.reduceat(sums, cuts) / counts, np.r_[0, counts.cumsum()]


def _draw_chart(
    canvas: Canvas,
    values: Floats,
    edges: Floats,
    progress: Progress,
    best: float | None,
    label: str,
) -> None:
    low, high = robust_range(values)[0], max(values.max(), -np.inf if best is None else best)
    if low >= high:
        low = min(values.min(), high - max(1, abs(high) / 2))
    axis = canvas.height - 1
    area = canvas.part(MARGIN, 0, canvas.width, max(1, axis))
    if best == high:
        area.put(0, 0, "┄" * area.width, "frame")
    draw_bars(area, values, low, high)
    canvas.write(0, 0, _tick(high), "dim")
    if axis < 1:
        return
    canvas.write(0, axis, _tick(low), "dim")
    canvas.put(MARGIN, axis, "▔" * area.width, "frame")
    canvas.right(axis, f" {label}", "dim")
    for episode, title in progress.marks[-20:]:
        if episode >= edges[0]:
            x = min(int(np.searchsorted(edges, episode, "right")) - 1, area.width - 1)
            for y in range(area.height):
                area.put(x, y, "┊", "note")
            name = title.removesuffix("-learning")
            area.write(
                x + 1 if x + len(name) < area.width else max(0, x - len(name)), 0, name, "note"
            )
            canvas.put(MARGIN + x, axis, "▲" * (x < area.width - len(label) - 1), "note")


def _tick(value: float) -> str:
    text = brief(value) if len(brief(value)) < MARGIN else fit(value, MARGIN - 1)
    return text.rjust(MARGIN - 1)
