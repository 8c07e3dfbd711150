"""A practice question, the answer as it is typed, and what was made of it."""

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.session.practice.card import Card
from tdtui.text import TIE

USUAL_ROWS = 8  # so that the panels above seldom have to move
FIELD = 24


def rows_for_practice(canvas: Canvas, card: Card) -> int:
    inside = canvas.columns_from(4)
    rows = sum(len(inside.wrapped(*part)) for part in _parts(card, ""))
    return max(rows, USUAL_ROWS if canvas.height >= 22 else 0) + 2


def draw_practice(canvas: Canvas, card: Card, typed: str) -> None:
    score = f"{card.right} of {card.tried} right so far" if card.tried else ""
    inside = canvas.framed("Your turn", score)
    parts = _parts(card, typed)
    spare = inside.height - sum(len(inside.wrapped(*part)) for part in parts)
    y = 0
    for index, part in enumerate(parts):
        y = inside.prose(y, *part) + (1 if index == 1 and spare else 0)


def _parts(card: Card, typed: str) -> list[list[Phrase]]:
    question = card.question
    if question is None:
        return [[(card.comment or "Running on to a step that teaches something…", "dim")]]
    answer = typed[-FIELD:] + "_" if card.typed is None else card.typed[-FIELD:]
    field = f" {answer} ".ljust(10).replace(" ", TIE), "lit"
    parts = [[(question.givens, "")], [(f"{question.asked} ", "bold"), field]]
    if card.typed is None:
        return [*parts, [(card.comment or "A sum will do, such as -1 + 0.9*2.", "dim")]]
    verdict = ("Right. ", "reward bold") if card.is_right else ("Not quite. ", "danger")
    working = [(f"{question.working} = ", ""), (question.result, "changed")]
    if card.typed == "?":
        return [*parts, working]
    if not card.comment:
        return [*parts, [verdict, *working]]
    return [*parts, [verdict, (card.comment, "")], working]
