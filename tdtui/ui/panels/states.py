"""Worlds with no map: a diagram for a short chain of states, and a table for any other."""

from itertools import pairwise

from rich.text import Text

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, fit
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.cursor import States, chain, onward
from tdtui.ui.panels.layers import Heat
from tdtui.ui.panels.marks import corner_marks, differs
from tdtui.worlds.world import World


def draw_states(canvas: Canvas, lane: Lane, heat: Heat, cursor: int | None) -> None:
    line = chain(lane.world)
    if line and canvas.width + 2 >= 5 * len(line):
        _draw_chain(canvas, lane, heat, line, cursor)
    elif lane.picture.strip() and heat.name == "policy" and cursor is None:
        for y, text in enumerate(Text.from_ansi(lane.picture.strip("\n")).split()):
            canvas.write(0, y, text.plain.expandtabs())
            for span in text.spans:
                canvas.part(span.start, y, span.end - span.start, 1).tint("key")
    else:
        _draw_table(canvas, lane, heat, cursor)


def _draw_chain(
    canvas: Canvas, lane: Lane, heat: Heat, line: list[int], cursor: int | None
) -> None:
    world, marks = lane.world, corner_marks(lane)
    pitch = min(20, (canvas.width + 2) // len(line))
    width = min(max(pitch - 2, 3), max(5, pitch // 2))
    left = (canvas.width - pitch * (len(line) - 1) - width) // 2
    top = max(0, (canvas.height - 6) // 2)
    for place, state in enumerate(line):
        node = canvas.part(left + place * pitch, top, width, canvas.height)
        node.tag(States(lambda _x, _y, state=state: state))  # type: ignore[misc]
        live = world.live[state]
        told = lane.explanation
        came_from = line[1 if place == 0 else -2]
        ended = not live and told and (told.move.state, told.move.next_state) == (came_from, state)
        box = node.part(0, 1, width, 3 if canvas.height >= 6 else 2)
        name = world.state_name(state)
        box.centre(box.height // 2, name[:1] if width < 4 < len(name) + 1 else name)
        box.tint("agent" if ended else heat.ink(state).replace("dim", "heat0") if live else "goal")
        if not box.terminal.colours or state == cursor:
            box.put(0, box.height // 2, "[" if state == cursor else "(", None)
            box.put(width - 1, box.height // 2, "]" if state == cursor else ")", None)
        if state == lane.state:
            node.centre(0, " @ ", "agent")
        if live:
            number = canvas.part(left + place * pitch - 1, top + 1 + box.height, width + 2, 1)
            number.centre(0, heat.text(state, min(pitch - 1, 6)), "bold")
        favoured, names = lane.cells.favoured(state), world.actions[state]
        if live and len(favoured) == 1 < len(names) and not lane.predicts:
            choice = canvas.part(left + place * pitch - 2, top + 2 + box.height, width + 4, 1)
            choice.centre(0, f" {names[favoured[0]]} ", "path")
        if live and state in marks:
            box.overlay(0, box.height - 1, *marks[state])
    for place, (a, b) in enumerate(pairwise(line)):
        gap = canvas.part(left + place * pitch + width, top + 1, pitch - width, 3)
        _draw_link(
            gap,
            world,
            a,
            b,
            canvas.part(left + place * pitch + width - 2, top + 5, pitch - width + 4, 1),
        )


def _draw_link(gap: Canvas, world: World, a: int, b: int, below: Canvas) -> None:
    forth = onward(world, a).get(b, []) if world.live[a] else []
    back = onward(world, b).get(a, []) if world.live[b] else []
    gap.put(0, 1, ("◀" if back else "─") + "─" * (gap.width - 2) + ("▶" if forth else "─"), "dim")
    source, target, names = (a, b, forth) if forth else (b, a, back)
    if bool(forth) != bool(back) and world.actions[source][1:]:
        many = f"{len(names)} actions" if gap.width >= 10 else f"×{len(names)}"
        gap.centre(0, many if names[1:] else names[0], "dim")
    model = world.model
    assert model
    outcomes = range(model.first[world.first[source]], model.first[world.first[source + 1]])
    rewards = {
        (model.reward[o], model.reward_sd[o]) for o in outcomes if model.next_state[o] == target
    }
    if len(rewards) == 1 and rewards != {(0, 0)} and bool(forth) != bool(back):
        [(mean, sd)] = rewards
        text = f"{'+' * int(mean > 0)}{brief(mean)}" + f"±{brief(sd)}" * bool(sd)
        (gap if len(text) <= gap.width else below).centre(
            2 * (len(text) <= gap.width), text, "note"
        )


def _draw_table(canvas: Canvas, lane: Lane, heat: Heat, cursor: int | None) -> None:
    world, marks, room = lane.world, corner_marks(lane), max(1, canvas.height - 1)
    known = lane.cells.rows
    first = max(known.start, min(lane.focus // room * room, known.stop - room))
    states = range(first, min(known.stop, first + room))
    canvas.part(0, 1, canvas.width, len(states)).tag(
        States(lambda _, y: first + y - canvas.top - 1)
    )
    names = (
        min(canvas.width // 3, max(5, *(canvas.measure(world.state_name(s)) for s in states))) + 4
    )
    canvas.line(3, 0, ("state".ljust(names - 3), "dim"), (f"{heat.layer.quantity:>8}  ", "dim"))
    canvas.write(names + 10, 0, "likeliest" if lane.predicts else "best actions", "dim")
    for y, state in enumerate(states, start=1):
        canvas.put(0, y, *marks.get(state, (" ", "")))
        canvas.put(1, y, *(("@", "agent") if state == lane.state else (" ", "")))
        canvas.part(3, y, names - 4, 1).write(
            0, 0, world.state_name(state), "cursor" * (state == cursor)
        )
        if not world.live[state]:
            canvas.write(
                names + 10, y, "never reached" if world.actions[state] else "terminal", "dim"
            )
            continue
        favoured, actions = lane.cells.favoured(state), world.actions[state]
        canvas.put(names, y, f"{heat.text(state, 7):>7} ", heat.ink(state))
        if heat.name == "q":
            values = lane.cells.q[lane.cells.row(state)]
            text = "  ".join(f"{a} {fit(q, 6)}" for a, q in zip(actions[:20], values, strict=False))
        elif len(favoured) == len(actions) > 1:
            text = "all tied"
        else:
            text = ", ".join(actions[action] for action in favoured[:20])
        judged = lane.truth and lane.truth.answer and not lane.predicts and state not in heat.cold
        if judged and differs(lane, state):
            canvas.put(names + 8, y, "≠", "alarm")
        canvas.write(names + 10, y, text)
