"""Say which algorithm a script or notebook is and, if it is wrong, where and why.

The file is run as ordinary Python, with your permissions: check only files that you trust.
"""

import argparse
import os
import shlex
from collections import Counter
from pathlib import Path

from tdtui.checker.checking import check_files, checkable, examine, files_in
from tdtui.checker.launching import TIME_LIMIT
from tdtui.checker.source import read_source
from tdtui.checker.template import template
from tdtui.checker.verdict import ALGORITHMS, Verdict
from tdtui.cli.arguments import Parser
from tdtui.cli.exports import Exports
from tdtui.cli.output import print_json, print_table, say
from tdtui.cli.progress import working
from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.errors import BadInput
from tdtui.experiments.export import write_rows
from tdtui.experiments.pool import JOBS, cores
from tdtui.files import atomic_write
from tdtui.text import plural

STATUS = {"wrong": 1, "unchecked": 3}  # the first that any file has


def parser() -> Parser:
    epilog = f"It knows {', '.join(ALGORITHMS)}.\nCode is stopped after {TIME_LIMIT} seconds."
    parser = Parser("check", __doc__, epilog)
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="*",
        help=".py, .ipynb or a folder; FILE:NAME picks a function",
    )
    parser.add_own_code()
    parser.add_argument("--strict", action="store_true", help="count every note as a fault")
    parser.add_argument("--csv", metavar="FILE", help="also write a row for each file")
    parser.set_defaults(plot=None)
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
    if not args.files:
        raise BadInput("name a file or a folder, as in: tdtui check mine.py")
    algo, files = args.algo and checkable(args.algo), files_in(args.files)
    is_one = files == args.files and len(files) == 1
    jobs = JOBS.read("jobs", args.jobs or cores())
    found: dict[str, Verdict] = {}
    with Exports(args, *files) as exports, working() as progress:
        progress("running it")
        if is_one:
            found[files[0]] = examine(read_source(files[0], args.args), algo, args.python).verdict
        else:
            for file, verdict in zip(
                files, check_files(files, algo, args.python, args.args, jobs), strict=True
            ):
                found[file] = verdict
                progress(len(found) / len(files))
        if args.strict:
            found = {file: verdict.strictly() for file, verdict in found.items()}
        if exports.csv:
            write_rows(exports.csv, [_row(*each) for each in found.items()])

    if args.json:
        verdicts = {file: verdict.as_json() for file, verdict in found.items()}
        print_json(verdicts[files[0]] if is_one else verdicts)
    elif is_one:
        _explain(files[0], found[files[0]])
    else:
        _print_class(found)
    names = {verdict.verdict for verdict in found.values()}
    return next((status for name, status in STATUS.items() if name in names), 0)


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


def _explain(file: str, verdict: Verdict) -> None:
    say(f"{file} {verdict.headline()}", "bold")
    if verdict.reason or verdict.how:
        say(verdict.reason or verdict.how, "" if verdict.reason else "dim")
    for finding in verdict.findings:
        say()
        kind, place = "Fault" if finding.is_fault else "Note", finding.place
        say(
            f"{kind}: {finding.name}{f', at {place}' if place else ''}",
            "danger" if finding.is_fault else "bold",
        )
        if place:
            say(f"    {place.code}", "target")
        say(finding.message)
    if verdict.faults and verdict.learners and "`target`" not in verdict.how:
        say()
        say(f"To watch it happen: tdtui debug {shlex.quote(file)}", "dim")


def _row(file: str, verdict: Verdict) -> dict[str, object]:
    data = verdict.as_json()
    messages = [each["message"] for each in data["faults"]] or [verdict.reason]
    return {
        "file": file,
        "verdict": verdict.verdict,
        "algo": verdict.algo,
        **data["settings"],
        **{kind: " ".join(each["name"] for each in data[kind]) for kind in ("faults", "notes")},
        "message": "\n".join(messages),
    }


def _print_class(found: dict[str, Verdict]) -> None:
    rows = [
        [file, each.verdict, each.algo or "", ", ".join(f.name for f in each.faults or each.notes)]
        for file, each in found.items()
    ]
    print_table(["file", "verdict", "algorithm", "why"], rows, numbers=False)
    counts = Counter(verdict.verdict for verdict in found.values())
    say(
        f"Of {plural(len(found), 'file')}: {counts['right'] + counts['notes']} right, "
        f"{counts['wrong']} wrong, {counts['unchecked']} not checked. "
        "Check one by itself for the details.",
        "dim",
    )
