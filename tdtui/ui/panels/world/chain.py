"""A short row of states, drawn as the book draws it, under a plot of its values."""

from itertools import pairwise

import numpy as np

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, round_up, signed
from tdtui.drawing.plots import Area
from tdtui.drawing.scales import scale_for
from tdtui.experiments.chart import Series
from tdtui.session.view.lane import Lane
from tdtui.session.view.pseudocode import Stage
from tdtui.ui.panels.world.cursor import States, onward
from tdtui.ui.panels.world.layers import Heat
from tdtui.ui.panels.world.marks import Pointers, shown_update
from tdtui.worlds.world import World

CHAIN_ROWS = 3
LEAST_PLOT = 4  # rows
TINY = 1e-9
MARGIN = 5  # for the plot's scale


def draw_chain(canvas: Canvas, lane: Lane, heat: Heat, line: list[int], pointers: Pointers) -> None:
    pitch = (canvas.width + 1) // len(line)
    width = min(max(pitch // 2, 3), 9) if pitch > 3 else max(1, pitch - 1)
    width -= 1 - width % 2
    left = (canvas.width - pitch * (len(line) - 1) - width) // 2
    centres = [left + place * pitch + width // 2 for place in range(len(line))]

    spare = canvas.height - CHAIN_ROWS
    if spare >= LEAST_PLOT and heat.shows_values:
        _draw_plot(canvas.rows_from(0, spare), lane, dict(zip(centres, line, strict=True)), pitch)
        row = canvas.rows_from(spare)
    else:
        row = canvas.rows_from(max(0, spare // 2))
    for place, (a, b) in enumerate(pairwise(line)):
        start = left + place * pitch + width
        _draw_link(row.columns_from(start, pitch - width), lane, a, b)
    for place, state in enumerate(line):
        neighbour = line[1 if place == 0 else place - 1]
        node = row.columns_from(left + place * pitch, width)
        around = row.columns_from(max(0, centres[place] - (pitch - 1) // 2), pitch - 1 | 1)
        _draw_node(node, lane, heat, state, neighbour, pointers)
        if lane.world.live[state] and pitch > 4:
            update = shown_update(lane)
            moved = update and (update.state, update.new) == (state, lane.cells.value(state))
            ink = "changed" if moved else ""
            around.centre(2, heat.text(state, min(pitch - 1, 6)), ink)


def _draw_node(
    node: Canvas, lane: Lane, heat: Heat, state: int, neighbour: int, pointers: Pointers
) -> None:
    world, told = lane.world, lane.explanation
    node.tag(States(lambda _x, _y: state))
    name, ink = world.state_name(state), heat.ink(state) if world.live[state] else "goal"
    came_here = told is not None and (told.move.state, told.move.next_state) == (neighbour, state)
    if not world.live[state]:
        name = _pay(world, neighbour, state) or "end"
        if told and came_here and told.shows(Stage.OBSERVE):
            node.centre(0, "★", "change")
    is_here = state == lane.state and (world.live[state] or came_here)
    box = node.rows_from(1, 1)
    box.fill(" ", "agent" if is_here else f"{ink} bold")
    if len(name) > node.width:
        name = name.partition("±")[0] if not world.live[state] else name
    box.centre(0, name if len(name) <= node.width else name[: node.width], None)
    if node.width > len(name) + 1 and (not node.terminal.colours or state == pointers.cursor):
        box.put(0, 0, "[" if state == pointers.cursor else "(", None)
        box.put(node.width - 1, 0, "]" if state == pointers.cursor else ")", None)
    if state == pointers.lesson:
        node.centre(0, "▼", "pointer")
    elif is_here:
        node.centre(0, "@", "changed")


def _draw_link(gap: Canvas, lane: Lane, a: int, b: int) -> None:
    world = lane.world
    forth = onward(world, a).get(b, []) if world.live[a] else []
    back = onward(world, b).get(a, []) if world.live[b] else []
    source, names = (a, forth) if forth else (b, back)
    one_way = bool(forth) != bool(back)
    actions = world.actions[source]
    favoured = [actions[action] for action in lane.cells.favoured(source)]
    greedy = one_way and not lane.predicts and set(favoured) <= set(names) < set(actions)
    shaft = ("━" if greedy else "─") * gap.width
    gap.put(0, 1, shaft, "bold" if greedy else "dim")
    if one_way and gap.width > 1:
        gap.put(gap.width - 1 if forth else 0, 1, "▶" if forth else "◀", None)
    if one_way and len(actions) > 1:
        labels = [f"{len(names)} actions", f"×{len(names)}"] if names[1:] else names
        label = next((text for text in labels if gap.measure(text) <= gap.width), "")
        gap.centre(0, label, "bold" if greedy else "dim")
    target = b if forth else a
    if one_way and world.live[target] and (pay := _pay(world, source, target)) != "0":
        gap.centre(2, pay if len(pay) <= gap.width else "", "reward")


def _pay(world: World, source: int, target: int) -> str:
    """The reward for going between two states, if there is just one."""
    model = world.model
    assert model
    outcomes = range(model.first[world.first[source]], model.first[world.first[source + 1]])
    rewards = {
        (model.reward[o], model.reward_sd[o]) for o in outcomes if model.next_state[o] == target
    }
    if len(rewards) != 1:
        return ""
    [(mean, sd)] = rewards
    return f"{signed(mean)}±{brief(sd)}" if sd else signed(mean)


def _draw_plot(canvas: Canvas, lane: Lane, states: dict[int, int], pitch: int) -> None:
    """Each value is a dot over its state. A state with several actions has a dot for each."""
    world, answer, update = lane.world, lane.true_values, shown_update(lane)
    dots, guides = [], []  # x, the learned value and whether it just changed; x and the true value
    labels: list[tuple[int, str]] = []
    for x, state in states.items():
        if not world.live[state]:
            continue
        changed = update is not None and update.state == state
        if lane.predicts or len(world.actions[state]) == 1:
            dots.append((x, lane.cells.value(state), changed))
            guides += [(x, answer.v[state])] if answer else []
            continue
        q = lane.cells.q[lane.cells.row(state)].tolist()
        spacing, names = (
            min(7.0, pitch / len(q) * (1 if len(q) < 4 else 0.85)),
            world.actions[state],
        )
        is_named = max(map(len, names)) < spacing
        span = f"{names[0]} to {names[-1]}"
        labels += [(x, span)] if not is_named and len(span) < pitch else []
        for action, value in enumerate(q):
            at = x + round((action - (len(q) - 1) / 2) * spacing + 0.01)
            dots.append((at, value, changed and update is not None and update.action == action))
            labels += [(at, names[action])] if is_named else []
            guides += [(at, answer.q[world.first[state] + action])] if answer else []

    values = np.array([dot[1] for dot in dots] + [guide[1] for guide in guides])
    values = values[np.isfinite(values)]
    low, high = min(0.0, values.min(initial=0)), max(0.0, values.max(initial=0))
    low, high = -round_up(-low) if low < -TINY else 0.0, round_up(high) if high > TINY else 0.0
    rows = canvas.height - 1 if labels and canvas.height > LEAST_PLOT else canvas.height
    labels = labels if rows < canvas.height else []
    scale = scale_for(low, high if high > low else low + 1, rows, even=rows >= 7)
    for tick in scale.ticks:
        canvas.write(0, scale.row(tick), brief(tick).rjust(MARGIN - 1), "dim")
    area = Area(canvas, (-0.25, canvas.width - 0.75), scale)
    for x, name in labels:
        canvas.write(x - len(name) // 2, canvas.height - 1, name, "dim")
    if guides and world.most_actions > 1 and not lane.predicts:
        for x, value in guides:
            area.curve(
                Series("", np.array([x - 1.0, x + 1]), np.full(2, value), dashed=True), "dim", "-"
            )
    elif guides:
        x, y = np.array(guides).T
        area.curve(Series("", x, y, dashed=True), "dim", "-")
    for x, value, changed in sorted(dots, key=lambda dot: dot[2]):
        if np.isfinite(value):
            canvas.put(
                x, scale.row(value), "◆" if changed else "●", "change" if changed else "bold"
            )
