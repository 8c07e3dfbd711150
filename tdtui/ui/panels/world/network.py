"""A small MDP with loops: its states in a row, and arcs for the moves that pass others by.

Moves to the right go above the row, and moves to the left below it.
"""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.numbers import percent, signed
from tdtui.session.view.lane import Lane
from tdtui.ui.panels.world.cursor import States, onward
from tdtui.ui.panels.world.layers import Heat
from tdtui.ui.panels.world.marks import Pointers, shown_update
from tdtui.worlds.world import World

MOST_STATES, MOST_OUTCOMES = 12, 400
LEAST_PITCH, WIDEST_PITCH = 7, 22
UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8
JOINTS = " │─╰││╭├─╯─┴╮┤┬┼"  # by the sum of their arms

Arms = dict[tuple[int, int], int]  # by x and y


class Arc(NamedTuple):
    source: int  # a place in the row
    target: int
    level: int  # 1 is nearest to the row; negative below it


class Plan(NamedTuple):
    states: list[int]
    arcs: list[Arc]

    @property
    def above(self) -> int:
        return 1 + max((arc.level for arc in self.arcs if arc.level > 0), default=0)

    @property
    def rows(self) -> int:
        below = max((-arc.level for arc in self.arcs), default=0)
        return self.above + 2 + (below + 1 if below > 0 else 0)


@lru_cache(maxsize=4)
def plan_of(world: World) -> Plan | None:
    model = world.model
    if model is None or world.board or world.states > MOST_STATES:
        return None
    if len(model.reward) > MOST_OUTCOMES:
        return None
    live = [state for state in range(world.states) if world.live[state]]
    states = sorted({*live, *(to for state in live for to in onward(world, state))})
    spans = [(states.index(s), states.index(to)) for s in live for to in onward(world, s)]
    arcs: list[Arc] = []
    for source, target in sorted(spans, key=lambda span: abs(span[0] - span[1])):
        if abs(source - target) > 1:
            low, high = sorted((source, target))
            taken = {a.level for a in arcs if min(a[:2]) < high and max(a[:2]) > low}
            side = 1 if target > source else -1
            level = next(side * n for n in range(1, len(spans) + 2) if side * n not in taken)
            arcs.append(Arc(source, target, level))
    return Plan(states, arcs)


def fitting_plan(world: World, width: int, height: int) -> Plan | None:
    plan = plan_of(world)
    fits = plan and plan.rows <= height and LEAST_PITCH * len(plan.states) <= width + 2
    return plan if fits else None


