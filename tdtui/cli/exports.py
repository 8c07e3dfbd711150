"""The files of --csv and --plot."""

import argparse
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from tdtui.cli.arguments import env_args, listed
from tdtui.errors import BadInput
from tdtui.experiments.chart import Chart
from tdtui.experiments.export import write_tables
from tdtui.experiments.learned import Learned
from tdtui.files import atomic_write, check_outputs


class Exports(ExitStack):
    """They are opened before the work, so that a bad path costs no waiting, and they appear only
    if all goes well."""

    def __init__(self, args: argparse.Namespace, *inputs: Any) -> None:
        super().__init__()
        self.args, self.inputs = args, [*inputs]
        if "env_arg" in args:
            self.inputs += [args.world, *env_args(args).values()]
        for name in ("policy", "behaviour"):
            self.inputs += listed(getattr(args, name, None) or "")

    def __enter__(self) -> "Exports":
        args = self.args
        self.kind = Path(args.plot or "").suffix.lower().lstrip(".")
        if args.plot is not None and self.kind not in ("png", "svg"):
            raise BadInput(f"--plot writes .png or .svg, so it cannot write {args.plot}")
        check_outputs([args.csv, args.plot, getattr(args, "trace", None)], self.inputs)
        os.environ["MPLBACKEND"] = "agg"  # a notebook's own would stop Matplotlib from loading
        with ExitStack() as opened:
            self.csv, self.plot = (
                None if path is None else opened.enter_context(atomic_write(Path(path)))
                for path in (args.csv, args.plot)
            )
            self.push(opened.pop_all())
        return self

    def write(self, table: Callable[[BinaryIO], None], chart: Callable[[], Chart]) -> None:
        if self.csv:
            table(self.csv)
        if self.plot:
            from tdtui.drawing.image import write_image

            write_image(self.plot, chart(), self.kind)

    def write_tables(self, tables: Sequence[Learned], title: str, origin: dict[str, Any]) -> None:
        if self.csv:
            write_tables(self.csv, tables, origin)
        if self.plot:
            from tdtui.drawing.policy_image import write_policies

            write_policies(self.plot, tables, title, self.kind)
