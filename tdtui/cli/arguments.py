"""The arguments that several commands share."""

import argparse
import ast
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from tdtui.accepting import Arguments, Switch
from tdtui.errors import BadInput, unknown
from tdtui.settings import SETTINGS, Setting
from tdtui.worlds.options import OPTIONS, flag_of

COMMANDS = {
    "train": "learn with no screen",
    "solve": "the exact values and policy",
    "compare": "train over every combination of settings",
    "figure": "redraw a figure from the book",
    "batch": "batch TD(0) beside batch Monte Carlo",
    "replay": "apply a rule to given transitions",
    "show": "what a saved run has learned",
    "check": "find the bug in your own script or notebook",
    "debug": "watch your own program learn, step by step",
    "list": "the worlds, algorithms, figures and lessons",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str | None, epilog: str | None = None) -> None:
        super().__init__(
            prog=f"tdtui {command}".strip(),
            usage="%(prog)s [arguments]" if command else "%(prog)s [WORLD] [arguments]",
            description=description,
            epilog=epilog,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self._negative_number_matcher = re.compile(r"-(\d|\.\d|inf|nan)")  # as in --q0 -1e3,0
        if command not in ("", "debug"):  # those open the simulator
            self.add_argument("--json", action="store_true", help="print one JSON value")
        self.add_argument("--ascii", action="store_const", const=True, help="send only ASCII")
        self.add_argument(
            "--unicode", dest="ascii", action="store_const", const=False, help="whatever the locale"
        )

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}; see {self.prog} --help")

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        args, extra = self.parse_known_args(argv)
        for word in extra:
            if word.startswith("-"):
                flag, advice = word.partition("=")[0], f"see {self.prog} --help"
                raise unknown("option", flag, self._option_string_actions, advice)
        return self.parse_intermixed_args(argv) if extra else args

    def add_world(self, optional: bool = False) -> None:
        what = "a built-in name, a world file, a Gymnasium id, or FILE.py:Class"
        self.add_argument("world", metavar="WORLD", nargs="?" if optional else None, help=what)
        self.add_argument(
            "--env-arg",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="an argument for a Gymnasium world; may be repeated",
        )
        self.add_declared(OPTIONS, "the world's own settings")

    def add_settings(self, title: str = "settings") -> None:
        self.add_declared(SETTINGS, title)

    def add_declared(self, settings: Mapping[str, Setting], title: str) -> None:
        group = self.add_argument_group(title)
        for name, setting in settings.items():
            flags = ["--algo", "--method"] if name == "algo" else [flag_of(name)]
            how: dict[str, Any] = {"metavar": setting.accepts.placeholder}
            if isinstance(setting.accepts, Switch):
                how = {"action": "store_const", "const": True}
            elif isinstance(setting.accepts, Arguments):
                how["action"] = "append"
            group.add_argument(*flags, dest=name, help=setting.meaning, **how)

    def add_playing(self) -> None:
        self.add_argument("--play", action="store_true", help="begin playing, not paused")
        self.add_argument("--speed", metavar="N|max", help="steps a second")

    def add_own_code(self) -> None:
        self.add_argument("--algo", "--method", metavar="NAME", help="the algorithm it should be")
        self.add_argument("--python", metavar="PATH", help="run the code with this interpreter")
        self.add_argument(
            "--args", type=shlex.split, default=[], metavar="'A B'", help="the code's own arguments"
        )

    def add_job(self) -> None:
        self.add_argument("--episodes", default=500, metavar="N", help="in each run (500)")
        self.add_argument("--runs", default=1, metavar="N", help="to average over (1)")
        self.add_argument(
            "--measure",
            type=listed,
            action="extend",
            default=[],
            metavar="A,B",
            help="what to chart: return, length, rms_error, or left on max-bias",
        )
        self.add_argument("--evaluate", metavar="N", help="greedy episodes after each run")
        self.add_outputs()

    def add_outputs(self) -> None:
        self.add_argument("--jobs", metavar="N", help="cores to use (all)")
        self.add_argument("--csv", metavar="FILE", help="also write the numbers")
        self.add_argument("--plot", metavar="FILE", help="also write a chart, .png or .svg")


def listed(text: str) -> list[str]:
    """Split at the commas that are outside all brackets."""
    items, depth = [""], 0
    for char in text:
        depth += (char in "([{") - (char in ")]}")
        if char == "," and depth <= 0:
            items.append("")
        else:
            items[-1] += char
    return [item.strip() for item in items if item.strip()] or [text]


def given_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The learner's and the world's."""
    given = {name: getattr(args, name, None) for name in SETTINGS | OPTIONS}
    if given["reset_args"]:
        given["reset_args"] = _values(given["reset_args"], "--reset-arg")
    return {name: value for name, value in given.items() if value is not None}


def env_args(args: argparse.Namespace) -> dict[str, Any]:
    return _values(args.env_arg, "--env-arg")


def _values(arguments: Sequence[str], flag: str) -> dict[str, Any]:
    return {name: as_python(text) for name, text in assignments(arguments, flag).items()}


def assignments(arguments: Sequence[str], flag: str) -> dict[str, str]:
    texts = {}
    for argument in arguments:
        name, equals, text = (part.strip() for part in argument.partition("="))
        if not (name and equals):
            raise BadInput(f"{flag} takes NAME=VALUE, not {argument!r}")
        texts[name] = text
    return texts


def as_python(text: str) -> Any:
    """`is_slippery=false` means False, which the string "false" would not."""
    words = {"true": True, "false": False, "yes": True, "no": False, "none": None, "null": None}
    words |= {"on": True, "off": False}
    try:
        return words[text.lower()] if text.lower() in words else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
