"""The folder of saved runs: the automatic ones, and those that the user has named."""

import os
import re
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from tdtui.errors import BadInput, unknown
from tdtui.files import atomic_write
from tdtui.session.saving import archive
from tdtui.session.saving.schema import FORMAT, Label

BUDGET = 500 * 10**6  # bytes, for all the automatic saves
BRIEF = 100  # steps: a shorter run, on a map that was not edited, is little work
SUFFIX = ".tdtui"


class Saved(NamedTuple):
    path: Path
    time: int  # in nanoseconds
    size: int
    name: str  # empty if it was saved automatically

    @property
    def label(self) -> Label | None:
        """None if the file is damaged."""
        return _label(self)

    @property
    def is_brief(self) -> bool:
        label = self.label
        return not self.name and label is not None and _work(label) < (False, BRIEF)


@lru_cache(maxsize=50_000)
def _label(saved: Saved) -> Label | None:
    try:
        label = archive.read_label(saved.path)
    except BadInput:
        return None
    label.world = label.world or label.title.partition(" · ")[0]  # format 1 had only a title
    return label


def _work(label: Label) -> tuple[bool, float]:
    """Steps can be taken again, and a map painted by hand cannot. Format 1 does not tell."""
    return (True, float("inf")) if label.furthest is None else (label.edited, label.furthest)


def folder(kind: str) -> Path:
    return user_state_path("tdtui", appauthor=False) / kind


def saved_runs() -> list[Saved]:
    """The newest first."""
    found = []
    for kind in ("auto", "named"):
        with suppress(OSError):
            for path in folder(kind).glob(f"*{SUFFIX}"):
                with suppress(OSError):  # another copy of the program may just have deleted it
                    status, name = path.stat(), path.stem if kind == "named" else ""
                    found.append(Saved(path, status.st_mtime_ns, status.st_size, name))
    return sorted(found, key=lambda saved: saved.time, reverse=True)


def worth_listing_first() -> list[Saved]:
    """The newest first, but brief runs, such as a held `r` leaves, must not bury real work."""
    runs = saved_runs()
    return runs[:1] + sorted(runs[1:], key=lambda saved: saved.is_brief)


def find_save(wanted: str, world: str = "") -> Path:
    """A path, the name of a save or, with nothing given, the latest run in `world` or in any."""
    runs = saved_runs()
    if not wanted:
        for saved in runs:
            if not world or (saved.label and saved.label.world == world):
                return saved.path
        raise BadInput(f"there is no saved run {f'in {world} ' if world else ''}to resume")
    names = {saved.path.stem: saved.path for saved in sorted(runs, key=lambda run: bool(run.name))}
    path = Path(os.path.expanduser(wanted))
    if os.path.isfile(path) or not names or path.suffix == SUFFIX or len(path.parts) > 1:
        return path
    if wanted not in names:
        raise unknown("saved run", wanted, [saved.name for saved in runs if saved.name] or names)
    return names[wanted]


def handle(path: Path) -> str:
    """What `find_save` takes for this file."""
    return path.stem if path.parent == folder("auto") else str(path.absolute())


def path_for(typed: str) -> Path:
    """For a name, its place among the named runs. Text with a folder in it is a path."""
    if os.sep in typed or "/" in typed or typed.endswith(SUFFIX):
        path = Path(os.path.expanduser(typed))
        if os.path.isdir(path):
            raise BadInput(f"{typed} is a folder; add a name, as in {path / 'run'}")
        return path if path.suffix == SUFFIX else path.with_name(path.name + SUFFIX)
    if not re.fullmatch(r"\w[\w .+-]{0,59}", typed):
        raise BadInput(
            "give a name of up to 60 letters, digits, spaces, dots and dashes, or a path"
        )
    return folder("named") / f"{typed}{SUFFIX}"


def new_automatic_path() -> Path:
    """One that no other session ever writes."""
    return folder("auto") / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}{SUFFIX}"


def save(path: Path, packed: archive.Packed) -> None:
    if path.parent in (folder("auto"), folder("named")):
        try:
            path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot write {path.parent}: {error.strerror}") from None
    with atomic_write(path) as file:
        archive.write(file, packed)
    with suppress(OSError):  # the file system's own clock can be too coarse to order two saves
        os.utime(path, ns=(time.time_ns(),) * 2)


def keep_within_budget(spared: Path) -> list[Label]:
    """Delete automatic saves while they exceed the budget, the least work first. Returns which."""
    with suppress(OSError):
        for draft in folder("auto").glob(".*.part"):  # left by kill -9
            if draft.stat().st_mtime < time.time() - 3600:
                draft.unlink()
    automatic = [saved for saved in saved_runs() if not saved.name]
    excess = sum(saved.size for saved in automatic) - BUDGET
    if excess <= 0:
        return []
    known = [(saved, saved.label) for saved in reversed(automatic) if saved.label]
    deleted = []
    for saved, label in sorted(known, key=lambda each: _work(each[1])):
        if excess > 0 and label.format <= FORMAT:
            excess -= saved.size  # even if it is spared: a brief run must not cost a longer one
            if saved.path != spared:
                with suppress(OSError):
                    saved.path.unlink()
                    deleted.append(label)
    return deleted
