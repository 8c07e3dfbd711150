"""This update, as a picture: the diagram, the arithmetic, and the value moving."""

from tdtui.drawing.canvas import Canvas
from tdtui.learning.parts.reasons import DRIVEN, EXPLORING
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.lane import Lane, SweepReport
from tdtui.session.view.pseudocode import Stage
from tdtui.text import plural
from tdtui.ui.panels.step.diagram import Fan, draw_fan, draw_stem, fan_of
from tdtui.ui.panels.step.number_line import draw_number_line
from tdtui.ui.panels.step.working import Working, working_of
from tdtui.worlds.world import BUMPED, FELL, GUST, LULL, SLIPPED

TITLE = "This update"
HINTS = " {key:other_rules}: other rules  {key:glossary}: glossary "
REASONS = {EXPLORING: "exploring", DRIVEN: "your move"}
EVENTS = {SLIPPED: "slipped", GUST: "a gust", LULL: "a lull", BUMPED: "stayed put", FELL: "fell"}
WIDEST_DIAGRAM, ARITHMETIC = 56, 54  # columns


def draw_update(canvas: Canvas, snapshot: Snapshot) -> None:
    lane, told = snapshot.lane, snapshot.lane.explanation
    if lane.sweep:
        _draw_sweep(canvas.framed("This sweep"), lane.sweep, snapshot.step)
        return
    inside = canvas.framed(TITLE)
    if told is None and (snapshot.page or lane.listing):
        inside.paragraph(0, "Each step will be taken apart here.", "dim")
        return
    if told is None:
        _draw_welcome(inside, lane)
        return

    if told.update is None:
        fan = Fan()
        draw_stem(inside, told, lane.world, reaches=False)
        inside.paragraph(min(3, inside.height - 1), _why_none(told), "dim")
    elif inside.height < 6:
        fan = _draw_briefly(inside, told, lane)
    else:
        fan = _draw_in_full(inside, told, lane)
    if not (snapshot.page or lane.listing) and canvas.width >= 36:
        canvas.right(canvas.height - 1, canvas.name_keys(HINTS), "dim", margin=2)
    top = canvas.part(len(TITLE) + 4, 0, min(canvas.width, WIDEST_DIAGRAM + 4) - len(TITLE) - 6, 1)
    news = _news(told, lane)
    x = top.write(0, 0, f"· {', '.join(news)} " if news else "", "dim")
    if fan.heading and x + top.measure(fan.heading) + 2 <= top.width:
        top.right(0, f" {fan.heading} ", "dim")


def _draw_in_full(canvas: Canvas, told: Explanation, lane: Lane) -> Fan:
    """The arithmetic goes under the diagram or, where rows are few, beside its fan."""
    target, error, new = working_of(told, canvas.terminal.spell("δ"))
    height, usual = canvas.height, max(canvas.height - 7, 4)
    fan = fan_of(told, lane.world, height)
    if len(fan.branches) > usual and canvas.width - _width(canvas, fan) > ARITHMETIC:
        draw_fan(canvas.columns_from(ARITHMETIC), fan)  # a long fan gets a column of its own
        canvas, beside_fan = canvas.columns_from(0, ARITHMETIC - 1), Fan()
        fan_left = canvas.width
    else:
        fan = beside_fan = fan_of(told, lane.world, usual)
        fan_left = min(canvas.width, WIDEST_DIAGRAM) - _width(canvas, fan)
        draw_fan(canvas.columns_from(fan_left), fan)
    draw_stem(canvas.columns_from(0, fan_left), told, lane.world, reaches=bool(fan.branches))

    y, lines = max(2, len(beside_fan.branches)), [target, error, new]
    if beside_fan.branches and height < y + 7:
        beside = canvas.columns_from(0, fan_left - 1)
        beside.line(0, 2, *beside.fitting(*target.only_formula()))
        beside = beside if y > 3 else canvas
        beside.line(0, 3, *beside.fitting(*target.only_numbers()))
        y, lines = 4, [error, new]
    rows = len(lines) + (1 if _takes_two_rows(canvas, lines[0]) and len(lines) == 3 else 0)
    explained = len(lines) == 3 and height >= y + rows + 5
    spare = height - y - rows - (3 if explained else 0) - 2
    y = _draw_lines(canvas, y + 1 if spare > 0 and len(lines) == 3 else y, lines, explained)
    draw_number_line(canvas.rows_from(y + 1 if spare > 1 else y), told)
    return fan


