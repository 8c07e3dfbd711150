"""Users' text on its way in: read from a file, and made safe to show."""

import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from tdtui.errors import BadInput

MAX_BYTES = 16 * 2**20
TIE = "\xa0"  # a space at which a line does not break


def read_text(path: Path) -> str:
    """The text of a user's file."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadInput(f"{path} is larger than the limit of 16 MB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text; save it with that encoding") from None


def read_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"not valid TOML: {error}") from None


def printable(text: str) -> str:
    """`text` with the characters that a terminal would obey spelt out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in {"Cc", "Cf", "Cs", "Zl", "Zp"} else char
        for char in text
    )


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
