"""A formula in n and k, such as `60/(59+n)`. It is parsed, and never run as code.

Parsing gives a list of slots. Each holds n, k, a number, or one operation on two earlier slots.
"""

import ast
import math
import re
from typing import Final

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.compiler.fields import Compilable, in_range
from tdtui.errors import BadInput

LONGEST = 200  # characters
N, K = 0, 1  # the first two slots
ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MIN, MAX, EXP, LOG, SQRT = range(10)
OPERATORS = {ast.Add: ADD, ast.Sub: SUBTRACT, ast.Mult: MULTIPLY, ast.Div: DIVIDE, ast.Pow: POWER}
OF_ONE = {"exp": EXP, "log": LOG, "ln": LOG, "sqrt": SQRT}
OF_SEVERAL = {"min": MIN, "max": MAX}
SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "^": "**", "²": "**2"})
NUMBER = re.compile(r"(?<![a-z_])(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
LARGEST_EXPONENT = 700  # of e, in a float


class Formula(Compilable):
    has_state = False

    slots: Floats
    program: Final[Ints]  # in fours: the slot to fill, the operation, and the slots that it reads
    result: int  # its slot
    uses_n: bool
    uses_k: bool

    def __init__(self, text: str) -> None:
        self._slots = [math.nan, math.nan]
        self._program: list[int] = []
        self.uses_n = self.uses_k = False
        self.result = self._add(_parsed(text))
        self.slots, self.program = np.array(self._slots), np.array(self._program, np.int64)

    @in_range
    def at(self, n: float, k: float) -> float:
        """NaN where it has no value, as in a division by 0."""
        slots, program = self.slots, self.program
        slots[N], slots[K] = n, k
        for i in range(0, len(program), 4):
            left, right = float(slots[program[i + 2]]), float(slots[program[i + 3]])
            slots[program[i]] = operate(program[i + 1], left, right)
        return float(slots[self.result])

    def _add(self, node: ast.expr) -> int:
        """Returns the slot that will hold its value."""
        match node:
            case ast.Name("n"):
                self.uses_n = True
                return N
            case ast.Name("k"):
                self.uses_k = True
                return K
            case ast.Constant(float(number)):
                return self._slot(number)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._add(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return self._operation(SUBTRACT, self._slot(0.0), self._add(operand))
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return self._operation(OPERATORS[type(sign)], self._add(left), self._add(right))
            case ast.Call(ast.Name(name), [argument], []) if name in OF_ONE:
                return self._operation(OF_ONE[name], self._add(argument), N)
            case ast.Call(ast.Name(name), [first, *others], []) if name in OF_SEVERAL and others:
                slot = self._add(first)
                for other in others:
                    slot = self._operation(OF_SEVERAL[name], slot, self._add(other))
                return slot
            case ast.Name(name):
                raise BadInput(f"{name!r} is unknown; n is the count, and k the episode")
        raise BadInput("a formula has only n, k, numbers, + - * / **, exp, log, sqrt, min and max")

    def _slot(self, number: float) -> int:
        self._slots.append(number)
        return len(self._slots) - 1

    def _operation(self, operation: int, left: int, right: int) -> int:
        slot = self._slot(math.nan)
        self._program += [slot, operation, left, right]
        return slot


def _parsed(typed: str) -> ast.expr:
    if len(typed) > LONGEST:
        raise BadInput(f"a formula has at most {LONGEST} characters")
    text = typed.strip().lower().translate(SIGNS)
    text = NUMBER.sub(lambda number: f"({float(number[0])!r})", text)  # Python refuses 05
    text = re.sub(r"\)\s*(?=\(\D|[nk]\b)", ")*", text)  # 2n and 2(n+1), as on paper
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        raise BadInput("a bracket or a sign is missing") from None


def operate(operation: int, a: float, b: float) -> float:
    """It never raises, so that it means the same interpreted and compiled."""
    if operation == ADD:
        return a + b
    if operation == DIVIDE:
        return a / b if b != 0 else math.nan
    if operation == MULTIPLY:
        return a * b
    if operation == SUBTRACT:
        return a - b
    if math.isnan(a) or math.isnan(b):
        return math.nan
    if operation == POWER:
        return power(a, b)
    if operation == MIN:
        return min(a, b)
    if operation == MAX:
        return max(a, b)
    if operation == EXP:
        return math.exp(a) if a < LARGEST_EXPONENT else math.inf
    if operation == LOG:
        return math.log(a) if a > 0 else math.nan
    return math.sqrt(a) if a >= 0 else math.nan


def power(a: float, b: float) -> float:
    if (a == 0 and b < 0) or (a < 0 and b % 1 != 0):
        return math.nan
    if a != 0 and not 0 <= b <= 1 and b * math.log(abs(a)) > LARGEST_EXPONENT:
        return math.inf
    return math.pow(a, b)
