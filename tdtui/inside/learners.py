"""Which of a file's functions may be whole learning loops."""

from __future__ import annotations

import inspect
import re
from typing import Any, Callable, Iterator, Mapping, NamedTuple

from .functions import innermost, parameters_of

NOT_LEARNING = re.compile(r"eval|test|show|print|render", re.IGNORECASE)
AGENT = "agent|learn|sarsa"  # in the name of a class
AT_ONCE = {"Thread", "ThreadPoolExecutor", "Process", "Pool", "ProcessPoolExecutor"}


class Candidate(NamedTuple):
    name: str
    cls: type | None
    function: Callable[..., Any]


def learners(scope: Mapping[str, Any]) -> list[Candidate]:
    """They have a loop, and store into a table. Those that take steps, if any do."""
    found = list(_own_functions(scope))
    uses = {each.name: names_in(each.function) for each in found}
    loops = {name for name in uses if "enter" in uses[name] and not uses[name] & AT_ONCE}
    loops &= _reaching(uses, "into")
    loops = loops & _reaching(uses, "step") or loops
    return [
        each
        for each in found
        if each.name in loops and not NOT_LEARNING.search(each.name) and "plot" not in each.name
    ]


def starters(scope: Mapping[str, Any]) -> list[Candidate]:
    """Functions such as `main`: they need no arguments, and no other one calls them."""
    found = list(_own_functions(scope))
    uses = {each.name: names_in(each.function) for each in found}
    first = {name for name in uses if not NOT_LEARNING.search(name)}.difference(*uses.values())
    return [
        each
        for each in found
        if each.name in first and each.cls is None and needs_no_arguments(each.function)
    ]


def _own_functions(scope: Mapping[str, Any]) -> Iterator[Candidate]:
    for name, thing in list(scope.items()):
        if callable(thing) and getattr(innermost(thing), "__module__", None) == scope["__name__"]:
            if not isinstance(thing, type):
                yield Candidate(name, None, thing)
            elif not is_a_world(thing):
                for key, method in inspect.getmembers(thing, inspect.isfunction):
                    if key[0] != "_":
                        yield Candidate(f"{name}.{key}", thing, method)


def _reaching(uses: dict[str, set[str]], wanted: str) -> set[str]:
    """The functions that use that name, or call one that does."""
    reaching = {name for name in uses if wanted in uses[name]}
    for _ in range(4):
        called = {name.rpartition(".")[2] for name in reaching}
        reaching |= {name for name in uses if uses[name] & called}
    return reaching


def names_in(function: Any) -> set[str]:
    codes = [getattr(innermost(function), "__code__", None)]
    names: set[str] = set()
    for code in codes:
        if code is not None:
            names.update(code.co_names)
            codes += [each for each in code.co_consts if inspect.iscode(each)]
    return names


def needs_no_arguments(function: Any) -> bool:
    return all(each.default is not each.empty for each in parameters_of(function).values())


def is_a_world(cls: type) -> bool:
    step = getattr(cls, "step", None)
    if not inspect.isfunction(step) or re.search(AGENT, cls.__name__, re.IGNORECASE):
        return False
    is_named_so = re.search("env|world|grid|maze|mdp", cls.__name__, re.IGNORECASE)
    return bool(is_named_so) or (hasattr(cls, "reset") and len(parameters_of(step)) in (2, 3))
