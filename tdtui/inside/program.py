"""Runs the learner's program under the spy, and then any loop of it that it never ran.

Besides the spy's events, it sends:

["error", facts]       something was raised
["guessed right", name]  at last, how to call a function; its errors so far were ours
["targets", line, …]   what a `target` function returned
["end", facts]
"""

from __future__ import annotations

import ast
import builtins
import importlib.machinery
import os
import traceback
import types
from functools import partial
from typing import Any, Callable, Iterator, Mapping, Sequence

from . import calling
from .cells import as_number
from .functions import TARGET_PARAMETERS, innermost, is_a_target, parameters_of, row_of
from .learners import Candidate, learners, starters
from .pace import SETTLED
from .rewriting import SPY, compiled, results_of_step, rewritten
from .spy import Spy
from .stand_ins import Importer, StandIn


class OutOfTime(BaseException):
    pass


class Program:
    def __init__(self, spy: Spy, files: set[str], source: str) -> None:
        """`files` are the learner's own, as tracebacks name them."""
        self.spy, self.files, self.source, self.importer = spy, files, source, Importer()
        self.builtins = {**vars(builtins), SPY: spy, "__import__": self.importer}
        self.builtins.update(display=StandIn(), get_ipython=StandIn())
        self.is_out_of_time = False

    def attempt(self, work: Callable[[], Any], called: str = "", is_a_retry: bool = False) -> bool:
        """Returns whether it went well. `called` is the function, if the call was ours."""
        pace, updates = self.spy.pace, self.spy.pace.work
        try:
            work()
            return True
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                raise
            self.is_out_of_time |= isinstance(error, OutOfTime)
            frames = [
                f for f in traceback.extract_tb(error.__traceback__) if f.filename in self.files
            ]
            file, line = (frames[-1].filename, frames[-1].lineno) if frames else ("", None)
            if isinstance(error, SyntaxError) and error.filename in self.files:
                file, line = error.filename, error.lineno
            facts = {
                "kind": type(error).__name__,
                "module": type(error).__module__,
                "message": (error.msg if isinstance(error, SyntaxError) else str(error))[:300],
                "file": file,
                "line": line,
                "called": called,
                "is_a_retry": is_a_retry,
                "was_learning": pace.work > updates and pace.updates > 0 and pace.idle <= 2,
                "hurried": pace.has_hurried,
                "probed": self.spy.worlds.has_probed,
            }
            if facts["was_learning"] or not is_a_retry:
                self.spy.send(("error", facts))
            return False

    def run(self, cells: Sequence[Sequence[Any]], filename: str, scope: dict[str, Any]) -> None:
        """A cell is its first line's number and its source. An error stops only its statement."""
        scope["__builtins__"] = self.builtins
        for first_line, text in cells:
            source = "\n" * (first_line - 1) + text
            statements: list[ast.stmt] = []

            def parse(source: str = source, statements: list[ast.stmt] = statements) -> None:
                tree = ast.parse(source, filename)
                compile(tree, filename, "exec", dont_inherit=True)
                statements += rewritten(tree, source, filename, self.spy.stores.sites).body

            self.attempt(parse)
            futures = [s for s in statements if getattr(s, "module", "") == "__future__"]
            for statement in statements:
                module = ast.Module([*futures, statement], [])
                if not self.is_out_of_time:
                    self.attempt(lambda: exec(compile(module, filename, "exec"), scope))  # noqa: B023

    def end(self) -> None:
        facts = {"missing": self.importer.missing, "out_of_time": self.is_out_of_time}
        facts["unheard"] = self.spy.stores.unheard_tables()
        self.spy.send(("end", facts))

    def call_what_was_not_run(self, scope: dict[str, Any], wanted: str, calls: list[Any]) -> None:
        """`wanted` is the function that the user named, if any."""
        if wanted and not callable(scope.get(wanted)):
            self.spy.send(("no function", wanted))
            return
        for each in [Candidate(wanted, None, scope[wanted])] if wanted else self.not_run(scope):
            if not self.is_out_of_time:
                self.call(scope, each, calls)

    def not_run(self, scope: dict[str, Any]) -> Iterator[Candidate]:
        found = learners(scope)
        if self.spy.pace.has_learned:
            yield from (each for each in found if self.spy.stores.has_unheard_table(each.name))
            return
        if callable(scope.get("train")) and not isinstance(scope["train"], StandIn):
            found = [each for each in found if each.name != "train"]
            found.insert(0, Candidate("train", None, scope["train"]))
        elif is_a_target(scope.get("target")):
            yield Candidate("target", None, scope["target"])
            return
        yield from found
        if not self.spy.pace.has_learned:
            yield from (each for each in starters(scope) if each not in found)

    def call(self, scope: Mapping[str, Any], candidate: Candidate, calls: list[Any]) -> None:
        name, cls, function = candidate
        if cls is None and is_a_target(function):
            self.attempt(lambda: self.try_target(function, calls), "target")
            return
        pace = self.spy.pace

        def work(caller: calling.Caller) -> None:
            pace.hurrying = pace.has_hurried = False
            pace.begin_part()
            call = caller.prepare(name, cls, function)
            if caller.used in tried:
                raise calling.CannotCall("it has been tried so")
            tried.add(caller.used)
            self.spy.send(("part", {"function": name, **caller.given}))
            call()
            self.spy.send(("returned", pace.has_hurried))

        tried: set[calling.Guess] = set()
        parts = pace.parts
        for count, guess in enumerate(calling.guesses(self.source)):
            pace.parts = parts
            went_well = self.attempt(partial(work, calling.Caller(scope, guess)), name, count > 0)
            if pace.updates >= SETTLED and count:
                self.spy.send(("guessed right", name))
            if went_well or pace.updates >= SETTLED or self.is_out_of_time:
                return

    def try_target(self, function: Callable[..., Any], calls: list[dict[str, Any]]) -> None:
        wanted, results = [], []
        for name, parameter in parameters_of(function).items():
            if name in TARGET_PARAMETERS:
                wanted.append(name)
            elif parameter.default is parameter.empty:
                offered = ", ".join(sorted(TARGET_PARAMETERS))
                raise calling.CannotCall(f"its parameter `{name}` is none of {offered}")
        for call in calls:
            rows = {name: row_of(call[name]) for name in ("next_q", "other_q")}
            result = function(**{name: rows.get(name, call[name]) for name in wanted})
            if as_number(result) is None:
                raise TypeError(f"it returned {result!r:.60}, but a target is a number")
            results.append(as_number(result))
        code = innermost(function).__code__
        self.spy.send(("targets", code.co_filename, code.co_firstlineno, results))


