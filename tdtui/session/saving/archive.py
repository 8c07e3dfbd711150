"""The file itself: a zip of `label.json`, `header.json`, and the numbers in `arrays.bin`."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec
import numpy as np

from tdtui.errors import BadInput
from tdtui.session.saving import schema

MAX_BYTES = 2**32


class Numbers:
    """The arrays of one save, end to end. One that several checkpoints share is there once."""

    def __init__(self, block: bytes = b"") -> None:
        self.block = block
        self.added: list[Any] = []
        self._places: dict[int, schema.Array] = {}
        self._size = 0

    def add(self, array: Any) -> schema.Array:
        if id(array) not in self._places:
            self._places[id(array)] = schema.Array(array.dtype.str, self._size, len(array))
            self.added.append(array)
            self._size += array.nbytes
        return self._places[id(array)]

    def get(self, place: schema.Array) -> Any:
        if place.length < 0:
            raise ValueError("an array has no length")
        return np.frombuffer(self.block, place.dtype, place.length, place.offset)


class Packed(NamedTuple):
    """A copy of a session, which can be written while the session goes on."""

    label: schema.Label
    run: schema.Run
    numbers: Numbers


class Damaged(BadInput):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, or is not a saved run; it was left as it is")


def write(file: IO[bytes], packed: Packed) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("label.json", msgspec.json.encode(packed.label))
        archive.writestr("header.json", msgspec.json.encode(packed.run))
        with archive.open("arrays.bin", "w", force_zip64=True) as entry:
            for array in packed.numbers.added:
                entry.write(array.tobytes())


def read_label(path: Path) -> schema.Label:
    with _opened(path) as archive:
        return msgspec.json.decode(archive.read("label.json"), type=schema.Label)


def read_entries(path: Path) -> dict[str, bytes]:
    with _opened(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise ValueError("too large")
            yield archive
    except Exception as error:
        raise Damaged(path) from error
