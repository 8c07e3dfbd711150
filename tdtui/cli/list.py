"""The built-in worlds, algorithms, figures and lessons."""

import argparse

from tdtui.cli.arguments import Parser
from tdtui.cli.output import print_json, print_table, say
from tdtui.experiments.figures import FIGURES
from tdtui.learning.catalog import METHODS
from tdtui.session.lessons.reading import built_in_lessons
from tdtui.worlds.catalog import built_in
from tdtui.worlds.names import BUILT_IN


def parser() -> Parser:
    return Parser("list", __doc__)


def run(args: argparse.Namespace) -> None:
    sections = {
        "worlds": {name: built_in(name).about for name in BUILT_IN},
        "algorithms": {name: f"{each.title} {each.about}" for name, each in METHODS.items()},
        "figures": {name: figure.title for name, figure in FIGURES.items()},
        "lessons": {name: lesson.title for name, lesson in built_in_lessons().items()},
    }
    if args.json:
        print_json({kind: [*names] for kind, names in sections.items()})
        return
    for kind, names in sections.items():
        print_table([kind.ljust(16), ""], [*names.items()], numbers=False)
        say()
    say("A world can also be a file or a Gymnasium id, and an algorithm a .py file.", "dim")