class Neighbours(importlib.machinery.PathFinder):
    """Finds the learner's other files, and has them rewritten too."""

    def __init__(self, program: Program, folders: Sequence[str]) -> None:
        self.program, self.folders, self.packages = program, list(folders), set()  # type: ignore[var-annotated]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:  # type: ignore[override]
        package = name.partition(".")[0]
        if package == "tdtui" or (path is not None and package not in self.packages):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
        if not any(self.is_theirs(place, package) for place in places if place):
            return None
        assert spec
        self.packages.add(package)
        if isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            spec.loader = Loader(spec.loader, self.program)  # type: ignore[assignment]
        return spec

    def is_theirs(self, place: str, package: str) -> bool:
        return any(place.startswith(f"{folder}{os.sep}{package}") for folder in self.folders)


class Loader:
    def __init__(self, plain: Any, program: Program) -> None:
        self.plain, self.program = plain, program

    def create_module(self, _spec: Any) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        path, source = self.plain.path, self.plain.get_source(self.plain.name)
        self.program.files.add(path)
        self.program.spy.worlds.old_api |= uses_the_old_api(source)
        vars(module)["__builtins__"] = self.program.builtins
        exec(compiled(source, path, self.program.spy.stores.sites), vars(module))


def uses_the_old_api(source: str) -> bool:
    """Does it unpack four values from `step`, and never five? Gym 0.25 could give five too."""
    counts = results_of_step(source)
    return (4 in counts and 5 not in counts) or "new_step_api" in source
