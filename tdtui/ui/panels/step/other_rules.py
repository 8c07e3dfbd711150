"""The same step, as each one-step rule would learn from it."""

import math

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.glyphs import ARROWS
from tdtui.learning.catalog import NextValue
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.other_rules import Verdict, verdicts
from tdtui.session.view.pseudocode import Stage
from tdtui.session.view.rounding import Rounding
from tdtui.ui.panels.step.diagram import draw_stem
from tdtui.worlds.world import NONE, World

TITLE = "Other rules"
USES = {
    NextValue.CHOSEN: "next",
    NextValue.BEST: "best",
    NextValue.EXPECTED: "mean",
    NextValue.JUDGED: "pick",
    NextValue.JUDGED_MEAN: "mean",
    NextValue.STATE: "V(S′)",
}


def draw_other_rules(canvas: Canvas, snapshot: Snapshot) -> None:
    lane, told = snapshot.lane, snapshot.lane.explanation
    inside = canvas.framed(TITLE, "on this same step")
    if told is None or not told.shows(Stage.TARGET):
        inside.paragraph(0, "Press {key:step} for a step, and see what each rule makes of it.")
        return
    found, rounding = verdicts(told), Rounding.of(told.update)
    y = 0
    if inside.height > len(found) + 1:
        rows = 2 if inside.height > len(found) + 2 else 1
        move_alone = told._replace(update=None)
        draw_stem(inside.rows_from(0, rows), move_alone, lane.world, reaches=False)
        if told.update and told.update.rewards == 1:
            inside.right(rows - 1, f"old {rounding.plain(told.update.old)}", "dim")
        y = rows + 1 if inside.height > len(found) + 4 else rows

    table = [["", "uses", "worth", "target", "new" if told.shows(Stage.UPDATE) else ""]]
    table += [_row(verdict, told, lane.world, rounding) for verdict in found]
    widths = [max(map(inside.measure, column)) for column in zip(*table, strict=True)]
    gap = 2 if sum(widths) + 2 * len(widths) <= inside.width else 1
    kept = [0, 1, 2, 3, 4]
    for column in (2, 1):
        if sum(widths[each] + gap for each in kept) > inside.width:
            kept.remove(column)
    for row, verdict in list(zip(table, [None, *found], strict=True))[-inside.height :]:
        own = verdict is not None and verdict.method is told.method
        inside.put(0, y, "▶" if own else "", "bold")
        inks = ["", "dim", "", "target", "change"] if verdict else ["dim"] * 5
        x = 1
        for column in kept:
            start = x if column < 2 else x + widths[column] - inside.measure(row[column])
            inside.write(start, y, row[column], f"{inks[column]} bold" if own else inks[column])
            x += widths[column] + gap
        y += 1
    remark = _remark(found, told, rounding)
    if len(inside.wrapped((remark, ""))) <= inside.height - y:
        inside.paragraph(y, remark, "dim")


def _row(verdict: Verdict, told: Explanation, world: World, rounding: Rounding) -> list[str]:
    title = verdict.method.title.replace("Double Q-learning", "Double Q").replace(
        "Double Expected", "Double Exp."
    )
    if math.isnan(verdict.target):
        return [title, "waits" if told.method.predicts else "no A′", "", "", ""]
    uses = "R alone" if told.move.terminated else USES[verdict.method.leans_on]
    if verdict.action != NONE:
        name = world.actions[told.move.next_state][verdict.action]
        uses += f" {ARROWS.get(name) or name[:6]}"
    has_new = not math.isnan(verdict.new) and told.shows(Stage.UPDATE)
    numbers = rounding.plain(verdict.next_value), rounding.plain(verdict.target)
    return [title, uses, *numbers, rounding.plain(verdict.new) if has_new else ""]


def _remark(found: list[Verdict], told: Explanation, rounding: Rounding) -> str:
    if told.method.predicts:
        return "" if told.move.terminated else "Monte Carlo waits for the episode's end."
    sarsa, q_learning = (rounding.plain(verdict.target) for verdict in found[:2])
    if math.isnan(found[0].target):
        return ""
    if sarsa == q_learning:
        return "Press {key:until} to run until the first two differ."
    return "They differ: the next action is not the best."
