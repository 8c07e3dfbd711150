"""From the text of a world file to a `World`, and from a grid back to text."""

from typing import Any

import msgspec

from tdtui.errors import BadInput
from tdtui.settings import checked
from tdtui.text import printable, read_toml
from tdtui.user_code import names_a_file
from tdtui.worlds.exits import with_exit_tiles
from tdtui.worlds.grid import grid_parts, tidy
from tdtui.worlds.mdp import mdp_parts
from tdtui.worlds.schema import GridFile, MdpFile, validate
from tdtui.worlds.transitions import read_transitions
from tdtui.worlds.world import Definition, World


def read_world(definition: Definition) -> World:
    if definition.kind == "transitions":
        return read_transitions(definition)
    data = _data(definition)
    file: GridFile | MdpFile
    if "map" not in data and data.keys() & {"transitions", "start", "terminal"}:
        file = validate(data, MdpFile)
        parts = mdp_parts(file, list(data))
    else:
        file = tidy(validate(data, GridFile))
        parts = grid_parts(file)
    defaults = checked({"max_steps": file.max_steps} | file.defaults)
    if names_a_file(defaults.get("algo", "")):
        raise BadInput("defaults: a world file cannot name code to run; give it with --algo")
    return World(
        name=printable(file.name or definition.name),
        about=printable(file.about),
        tip=printable(file.tip),
        definition=definition,
        defaults=defaults,
        **parts,
    )


def read_grid(definition: Definition) -> GridFile:
    """The file behind a grid world, for editing."""
    return tidy(validate(_data(definition), GridFile))


def write_grid(file: GridFile) -> str:
    import tomli_w

    data = msgspec.to_builtins(file) | {"map": file.map + "\n"}
    return tomli_w.dumps(data, multiline_strings=True)


def rewrite_grid(file: GridFile, old_text: str) -> str:
    """The text of `file`, with the comments and the order of the one that it replaces."""
    import tomlkit

    new_text = write_grid(file)
    try:
        document = tomlkit.parse(old_text)
    except tomlkit.exceptions.TOMLKitError:
        return new_text
    _update(document, tomlkit.parse(new_text), msgspec.structs.asdict(GridFile(map="")))
    return tomlkit.dumps(document)


def _update(old: Any, new: Any, defaults: dict[str, Any]) -> None:
    """Change only what differs. A key that spells out its default stays, with its comment."""
    for key in [key for key in old if key not in new]:
        if defaults.get(key) is None or isinstance(defaults[key], dict):
            del old[key]
        elif old[key] != defaults[key]:
            old[key] = defaults[key]
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _update(old[key], value, {})
        elif key not in old or old[key] != value:
            old[key] = new.unwrap()[key] if isinstance(value, dict) else value


def _data(definition: Definition) -> dict[str, Any]:
    if definition.kind == "map":
        return with_exit_tiles({"map": definition.text})
    data = read_toml(definition.text)
    if isinstance(rows := data.get("map"), list) and all(isinstance(row, str) for row in rows):
        data["map"] = "\n".join(rows)  # as Gymnasium writes its maps
    return with_exit_tiles(data)
