"""Every action that has a key. The bindings, the help and the palette are all made from this."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tdtui.learning.catalog import METHODS


class Action(NamedTuple):
    name: str  # in the config file; it calls the screen's `action_<name>`, or `Menus.<name>`
    keys: str
    meaning: str


GROUPS = {
    "Run": [
        Action("play", "space", "play or pause"),
        Action("step", "n", "one step"),
        Action("line", "N", "one line of the pseudocode"),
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
        Action("paint", "i", "paint a policy to predict"),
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
    "Learn": [
        Action("pseudocode", "p", "show or hide the pseudocode"),
        Action("other_rules", "d", "the other rules on this step"),
        Action("practice", "P", "practice: it asks you"),
        Action("lessons", "L", "guided lessons"),
        Action("proceed", "enter", "go on in a lesson"),
        Action("glossary", "G", "glossary of words and symbols"),
        Action("figures", "f", "the book's figures"),
    ],
    "More": [
        Action("quit", "q", "quit"),
        Action("help", "?", "help"),
        Action("palette", "ctrl+p", "all commands"),
        Action("save", "S", "save the run under a name"),
        Action("open", "o", "open an earlier run"),
        Action("picture", "", "save the screen as PNG or SVG"),
        Action("theme", "T", "next colour theme"),
        Action("redraw", "ctrl+l", "redraw the screen"),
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


class Keys:
    """The keys as this user has them."""

    def __init__(self, remapped: Mapping[str, str] = {}) -> None:
        self.of_action = keymap(remapped)
        taken = {key for keys in self.of_action.values() for key in keys}
        numbered = zip("1234567890", METHODS, strict=False)
        self.of_algorithm = {name: digit for digit, name in numbered if digit not in taken}

    def shown(self, action: str, most: int = 1) -> str:
        return " ".join(SHOWN_AS.get(key, key) for key in self.of_action[action][:most])

    def named_in(self, text: str) -> str:
        """`text` with the key in place of each `{key:step}` or `{key:sarsa}`."""
        return re.sub(r"\{key:([^{}]+)\}", lambda match: self._in_prose(match[1]), text)

    def _in_prose(self, name: str) -> str:
        if name not in ACTIONS:
            return self.of_algorithm.get(name) or self._in_prose("algorithms")
        key = self.shown(name) or self.shown("palette")
        return key.title() if len(key) > 1 else key


def _split(keys: str) -> list[str]:
    return [key.strip() for key in keys.split(",") if key.strip()]
