"""Rewrites the learner's code so that it tells the spy what it does. It computes what it did.

Q[s][a] += x        spy.into(Q, site)[s][a] += x
alpha * error       spy.note("alpha", alpha) * spy.note("error", error)
rand() < epsilon    spy.choose(place, "epsilon", spy.draw(rand()) < spy.note("epsilon", epsilon))
env.step(a)         spy.step(env, names)(a)
s_next = move(s)    s_next = spy.moved(loop, place, move(s))
for x in xs: …      for x in spy.enter(loop, xs): if spy.leave(loop): break; …
"""

from __future__ import annotations

import ast
import re
from itertools import count
from types import CodeType
from typing import Any, NamedTuple

SPY = "__tdtui__"  # its name among the builtins
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)
NEVER_NUMBERS = (ast.List, ast.Tuple, ast.JoinedStr, ast.ListComp, ast.Dict, ast.Set)
ABOUT_EXPLORING = re.compile(r"(?<!st)eps(?!od)|epis?i?lon|explor|greedy|^e$", re.IGNORECASE)
REWARD = re.compile(r"^(self\.)?(r|rw\w*|r_?\d|\w*rew\w*)$", re.IGNORECASE)
DONE = re.compile(r"done|term|end|finish|over|^d$", re.IGNORECASE)
COMPARES_REWARDS = re.compile(r"\b(r|\w*rew\w*)\s*([=!]=|[<>])|(if|not) (r|\w*rew\w*)\s*:", re.I)
NEXT_STATE = re.compile(
    r"(next|new|nxt)_?(s|state|pos)|(s|state)(_|_?(next|new|prime|p|1|2))", re.I
)
RANDOM = r"\b(rand\w*|uniform|normal|gauss|integers)\("
# What a `reset` goes into, beside a `step` with four results.
OLD_STYLE = ("the observation alone",)

_loops = count()


class Site(NamedTuple):
    """A place in the code that stores into a container."""

    file: str
    line: int
    table: str  # as it is spelt there
    function: str
    depth: int  # of subscripts
    adds: bool  # as in +=
    is_constant: bool  # what it stores


def rewritten(tree: ast.Module, source: str, filename: str, sites: list[Site]) -> ast.Module:
    return ast.fix_missing_locations(Rewriter(source, filename, sites).visit(tree))  # type: ignore[no-any-return]


def compiled(source: str, filename: str, sites: list[Site]) -> CodeType:
    tree = rewritten(ast.parse(source, filename), source, filename, sites)
    return compile(tree, filename, "exec", dont_inherit=True)


def results_of_step(source: str) -> set[int]:
    """How many values it unpacks, here and there."""
    return {
        len(names.strip(" ()[]").split(","))
        for names in re.findall(r"^([^#=\n]+)=[^=\n]*\.step\(", source, re.MULTILINE)
    }


def _ask(method: str, *arguments: Any) -> ast.Call:
    nodes = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Attribute(ast.Name(SPY, ast.Load()), method, ast.Load()), nodes, [])


def _shape(target: ast.expr) -> Any:
    """`a, (b, c)` has the shape (None, (None, None))."""
    return tuple(map(_shape, target.elts)) if isinstance(target, (ast.Tuple, ast.List)) else None


