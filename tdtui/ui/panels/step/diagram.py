"""The backup diagram: from S, through the reward, to S′ and the branches that the rule looks at."""

import math
from typing import NamedTuple

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.glyphs import ARROWS, arrow
from tdtui.drawing.numbers import percent
from tdtui.learning.catalog import NextValue
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.pseudocode import Stage
from tdtui.session.view.rounding import Rounding
from tdtui.worlds.world import World

LONGEST_NAME = 10


class Fan(NamedTuple):
    """The actions of S′."""

    heading: str = ""
    branches: list[list[Phrase]] = []


def draw_stem(canvas: Canvas, told: Explanation, world: World, reaches: bool) -> None:
    """Two rows: the path, and under it what each part is. It `reaches` on to a fan."""
    update, move = told.update, told.move
    has_chain = update is not None and update.rewards > 1 and told.shows(Stage.TARGET)
    start = update.state if update and has_chain else move.state
    room = max(3, canvas.width // 3)
    x = _node(canvas, 0, _short_name(start, world), room, "S", "changed")
    arrival = min(room, canvas.measure(_short_name(move.next_state, world)))
    worth = [] if reaches else _worth(told)
    space = canvas.columns_from(x + 1, canvas.width - x - arrival - canvas.length(worth) - 3)
    x += 1 + (_chain(space, told) if has_chain else _link(space, told, world))
    if told.shows(Stage.OBSERVE):
        x = _node(canvas, x + 1, _short_name(move.next_state, world), room, "S′", "target bold")
        if reaches:
            canvas.put(x + 1, 0, "─" * canvas.width, "frame")
        else:
            canvas.line(x, 0, *worth)


def _short_name(state: int, world: World) -> str:
    board = world.board
    if board and board.depth > 1 and not board.axes:  # the map's heading says the rest
        return "({},{})".format(*board.place(state))
    return world.state_name(state).replace(", ", ",")


def _node(canvas: Canvas, x: int, name: str, room: int, symbol: str, ink: str) -> int:
    canvas.write(x, 1, symbol, "dim")
    return x + min(room, canvas.columns_from(x, room).write(0, 0, name, ink))


def _link(canvas: Canvas, told: Explanation, world: World) -> int:
    """Returns its width."""
    names, reward = (
        world.actions[told.move.state],
        Rounding.of(told.update).reward(told.move.reward),
    )
    name = names[told.move.action] if len(names) > 1 else ""
    if canvas.measure(name) + 5 > canvas.width:
        name = ARROWS.get(name) or name[: max(1, canvas.width - 5)]
    label = f" {name} " if name else ""
    width = min(canvas.width, max(canvas.measure(label), len(reward) + 2) + (4 if name else 3))
    link = canvas.columns_from(0, width)
    link.put(0, 0, "─" * (width - 1) + "▶", "frame")
    link.write((width - link.measure(label)) // 2, 0, label, "")
    if told.shows(Stage.OBSERVE):
        link.line(max(0, width - len(reward) - 2) // 2, 1, ("R ", "dim"), (reward, "reward bold"))
    return width


def _chain(canvas: Canvas, told: Explanation) -> int:
    """The rewards that an n-step or Monte Carlo target adds up, each under its link."""
    assert told.update
    rounding = Rounding.of(told.update)
    rewards = [rounding.reward(reward) for reward in told.rewards]
    links = [max(len(reward) + 1, 3) for reward in rewards]
    x = 0
    if sum(links) > canvas.width or len(rewards) < told.update.rewards:
        label = "{:,} more "
        while rewards and sum(links) + len(label.format(told.update.rewards)) > canvas.width:
            del rewards[0], links[0]
        x = canvas.write(0, 1, label.format(told.update.rewards - len(rewards)), "dim")
        canvas.put(0, 0, "┄" * (x - 1) + "•", "frame")
    for reward, width in zip(rewards, links, strict=True):
        canvas.put(x, 0, "─" * (width - 1) + "•", "frame")
        canvas.put(x, 1, reward.rjust(width - 1), "reward")
        x += width
    canvas.put(x - 1, 0, "▶", "frame")
    return x


def _worth(told: Explanation) -> list[Phrase]:
    """What S′ counts for, where no fan shows it."""
    update = told.update
    if told.move.terminated:
        return [("  terminal", "dim")]
    if update is None or math.isnan(update.next_value) or not told.method.predicts:
        return []
    return [("  worth ", "dim"), (Rounding.of(update).plain(update.next_value), "target")]


def fan_of(told: Explanation, world: World, most: int) -> Fan:
    """At most this many branches, which always include the one that the rule uses."""
    update, rows, leans_on = told.update, told.ahead.rows, told.method.leans_on
    if update is None or told.method.predicts or not rows.size or not told.shows(Stage.OBSERVE):
        return Fan()
    rounding, names = Rounding.of(update), world.actions[told.move.next_state]
    own = rows[update.table]
    used = int(own.argmax()) if leans_on is NextValue.BEST else update.next_action
    shown = list(range(len(own)))
    if len(own) > most:
        shown = sorted(sorted(shown, key=lambda a: (a != used, -own[a]))[: max(1, most - 1)])

    on_a_map = names[0] in ARROWS
    labels = {a: arrow(names[a]) if on_a_map else names[a][:LONGEST_NAME] for a in shown}
    label_width = max(map(len, labels.values()))
    width = max(len(rounding.plain(value)) for value in rows[:, shown].ravel())
    first_lit = Stage.CHOOSE_NEXT if leans_on is NextValue.CHOSEN else Stage.TARGET
    branches = []
    for action in shown:
        lit = told.shows(first_lit) and (action == used or leans_on.is_a_mean)
        ink = "dim"
        if lit:
            ink = "target" if leans_on.is_a_mean else "target bold"
        value = f" {rounding.plain(own[action]):>{width}}"
        branch = [("━" if lit else "─", ink), (f" {labels[action]:{label_width}}", ink)]
        if leans_on is NextValue.JUDGED_MEAN:
            value = f" {rounding.plain(rows[1 - update.table, action]):>{width}}"
            branch += [(value, ink), (_tag(told, action, lit), ink)]
        elif len(rows) == 2:
            judged = f"  {rounding.plain(rows[1 - update.table, action]):>{width}}"
            branch += [(value, "bold" if lit else "dim"), (judged, ink)]
        else:
            branch += [(value, ink), (_tag(told, action, lit), ink)]
        branches.append(branch)
    if len(shown) < len(own) and most > 1:
        branches.append([("┄", "dim"), (f" {len(own) - len(shown):,} more", "dim")])
    return Fan(_heading(told), branches)


def _tag(told: Explanation, action: int, lit: bool) -> str:
    leans_on = told.method.leans_on
    if leans_on.is_a_mean:
        return f" {percent(told.ahead.own_chances[action]):>5}"
    tag = " max" if leans_on is NextValue.BEST else " A′"
    return tag if lit else "    "


def _heading(told: Explanation) -> str:
    if told.method.leans_on is NextValue.JUDGED_MEAN:
        return told.as_tossed("Q₂, and Q₁'s chances")
    if len(told.ahead.rows) == 2:
        return told.as_tossed("Q₁ picks, Q₂ judges")
    heading = "Q(S′,a), chance" if told.method.leans_on is NextValue.EXPECTED else "Q(S′,a)"
    has_changed = told.update is not None and told.update.state == told.move.next_state
    return "Q before" if has_changed else heading


def draw_fan(canvas: Canvas, fan: Fan) -> None:
    last = len(fan.branches) - 1
    for y, branch in enumerate(fan.branches):
        joint = "─" if not last else "┬" if y == 0 else "╰" if y == last else "├"
        canvas.put(0, y, joint, "frame")
        canvas.put(1, y, *branch[0])
        canvas.line(2, y, *branch[1:])
