"""From the text of a world file to a `World`, and from a grid back to text."""

import tomllib
from typing import Any

import msgspec

from tdtui.errors import BadInput
from tdtui.settings import checked
from tdtui.text import printable
from tdtui.user_code import names_a_file
from tdtui.worlds.grid import grid_parts, tidy
from tdtui.worlds.mdp import mdp_parts
from tdtui.worlds.schema import GridFile, MdpFile, validate
from tdtui.worlds.world import Source, World


def read_world(source: Source) -> World:
    data = _data(source)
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
        name=printable(file.name or source.name),
        about=printable(file.about),
        tip=printable(file.tip),
        source=source,
        defaults=defaults,
        **parts,
    )


def read_grid(source: Source) -> GridFile:
    """The file behind a grid world, for editing."""
    return tidy(validate(_data(source), GridFile))


def write_grid(file: GridFile) -> str:
    import tomli_w

    data = msgspec.to_builtins(file) | {"map": file.map + "\n"}
    return tomli_w.dumps(data, multiline_strings=True)


def _data(source: Source) -> dict[str, Any]:
    if source.kind == "map":
        return {"map": source.text}
    try:
        data = tomllib.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"not valid TOML: {error}") from None
    if isinstance(rows := data.get("map"), list) and all(isinstance(row, str) for row in rows):
        data["map"] = "\n".join(rows)  # as Gymnasium writes its maps
    return data
