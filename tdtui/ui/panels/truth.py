"""The true answer, beside what has been learned."""

import numpy as np

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, count
from tdtui.planning.paths import Path
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Accuracy
from tdtui.ui.panels.curves import draw_errors
from tdtui.ui.panels.sparks import draw_bars

ENDINGS = {
    "circle": "circles",
    "fall": "falls",
    "tie": "none yet",
    "far": "very long",
}


def draw_truth(canvas: Canvas, snapshot: Snapshot) -> None:
    lane = snapshot.lane
    truth, accuracy, state = lane.truth, lane.accuracy, lane.focus
    inside = canvas.framed(
        "True answer", "this policy's values" if lane.predicts else "the optimum"
    )
    if truth is None or truth.answer is None or accuracy is None:
        inside.paragraph(0, truth.excuse if truth else "")
        return
    inside.line(
        0,
        0,
        (f"{lane.world.state_name(state)}: ", ""),
        ("learned ", "dim"),
        (brief(lane.cells.value(state) * lane.world.live[state]), "bold"),
        ("  exact ", "dim"),
        (brief(truth.answer.v[state]), "bold"),
        ("  ε-best " if truth.aim else "", "dim"),
        (brief(truth.aim.v[state]) if truth.aim else "", "bold"),
    )
    y = 1
    if lane.path and accuracy.best_path and inside.height > 2:
        underlined = " (underlined)" * bool(lane.world.board)
        luck = "Path: " if lane.world.deterministic else "With luck: "
        paths = f"{luck}{_length(lane.path)}; best{underlined} {_length(accuracy.best_path)}"
        y = inside.paragraph(y, paths)
    if truth.aim and inside.height > 5:
        y = inside.paragraph(
            y,
            f"{lane.title} aims at ε-best, the most it can get while exploring at ε "
            f"{truth.aim_epsilon:g}: a safer, longer path is no mistake.",
            "dim",
        )
    _draw_error(inside.part(0, y, inside.width, inside.height - y), snapshot, accuracy)


def _length(path: Path) -> str:
    return ENDINGS.get(path.ending, f"{len(path.moves):,} steps")


def _draw_error(canvas: Canvas, snapshot: Snapshot, accuracy: Accuracy) -> None:
    now = "≈" * accuracy.sampled + brief(accuracy.rms[-1])
    canvas.line(0, 0, ("RMS error ", "dim"), (now, "bold"))
    if len(accuracy.rms) < 2:
        return
    if canvas.height >= 6:
        draw_errors(canvas.part(0, 1, canvas.width, canvas.height - 1), snapshot)
        return
    span = f"{count(accuracy.steps[-1])} steps, log x"
    tall = canvas.height >= 4
    area = (
        canvas.part(0, 1, canvas.width, canvas.height - 1) if tall else canvas.part(19, 0, 999, 3)
    )
    if canvas.height > 1:
        canvas.write(20 * tall, int(not tall), span, "dim")
    columns = np.linspace(0, len(accuracy.rms) - 1, max(area.width, 1)).round().astype(int)
    draw_bars(area, accuracy.rms[columns], 0, np.nanmax(accuracy.rms, initial=0))
