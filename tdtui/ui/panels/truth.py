"""The true answer, beside what has been learned."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief
from tdtui.planning.paths import Path
from tdtui.session.playback.snapshot import Snapshot
from tdtui.ui.panels.curves import draw_errors, shows_error

ENDINGS = {
    "circle": "circles",
    "fall": "falls",
    "tie": "none yet",
    "far": "very long",
}
LEAST_CHART = 3  # rows


def draw_truth(canvas: Canvas, snapshot: Snapshot) -> None:
    lane = snapshot.lane
    truth, accuracy, state = lane.truth, lane.accuracy, lane.focus
    inside = canvas.framed(
        "True answer", "this policy's values" if lane.predicts else "the optimum"
    )
    if truth is None or truth.answer is None or accuracy is None:
        inside.paragraph(0, truth.excuse if truth else "")
        return
    learned = lane.cells.value(state) if lane.world.live[state] else 0.0
    values = [
        (f"{lane.world.state_name(state)}: ", ""),
        *[("learned ", "dim"), (brief(learned), "bold")],
        *[("  exact ", "dim"), (brief(truth.answer.v[state]), "bold")],
    ]
    if truth.aim:
        values += [("  ε-best ", "dim"), (brief(truth.aim.v[state]), "bold")]
    y = inside.prose(0, *values)
    if lane.path and accuracy.best_path and inside.height > y + 1:
        best = "best (underlined)" if lane.world.board else "best"
        luck = "Path" if lane.world.deterministic else "With luck"
        paths = f"{luck}: {_length(lane.path)}; {best} {_length(accuracy.best_path)}"
        y = inside.paragraph(y, paths)
    aim = (
        f"{lane.title} aims at ε-best, the most it can get while exploring at ε "
        f"{truth.aim_epsilon:g}: a safer, longer path is no mistake."
    )
    if truth.aim and y + len(inside.wrapped((aim, ""))) < inside.height:
        y = inside.paragraph(y, aim, "dim")
    about = "≈" if accuracy.sampled else ""
    inside.line(0, y, ("RMS error ", "dim"), (about + brief(accuracy.rms[-1]), "bold"))
    if inside.height > y + LEAST_CHART and not shows_error(snapshot):
        draw_errors(inside.rows_from(y + 1), snapshot)


def _length(path: Path) -> str:
    return ENDINGS.get(path.ending, f"{len(path.moves):,} steps")
