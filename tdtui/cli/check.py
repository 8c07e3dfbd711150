"""Say whether your `target` function or `train` loop is the algorithm, and if not, why.

The file is run as ordinary Python, with your permissions: check only files that you trust.
"""

import argparse
import os
from pathlib import Path

from tdtui.checker.checking import check_files, checkable
from tdtui.checker.evidence import KINDS, TIME_LIMIT, Fault
from tdtui.checker.template import template
from tdtui.cli.arguments import Parser
from tdtui.cli.output import print_json, print_table, say
from tdtui.cli.progress import working
from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.errors import BadInput
from tdtui.experiments.pool import JOBS, cores
from tdtui.files import atomic_write
from tdtui.learning.catalog import METHODS


def parser() -> Parser:
    parser = Parser("check", __doc__, f"Code that runs for {TIME_LIMIT} seconds is stopped.")
    parser.add_argument("files", metavar="FILE.py", nargs="*", help="FILE.py:NAME picks a function")
    parser.add_argument("--algo", "--method", metavar="NAME", help=", ".join(KINDS))
    parser.add_argument(
        "--template", metavar="NAME", help="write a starter to FILE.py, or print it"
    )
    parser.add_argument("--jobs", metavar="N", help="files to check at once (one for each core)")
    return parser


def run(args: argparse.Namespace) -> int:
    if args.template is not None:
        text = TerminalStyle(ascii=True).spell(template(checkable(args.template)))
        if args.files:
            _write_template(text, args.files)
        if args.json:
            print_json({"template": text})
        elif args.files:
            say(f"Wrote {args.files[0]}.")
        else:
            print(text, end="")
        return 0
    if not args.files or args.algo is None:
        raise BadInput("name a file and its algorithm, as in: tdtui check mine.py --algo sarsa")
    algo, files = checkable(args.algo), list(dict.fromkeys(args.files))
    jobs = JOBS.read("jobs", args.jobs or cores())
    found: dict[str, list[Fault]] = {}
    with working() as progress:
        for file, faults in zip(files, check_files(files, algo, jobs), strict=True):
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
        _explain(files[0], METHODS[algo].title, found[files[0]])
    return int(any(found.values()))


def _write_template(text: str, files: list[str]) -> None:
    path = Path(files[0])
    if files[1:] or path.suffix != ".py":
        raise BadInput(
            "--template writes one .py file, as in: tdtui check --template sarsa mine.py"
        )
    if os.path.lexists(path):
        raise BadInput(f"{path} is already there; choose another name for the starter")
    with atomic_write(path) as file:
        file.write(text.replace("THIS_FILE.py", path.name).encode())


def _explain(file: str, title: str, faults: list[Fault]) -> None:
    say(f"{file} is not {title}." if faults else f"{file} is {title}: ok.", "bold")
    for fault in faults:
        say()
        say(fault.name, "danger")
        say(fault.message)
