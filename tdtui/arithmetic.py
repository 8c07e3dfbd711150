"""A sum as a person types it, such as `-1 + 0,9*2`."""

import math
import re
from contextlib import suppress

from tdtui.errors import BadInput
from tdtui.formula import Formula

SIGNS = str.maketrans({"x": "*", "[": "(", "]": ")", ",": ".", "%": "/100"})


def calculate(typed: str) -> float:
    """Of `2*3 = 6`, what counts is the last part."""
    text = typed.strip("= ").rpartition("=")[2].lower().translate(SIGNS)
    text = re.sub(r"(?<=[\d)])\s*\(", "*(", text)
    with suppress(BadInput):
        if math.isfinite(value := Formula(text).at(math.nan, math.nan)):
            return value
    raise BadInput("type a number, or a sum such as -1 + 0.9*2")
