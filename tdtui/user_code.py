"""A function from a learner's own file, which is run as ordinary Python."""

import builtins
import inspect
import os
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from tdtui.errors import BadInput, describe, unknown
from tdtui.inside.functions import innermost, parameters_of
from tdtui.text import read_text

FILE_AND_NAME = re.compile(r"(.+\.py)(?::(\w+))?", re.IGNORECASE)


def names_a_file(given: str) -> bool:
    return FILE_AND_NAME.fullmatch(given) is not None


def absolute(given: str) -> str:
    """`mine.py` or `mine.py:name`, so that it means the same in any folder."""
    return os.path.abspath(os.path.expanduser(given))


def load_function(given: str, *usual_names: str) -> Callable[..., Any]:
    """The function that `mine.py:name` picks, or the first of `usual_names` in `mine.py`."""
    match = FILE_AND_NAME.fullmatch(given)
    if match is None:
        raise BadInput(f"{given} is not a .py file")
    path = Path(os.path.expanduser(match[1]))
    module = load_module(path)
    names = [match[2]] if match[2] else usual_names
    for name in names:
        function = getattr(module, name, None)
        if inspect.isfunction(innermost(function)):
            return cast(Callable[..., Any], function)
    wanted = " or ".join(f"`{name}`" for name in names)
    raise BadInput(f"{path} has no function {wanted}; {path}:NAME picks one by another name")


def load_module(path: Path, importer: Callable[..., Any] = builtins.__import__) -> ModuleType:
    return _run(path.absolute(), read_text(path), importer)


def wanted_parameters(function: Callable[..., Any], offered: Sequence[str]) -> list[str]:
    """Which of the `offered` parameters the function lists."""
    wanted = []
    for name, parameter in parameters_of(function).items():
        if name in offered:
            wanted.append(name)
        elif parameter.default is parameter.empty:
            raise BadInput(f"{innermost(function).__name__}: {unknown('parameter', name, offered)}")
    return wanted


def source_file(function: Callable[..., Any]) -> str:
    return str(innermost(function).__code__.co_filename)


def blame(error: BaseException, filename: str = "") -> str:
    """The exception, with the line of the learner's file that led to it.

    Unless that file is named, it is the last one that is neither installed nor ours.
    """
    frames = traceback.extract_tb(error.__traceback__)
    if not filename:
        installed = map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))
        libraries = (*installed, os.path.dirname(__file__) + os.sep, "<frozen")
        files = [frame.filename for frame in frames if not frame.filename.startswith(libraries)]
        if not files:
            return describe(error)
        filename = files[-1]
    own = [(frame.lineno, frame.line) for frame in frames if frame.filename == filename]
    if isinstance(error, SyntaxError) and error.filename == filename:
        own.append((error.lineno, (error.text or "").strip()))
    place = ", line {} (`{}`)".format(*own[-1]) if own else ""
    return f"{Path(filename).name}{place}: {describe(error)}"


@cache
def _run(path: Path, source: str, importer: Callable[..., Any]) -> ModuleType:
    """Run a file once for each text that it has had, with its neighbours importable."""
    name = f"tdtui_own_{path.stem}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": importer}
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise BadInput(blame(error, str(path))) from error
    finally:
        sys.path.remove(str(path.parent))
    return module
