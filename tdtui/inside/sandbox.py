"""Keeps a program's ordinary writes off its owner's files, and makes its luck the same each time.

It is no defence against code that means harm.
"""

from __future__ import annotations

import builtins
import io
import os
import random
import shutil
import sys
from contextlib import suppress
from typing import Any

MOST_BYTES, MOST_FILES = 50 * 2**20, 300  # that are copied
CHANGES = {"os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.truncate": 1, "shutil.rmtree": 1}
CHANGES.update({"os.rename": 2, "os.chmod": 1})  # how many of each one's arguments are paths


def move_in(folder: str, scratch: str) -> str:
    """Work in a copy of the program's folder, the nearest files first. Returns where that is."""
    copy = os.path.join(scratch, "home", os.path.basename(folder) or "root")
    room, files = MOST_BYTES, 0
    waiting = [""]
    while waiting and files < MOST_FILES:
        part = waiting.pop(0)
        os.makedirs(os.path.join(copy, part), exist_ok=True)
        with suppress(OSError):
            for entry in sorted(os.scandir(os.path.join(folder, part)), key=lambda e: e.name):
                files += 1
                if entry.name.startswith((".", "__pycache__")) or files > MOST_FILES:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(os.path.join(part, entry.name))
                elif entry.is_file() and entry.stat().st_size <= room:
                    room -= entry.stat().st_size
                    with suppress(OSError):
                        shutil.copyfile(entry.path, os.path.join(copy, part, entry.name))
    os.chdir(copy)
    _guard(os.path.realpath(scratch), os.path.realpath(copy), folder)
    return copy


def _guard(scratch: str, copy: str, folder: str) -> None:
    real_open = builtins.open
    moved: dict[str, str] = {}

    def is_outside(path: Any) -> bool:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return False
        place = os.path.realpath(os.fsdecode(path))
        return not place.startswith((scratch + os.sep, "/dev/", "/proc/")) and place != os.devnull

    def redirected(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        if isinstance(file, (str, os.PathLike)):
            path = os.path.realpath(file)
            if set(mode) & set("wax+") and is_outside(file):
                name = f"{len(moved)}-{os.path.basename(path)}"
                moved.setdefault(path, os.path.join(scratch, name))
            elif set(mode) & set("wax"):
                os.makedirs(os.path.dirname(path), exist_ok=True)
            elif not is_outside(file) and not os.path.exists(path) and "+" not in mode:
                file = os.path.join(folder, os.path.relpath(path, copy))  # it was not copied
            file = moved.get(path, file)
        return real_open(file, mode, *arguments, **options)

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        paths = arguments[: CHANGES.get(event, 0)]
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            paths = arguments[:1]
        for path in paths:
            if is_outside(path) and not (event == "os.mkdir" and os.path.isdir(path)):
                raise PermissionError(f"a check does not let the code change {path}")

    builtins.open = io.open = redirected
    sys.addaudithook(refuse)


def fix_the_luck(seed: int) -> None:
    """Generators that are given no seed get one from here."""
    seeds, reseed = random.Random(seed), random.Random.seed

    def seeded(generator: Any, a: Any = None, version: int = 2) -> None:
        reseed(generator, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign, assignment]
    random.seed = lambda a=None, version=2: seeded(vars(random)["_inst"], a, version)
    random.seed()
    with suppress(ImportError, AttributeError):
        import numpy.random

        numpy.random.seed(seed % 2**32)
        vars(numpy.random.bit_generator)["randbits"] = seeds.getrandbits
