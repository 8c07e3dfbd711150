"""A question and how it was answered: all that the screen needs to know of practice."""

from typing import Literal, NamedTuple

Kind = Literal["target", "error", "new value", "chance"]


class Mistake(NamedTuple):
    value: float  # that it leads to
    why: str


class Question(NamedTuple):
    kind: Kind
    givens: str
    asked: str
    answers: tuple[float, float]  # from the numbers as shown, and from the exact ones
    tolerance: float
    mistakes: list[Mistake]
    working: str
    result: str


class Card(NamedTuple):
    question: Question | None = None  # None while one is being looked for
    typed: str | None = None  # None until it has been answered
    is_right: bool = False
    comment: str = ""
    right: int = 0
    tried: int = 0