def _takes_two_rows(canvas: Canvas, working: Working) -> bool:
    return canvas.length(working.whole()[0]) > canvas.width


def _draw_lines(canvas: Canvas, y: int, lines: list[Working], explained: bool) -> int:
    """Returns the y that follows them."""
    for working in lines:
        if len(lines) == 3 and working is lines[0] and _takes_two_rows(canvas, working):
            canvas.line(0, y, *canvas.fitting(*working.only_formula()))
            y += 1
            canvas.line(0, y, *canvas.fitting(*working.only_numbers()))
        else:
            canvas.line(0, y, *canvas.fitting(*working.whole()))
        y += 1
        if explained:
            canvas.write(9, y, working.meaning, "dim")
            y += 1
    return y


def _draw_briefly(canvas: Canvas, told: Explanation, lane: Lane) -> Fan:
    """Only the branch that the rule uses."""
    target, error, new = working_of(told, canvas.terminal.spell("δ"))
    fan = fan_of(told, lane.world, most=1)
    fan_left = canvas.width - _width(canvas, fan)
    if fan_left < 22 or told.method.leans_on.is_a_mean:
        fan, fan_left = Fan(), canvas.width
    lines = [target, error, new] if canvas.height > 3 else [target, new]
    stem = canvas.part(0, 0, fan_left, canvas.height - len(lines))
    draw_stem(stem, told, lane.world, reaches=bool(fan.branches))
    draw_fan(canvas.columns_from(fan_left), fan)
    for y, working in enumerate(lines, start=stem.height):
        canvas.line(0, y, *canvas.fitting(*working.whole()))
    return fan


def _width(canvas: Canvas, fan: Fan) -> int:
    return max((canvas.length(branch) + 1 for branch in fan.branches), default=0)


def _news(told: Explanation, lane: Lane) -> list[str]:
    news = [REASONS[told.reason]] if told.reason in REASONS else []
    if told.shows(Stage.OBSERVE):
        news += [word for event, word in EVENTS.items() if told.events & event]
        if told.move.truncated:
            news.append("cut short")
    if told.chances and told.update and told.shows(Stage.TRACE):
        news.append("ρ = π/b = {:.3g}/{:.3g} = {:.3g}".format(*told.chances, told.update.rho))
    if told.method.title != lane.title:
        news.append(f"by {told.method.title}")
    return news


def _why_none(told: Explanation) -> str:
    if told.waiting:
        return "The update waits for your next move, which is its A′."
    if told.method.one_step and told.remark:
        return told.remark
    return f"No update yet. {told.remark}" if told.shows(Stage.DONE) else ""


def _draw_welcome(canvas: Canvas, lane: Lane) -> None:
    """As many of its three parts as fit whole."""
    rule = f"{lane.title} {lane.about}."
    keys = "Press {key:step} for one step, or {key:play} to play."
    tip = "" if lane.settings.gives_a_policy else lane.world.tip or lane.world.about
    for wanted in ([rule, tip, keys], [tip or rule, keys], [rule, keys], [keys]):
        parts = [part for part in wanted if part]
        if sum(len(canvas.wrapped((part, ""))) + 1 for part in parts) <= canvas.height + 1:
            break
    y = 0
    for part in parts:
        y = canvas.paragraph(y, part, "bold" if part is keys else "") + 1


def _draw_sweep(canvas: Canvas, sweep: SweepReport, count: int) -> None:
    news = f"It changed {plural(sweep.changed, 'state')}."
    if sweep.finished:
        news = "Nothing changed: it has converged."
    elif not count:
        news = "Press {key:step} for the first sweep."
    y = canvas.paragraph(0, news)
    canvas.paragraph(y + 1 if canvas.height > 4 else y, "\n".join(sweep.formula), "dim")
