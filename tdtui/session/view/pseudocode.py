"""Each algorithm as a few lines, and the stages of a step that those lines stand for."""

from enum import IntEnum, auto
from typing import NamedTuple

from tdtui.learning.catalog import Method, NextValue
from tdtui.learning.parts.model import Model
from tdtui.learning.parts.returns import LastVisits
from tdtui.learning.parts.traces import Traces
from tdtui.settings import Settings


class Stage(IntEnum):
    """In the order in which they come. No algorithm has them all."""

    BEGUN = auto()
    CHOOSE = auto()
    ACT = auto()
    OBSERVE = auto()
    CHOOSE_NEXT = auto()
    COIN = auto()
    TARGET = auto()
    ERROR = auto()
    TRACE = auto()  # or ρ: whatever else scales the update
    UPDATE = auto()
    PLAN = auto()
    DONE = auto()


class Line(NamedTuple):
    depth: int
    text: str
    stage: Stage | None = None  # a line that only steers the loop has none


def pseudocode(method: Method, settings: Settings) -> list[Line]:
    off_policy = method.predicts and settings.is_off_policy
    choice = "softmax" if settings.is_softmax else "ε-greedy"
    if method.predicts:
        choice = "drawn from b" if off_policy else "drawn from the policy"
    if method.algorithm.table_count > 1:
        choice += " on Q₁+Q₂"
    afresh = ";  z ← 0" if method.has(Traces) else ""
    episode = Line(0, f"each episode:  S ← a start{afresh}")
    step = Line(1, "each step, until S is terminal:")
    choose = f"A ← {choice} at S"
    act = [Line(2, "take A", Stage.ACT), Line(2, "see R and S′", Stage.OBSERVE)]
    if method.picks_ahead:
        choose_next = Line(2, f"A′ ← {choice} at S′", Stage.CHOOSE_NEXT)
        beginning = [episode, Line(1, choose, Stage.CHOOSE), step, *act, choose_next]
        move_on = Line(2, "S ← S′;  A ← A′")
    else:
        beginning = [episode, step, Line(2, choose, Stage.CHOOSE), *act]
        move_on = Line(2, "S ← S′")

    if method.waits_for_the_end:
        each_visit = Line(1, "for each visit S, earliest first:")
        return [*beginning, move_on, each_visit, *_learning(method, 2)]
    if method.has(LastVisits):
        earlier = Line(2, "for the visit n steps back:")
        return [*beginning, earlier, *_learning(method, 3), move_on]
    return [*beginning, *_learning(method, 2, off_policy), move_on]


def estimate_of(method: Method) -> str:
    if method.predicts:
        return "V(S)"
    return "Q₁(S,A)" if method.algorithm.table_count > 1 else "Q(S,A)"


def _learning(method: Method, depth: int, off_policy: bool = False) -> list[Line]:
    estimate = estimate_of(method)
    lines = {}
    if method.algorithm.table_count > 1:
        lines[Stage.COIN] = "toss a coin: which table learns?"
    lines[Stage.TARGET] = f"target ← {method.target_formula}"
    lines[Stage.ERROR] = f"δ ← target − {estimate}"
    if method.has(Traces):
        table, z = estimate[0], f"z{estimate[1:]}"
        lines[Stage.TRACE] = f"{z} ← {z} + 1, or 1 if replacing"
        lines[Stage.UPDATE] = f"everywhere:  {table} ← {table} + α·δ·z"
    elif off_policy:
        lines[Stage.TRACE] = "ρ ← π(A|S) / b(A|S)"
        lines[Stage.UPDATE] = f"{estimate} ← {estimate} + α·ρ·δ"
    else:
        lines[Stage.UPDATE] = f"{estimate} ← {estimate} + α·δ"
    if method.has(Model):
        lines[Stage.PLAN] = "remember it; redo some past steps"
    learning = [Line(depth, text, stage) for stage, text in lines.items()]
    if method.has(Traces):
        cut = ", or 0 unless A′ is best" if method.leans_on is NextValue.BEST else ""
        learning.append(Line(depth, f"z ← γ·λ·z{cut}"))
    return learning
