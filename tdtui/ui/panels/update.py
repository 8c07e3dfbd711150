"""This update: the rule as in the book, then with this step's numbers."""

import math

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.drawing.numbers import fit
from tdtui.learning.parts.reasons import DRIVEN, EXPLORING, FIXED_POLICY, GREEDY, TIE
from tdtui.learning.parts.traces import Traces
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.lane import Lane
from tdtui.worlds.world import BUMPED, FELL, GUST, LULL, SLIPPED

REASONS = {
    GREEDY: "greedy",
    TIE: "a tie",
    EXPLORING: "exploring",
    FIXED_POLICY: "by the policy",
    DRIVEN: "your move",
}
EVENTS = {SLIPPED: "slipped", GUST: "a gust", LULL: "a lull", BUMPED: "stayed put", FELL: "fell"}


def draw_update(canvas: Canvas, lane: Lane) -> None:
    if lane.sweep:
        _draw_sweep(canvas, lane)
        return
    told = lane.explanation
    if told is None:
        inside = canvas.framed("This update")
        y = inside.paragraph(0, f"{lane.title} {lane.about}.")
        inside.paragraph(
            y + (inside.height > 4), "Press {key:step} for one step, or {key:play} to play."
        )
        return
    inside = canvas.framed("This update")
    move, world = told.move, lane.world
    happened = [word for event, word in EVENTS.items() if told.events & event]
    happened += ["episode over"] * move.terminated + ["cut short"] * move.truncated
    if told.method.title != lane.title:
        happened.append(f"by {told.method.title}")
    if happened:
        canvas.part(0, 0, canvas.width - 1, 1).write(15, 0, f"· {', '.join(happened)} ", "note")
    taken = f"{world.state_name(move.state)} {world.actions[move.state][move.action]}, "
    reason, reward = REASONS[told.reason], _number(move.reward, 0)
    arrival = f" → {world.state_name(move.next_state)}"
    fits = inside.measure(f"{taken}{reason}{arrival}  R = {reward}") <= inside.width
    x = inside.line(0, 0, (taken, ""), (reason, "note" * (told.reason == EXPLORING)))
    inside.line(x, 0, (arrival * fits, ""), ("  R = ", "dim"), (reward, "bold"))
    lines = _working(told, inside.width - 2 * inside.terminal.ascii)
    if inside.height < 5:  # only the numbers fit
        lines = lines[2:] or lines
    for y, phrases in enumerate(lines, start=1):
        inside.line(0, y, *phrases)
    y = len(lines) + 1 + (inside.height > 8)
    if told.waiting:
        latest = world.actions[told.waiting.state][told.waiting.action]
        inside.paragraph(y, f"The update for your last move, {latest}, waits for your next: A′.")
    elif told.others:
        _draw_others(inside.part(0, y, inside.width, inside.height - y), told)
    elif told.remark or told.method.predicts:
        inside.paragraph(y, told.remark or "Monte Carlo would wait for the episode's end.", "dim")


def _working(told: Explanation, width: int) -> list[list[Phrase]]:
    name, update, move = told.estimate, told.update, told.move
    rule = [(f"{name} ← {name} + α·[target − {name}]", "dim")]
    if told.method.has(Traces):
        rule = [(f"δ = target − {name}; all move by α·δ·z", "dim")]
    formula = [(f"target = {told.formula}", "dim")]
    if update is None:
        return [rule, formula]
    old, target, new = map(_number, (update.old, update.target, update.new))
    rewards, trace, table = update.rewards, update.trace, name.partition("(")[0]
    aim = ""
    if not math.isnan(update.next_value):
        discount = told.gamma**rewards
        earned = move.reward if rewards == 1 else update.target - discount * update.next_value
        onward = "0 (terminal)" if move.terminated else _factor(update.next_value)
        aim = f"{_number(earned, 0)} + {discount:.4g}·{onward} = "
    scale = f"{update.alpha:g}" + f"·{trace:.3g}" * (trace != 1)
    moved = f"{old} + {scale}·[{target} − {_factor(update.old)}] = "
    if len(moved + new) + 5 > width:
        moved = f"{old} + {scale}·δ = "
    return [
        rule,
        formula,
        [(f"target = {aim * (len(aim + target) + 9 <= width)}", ""), (target, "bold")],
        [(f"{table} ← {moved}", ""), (new, "bold")],
    ]


def _draw_others(canvas: Canvas, told: Explanation) -> None:
    x, y = canvas.write(0, 0, "Others would aim at:", "dim"), 0
    for title, (least, most) in told.others.items():
        target = _number(least) if least == most else f"{_number(least)}…{_number(most)}"
        if x + len(title + target) + 3 > canvas.width:
            x, y = -2, y + 1
        x = canvas.line(x + 2, y, (f"{title} ", "dim"), (target, ""))


def _draw_sweep(canvas: Canvas, lane: Lane) -> None:
    assert lane.sweep
    formula, changed, finished = lane.sweep
    inside = canvas.framed("This sweep")
    for y, line in enumerate(formula):
        inside.write(0, y, line, "dim")
    news = (
        f"It changed {changed:,} states."
        if len(lane.errors)
        else "Press {key:step} for the first sweep."
    )
    inside.paragraph(
        2 + (inside.height > 3), "Nothing changed: it has converged." if finished else news
    )


def _number(value: float, decimals: int = 2) -> str:
    """`decimals` is the fewest to show. A small value gets enough for three figures."""
    if not decimals and value == round(value):
        return fit(value, 9, 0)
    return fit(value, 9, 4 if 0 < abs(value) < 0.1 else 3 if 0 < abs(value) < 1 else 2)


def _factor(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)