def draw_network(canvas: Canvas, lane: Lane, heat: Heat, plan: Plan, pointers: Pointers) -> None:
    """The moves from the state in focus are lit and, where there is room, spelt out."""
    world, count = lane.world, len(plan.states)
    pitch = min(WIDEST_PITCH, (canvas.width + 2) // count)
    width = 7 if pitch > 9 else 5
    left = (canvas.width - pitch * (count - 1) - width) // 2
    lines = _outcomes(lane)[: max(0, canvas.height - plan.rows)]
    lines = lines if lines[1:] else []
    below = min(world.most_actions + 1, canvas.height - plan.rows)
    top = max(0, canvas.height - plan.rows - below) // 2 + plan.above
    xs = [left + place * pitch for place in range(count)]

    _draw_arcs(canvas, lane, plan, xs, width, top)
    for place, state in enumerate(plan.states):
        _draw_state(canvas.part(xs[place], top, width, 2), lane, heat, state, pointers)
        moves, ink = _moves(world, state), "bold" if state == lane.focus else "dim"
        if state in moves:
            loop = canvas.part(xs[place] + 1, top - 1, width - 2, 1)
            loop.centre(0, f"↺{_label(world, state, state, width - 3)}", ink)
        for way, y, head in ((1, top, "▶"), (-1, top + 1, "◀")):
            if 0 <= place + way < count and (to := plan.states[place + way]) in moves:
                gap = canvas.part(xs[min(place, place + way)] + width, y, pitch - width, 1)
                gap.fill("─", ink)
                gap.centre(0, _label(world, state, to, gap.width - 3), ink)
                gap.put(gap.width - 1 if way > 0 else 0, 0, head, ink)
    for y, line in enumerate(lines, start=top - plan.above + plan.rows):
        canvas.line(0, y, *line)


def _draw_arcs(canvas: Canvas, lane: Lane, plan: Plan, xs: list[int], width: int, top: int) -> None:
    arms: Arms = defaultdict(int)
    lit: Arms = defaultdict(int)
    marks = []
    for arc in plan.arcs:
        state, to, is_above = plan.states[arc.source], plan.states[arc.target], arc.level > 0
        start, stop = (
            xs[arc.source] + (width - 1) * is_above,
            xs[arc.target] + (width - 1) * (not is_above),
        )
        edge = top - 1 if is_above else top + 2
        y = edge - arc.level
        corners = [(start, edge + (1 if is_above else -1)), (start, y), (stop, y), (stop, edge)]
        _trace(lit if state == lane.focus else arms, corners)
        marks.append((state, to, min(start, stop), max(start, stop), y, stop, edge))
    for ink, table in (("dim", arms), ("bold", lit)):  # a lit arc passes over the others
        for (x, y), joint in table.items():
            canvas.put(x, y, JOINTS[joint], ink)
    for state, to, low, high, y, stop, edge in sorted(marks, key=lambda m: m[0] == lane.focus):
        ink = "bold" if state == lane.focus else "dim"
        canvas.put(stop, edge, "▼" if edge < top else "▲", ink)
        row = "".join(canvas.char_at(x, y) for x in range(low, high))
        clear = max(re.finditer("─*", row), key=lambda run: len(run[0]))
        room = canvas.part(low + clear.start(), y, len(clear[0]), 1)
        room.centre(0, _label(lane.world, state, to, room.width - 2), ink)


def _trace(arms: Arms, corners: list[tuple[int, int]]) -> None:
    for (x, y), (to_x, to_y) in pairwise(corners):
        across, down = (to_x > x) - (to_x < x), (to_y > y) - (to_y < y)
        out, back = {(1, 0): (RIGHT, LEFT), (-1, 0): (LEFT, RIGHT), (0, 1): (DOWN, UP)}.get(
            (across, down), (UP, DOWN)
        )
        while (x, y) != (to_x, to_y):
            arms[x, y] |= out
            x, y = x + across, y + down
            arms[x, y] |= back


def _draw_state(node: Canvas, lane: Lane, heat: Heat, state: int, pointers: Pointers) -> None:
    world, update = lane.world, shown_update(lane)
    node.tag(States(lambda _x, _y: state))
    is_here = state == lane.state
    is_a_poor_end = world.ending_rewards.get(state, 0.0) < -1  # worse than a usual step's cost
    ending = "hazard" if is_a_poor_end else "goal"
    node.fill(" ", "agent" if is_here else heat.ink(state) if world.live[state] else ending)
    name = ("@" if is_here else "") + _spoken(world, state)
    name = f"[{name}]" if state in (pointers.cursor, pointers.lesson) else name
    node.centre(0, name if node.measure(name) <= node.width else name[: node.width - 1] + "…", None)
    has_changed = update is not None and update.state == state and not is_here
    value = heat.text(state, min(node.width, 6)) if world.live[state] else "end"
    node.centre(1, value, None)
    if has_changed:
        node.overlay(0, 0, "◆" if len(name) < node.width - 1 else "", "marker")


def _moves(world: World, state: int) -> dict[int, list[str]]:
    return onward(world, state) if world.live[state] else {}


def _label(world: World, state: int, to: int, room: int) -> str:
    """The actions that can lead there."""
    names = [f"a{name}" if name.isdigit() else name for name in _moves(world, state)[to]]
    if len(world.actions[state]) == 1:
        return ""
    text = "any" if len(names) == len(world.actions[state]) else ",".join(names)
    return text if len(text) <= room else ""


def _outcomes(lane: Lane) -> list[list[Phrase]]:
    """For each action of the state in focus."""
    world, model = lane.world, lane.world.model
    assert model
    if not world.live[lane.focus]:
        return []
    names = [f"action {name}" if name.isdigit() else name for name in world.actions[lane.focus]]
    lines: list[list[Phrase]] = [[(f"From {_spoken(world, lane.focus)}:", "dim")]]
    for pair, name in enumerate(names, start=world.first[lane.focus]):
        line = [(f"{name.ljust(max(map(len, names)))}  ", "bold")]
        for o in model.outcomes(pair):
            chance = f"{percent(model.probability[o])} " if model.probability[o] < 1 else ""
            line += [(f"{chance}to ", "dim"), (_spoken(world, model.next_state[o]), "")]
            if model.reward[o]:
                line += [(" R ", "dim"), (signed(model.reward[o]), "reward")]
            line.append((";  ", "dim"))
        lines.append(line[:-1])
    return lines


def _spoken(world: World, state: int) -> str:
    name = world.state_name(state)
    return f"s{name}" if name.isdigit() else name
