"""The folder of saved runs: the latest automatic ones, and those that the user has named."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from platformdirs import user_state_path

from tdtui.errors import BadInput, unknown
from tdtui.files import atomic_write
from tdtui.session import save_format
from tdtui.session.save_format import FORMAT, Packed

KEPT = 20
SUFFIX = ".tdtui"


class Saved(NamedTuple):
    path: Path
    time: float
    name: str  # empty if it was saved automatically


def folder(kind: str) -> Path:
    return user_state_path("tdtui", appauthor=False) / kind


def saved_runs() -> list[Saved]:
    """The newest first."""
    found = []
    for kind in ("auto", "named"):
        with suppress(OSError):
            for path in folder(kind).glob(f"*{SUFFIX}"):
                with suppress(OSError):  # another copy of the program may just have pruned it
                    found.append(Saved(path, path.stat().st_mtime, path.stem * (kind == "named")))
    return sorted(found, key=lambda saved: saved.time, reverse=True)


def find_save(wanted: str) -> Path:
    """A path, the name of a save, or with nothing given the latest."""
    runs = saved_runs()
    if not wanted:
        if not runs:
            raise BadInput("there is no saved run to resume")
        return runs[0].path
    names = {saved.name: saved.path for saved in runs if saved.name}
    path = Path(os.path.expanduser(wanted))
    if os.path.isfile(path) or not names or path.suffix == SUFFIX or len(path.parts) > 1:
        return path
    if wanted not in names:
        raise unknown("saved run", wanted, names)
    return names[wanted]


def named_path(name: str) -> Path:
    if not re.fullmatch(r"\w[\w .+-]{0,59}", name):
        raise BadInput("a name is up to 60 letters, digits, spaces, dots and dashes")
    return folder("named") / f"{name}{SUFFIX}"


def save(path: Path, packed: Packed) -> None:
    try:
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {path.parent}: {error.strerror}") from None
    with atomic_write(path) as file:
        save_format.write(file, packed)


class Autosave:
    """One session's own file, which no other session ever writes."""

    def __init__(self) -> None:
        self.path = (
            folder("auto") / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}{SUFFIX}"
        )
        self._lock = Lock()
        self._written = -1

    def write(self, packed: Packed, edition: int) -> None:
        """Editions count up. One that arrives after a later one is dropped."""
        with self._lock:
            first = not os.path.exists(self.path)
            if edition > self._written or first:
                save(self.path, packed)
                self._written = edition
            if first:
                _prune()


def _prune() -> None:
    for saved in [saved for saved in saved_runs() if not saved.name][KEPT:]:
        with suppress(OSError, BadInput):
            if save_format.read_label(saved.path).format <= FORMAT:
                saved.path.unlink()
    with suppress(OSError):
        for draft in folder("auto").glob(".*.part"):  # left by kill -9
            if draft.stat().st_mtime < time.time() - 3600:
                draft.unlink()
