"""From the files and settings that the user names to a replay."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from tdtui.errors import naming
from tdtui.experiments.replay import reading
from tdtui.experiments.replay.replaying import Replay
from tdtui.learning.choosing import find_method
from tdtui.settings import Settings, checked
from tdtui.spreadsheet import MEGABYTES
from tdtui.text import NUMBER, read_text


def replay_of(file: str | PathLike[str] | None, settings: Mapping[str, Any]) -> Replay:
    """With no file, it is the book's drive home."""
    given = {name: value for name, value in settings.items() if value is not None}
    if file is None:
        steps = reading.read_steps(reading.DRIVING_HOME)
        first_values = [] if "q0" in given else reading.read_first_values(reading.EXPECTED_TO_GO)
        given = {"alpha": 1} | given
    else:
        text, first_values = read_text(Path(file).expanduser(), MEGABYTES), []
        with naming(file):
            steps = reading.read_steps(text)
    if not NUMBER.fullmatch(q0 := str(given.get("q0", 0)).strip()) and q0.lower() != "random":
        text = read_text(Path(given.pop("q0")).expanduser(), MEGABYTES)
        with naming(q0):
            first_values = reading.read_first_values(text)
    usual = "q-learning" if any(step.action for step in steps) else "td0"
    chosen = Settings(algo=usual).changed(given)
    return Replay(steps, first_values, find_method(chosen.algo), chosen, checked(given))
