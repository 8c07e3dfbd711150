"""A world from the user's own file: TOML, a table of transitions, or a bare map."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from tdtui import spreadsheet, text
from tdtui.errors import BadInput, naming
from tdtui.worlds import legend, table
from tdtui.worlds.grid import TILES
from tdtui.worlds.maps import NotAMap, UnknownTile
from tdtui.worlds.options import refuse_others
from tdtui.worlds.reader import read_world
from tdtui.worlds.world import Definition, World

ENDINGS = {"goal", "hole", "exit"}
FORMS = (
    "A world file is a map, with one character for each cell; a table with the header "
    "from,action,to,probability,reward; or a .toml file"
)


def world_in(path: Path, options: Mapping[str, Any]) -> World:
    is_toml = ".toml" in (suffix.lower() for suffix in path.suffixes)
    content = text.read_text(path, text.MEGABYTES if is_toml else spreadsheet.MEGABYTES)
    is_a_table = not is_toml and table.is_a_table(content)
    if not is_a_table and len(content.encode()) > text.MEGABYTES * 2**20:
        raise BadInput(f"{path} is larger than the limit of {text.MEGABYTES} MB")
    with naming(path):
        if is_toml:
            refuse_others(options, "a TOML file")
            world = _toml(content, path.stem)
        elif is_a_table:
            refuse_others(options, "a table", "start")
            world = read_world(table.definition_of(content, path.stem, options.get("start")))
        else:
            world = bare_map(content, path.stem, options)
    return replace(world, path=path)


def _toml(content: str, name: str) -> World:
    try:
        return read_world(Definition("toml", name, content))
    except UnknownTile as error:
        raise BadInput(f"{error}; use one of {' '.join(TILES)} or add it under [tiles]") from None


def bare_map(content: str, name: str, options: Mapping[str, Any]) -> World:
    refuse_others(options, "a map", "tiles")
    given = legend.read_legend(options["tiles"]) if "tiles" in options else {}
    try:
        if given and (symbols := legend.unexplained(content, given)):
            raise UnknownTile(f"unknown tile {symbols[0][:20]!r}")
        ours = legend.translated(content, given) if given else content
        world = read_world(Definition("map", name, ours))
    except UnknownTile as error:
        raise BadInput(
            f"{error}. A symbol can mean {', '.join(legend.OURS)}. "
            f"Try {legend.suggestion(content, given)}"
        ) from None
    except NotAMap as error:
        raise BadInput(f"{error}. {FORMS}") from None
    assert world.board
    if not {world.board.roles[tile] for tile in set("".join(world.board.rows))} & ENDINGS:
        raise BadInput(_why_endless(content, given))
    return world


def _why_endless(content: str, given: dict[str, str]) -> str:
    advice = "Mark a goal with G"
    if suggestion := legend.suggestion(content, given):
        advice += f", or try {suggestion}"
    is_floor = " (F is floor)" if "F" in content and "F" not in given else ""
    return f"no cell ends an episode{is_floor}. {advice}"
