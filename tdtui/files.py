"""Writing a file so that it is either whole or untouched, and never over the user's own work."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from tdtui.errors import BadInput

WORK = {".py": "code", ".ipynb": "a notebook", ".toml": "a world", ".tdtui": "a saved run"}


def check_outputs(outputs: Iterable[Any], inputs: Iterable[Any]) -> None:
    """Refuse an output that would replace an input, another output, or anything like an input."""
    read = [
        Path(os.path.expanduser(each)) for each in inputs if isinstance(each, str | os.PathLike)
    ]
    written = set()
    for path in (Path(each) for each in outputs if each is not None):
        target = Path(os.path.realpath(path))
        if target in written:
            raise BadInput(f"{path} is named twice, and writing it would overwrite the other")
        written.add(target)
        if not os.path.isfile(target):
            continue
        if any(os.path.isfile(each) and each.samefile(target) for each in read):
            raise BadInput(f"{path} is also read, and writing it would overwrite it")
        if kind := WORK.get(target.suffix.lower()):  # such as a module that a rule imports
            raise BadInput(f"{path} is {kind}, and writing to it would overwrite that")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block runs to its end."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.urandom(6).hex()}.part"
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as file:
                yield file
            return
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
