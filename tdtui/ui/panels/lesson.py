"""A lesson's own panel."""

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.session.lessons.playing import Page


def rows_for_lesson(canvas: Canvas, page: Page) -> int:
    return len(canvas.columns_from(4).wrapped(*_words(page))) + 2


def draw_lesson(canvas: Canvas, page: Page) -> None:
    place = f" {page.number} of {page.of} "
    inside = canvas.framed("")
    canvas.part(2, 0, canvas.width - len(place) - 5, 1).write(0, 0, f" {page.title} ", "pointer")
    canvas.right(0, place, "dim", margin=2)
    inside.prose(0, *_words(page))
    onward = "{key:proceed}: go on"
    if page.question and not page.answer:
        onward = "think, then {key:proceed} for the answer"
    elif page.number == page.of:
        onward = "{key:proceed}: leave  {key:lessons}: another lesson"
    canvas.right(canvas.height - 1, f" {canvas.name_keys(onward)} ", "pointer", margin=2)


def _words(page: Page) -> list[Phrase]:
    if page.answer:
        return [(f"{page.question} ", "dim"), (page.answer, "")]
    return [(f"{page.text} ", ""), (page.question, "bold")]
