"""A grid world that is being edited."""

from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from tdtui.errors import BadInput
from tdtui.files import atomic_write
from tdtui.text import read_text
from tdtui.worlds.grid import all_tiles, tidy
from tdtui.worlds.reader import read_grid, rewrite_grid, write_grid
from tdtui.worlds.schema import GridFile, validate
from tdtui.worlds.world import Definition, World, check_size


class Painted(NamedTuple):
    """A cell, and the tile that it had."""

    row: int
    column: int
    tile: str


class Draft:
    def __init__(self, world: World) -> None:
        if not world.is_own_grid:
            raise BadInput(f"only a grid from a world file can be edited, and {world.name} is not")
        self.original = world.definition
        self.file = self.first = self.saved = read_grid(world.definition)
        self.undoable: list[list[Painted] | GridFile] = []  # strokes, and files before a change

    @property
    def rows(self) -> list[str]:
        return self.file.map.split("\n")

    @property
    def unsaved(self) -> bool:
        return self.file != self.saved

    @property
    def definition(self) -> Definition:
        file = self.file
        if file == self.first:
            return self.original
        return Definition("toml", self.original.name, write_grid(file))

    def paint(self, row: int, column: int, tile: str, same_stroke: bool = False) -> None:
        before = Painted(row, column, self.rows[row][column])
        if before.tile == tile:
            return
        self._set(row, column, tile)
        if same_stroke and self.undoable and isinstance(stroke := self.undoable[-1], list):
            stroke.append(before)
        else:
            self.undoable.append([before])

    def _set(self, row: int, column: int, tile: str) -> None:
        rows = self.rows
        rows[row] = rows[row][:column] + tile + rows[row][column + 1 :]
        if not any("S" in each for each in rows):
            raise BadInput("a world needs a start: paint another S before covering this one")
        self.file = replace(self.file, map="\n".join(rows))

    def resized(self, height: int, width: int) -> dict[str, Any]:
        """The map and wind at another size: cropped, or padded with floor."""
        check_size(height * width)
        rows = [*self.rows, *[""] * height][:height]
        wind = self.file.wind and [*self.file.wind, *[0] * width][:width]
        return {"map": "\n".join(row.ljust(width, ".")[:width] for row in rows), "wind": wind}

    def rewards(self) -> dict[str, float | None]:
        return {key: tile.reward for key, tile in all_tiles(self.file).items() if key not in "F"}

    def change(self, fields: dict[str, Any], rewards: dict[str, float | None]) -> None:
        data = msgspec.to_builtins(self.file) | fields
        for key, reward in rewards.items():
            data.setdefault("tiles", {}).setdefault(key, {})["reward"] = reward
        self._keep(tidy(validate(data, GridFile)))

    def undo(self) -> None:
        if not self.undoable:
            raise BadInput("there is nothing to undo")
        last = self.undoable.pop()
        if isinstance(last, GridFile):
            self.file = last
        else:
            for cell in reversed(last):
                self._set(*cell)

    def revert(self) -> None:
        self._keep(self.saved)

    def save(self, path: Path) -> None:
        """A world file that is there keeps its comments."""
        text = rewrite_grid(self.file, read_text(path) if path.is_file() else "")
        with atomic_write(path) as file:
            file.write(text.encode())
        self.saved = self.file

    def _keep(self, file: GridFile) -> None:
        if file != self.file:
            self.undoable.append(self.file)
            self.file = file
