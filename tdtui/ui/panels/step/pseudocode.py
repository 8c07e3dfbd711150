"""The algorithm's lines, with the current one lit and this step's values beside them."""

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.learning.parts.reasons import DRIVEN, EXPLORING, FIXED_POLICY, GREEDY, TIE
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.pseudocode import Line, Stage, pseudocode
from tdtui.session.view.rounding import Rounding
from tdtui.ui.panels.step.working import working_of
from tdtui.worlds.world import World

REASONS = {
    GREEDY: "greedy",
    TIE: "a tie",
    EXPLORING: "exploring",
    FIXED_POLICY: "by the policy",
    DRIVEN: "your move",
}


def draw_pseudocode(canvas: Canvas, snapshot: Snapshot) -> None:
    lane, told = snapshot.lane, snapshot.lane.explanation
    assert lane.method
    canvas.framed(lane.title, canvas.name_keys("{key:line}: next line"))
    inside = canvas.part(1, 1, canvas.width - 3, canvas.height - 2)
    lines = pseudocode(lane.method, lane.settings)
    told = told if told and told.method is lane.method else None
    passed = [stage for stage in told.stages if told.shows(stage)] if told else []
    current = next((y for y, line in enumerate(lines) if line.stage in passed[-1:]), -1)
    first = max(0, min(current - inside.height + 2, len(lines) - inside.height))
    longest = max(2 * line.depth + inside.measure(line.text) for line in lines if line.stage)
    indent = 2 if longest + 11 <= inside.width else 1
    for y, line in enumerate(lines[first:]):
        row = inside.rows_from(y, 1)
        is_current = first + y == current
        ink = "" if told is None or line.stage in passed else "dim"
        if is_current:
            ink = "lit"
            row.fill(" ", ink)
            row.put(0, 0, "▶", ink)
        values = _values(line, told, lane.world) if told and line.stage in passed else [[]]
        text = told.as_tossed(line.text) if told else line.text
        _draw_line(row, 2 + line.depth * indent, text, ink, values)
    if len(lines) - first > inside.height:
        canvas.put(canvas.width - 1, canvas.height - 2, "▼", "bold")


def _draw_line(row: Canvas, x: int, text: str, ink: str, values: list[list[Phrase]]) -> None:
    """The shortest of the values is always shown, even if the line has to give way."""
    beside = row.columns_from(x + row.measure(text) + 4).fitting(*values)
    start = row.width - row.length(beside)
    row.columns_from(0, start - 1 if beside else row.width).write(x, 0, text, ink)
    row.line(start, 0, *((value, "lit" if ink == "lit" else own) for value, own in beside))


def _values(line: Line, told: Explanation, world: World) -> list[list[Phrase]]:
    """Ways to show what the line came to, the fullest first."""
    move, update, rounding = told.move, told.update, Rounding.of(told.update)
    action, place = world.actions[move.state][move.action], world.state_name(move.state)
    match line.stage:
        case Stage.CHOOSE:
            return _choice(action, told.reason)
        case Stage.ACT:
            return [[(action, "bold"), (f" from {place}", "")], [(action, "bold")]]
        case Stage.OBSERVE:
            reward = ("R ", "dim"), (rounding.reward(move.reward), "reward bold")
            return [[*reward, ("  S′ ", "dim"), (world.state_name(move.next_state), "target")]]
        case Stage.CHOOSE_NEXT:
            return _choice(world.actions[move.next_state][told.ahead.action], told.ahead.reason)
        case Stage.COIN:
            return [[(told.as_tossed("Q₁"), "bold")]]
        case Stage.TRACE if update and told.chances:
            rho = f"{update.rho:.3g}", "bold"
            return [[("{:.3g} / {:.3g} = ".format(*told.chances), ""), rho], [rho]]
        case Stage.TRACE if update:
            return [[(f"{update.trace:.3g}", "bold")]]
        case Stage.TARGET | Stage.ERROR | Stage.UPDATE:
            stages = [Stage.TARGET, Stage.ERROR, Stage.UPDATE]
            working = working_of(told)[stages.index(line.stage)]
            sums = [*working.sums, (" = ", "dim")] if working.sums else []
            return [[*sums, working.result], [working.result]]
    return [[]]


def _choice(action: str, reason: int) -> list[list[Phrase]]:
    return [[(action, "bold"), (f", {REASONS[reason]}", "")], [(action, "bold")]]
