"""What each layer shows of a state: a number, which also gives the cell its heat."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats
from tdtui.drawing.canvas import Phrase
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
        self.name = layer_for(lane, name)
        self.layer = LAYERS[self.name]
        states, numbers = lane.cells.states, self.layer.numbers(lane)
        self.cold: set[int] = set()  # nothing has been learned there, so they get no heat
        if self.name == "visits":
            self.cold = set(states[numbers == 0].tolist())
        elif self.shows_values and not lane.sweep:
            self.cold = lane.cells.untouched(lane.settings.q0)
        self.numbers = dict(zip(states.tolist(), numbers.tolist(), strict=True))
        self.unit = 1.0
        self._warmth = abs(numbers) if self.name == "error" else numbers
        is_cold = np.isin(states, list(self.cold))
        is_floor = (lane.world.live & ~lane.world.is_exit)[states]
        self.has_cold_cells = bool((is_cold & is_floor & ~lane.world.likely_scenery[states]).any())
        self._counted = self._warmth[np.isfinite(self._warmth) & is_floor & ~is_cold]
        self.scale_with([self])

    def scale_with(self, heats: list["Heat"]) -> None:
        """One scale for all of these, so that a colour means the same number in each."""
        counted = np.concatenate([heat._counted for heat in heats])
        self.low, self.high = robust_range(counted)
        self.clipped = bool((counted < self.low).any()), bool((counted > self.high).any())
        with np.errstate(all="ignore"):
            share = np.nan_to_num((self._warmth - self.low) / (self.high - self.low), nan=0.5)
        self._shares = dict(zip(self.numbers, share.clip(0, 1).tolist(), strict=True))

    @property
    def has_arrows(self) -> bool:
        return self.name in ("policy", "q")

    @property
    def shows_values(self) -> bool:
        return self.name in ("policy", "values", "q")

    def fit_into(self, width: int) -> None:
        """Count in tens or hundreds, if the usual numbers are too long for their cells."""
        while self.name != "visits" and width >= 3 and self.unit < 1e300:
            if all(len(f"{x / self.unit:.0f}") <= width for x in (self.low, self.high)):
                break
            self.unit *= 10

    def text(self, state: int, width: int) -> str:
        number = self.numbers[state]
        if math.isnan(number):
            return "…"
        if self.name == "visits":
            return count(number) if len(count(number)) <= width else f"e{int(math.log10(number))}"
        sign = "+" if self.name == "error" and width > 3 else ""
        return self.spell(number, width, sign)

    def spell(self, number: float, width: int, sign: str = "") -> str:
        if width <= 3 and max(-self.low, self.high) >= 3 and 0 < abs(number) < self.unit:
            whole = round(number / self.unit)  # among whole numbers, -.8 would pass for -8
            return str(whole) if whole else "≈0"
        return fit_in_cell(number / self.unit, min(width, 8), sign)

    def ink(self, state: int) -> str:
        if state in self.cold:
            return "fresh0"
        return HEAT_INKS[int(self._shares[state] * (len(HEAT) - 1) + 0.5)]

    def shade(self, state: int) -> str:
        """What fills a cell where there are no colours."""
        return " " if state in self.cold else SHADES[round(self._shares[state] * (len(SHADES) - 1))]

    def legend(self, coloured: bool) -> list[Phrase]:
        noise = (self.high - self.low) / 1000
        low, high = (brief(end if abs(end) > noise else 0) for end in (self.low, self.high))
        if self.clipped[0]:
            low = f"≤{low}"
        if self.clipped[1]:
            high = f"≥{high}"
        ramp = [("■", f"swatch{i}") for i in range(len(HEAT))] if coloured else [(SHADES, "")]
        return [(f" {self.layer.quantity} {low} ", "dim"), *ramp, (f" {high} ", "dim")]


def layer_for(lane: Lane, wanted: str) -> str:
    return wanted if wanted in LAYERS and LAYERS[wanted].applies(lane) else "policy"


@lru_cache(maxsize=8192)
def fit_in_cell(number: float, width: int, sign: str = "") -> str:
    text = fit(number, width, sign=sign)
    if text.endswith("big"):
        return "<<" if number < 0 else ">>"
    return "≈0" if "e-" in text else text
