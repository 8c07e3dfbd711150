"""Checks a function that a notebook passes, along with the helpers that it uses.

Each is compiled again, rewritten, in a copy of its globals, so the notebook is left as it was.
"""

import ast
import inspect
import io
import json
import linecache
import tempfile
import textwrap
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from functools import partial
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from tdtui.checker.examining import examine_runs
from tdtui.checker.record import Record, record_of
from tdtui.checker.source import Source
from tdtui.checker.targets import CALLS
from tdtui.checker.verdict import Verdict
from tdtui.errors import BadInput
from tdtui.generators import OwnGenerators
from tdtui.inside.cells import plain
from tdtui.inside.functions import innermost, is_a_target, parameters_of
from tdtui.inside.learners import Candidate, names_in
from tdtui.inside.program import Program, uses_the_old_api
from tdtui.inside.rewriting import rewritten
from tdtui.inside.spy import Spy
from tdtui.inside.stand_ins import FOR_SHOW, StandIn

DATA = (np.ndarray, dict, list, set, np.random.Generator, np.random.RandomState)


def check_function(function: Callable[..., Any], algo: str | None) -> Verdict:
    inner = innermost(function)
    if not inspect.isfunction(inner):
        raise BadInput(f"check takes a function or the path of a file, not {function!r:.60}")
    file = inner.__code__.co_filename
    lines = [line.rstrip("\n") for line in linecache.getlines(file)]
    if not lines and not is_a_target(function):
        return Verdict(reason="Python no longer has its source. Put it in a file, and check that.")
    source = Source(Path(file), [(1, "\n".join(lines))], [None], inner.__name__)

    def run(manner: str) -> Record:
        sent: list[str] = []
        old_api = uses_the_old_api(_source_of(inner))
        spy = Spy(lambda event: sent.append(json.dumps(event, default=plain)), manner, old_api)
        program, quiet = Program(spy, {file}, _source_of(inner)), io.StringIO()
        with (
            tempfile.TemporaryDirectory() as scratch,
            chdir(scratch),
            OwnGenerators(seed=0),
            redirect_stdout(quiet),
            redirect_stderr(quiet),
        ):
            copier = Copier(program, inner)
            copy = copier.function(inner)
            if isinstance(function, partial):
                copy = partial(copy, *function.args, **function.keywords)
            name = "train" if "episodes" in parameters_of(copy) else inner.__name__
            program.call(
                copier.scope, Candidate(name, None, copy), [call._asdict() for call in CALLS]
            )
        program.end()
        record = record_of(map(json.loads, sent))
        for part in record.parts:
            part.given |= {"function": inner.__name__} if part.given else {}
        for other in program.files - {file}:
            source.others[other] = [line.rstrip("\n") for line in linecache.getlines(other)]
        return record

    return examine_runs(run, source, algo).verdict


class Copier:
    def __init__(self, program: Program, function: FunctionType) -> None:
        self.program, self.original = program, function.__globals__
        self.scope: dict[str, Any] = {"__name__": function.__module__}
        # Our own importer would change the notebook's packages for good.
        self.scope["__builtins__"] = program.builtins | {"__import__": __import__}
        self._classes: dict[type, type] = {}
        for name, thing in self.original.items():
            if hasattr(type(thing), "unwrapped") and not isinstance(thing, type):
                self.scope[name] = self.copy(thing)  # its world, even if it is only passed in

    def function(self, function: FunctionType) -> Callable[..., Any]:
        for name in names_in(function) & self.original.keys() - self.scope.keys():
            self.scope[name] = None
            self.scope[name] = self.copy(self.original[name])
        code, text = function.__code__, _source_of(function)
        if text.startswith(("def ", "@")) and "__class__" not in code.co_freevars:
            text = "\n" * (code.co_firstlineno - 1) + text
            tree = rewritten(ast.parse(text), text, code.co_filename, self.program.spy.stores.sites)
            # Inside another function, so that its free variables stay free.
            wrapper: Any = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass")
            wrapper.body[0].body = tree.body
            outer = compile(wrapper, code.co_filename, "exec").co_consts[0]
            code = next(c for c in outer.co_consts if getattr(c, "co_name", "") == code.co_name)
            self.program.files.add(code.co_filename)
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        closure = tuple(CellType(self.copy(cells[name].cell_contents)) for name in code.co_freevars)
        copy = FunctionType(code, self.scope, function.__name__, function.__defaults__, closure)
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy

    def copy(self, thing: Any) -> Any:
        module = (
            thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
        )
        if str(module).partition(".")[0] in FOR_SHOW:
            return StandIn(getattr(thing, "__name__", ""))
        is_theirs = module == self.scope["__name__"]
        if inspect.isfunction(thing) and thing.__globals__ is self.original:
            return self.function(thing)
        if isinstance(thing, type):
            return self.subclass(thing) if is_theirs else thing
        if is_theirs or isinstance(thing, DATA) or hasattr(type(thing), "unwrapped"):
            with suppress(Exception):  # then it has to be shared
                thing = deepcopy(thing)
                if is_theirs:
                    thing.__class__ = self.subclass(type(thing))
        return thing

    def subclass(self, cls: type) -> type:
        if cls not in self._classes:
            self._classes[cls] = copy = type(cls.__name__, (cls,), {"__module__": cls.__module__})
            for name, method in inspect.getmembers_static(cls, inspect.isfunction):
                if (
                    method.__globals__ is self.original
                    and "__class__" not in method.__code__.co_freevars
                ):
                    setattr(copy, name, self.function(method))
        return self._classes[cls]


def _source_of(function: Callable[..., Any]) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function.__code__))
    except (OSError, TypeError):
        return ""
