"""Findings from the text alone, where one name stands in another's place."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

from tdtui.checker.claims import SIGNS, setting_in
from tdtui.checker.source import Source
from tdtui.checker.verdict import Finding
from tdtui.inside.rewriting import NEXT_STATE

STATE = re.compile(r"(cur|curr|current)?_?(s|state)", re.IGNORECASE)
NEXT_ACTION = re.compile(
    r"(next|new)_?(a|action)|(a|action)(_|_?(next|new|prime|2))", re.IGNORECASE
)


def about_mixups(source: Source, has_sarsa: bool) -> Iterator[Finding]:
    nodes = list(_nodes(source))
    signatures = _signatures(nodes)
    if source.function:
        named = [x for x in nodes if isinstance(x, ast.FunctionDef) and x.name == source.function]
        nodes = [node for function in named for node in ast.walk(function)]
    yield from _settings(source, nodes, signatures)
    for loop in nodes:
        if has_sarsa and isinstance(loop, ast.For | ast.While):
            yield from _next_action_from_the_old_state(source, loop)


def _next_action_from_the_old_state(source: Source, loop: ast.For | ast.While) -> Iterator[Finding]:
    """As in `next_action = choose(state)`. While ε is near 1, no count would show that."""
    next_state = ""  # its name, once the loop has taken its step
    for statement in loop.body:
        set_here = _names(statement, ast.Store)
        if next_state and any(map(STATE.fullmatch, set_here)):
            return  # S has become S′, and is the right one to choose from
        next_state = next(filter(NEXT_STATE.fullmatch, sorted(set_here)), next_state)
        used = _names(statement, ast.Load)
        states = sorted(filter(STATE.fullmatch, used))
        chooses = isinstance(statement, ast.Assign) and any(map(NEXT_ACTION.fullmatch, set_here))
        if (
            chooses
            and next_state
            and states
            and not any(re.search("(?i)next|new|prime|[_12]$", x) for x in used)
        ):
            message = (
                f"A′ is chosen from `{states[0]}`, the old state. Choose it from `{next_state}`."
            )
            yield Finding("state-not-advanced", message, source.place("", statement.lineno))


def _names(statement: ast.stmt, use: type[ast.expr_context]) -> set[str]:
    nodes = ast.walk(statement)
    return {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, use)}


def _settings(
    source: Source, nodes: list[ast.AST], signatures: dict[str, list[str]]
) -> Iterator[Finding]:
    for node in nodes:
        for name, value in _bindings(node, signatures):
            text = ast.unparse(value) if isinstance(value, ast.Name | ast.Attribute) else ""
            meant, given = setting_in(name), setting_in(text)
            if meant and given and meant != given:
                message = (
                    f"`{name}` is given `{text}`, so {SIGNS[given]} is used as {SIGNS[meant]}."
                )
                if isinstance(node, ast.Call):
                    message += " Check the order of the arguments."
                yield Finding("update-arithmetic", message, source.place("", value.lineno))


def _nodes(source: Source) -> Iterator[ast.AST]:
    for first_line, text in source.cells:
        with (
            suppress(SyntaxError, ValueError, RecursionError),
            warnings.catch_warnings(action="ignore"),
        ):
            yield from ast.walk(ast.parse("\n" * (first_line - 1) + text))


def _signatures(nodes: list[ast.AST]) -> dict[str, list[str]]:
    """The parameters of each function and class, unless two of one name differ."""
    found: dict[str, set[tuple[str, ...]]] = {}
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            bodies = [node] if isinstance(node, ast.FunctionDef) else _constructors(node)
            for body in bodies:
                names = tuple(
                    each.arg for each in body.args.args if each.arg not in ("self", "cls")
                )
                found.setdefault(node.name, set()).add(names)
    found.pop("__init__", None)
    return {name: list(*own) for name, own in found.items() if len(own) == 1}


def _constructors(cls: ast.ClassDef) -> list[ast.FunctionDef]:
    return [x for x in cls.body if isinstance(x, ast.FunctionDef) and x.name == "__init__"]


def _bindings(node: ast.AST, signatures: dict[str, list[str]]) -> list[tuple[str, ast.expr]]:
    if isinstance(node, ast.Assign):
        return [(ast.unparse(target), node.value) for target in node.targets]
    if not isinstance(node, ast.Call):
        return []
    parameters = signatures.get(ast.unparse(node.func).rpartition(".")[2])
    is_shifted = any(isinstance(x, ast.Starred) or ast.unparse(x) == "self" for x in node.args)
    if parameters is None or is_shifted:
        return []
    by_name = [(each.arg, each.value) for each in node.keywords if each.arg]
    return [*zip(parameters, node.args, strict=False), *by_name]