class Rewriter(ast.NodeTransformer):
    def __init__(self, source: str, filename: str, sites: list[Site]) -> None:
        self.lines = [line.encode() for line in re.split(r"\r\n|\r|\n", source)]
        self.filename, self.sites = filename, sites
        self.drawn_names = {name for name, _ in re.findall(rf"(\w+) *=[^=\n]*{RANDOM}", source)}
        self.results_of_step: set[int] = set()  # in this function
        self.loop: int | None = None  # the innermost, in this function
        self.compares_rewards = bool(COMPARES_REWARDS.search(source))
        self.scope: list[str] = []
        self.given_constants: set[int] = set()  # the targets that are
        self.unpacked: dict[int, tuple[str, ...]] = {}  # what each call's result goes into

    def text(self, node: Any) -> str:
        if node.end_lineno != node.lineno:
            return f"(line {node.lineno}, column {node.col_offset} to line {node.end_lineno})"
        line: bytes = self.lines[node.lineno - 1]
        return line[node.col_offset : node.end_col_offset].decode()

    def noted(self, node: ast.expr) -> ast.expr:
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes))
        if is_text or isinstance(node, NEVER_NUMBERS):
            return self.visit(node)  # type: ignore[no-any-return]
        return ast.copy_location(_ask("note", self.text(node), self.visit(node)), node)

    # Arithmetic

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ARITHMETIC):
            return self.generic_visit(node)
        node.left, node.right = self.noted(node.left), self.noted(node.right)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        sides = [node.left, *node.comparators]
        draws = [side for side in sides if self.is_drawn(side)]
        chances = [x for x in sides if ABOUT_EXPLORING.search(self.text(x)) and x not in draws]
        chance = self.text(chances[0]) if len(chances) == 1 else ""

        def rewrite(side: ast.expr) -> ast.expr:
            if side in draws and chance:
                return _ask("draw", self.visit(side))
            return self.noted(side) if side in chances else self.visit(side)

        node.left, *node.comparators = map(rewrite, sides)
        if chance and not any(isinstance(side, ast.Constant) for side in sides):
            return self.as_a_choice(node, chance)
        return node

    def as_a_choice(self, node: ast.expr, chance: str) -> ast.AST:
        return ast.copy_location(_ask("choose", (self.filename, node.lineno), chance, node), node)

    def is_drawn(self, node: ast.expr) -> bool:
        text = self.text(node)
        return text.partition("[")[0] in self.drawn_names or bool(re.search(RANDOM, text))

    def visit_match_case(self, node: Any) -> ast.AST:
        """Its pattern only looks like an expression."""
        wrapper = self.generic_visit(ast.Module(node.body, []))
        node.body = wrapper.body  # type: ignore[attr-defined]
        return node  # type: ignore[no-any-return]

    # Stores

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        target, is_a_call = node.targets[0], isinstance(node.value, ast.Call)
        is_unpacked = isinstance(target, (ast.Tuple, ast.List))
        names = tuple(map(self.text, getattr(target, "elts", [target])))
        is_paid = is_unpacked and is_a_call and any(map(REWARD.search, names))
        is_paid &= not ("r" in names and {"c", "col"} & {*names})  # that is a row
        is_a_move = is_paid or (
            any(map(NEXT_STATE.fullmatch, names))
            and not isinstance(node.value, (ast.Constant, ast.Name))
        )
        if is_unpacked:
            self.unpacked[id(node.value)] = names
        if isinstance(getattr(node.value, "operand", node.value), ast.Constant):
            self.given_constants.update(map(id, node.targets))
        self.generic_visit(node)
        if is_unpacked:
            node.value = _ask("unpack", node.value, _shape(target), names)
        if (is_paid or names == ("reward",)) and not self.compares_rewards:
            node.value = _ask("nudge", node.value, names)
        if is_a_move and self.loop is not None:
            node.value = _ask("moved", self.loop, (self.filename, node.lineno), node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        node.value = self.noted(node.value)
        if isinstance(node.target, ast.Subscript):
            node.target = self.store(node.target, adds=True)
        elif isinstance(node.target, ast.Name):
            before = _ask("note", node.target.id, ast.Name(node.target.id, ast.Load()))
            return [ast.copy_location(ast.Expr(before), node), node]
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.ctx, ast.Store):
            return self.store(node, adds=False)
        self.unpacked[id(node.value)] = ("[]",)
        return self.generic_visit(node)

    def store(self, target: ast.Subscript, adds: bool) -> ast.Subscript:
        chain = [target]
        while isinstance(chain[-1].value, ast.Subscript):
            chain.append(chain[-1].value)
        root, function = chain[-1].value, ".".join(self.scope)
        site = Site(
            self.filename,
            target.lineno,
            self.text(root),
            function,
            len(chain),
            adds,
            id(target) in self.given_constants,
        )
        self.sites.append(site)
        number = len(self.sites) - 1
        chain[-1].value = ast.copy_location(_ask("into", self.visit(root), number), root)
        for link in chain:
            link.slice = self.visit(link.slice)
        return target

    # The world

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = node.func
        if getattr(called, "attr", "") == "binomial" and len(node.args) == 2:
            chance = self.text(node.args[1])
            if ABOUT_EXPLORING.search(chance):
                node.args[1] = self.noted(node.args[1])
                return self.as_a_choice(node, chance)
        self.generic_visit(node)
        if isinstance(called, ast.Attribute) and getattr(called.value, "attr", "") == "np_random":
            called.value = _ask("old_generator", called.value)
        is_a_cast = isinstance(called, ast.Name) and called.id in ("int", "float")
        if is_a_cast and len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
            node.args = [_ask("scalar", node.args[0])]
        if isinstance(called, ast.Attribute) and called.attr in ("step", "reset", "render"):
            names = self.unpacked.get(id(node), ())
            if called.attr == "reset" and not names and self.results_of_step == {4}:
                names = OLD_STYLE
            node.func = ast.copy_location(
                _ask(called.attr, called.value, names, (self.filename, node.lineno)), called
            )
        return node

    # Loops and scopes

    def visit_For(self, node: ast.For) -> ast.AST:
        is_over_a_list = not self.text(node.iter).startswith("range(")
        number = self.with_a_way_out(node)
        if is_over_a_list:
            refusal = ast.If(ast.UnaryOp(ast.Not(), _ask("excuses", number)), [ast.Raise()], [])
            handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [refusal])
            node.body = [ast.copy_location(ast.Try(node.body, [handler], [], []), node)]
        node.iter = _ask("enter", number, node.iter)
        return node

    def visit_While(self, node: ast.While) -> Any:
        entry = ast.Expr(_ask("enter", self.with_a_way_out(node), None))
        return [ast.copy_location(entry, node), node]

    def with_a_way_out(self, loop: ast.For | ast.While) -> int:
        """Rewrites it, and returns its number."""
        outer, number = self.loop, next(_loops)
        self.loop = number
        self.generic_visit(loop)
        self.loop = outer
        leave = ast.If(_ask("leave", number), [ast.Break()], [])
        loop.body.insert(0, ast.copy_location(leave, loop.body[0]))
        return number

    def visit_FunctionDef(self, node: Any) -> ast.AST:
        outer = self.loop, self.results_of_step
        text = b"\n".join(self.lines[node.lineno - 1 : node.end_lineno]).decode()
        self.loop, self.results_of_step = None, results_of_step(text)
        self.scope.append(node.name)
        self.generic_visit(node)
        self.scope.pop()
        self.loop, self.results_of_step = outer
        return node  # type: ignore[no-any-return]

    visit_ClassDef = visit_FunctionDef
