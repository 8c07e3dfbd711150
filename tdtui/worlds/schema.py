"""What a world file may hold."""

import re
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from tdtui.errors import BadInput, unknown
from tdtui.text import LARGEST

Reward = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Chance = Annotated[float, Meta(ge=0, le=1)]
Name = str | int
KINDS = {"float": "a number", "int": "a whole number", "str": "text", "bool": "true or false"}
KINDS |= {"array": "a list", "object": "a table"}


class Strict(Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    pass


class WorldFile(Strict, kw_only=True, frozen=True):
    name: str = ""
    about: str = ""
    tip: str = ""
    max_steps: Annotated[int, Meta(ge=1)] | None = None
    defaults: dict[str, Any] = {}


class Tile(Strict, frozen=True):
    reward: Reward | None = None
    then: Literal["end", "start", "block", "continue", "exit"] | None = None


class GridFile(WorldFile, kw_only=True, frozen=True):
    map: str
    moves: Literal["four", "king", "king-stay"] = "four"
    step_reward: Reward = -1.0
    slip: Chance = 0.0
    wind: list[Annotated[int, Meta(ge=-(10**6), le=10**6)]] | None = None
    gusts: bool = False
    tiles: dict[str, Tile] = {}


class Pair(Strict, frozen=True):
    from_: Name = field(name="from")
    action: Name


class Outcome(Pair, frozen=True):
    to: Name
    probability: Chance = 1.0
    reward: Reward = 0.0
    reward_sd: Annotated[float, Meta(ge=0, le=LARGEST)] = 0.0


class MdpFile(WorldFile, kw_only=True, frozen=True):
    start: Name | list[Name]
    transitions: list[Outcome]
    terminal: Name | list[Name] = []
    states: list[Name] = []  # to number them in another order than they appear in
    measure: Pair | None = None


File = TypeVar("File", bound=msgspec.Struct)


def validate(data: dict[str, Any], kind: type[File]) -> File:
    """`data` as a file of this kind, or an error that gives the place and the cause."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$.")
    place = re.sub(r"\[(\d+)\]", lambda index: f", entry {int(index[1]) + 1}", path.rstrip("`"))
    if "[...]" in place:  # msgspec does not say which key of a table it means
        place = place.replace("[...].", "[...], ").replace("[...]", f", {_bad_tile(data['tiles'])}")
    else:
        place = place.replace(".", ", ")
    if key := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        table: Any = Tile if place.startswith("tiles") else Outcome if place else kind
        cause = str(unknown("key", key[1], table.__struct_encode_fields__))
    elif key := re.fullmatch(r"Object missing required field `(.*)`", cause):
        cause = f"the key {key[1]!r} is missing"
    elif word := re.fullmatch(r"Invalid enum value '(.*)'", cause):
        moves, ends = ("four", "king", "king-stay"), ("end", "start", "block", "continue", "exit")
        cause = str(unknown("value", word[1], moves if place == "moves" else ends))
    elif bound := re.fullmatch(r"Expected `\w+` ([<>])= (.*)", cause):
        side = "most" if bound[1] == "<" else "least"
        cause = f"must be a finite number (not NaN), at {side} {float(bound[2]):g}"
    elif kinds := re.fullmatch(r"Expected `(\w+).*`, got `(\w+)`", cause):
        cause = "expected {}, but found {}".format(*(KINDS.get(k, k) for k in kinds.groups()))
    raise BadInput(f"{place}: {cause}" if place else cause)


def _bad_tile(tiles: dict[str, Any]) -> str:
    for key, tile in tiles.items():
        try:
            msgspec.convert(tile, Tile)
        except msgspec.ValidationError:
            return key
    return ""
