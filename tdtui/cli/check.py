"""Say whether your `target` function or `train` loop is the algorithm, and if not, why.

The file is run as ordinary Python, with your permissions: check only files that you trust.
"""

import argparse

from tdtui.checker.checking import check_files, checkable
from tdtui.checker.evidence import KINDS, TIME_LIMIT, Fault
from tdtui.checker.template import template
from tdtui.cli.arguments import Parser
from tdtui.cli.output import print_json, print_table, say, working
from tdtui.drawing.look import Look
from tdtui.errors import BadInput
from tdtui.experiments.pool import cores
from tdtui.learning.algorithms import ALGORITHMS


def parser() -> Parser:
    parser = Parser("check", __doc__, f"Code that runs for {TIME_LIMIT} seconds is stopped.")
    parser.add_argument("files", metavar="FILE.py", nargs="*", help="FILE.py:NAME picks a function")
    parser.add_argument("--algo", "--method", metavar="NAME", help=", ".join(KINDS))
    parser.add_argument("--template", metavar="NAME", help="print a starter file")
    return parser


def run(args: argparse.Namespace) -> int:
    if args.template is not None:
        text = Look(ascii=True).spell(template(checkable(args.template)))
        print_json({"template": text}) if args.json else print(text, end="")
        return 0
    if not args.files or args.algo is None:
        raise BadInput("name a file and its algorithm, as in: tdtui check mine.py --algo sarsa")
    algo, files = checkable(args.algo), list(dict.fromkeys(args.files))
    found: dict[str, list[Fault]] = {}
    with working() as progress:
        for file, faults in zip(files, check_files(files, algo, cores()), strict=True):
            found[file] = faults
            progress(len(found) / len(files) if files[1:] else 1)

    if args.json:
        verdicts = {file: {"ok": not faults, "faults": faults} for file, faults in found.items()}
        print_json(verdicts if args.files[1:] else verdicts[files[0]])
    elif args.files[1:]:
        rows = [[f, ", ".join(fault.name for fault in found[f]) or "ok"] for f in files]
        print_table(["file", "verdict"], rows, numbers=False)
        right = sum(not faults for faults in found.values())
        say(f"{right} of {len(files)} are right. Check one by itself to see why it is not.", "dim")
    else:
        _explain(files[0], ALGORITHMS[algo].title, found[files[0]])
    return int(any(found.values()))


def _explain(file: str, title: str, faults: list[Fault]) -> None:
    say(f"{file} is not {title}." if faults else f"{file} is {title}: ok.", "bold")
    for fault in faults:
        say()
        say(fault.name, "bad bold")
        say(fault.message)
