"""The values of one state's actions, each one's chance, and the one that is chosen."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import ARROWS, arrow
from tdtui.drawing.numbers import fit, percent
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.world.marks import shown_update

COLUMN = 7  # a number, and the gap before it
WIDE = 34  # with room for three columns of values


def rows_needed(lane: Lane) -> int:
    most = lane.world.most_actions
    return most + 1 if lane.predicts else most


def draw_actions(canvas: Canvas, snapshot: Snapshot, with_chances: bool = True) -> None:
    lane, state = snapshot.lane, snapshot.lane.focus
    title, name = "Policy" if lane.predicts else "Q-values", lane.world.state_name(state)
    inside = canvas.framed(title, f"in {name}", name, name[: max(1, canvas.width - 19)] + "…")
    if not lane.world.live[state]:
        inside.paragraph(0, "The agent never acts here, so no more reward is to come.", "dim")
        return
    if lane.predicts:
        _draw_value(inside, lane)
        inside = inside.rows_from(1)
    columns = _columns(lane, inside.width)
    chances = lane.cells.pi[lane.cells.row(state)].tolist()
    names = lane.world.actions[state]
    chosen = lane.choice if state == lane.state else None
    update = shown_update(lane)
    changed = update.action if update and update.state == state else None

    favourite = next(iter(lane.cells.favoured(state)), 0)  # there is none among NaNs
    centre = next(action for action in (chosen, changed, favourite) if action is not None)
    first = max(0, min(centre - inside.height // 2, len(names) - inside.height))
    shown = range(first, min(len(names), first + inside.height))
    labels = {a: _label(names[a], a, snapshot.view.driving) for a in shown}
    with_chances &= len(names) > 1 or lane.world.most_actions == 1
    with_chances &= inside.width >= COLUMN * len(columns) + 9
    numbers = COLUMN * len(columns) + (7 if with_chances else 1)
    widest = max(map(inside.measure, labels.values()), default=0)
    label_width = max(1, min(inside.width - numbers - 1, widest))
    bar = inside.width - numbers - label_width - 2
    for y, action in enumerate(shown):
        ink = "bold" if action == chosen else ""
        if action == chosen:
            inside.put(0, y, "@", "changed")
        label = labels[action]
        if label_width < widest and (names[action] in ARROWS or label_width < 4):
            label = label.partition(" ")[0] if snapshot.view.driving else arrow(names[action])
        inside.part(2, y, label_width, 1).write(0, 0, label, ink)
        x = 2 + label_width
        for index, (heading, values) in enumerate(columns.items()):
            text, own = fit(values[action], COLUMN - 1), ink if heading[0] in "Qq" else "dim"
            text = percent(values[action]) if lane.predicts else text  # the behaviour's chance
            if update and action == changed and index == update.table:
                own = "changed"
            x += COLUMN
            inside.put(x - len(text), y, text, own)
        if with_chances:
            if bar >= 4:
                inside.put(x + 1, y, "━" * round(chances[action] * (bar - 1)), "dim")
            inside.right(y, percent(chances[action]), ink or "dim")

    bottom = canvas.height - 1
    if len(shown) < len(names):
        canvas.write(1, bottom, f" {len(names) - len(shown):,} more ", "dim")
    for index, heading in enumerate(columns, start=1):
        end = 4 + label_width + COLUMN * index
        canvas.write(end - canvas.measure(heading) - 1, bottom, f" {heading} ", "dim")
    if with_chances:
        heading = " % " if bar < 1 else " chance "
        canvas.right(bottom, " π " if lane.predicts and columns else heading, "dim", margin=1)


def _draw_value(canvas: Canvas, lane: Lane) -> None:
    answer = lane.truth.answer if lane.truth else None
    exact = f"  exact {fit(answer.v[lane.focus], 6)}" if answer else ""
    value = fit(lane.cells.value(lane.focus), 7, 3)
    canvas.line(0, 0, ("V = ", "dim"), (value, "bold"), (exact, "dim"))


def _columns(lane: Lane, width: int) -> dict[str, list[float]]:
    row, whole_row = lane.cells.row(lane.focus), lane.world.row(lane.focus)
    columns = {name: table[row].tolist() for name, table in lane.cells.tables.items()}
    if lane.predicts or lane.truth is None or lane.truth.answer is None:
        return columns
    if width < WIDE:
        columns = {"Q": lane.cells.q[row].tolist()}
    columns["exact"] = lane.truth.answer.q[whole_row].tolist()
    if lane.truth.aim and width >= WIDE:
        columns["ε-best"] = lane.truth.aim.q[whole_row].tolist()
    return columns


def _label(name: str, action: int, driving: bool) -> str:
    key = f"{(action + 1) % 10} " if driving and action < 10 else ""
    return f"{key}{ARROWS[name]} {name}" if name in ARROWS else key + name
