"""Numbers that fit their place, and scales that one outlier cannot flatten."""

import math

import numpy as np

from tdtui.arrays import Floats


def fit(value: float, width: int, decimals: int = 2, sign: str = "") -> str:
    """As many of the decimals as fit in `width` characters. A small number never shows as 0."""
    if not math.isfinite(value):
        return "-∞" if value < 0 else "?"
    value += 0.0  # no −0
    if not value and width < 4:
        return "0"
    for places in range(decimals, -1, -1):
        text = f"{value:{sign}.{places}f}"
        if len(text) > width and places:
            text = text.replace("0.", ".", 1) if abs(value) < 1 else text
        if len(text) <= width and (float(text) or not value):
            return text
    if abs(value) < 1 and len(text := f"{value:{sign}.{decimals + 1}f}") <= width and float(text):
        return text
    for digits in (1, 0):
        mantissa, exponent = f"{value:{sign}.{digits}e}".split("e")
        if len(text := f"{mantissa}e{int(exponent)}") <= width:
            return text
    return "≈0" if abs(value) < 1 else "-big" if value < 0 else "big"


def brief(value: float) -> str:
    """About three figures, with no padding and no trailing zeros."""
    if value == -math.inf:
        return "-∞"
    if 100 <= abs(value) < 1e6:
        return f"{value:,.0f}"
    return f"{value + 0.0:.3g}".replace("e+0", "e").replace("e-0", "e-").replace("e+", "e")


def signed(value: float) -> str:
    return f"+{brief(value)}" if value > 0 else brief(value)


def count(n: float) -> str:
    """A large count in at most four characters."""
    for unit in ("", "k", "M", "G", "T"):
        if n < 999.5:
            return f"{n:.1f}{unit}" if unit and n < 9.95 else f"{n:.0f}{unit}"
        n /= 1000
    return f"{n:.0f}P"


def robust_range(values: Floats) -> tuple[float, float]:
    """The range of the values, leaving out any that lie far beyond the rest."""
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return 0.0, 0.0
    tail = len(ordered) // 6
    low, high = ordered[tail], ordered[-1 - tail]
    if low < high:
        near = ordered[(ordered >= low - 2 * (high - low)) & (ordered <= high + 2 * (high - low))]
        return float(near[0]), float(near[-1])
    return float(ordered[0]), float(ordered[-1])


def level(value: float, low: float, high: float, levels: int) -> int:
    """Which of `levels` even steps from low to high the value is nearest to."""
    if not (low < high and math.isfinite(value)):
        return 0
    return round(min(1.0, max(0.0, (value - low) / (high - low))) * (levels - 1))


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers from low to high."""
    step = round_up((high - low) / max(most - 1, 1))
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [i * step for i in range(first, last + 1)] or [low, high]


def round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * m for m in (1, 2, 5, 10) if power * m >= value * 0.999)


def percent(share: float) -> str:
    return f"{100 * share + 1e-9:.1f}".removesuffix(".0") + "%"
