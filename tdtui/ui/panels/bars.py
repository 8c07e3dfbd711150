"""The lines above and below the panels: status, message and keys."""

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.numbers import brief
from tdtui.session.playback.snapshot import Snapshot
from tdtui.settings import SETTINGS

ALWAYS_SHOWN = 2  # the last keys of the footer


def draw_status(canvas: Canvas, snapshot: Snapshot, playing: bool, unsaved: bool) -> None:
    lane = snapshot.lane
    where = f"{snapshot.unit} {snapshot.step:,}"
    if lane.progress:
        where = f"episode {lane.episodes + 1:,}  {where}"
    warning = " NOT SAVED " if unsaved else ""
    state = "playing" if playing else "paused "
    room = canvas.width - len(where) - len(state) - len(warning) - 4
    title = f" · {lane.title}"
    name = canvas.part(1, 0, max(8, room - canvas.measure(title) - 1), 1).write(
        0, 0, lane.world.name, "bold"
    )
    left = canvas.part(0, 0, room, 1)
    x = left.write(1 + name, 0, title, "key") + 1
    settings = lane.settings.as_dict()
    for name_ in lane.headline:
        label, value = SETTINGS[name_].label, brief(settings[name_])
        if x + canvas.measure(f" {label} {value}") < room:
            x = left.line(x + 1, 0, (f"{label} ", "dim"), (value, "")) + (room > 60)
    canvas.put(room, 0, warning, "alarm")
    canvas.line(
        room + len(warning) + 1, 0, (f"{where}  ", ""), (state, "key" if playing else "note")
    )


def message(snapshot: Snapshot, notice: str, advice: str, playing: bool) -> Phrase:
    """The one thing that is most worth saying now."""
    lane, speed = snapshot.lane, snapshot.view.speed
    if notice or advice:
        return (notice, "note") if notice else (advice, "")
    if snapshot.scene:
        text, number, scenes = snapshot.scene
        onward = "{key:proceed} goes on" if number < scenes else "{key:lessons} for another lesson"
        return f"{text} ({number}/{scenes}; {onward})", ""
    if lane.hint and not (lane.hint.fleeting and playing and (speed is None or speed > 10)):
        return lane.hint.text, "note"
    if snapshot.step < snapshot.furthest:
        return (
            f"Rewound from step {snapshot.furthest:,}. Going on repeats what happened; "
            "a change starts a new branch, and the old one is kept.",
            "dim",
        )
    return snapshot.remark or lane.world.tip or lane.world.about, "dim"


def draw_keys(canvas: Canvas, keys: list[tuple[str, str]]) -> None:
    """As many as fit, in order, and always the last ones."""
    keys = list(keys)
    while len(keys) > ALWAYS_SHOWN and sum(len(k + m) + 3 for k, m in keys) - 1 > canvas.width:
        del keys[-ALWAYS_SHOWN - 1]
    x = 1
    for key, meaning in keys:
        x = canvas.line(x, 0, (key, "key"), (f" {meaning}", "")) + 2
