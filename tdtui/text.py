"""Users' text on its way in: read from a file, and made safe to show."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from tdtui.errors import BadInput

MEGABYTES = 16  # the most that a file may have, unless it is a table
LARGEST = 1e15  # of any reward or first value, so that sums stay far from overflow
NUMBER = re.compile(r"[-+−–]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
PLAIN_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d*)?(?:e-\d+)?")
TIE = "\xa0"  # a space at which a line does not break


def read_text(path: Path, megabytes: int = MEGABYTES) -> str:
    """The text of a user's file."""
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * 2**20 + 1)
        if len(data) > megabytes * 2**20:
            raise BadInput(f"{path} is larger than the limit of {megabytes} MB")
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


def read_number(typed: str, what: str) -> float:
    """With a point or a comma for decimals."""
    if PLAIN_NUMBER.fullmatch(typed):  # as nearly all are, in a table of millions
        return float(typed)
    if not NUMBER.fullmatch(typed):
        raise BadInput(f"expected {what}, a finite number, but found {typed[:40]!r}")
    if re.fullmatch(r"\D?[1-9]\d{0,2},\d{3}", typed):
        raise BadInput(
            f"the comma in {typed} could mark decimals or thousands; use a point or none"
        )
    number = float(re.sub("[−–]", "-", typed).replace(",", "."))
    if abs(number) > LARGEST:
        raise BadInput(f"{typed[:40]} is beyond ±{LARGEST:g}, the limit for {what}")
    return number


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
