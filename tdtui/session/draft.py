"""A grid world that is being edited."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from tdtui.errors import BadInput
from tdtui.files import atomic_write
from tdtui.worlds.grid import all_tiles, tidy
from tdtui.worlds.reader import read_grid, write_grid
from tdtui.worlds.schema import GridFile, validate
from tdtui.worlds.world import Source, World, check_size


class Draft:
    def __init__(self, world: World) -> None:
        if world.board is None or world.source.kind == "gymnasium":
            raise BadInput(f"only a grid from a world file can be edited, and {world.name} is not")
        self.original = world.source
        self.versions = [read_grid(world.source)]
        self.saved = self.file

    @property
    def file(self) -> GridFile:
        return self.versions[-1]

    @property
    def rows(self) -> list[str]:
        return self.file.map.split("\n")

    @property
    def unsaved(self) -> bool:
        return self.file != self.saved

    @property
    def source(self) -> Source:
        if self.file == self.versions[0]:
            return self.original
        return Source("toml", self.original.name, write_grid(self.file))

    def paint(self, row: int, column: int, tile: str, same_stroke: bool = False) -> None:
        rows = self.rows
        rows[row] = rows[row][:column] + tile + rows[row][column + 1 :]
        if not any("S" in each for each in rows):
            raise BadInput("a world needs a start: paint another S before covering this one")
        self._keep(replace(self.file, map="\n".join(rows)), same_stroke)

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
        if len(self.versions) == 1:
            raise BadInput("there is nothing to undo")
        self.versions.pop()

    def revert(self) -> None:
        self.versions.append(self.saved)

    def save(self, path: Path) -> None:
        with atomic_write(path) as file:
            file.write(write_grid(self.file).encode())
        self.saved = self.file

    def _keep(self, file: GridFile, same_stroke: bool = False) -> None:
        if file != self.file:
            if same_stroke and len(self.versions) > 1:
                self.versions.pop()
            self.versions.append(file)
