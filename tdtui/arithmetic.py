"""A sum as a person types it, such as `-1 + 0,9*2`. It is parsed, and never run as code."""

import ast
import math
import operator
import re
from collections.abc import Callable

from tdtui.errors import BadInput

LONGEST = 200
SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "x": "*", "÷": "/", "^": "**"})
SIGNS |= str.maketrans({"[": "(", "]": ")", ",": ".", "%": "/100"})
NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def calculate(typed: str) -> float:
    """Of `2*3 = 6`, what counts is the last part."""
    text = typed.strip("= ").rpartition("=")[2].strip().lower().translate(SIGNS)
    text = NUMBER.sub(lambda number: repr(float(number[0])), text)  # Python refuses 05
    text = re.sub(r"(?<=[\d)])\s*\(", "*(", text)
    try:
        if len(typed) <= LONGEST and math.isfinite(value := _value(ast.parse(text, mode="eval"))):
            return value
    except (SyntaxError, ValueError, ArithmeticError):
        pass
    raise BadInput("type a number, or a sum such as -1 + 0.9*2")


def _value(node: ast.AST) -> float:
    match node:
        case ast.Expression(body):
            return _value(body)
        case ast.Constant(float(number)):
            return number
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](_value(left), _value(right))
    raise ValueError("not arithmetic")
