"""The values of one state's actions, each one's chance, and the one that is chosen."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import ARROWS
from tdtui.drawing.numbers import fit
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import Lane


def rows_needed(lane: Lane) -> int:
    most = lane.world.width or max(len(actions) for actions in lane.world.actions[:50])
    return most + lane.predicts


def draw_actions(canvas: Canvas, snapshot: Snapshot) -> None:
    lane, state = snapshot.lane, snapshot.lane.focus
    inside = canvas.framed("Values" if lane.predicts else "Q-values", lane.world.state_name(state))
    if not lane.world.live[state]:
        inside.paragraph(0, "The agent never acts here, so it is worth 0.", "dim")
        return
    row = lane.cells.row(state)
    q, chances = lane.cells.q[row].tolist(), lane.cells.pi[row].tolist()
    answer = lane.truth.answer if lane.truth else None
    columns = {name: table[row].tolist() for name, table in lane.cells.tables.items()}
    if lane.predicts:
        exact = f"  exact {fit(answer.v[state], 6)}" if answer else ""
        inside.line(
            0, 0, ("V = ", "dim"), (fit(lane.cells.value(state), 7, 3), "bold"), (exact, "dim")
        )
        inside = inside.part(0, 1, inside.width, inside.height - 1)
    elif answer:
        columns = {"Q": q} if inside.width < 34 else columns
        columns["exact"] = answer.q[lane.world.row(state)].tolist()
        if lane.truth and lane.truth.aim and inside.width >= 34:
            columns["ε-best"] = lane.truth.aim.q[lane.world.row(state)].tolist()

    names = lane.world.actions[state]
    chosen = lane.choice if state == lane.state else None
    first = max(0, min((chosen or 0) - inside.height // 2, len(names) - inside.height))
    shown = range(first, min(len(names), first + inside.height))
    labels = {a: _label(names[a], a, snapshot.view.driving) for a in shown}
    numbers = 7 * len(columns) + 6
    widest = max(map(inside.measure, labels.values()), default=0)
    label_width = max(1, min(inside.width - numbers - 1, widest))
    bar = inside.width - numbers - label_width - 2
    for y, action in enumerate(shown):
        ink = "bold" if action == chosen else ""
        inside.put(0, y, "●" if action == chosen else " ", "note")
        label = inside.part(1, y, label_width, 1)
        cramped = names[action] in ARROWS and label_width < widest
        short = labels[action].rpartition(" ")[0] if cramped else labels[action]
        label.write(0, 0, short, ink)
        x = 1 + label_width
        for name, values in columns.items():
            inside.put(x, y, f"{fit(values[action], 6):>7}", ink if name[0] in "Qq" else "dim")
            x += 7
        if bar >= 2:
            inside.put(x + 1, y, "━" * round(chances[action] * bar), "good")
        inside.right(y, _percent(chances[action]), ink)

    bottom = canvas.height - 1
    if len(shown) < len(names):
        canvas.write(2, bottom, f" +{len(names) - len(shown):,} ", "dim")
    for index, name in enumerate(columns):
        canvas.write(3 + label_width + 7 * (index + 1) - canvas.measure(name), bottom, name, "dim")
    canvas.right(bottom, "%" if bar < 0 else "chance", "dim", margin=2)


def _label(name: str, action: int, driving: bool) -> str:
    key = f"{(action + 1) % 10} " if driving and action < 10 else ""
    return f"{key}{ARROWS[name]} {name}" if name in ARROWS else key + name


def _percent(chance: float) -> str:
    return f"{100 * chance + 1e-9:.1f}".removesuffix(".0") + "%"
