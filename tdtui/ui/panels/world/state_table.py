"""A world with no picture of its own, as a list of its states."""

from rich.text import Text

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import fit
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.world.cursor import States
from tdtui.ui.panels.world.layers import Heat
from tdtui.ui.panels.world.marks import Pointers, differs, marks_of

MOST_ACTIONS = 20  # in a row


def draw_own_picture(canvas: Canvas, lane: Lane) -> None:
    for y, text in enumerate(Text.from_ansi(lane.picture.strip("\n")).split()):
        canvas.write(0, y, text.plain.expandtabs())
        for span in text.spans:
            canvas.part(span.start, y, span.end - span.start, 1).tint("bold underline")


def draw_state_table(canvas: Canvas, lane: Lane, heat: Heat, pointers: Pointers) -> None:
    world, marks, room = lane.world, marks_of(lane), max(1, canvas.height - 1)
    known = lane.cells.rows
    first = max(known.start, min(lane.focus // room * room, known.stop - room))
    states = range(first, min(known.stop, first + room))
    canvas.rows_from(1, len(states)).tag(States(lambda _, y: first + y - canvas.top - 1))
    longest = max(5, *(canvas.measure(world.state_name(state)) for state in states))
    names = min(canvas.width // 3, longest) + 4
    canvas.line(3, 0, ("state".ljust(names - 3), "dim"), (f"{heat.layer.quantity:>8}  ", "dim"))
    canvas.write(names + 10, 0, "likeliest" if lane.predicts else "best actions", "dim")
    for y, state in enumerate(states, start=1):
        glyph, ink = marks.get(state, (" ", ""))
        canvas.put(0, y, glyph, "change" if ink else "dim")
        if state == pointers.lesson:
            canvas.put(0, y, "▶", "pointer")
        if state == lane.state:
            canvas.put(1, y, "@", "agent")
        name = canvas.part(3, y, names - 4, 1)
        name.write(0, 0, world.state_name(state), "reverse" if state == pointers.cursor else "")
        if not world.live[state]:
            is_terminal = not world.actions[state] or state in (*world.ends, *world.ending_rewards)
            why = "terminal" if is_terminal else "never reached"
            canvas.write(names + 10, y, why, "dim")
            continue
        canvas.put(names, y, f"{heat.text(state, 7):>7} ", heat.ink(state))
        judged = lane.truth and lane.truth.answer and not lane.predicts and state not in heat.cold
        if judged and differs(lane, state):
            canvas.put(names + 9, y, "≠", "alarm")
        canvas.write(names + 10, y, _actions(lane, heat, state))


def _actions(lane: Lane, heat: Heat, state: int) -> str:
    favoured, names = lane.cells.favoured(state), lane.world.actions[state]
    if heat.name == "q":
        values = zip(names[:MOST_ACTIONS], lane.cells.q[lane.cells.row(state)], strict=False)
        return "  ".join(f"{name} {fit(q, 6)}" for name, q in values)
    if len(favoured) == len(names) > 1:
        return "all tied"
    return ", ".join(names[action] for action in favoured[:MOST_ACTIONS])
