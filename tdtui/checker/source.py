"""The learner's code as text: a script, or the code cells of a notebook."""

import ast
import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from tdtui.checker.verdict import Place
from tdtui.errors import BadInput
from tdtui.text import read_text

FILE_AND_NAME = re.compile(r"(.+\.(?:py|ipynb))(?::(\w+))?", re.IGNORECASE)
MAGIC = re.compile(
    r"^([ \t]*)(?:%[a-z]|!\s*[a-z./]|pip3? install|\?\w|[\w.]+\?\??$).*", re.MULTILINE
)
TIMED = re.compile(r"^([ \t]*)%(?:time|timeit|prun) +", re.MULTILINE)
OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")
MEGABYTES = 100  # of a notebook, with its pictures


class Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class Notebook(msgspec.Struct):
    cells: list[Cell]


@dataclass
class Source:
    """Lines are numbered through all the cells, as the running program knows them."""

    path: Path
    cells: list[tuple[int, str]]  # each one's first line, and its code
    numbers: list[int | None]  # of the cells, as their owner counts them
    function: str = ""  # that the user picked
    arguments: Sequence[str] = ()  # of its command line
    others: dict[str, list[str]] = field(default_factory=dict)  # files, by their running names

    @property
    def is_a_notebook(self) -> bool:
        return None not in self.numbers

    def lines_of(self, file: str) -> list[str]:
        if self.is_main(file):
            return "\n".join(text for _, text in self.cells).split("\n")
        if file not in self.others:
            copied = file.partition(f"{os.sep}home{os.sep}{self.path.parent.name}{os.sep}")[2]
            self.others[file] = []
            with suppress(BadInput):
                self.others[file] = read_text(self.path.parent / (copied or file)).splitlines()
        return self.others[file]

    def is_main(self, file: str) -> bool:
        return not file or (Path(file).name == self.path.name and file not in self.others)

    def place(self, file: str, line: int | None) -> Place | None:
        if line is None:
            return None
        code = "".join(self.lines_of(file)[line - 1 : line]).strip()[:200]
        if not self.is_main(file):
            return Place(Path(file).name, line, None, code, line)
        index = max(i for i, (first, _) in enumerate(self.cells) if first <= line)
        return Place("", line - self.cells[index][0] + 1, self.numbers[index], code, line)

    def search(self, pattern: str, file: str, near: int) -> Place | None:
        """The nearest matching line, looking down before up."""
        lines = enumerate(self.lines_of(file), start=1)
        found = [n for n, line in lines if re.search(pattern, line.partition("#")[0])]
        nearest = min(found, key=lambda n: n - near if n >= near else 2 * (near - n), default=near)
        return self.place(file, nearest)


def read_source(given: str, arguments: Sequence[str] = ()) -> Source:
    """`mine.py`, `mine.ipynb`, or either with `:name` for one function."""
    match = FILE_AND_NAME.fullmatch(given)
    if match is None:
        raise BadInput(f"{given} is not a .py or .ipynb file")
    path = Path(os.path.expanduser(match[1]))
    if path.suffix.lower() == ".py":
        texts: dict[int | None, str] = {None: read_text(path)}
    else:
        texts = _code_cells(path)
    cells, line = [], 1
    for text in texts.values():
        cells.append((line, _as_python(text, is_a_cell=None not in texts)))
        line += cells[-1][1].count("\n") + 1
    return Source(path.absolute(), cells, list(texts), match[2] or "", arguments)


def _code_cells(path: Path) -> dict[int | None, str]:
    try:
        notebook = msgspec.json.decode(read_text(path, MEGABYTES), type=Notebook)
    except msgspec.DecodeError as error:
        raise BadInput(f"{path} is not a notebook that Jupyter 4 or later saved: {error}") from None
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    texts: dict[int | None, str] = {n: "".join(c.source) for n, c in enumerate(code, start=1)}
    return texts or {1: ""}


def _as_python(text: str, is_a_cell: bool) -> str:
    """With a notebook's own commands taken out, as also in a script that was exported from one."""
    text = re.sub(r"\r\n?", "\n", text)
    with (
        suppress(SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        ast.parse(text)
        return text
    if is_a_cell and OTHER_LANGUAGE.match(text):
        return re.sub(r".+", "", text)
    text = re.sub(r"^\s*?%%.*", "", text)
    return MAGIC.sub(r"\1pass", TIMED.sub(r"\1", text))
