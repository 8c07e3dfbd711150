"""The user's preferences: the theme, and remapped keys."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_config_path

from tdtui.errors import BadInput, unknown
from tdtui.files import atomic_write
from tdtui.text import read_text
from tdtui.ui.keys import ACTIONS, keymap

THEMES = {"terminal": "ansi-dark", "dark": "textual-dark", "light": "textual-light"}
NAMED_KEYS = "space enter tab escape backspace delete insert home end pageup pagedown"
NAMED_KEYS += " up down left right comma " + " ".join(f"f{n}" for n in range(1, 13))


class Config(msgspec.Struct, forbid_unknown_fields=True):
    theme: str = "terminal"
    keys: dict[str, str] = {}


def config_path() -> Path:
    return user_config_path("tdtui", appauthor=False) / "config.toml"


def read_config() -> Config:
    text = _text()
    try:
        config = msgspec.convert(tomllib.loads(text), Config)
        if config.theme not in THEMES:
            raise unknown("theme", config.theme, THEMES)
        for name in config.keys.keys() - ACTIONS.keys():
            raise unknown("action", name, ACTIONS)
        keys = [key for keys in keymap(config.keys).values() for key in keys]
        for key in keys:
            bare = re.sub(r"^((ctrl|alt|shift)\+)+", "", key)
            if len(bare) > 1 and bare not in NAMED_KEYS.split():
                raise unknown("key", key, NAMED_KEYS.split())
            if keys.count(key) > 1:
                raise BadInput(f"the key {key!r} is given to two actions")
    except (ValueError, msgspec.ValidationError) as error:
        raise BadInput(f"{config_path()}: {error}") from None
    return config


def save_theme(theme: str) -> None:
    """The user's comments stay."""
    import tomlkit

    try:
        document = tomlkit.parse(_text())
    except tomlkit.exceptions.TOMLKitError as error:
        raise BadInput(f"{config_path()}: {error}") from None
    document["theme"] = theme
    with suppress(OSError):  # the write reports it
        config_path().parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(config_path()) as file:
        file.write(tomlkit.dumps(document).encode())


def _text() -> str:
    return read_text(config_path()) if os.path.exists(config_path()) else ""
