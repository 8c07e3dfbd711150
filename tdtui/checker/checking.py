"""Checks files, several at once."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tdtui.checker.examining import Examined, examine_runs
from tdtui.checker.launching import watch
from tdtui.checker.record import Record
from tdtui.checker.source import Source, read_source
from tdtui.checker.verdict import ALGORITHMS, Verdict
from tdtui.errors import BadInput
from tdtui.learning.choosing import find_method
from tdtui.user_code import names_a_file

MOST_FILES = 5000


def checkable(name: str) -> str:
    algo = "" if names_a_file(name) else find_method(name).name
    if algo not in ALGORITHMS:
        raise BadInput(f"check knows {', '.join(ALGORITHMS)}, and not {name}")
    return algo


def examine(source: Source, algo: str | None, python: str | None) -> Examined:
    def run(manner: str) -> Record:
        record = watch(source, python, manner)
        if record.absent_function:
            raise BadInput(f"{source.path.name} has no function `{record.absent_function}`")
        return record

    return examine_runs(run, source, algo)


def files_in(given: Sequence[str]) -> list[str]:
    """A folder stands for the scripts and notebooks in it, and in its folders."""
    files = []
    for name in given:
        if not os.path.isdir(os.path.expanduser(name)):
            files.append(name)
            continue
        found = []
        for folder, folders, names in os.walk(os.path.expanduser(name)):
            is_an_environment = "pyvenv.cfg" in names or "conda-meta" in folders
            folders[:] = [] if is_an_environment else [f for f in folders if f[0] not in "._"]
            own = [n for n in names if n.lower().endswith((".py", ".ipynb")) and n[0] not in "._"]
            found += [os.path.normpath(Path(folder, each)) for each in own]
            if len(found) > MOST_FILES:
                raise BadInput(f"{name} has more than {MOST_FILES:,} files, which is the limit")
        if not found:
            raise BadInput(f"there is no .py or .ipynb file in {name}")
        files += sorted(found)
    return list(dict.fromkeys(files))


def check_files(
    files: Sequence[str], algo: str | None, python: str | None, arguments: Sequence[str], jobs: int
) -> Iterator[Verdict]:
    """One that cannot be read is unchecked, and the rest go on."""

    def check(file: str) -> tuple[Verdict, bool]:
        try:
            examined = examine(read_source(file, arguments), algo, python)
        except BadInput as error:
            return Verdict(reason=f"{error}."), False
        return examined.verdict, examined.record.out_of_time

    threads = ThreadPoolExecutor(jobs)
    try:
        for first in range(0, len(files), 8 * jobs):
            group = files[first : first + 8 * jobs]
            for file, (verdict, was_slow) in zip(
                group, list(threads.map(check, group)), strict=True
            ):
                # It may only have been starved by the others.
                yield check(file)[0] if was_slow and jobs > 1 and group[1:] else verdict
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
