"""What each layer shows of a state: a number, which also gives the cell its heat."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, count, fit, robust_range
from tdtui.drawing.terminal_style import HEAT, SHADES
from tdtui.session.view.lane import Lane

HEAT_INKS = [f"heat{level}" for level in range(len(HEAT))]


class Layer(NamedTuple):
    title: str
    quantity: str
    numbers: Callable[[Lane], Floats]  # one for each of the lane's cells
    applies: Callable[[Lane], bool] = lambda _: True


def _exact(lane: Lane) -> Floats:
    if lane.truth and lane.truth.answer:
        return lane.truth.answer.v[lane.cells.states]
    return np.full(len(lane.cells.states), np.nan)


def _error(lane: Lane) -> Floats:
    exact = _exact(lane)
    return np.where(np.isinf(exact), 0, lane.cells.values - np.nan_to_num(exact, nan=np.nan))


def _has_model(lane: Lane) -> bool:
    return lane.world.model is not None


LAYERS = {
    "policy": Layer("Policy", "value", lambda lane: lane.cells.values),
    "values": Layer("Heat map", "value", lambda lane: lane.cells.values),
    "q": Layer(
        "All actions", "value", lambda lane: lane.cells.values, lambda lane: not lane.predicts
    ),
    "visits": Layer(
        "Visits",
        "visits",
        lambda lane: lane.cells.visits.astype(float),
        lambda lane: not lane.sweep,
    ),
    "exact": Layer("Exact", "exact", _exact, _has_model),
    "error": Layer("Error", "|error|", _error, _has_model),
}


class Heat:
    """One layer of one lane: each state's number, and its place on the scale."""

    def __init__(self, lane: Lane, name: str) -> None:
        self.name = name if name in LAYERS and LAYERS[name].applies(lane) else "policy"
        self.layer = LAYERS[self.name]
        states, numbers = lane.cells.states, self.layer.numbers(lane)
        learned = self.name in ("policy", "values", "q") and not lane.sweep
        self.cold = lane.cells.untouched() if learned else set()
        if self.name == "visits":
            self.cold = set(states[numbers == 0].tolist())
        warmth = abs(numbers) if self.name == "error" else numbers
        counted = warmth[
            np.isfinite(warmth) & lane.world.live[states] & ~np.isin(states, list(self.cold))
        ]
        self.low, self.high = robust_range(counted)
        self.clipped = bool((counted < self.low).any()), bool((counted > self.high).any())
        with np.errstate(all="ignore"):
            share = np.nan_to_num((warmth - self.low) / (self.high - self.low)).clip(0, 1)
        self.numbers = dict(zip(states.tolist(), numbers.tolist(), strict=True))
        self._shares = dict(zip(states.tolist(), share.tolist(), strict=True))

    def text(self, state: int, width: int) -> str:
        number = self.numbers[state]
        if math.isnan(number):
            return "…"
        if self.name == "visits":
            return count(number) if len(count(number)) <= width else f"e{int(math.log10(number))}"
        sign = "+" * (self.name == "error" and width > 3)
        text = fit(number, min(width, 8), sign=sign)
        return fit(number, width + 1) if text.endswith("big") else text  # a cell has one to spare

    def ink(self, state: int) -> str:
        return (
            "dim"
            if state in self.cold
            else HEAT_INKS[int(self._shares[state] * (len(HEAT) - 1) + 0.5)]
        )

    def shade(self, state: int) -> str:
        """What fills a cell where there are no colours."""
        return " " if state in self.cold else SHADES[round(self._shares[state] * (len(SHADES) - 1))]

    def legend(self, canvas: Canvas, y: int) -> int:
        """Returns the x that follows it."""
        low = "≤" * self.clipped[0] + brief(self.low)
        x = canvas.line(0, y, (f"{self.layer.quantity} ", "dim"), (f"{low:>5} ", ""))
        if canvas.terminal.colours:
            for level in range(len(HEAT)):
                x = canvas.write(x, y, " ", f"heat{level}")
        else:
            x = canvas.write(x, y, SHADES)
        return canvas.write(x, y, f" {'≥' * self.clipped[1] + brief(self.high):5}")
