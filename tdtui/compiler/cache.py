"""Keeps compiled kernels on disk, in Numba's cache."""

import hashlib
import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba

PACKAGE = Path(__file__).parents[1]
FOLDERS = ("compiler", "learning", "experiments", "session", "worlds")
COMPILED_FROM = ["*.py", *(f"{folder}/**/*.py" for folder in FOLDERS)]
SIGNATURE = "boolean(int64, int64)"
OPTIONS = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}


def name_for(layout: str, classes: Iterable[type]) -> str:
    """Numba's cache watches one file, but a kernel is made of many. So its name covers them."""
    digest = hashlib.sha256(layout.encode())
    files = {Path(inspect.getfile(base)) for cls in classes for base in cls.__mro__[:-1]}
    for path in sorted(file for file in files if not file.is_relative_to(PACKAGE)):
        digest.update(path.read_bytes())
    return f"kernel_{_edition()}_{digest.hexdigest()[:24]}"


def load_or_compile(function: Callable[[int, int], bool], name: str) -> Any:
    # A file of its own, so that two programs compiling at once cannot mix up their kernels.
    function.__qualname__ = name
    try:
        folder = Path(numba.njit(cache=True)(function).stats.cache_path)
    except RuntimeError:  # there is nowhere to write
        return numba.njit(SIGNATURE, **OPTIONS)(function)
    _remove(path for path in folder.glob("*kernel_*.nb?") if _edition() not in path.name)
    for _ in range(2):
        try:
            return numba.njit(SIGNATURE, cache=True, **OPTIONS)(function)
        except OSError:  # the disk is full
            break
        except Exception:  # a damaged file can raise anything
            if not _remove(folder.glob(f"*{name}*")):
                raise
    return numba.njit(SIGNATURE, **OPTIONS)(function)


def _remove(paths: Iterable[Path]) -> bool:
    """Returns whether there were any."""
    found = list(paths)
    for path in found:
        with suppress(OSError):
            path.unlink()
    return bool(found)


@cache
def _edition() -> str:
    digest = hashlib.sha256(numba.__version__.encode())
    for pattern in COMPILED_FROM:
        for path in sorted(PACKAGE.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
