"""The lines above and below the panels: status, message and keys."""

import math
from collections.abc import Iterator
from itertools import product

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.numbers import brief
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane
from tdtui.session.view.pseudocode import Stage
from tdtui.settings import SETTINGS
from tdtui.ui.panels.program import words_on
from tdtui.ui.panels.step.sentences import sentences_for

SYMBOLS = {"temperature": "T", "policy": "π", "behaviour": "b"}  # in place of their labels
ALWAYS_SHOWN = 2  # the last keys of the footer
READABLE = 2  # steps a second at which a sentence on each can still be read


def draw_status(canvas: Canvas, snapshot: Snapshot, playing: bool, unsaved: bool) -> None:
    lane = snapshot.lane
    where = f"{snapshot.unit} {snapshot.step:,}"
    if lane.progress:
        where = f"episode {lane.episodes + 1:,}  {where}"
    warning = " NOT SAVED " if unsaved else ""
    state = "playing" if playing else "paused "
    room = canvas.width - len(where) - len(state) - len(warning) - 4
    title = "" if lane.batch else f" · {lane.title}"
    name = canvas.part(1, 0, max(8, room - canvas.measure(title) - 1), 1).write(
        0, 0, lane.world.name, "bold"
    )
    left = canvas.part(0, 0, room - 1, 1)
    settings = left.columns_from(left.write(1 + name, 0, title, "bold"))
    settings.line(0, 0, *settings.fitting(*_ways_to_list(lane)))
    canvas.put(room, 0, warning, "alarm")
    canvas.line(
        room + len(warning) + 1,
        0,
        (f"{where}  ", ""),
        (state, "reward bold" if playing else "bold"),
    )


def _ways_to_list(lane: Lane) -> Iterator[list[Phrase]]:
    """Its main settings, with less and less room."""
    values = lane.settings.as_shown()
    in_full = {name: x if isinstance(x, str) else brief(x) for name, x in values.items()}
    short = in_full | {name: brief(x) for name, x in lane.now.items() if not math.isnan(x)}
    in_full |= {
        name: f"{values[name]} = {short[name]}" for name in short if short[name] != in_full[name]
    }
    for count in range(len(lane.headline), -1, -1):
        for texts, gap in product((in_full, short), ("   ", "  ", " ")):
            yield [
                phrase
                for name in lane.headline[:count]
                for phrase in (
                    (f"{gap}{SYMBOLS.get(name, SETTINGS[name].label)} ", "dim"),
                    (texts[name], ""),
                )
            ]


def message(canvas: Canvas, snapshot: Snapshot, playing: bool, rows: int) -> list[Phrase]:
    """What is most worth saying now, as fully as fits in these rows."""
    lane, speed = snapshot.lane, snapshot.view.speed
    too_fast = playing and (speed is None or speed > READABLE)
    if lane.listing and (words := words_on(lane.listing)) and not too_fast:
        return words
    if lane.hint and not (lane.hint.fleeting and too_fast):
        return [(lane.hint.text, "bold")]
    told = lane.explanation
    sentences = [""] if too_fast or told is None else sentences_for(told, lane.world)
    if snapshot.step < snapshot.furthest:
        rewound = f"Rewound from step {snapshot.furthest:,}."
        branch = "Going on repeats it; a change starts a new branch, and the old one is kept."
        asides = [f"{rewound} {branch}", rewound]
    elif not sentences[0]:
        asides = [snapshot.remark or (lane.world.tip if told else "") or lane.world.about]
    elif told and told.stage is not Stage.DONE:
        asides = ["Press {key:line}.", ""]
    else:
        asides = [snapshot.remark if len(snapshot.lanes) == 1 else "", ""]
    choices = [[(f"{text} ", ""), (aside, "dim")] for aside in asides for text in sentences]
    return next((each for each in choices if len(canvas.wrapped(*each)) <= rows), choices[-1])


def draw_keys(canvas: Canvas, keys: list[tuple[str, str]]) -> None:
    """As many as fit, in order, and always the last ones."""
    keys = list(keys)
    while len(keys) > ALWAYS_SHOWN and sum(len(k + m) + 3 for k, m in keys) - 1 > canvas.width:
        del keys[-ALWAYS_SHOWN - 1]
    x = 1
    for key, meaning in keys:
        x = canvas.line(x, 0, (key, "bold"), (f" {meaning}", "dim")) + 2
