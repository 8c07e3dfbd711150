"""Every action that has a key. The bindings, the help and the palette are all made from this."""

from collections.abc import Mapping
from typing import NamedTuple


class Action(NamedTuple):
    name: str  # in the config file; it calls the screen's `action_<name>`
    keys: str
    meaning: str


GROUPS = {
    "Run": [
        Action("play", "space", "play or pause"),
        Action("step", "n", "one step"),
        Action("episode", "e", "to the episode's end"),
        Action("back", "b", "one step back"),
        Action("back_episode", "B", "one episode back"),
        Action("go_to", "g", "go to a step by number"),
        Action("until", "u", "run until…"),
        Action("faster", "+,=", "faster"),
        Action("slower", "-", "slower"),
        Action("restart", "r", "start over"),
        Action("reseed", "R", "start over with a new seed"),
    ],
    "Change": [
        Action("next_algorithm", "a", "next algorithm"),
        Action("algorithms", "A", "choose an algorithm"),
        Action("settings", "s", "settings, such as α and ε"),
        Action("worlds", "w", "choose a world"),
        Action("edit", "E", "edit the world"),
        Action("drive", "m", "drive the agent yourself"),
        Action("race", "c", "race two to four learners"),
    ],
    "Look": [
        Action("layer", "v", "next layer of the grid"),
        Action("truth", "t", "show the true answer"),
        Action("left", "left,h", "inspect the cell to the left"),
        Action("down", "down,j", "inspect the cell below"),
        Action("up", "up,k", "inspect the cell above"),
        Action("right", "right,l", "inspect the cell to the right"),
        Action("next_lane", "tab", "next learner in a race"),
        Action("dismiss_top", "escape", "cancel, or follow the agent"),
    ],
    "More": [
        Action("quit", "q", "quit"),
        Action("help", "?", "help"),
        Action("palette", "ctrl+p", "all commands"),
        Action("lessons", "L", "guided lessons"),
        Action("proceed", "enter", "next scene of a lesson"),
        Action("figures", "f", "the book's figures"),
        Action("save", "S", "save the run under a name"),
        Action("open", "o", "open an earlier run"),
        Action("theme", "T", "next colour theme"),
    ],
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
SHOWN_AS = {"left": "←", "down": "↓", "up": "↑", "right": "→", "escape": "esc"}


def keymap(remapped: Mapping[str, str]) -> dict[str, list[str]]:
    """Each action's keys. One that the user has given away leaves its usual action."""
    own = {name: _split(keys) for name, keys in remapped.items()}
    taken = {key for keys in own.values() for key in keys}
    usual = {name: [k for k in _split(a.keys) if k not in taken] for name, a in ACTIONS.items()}
    return usual | own


def shown(keys: list[str], most: int = 1) -> str:
    return " ".join(SHOWN_AS.get(key, key) for key in keys[:most])


def _split(keys: str) -> list[str]:
    return [key.strip() for key in keys.split(",") if key.strip()]
