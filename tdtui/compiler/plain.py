"""Whether someone else's function only works out a number, in ways that compile exactly."""

import ast
import builtins
import dis
import inspect
import math
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

BUILT_IN = {"abs", "bool", "enumerate", "float", "int", "len", "max", "min", "range", "sum", "zip"}
ATTRIBUTES = {"max", "min", "amax", "amin", "argmax", "argmin", "sum", "mean", "size", "shape"}
ATTRIBUTES |= {
    "zeros",
    "ones",
    "full",
    "where",
    "flatnonzero",
    "count_nonzero",
    "maximum",
    "minimum",
}
ATTRIBUTES |= {"inf", "sqrt", "abs", "copy", "append"}
# A `while` might never end, and compiled code cannot be interrupted.
REFUSED = (ast.While, ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom, ast.Pow, ast.MatMult)


def is_plain_arithmetic(function: Callable[..., Any], callers: tuple[Any, ...] = ()) -> bool:
    if not inspect.isfunction(function) or function in callers or hasattr(function, "__wrapped__"):
        return False
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):
        return False
    written = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
    if len(written) != 1:
        return False
    for node in ast.walk(written[0]):
        if isinstance(node, REFUSED) or (
            isinstance(node, ast.Attribute) and node.attr not in ATTRIBUTES
        ):
            return False
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    return all(type(x) in (bool, int, float) for x in defaults) and all(
        type(thing) in (bool, int, float)
        or any(thing is each for each in (np, math))
        or (name in BUILT_IN and thing is getattr(builtins, name))
        or is_plain_arithmetic(thing, (*callers, function))
        for name, thing in things_used_by(function)
    )


def things_used_by(function: Any) -> Iterator[tuple[str, Any]]:
    """From outside it, by their names there."""
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    yield from zip(function.__code__.co_freevars, cells, strict=True)
    codes = [function.__code__]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        for each in dis.get_instructions(code):
            if each.opname == "LOAD_GLOBAL":
                yield each.argval, (vars(builtins) | function.__globals__).get(each.argval)
