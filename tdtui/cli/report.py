"""The report on finished trainings, which `train` and `compare` share."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tdtui.cli.exports import Exports
from tdtui.cli.output import print_plots, print_table, say
from tdtui.experiments.chart import Chart, spell_settings
from tdtui.experiments.comparison import labels
from tdtui.experiments.curves import learning_curves
from tdtui.experiments.export import write_results
from tdtui.experiments.training import Result


def export(exports: Exports, results: Sequence[Result], args: argparse.Namespace) -> None:
    exports.write(
        lambda file: write_results(file, results, _origin(args)), lambda: _chart(results, args)
    )


def as_json(result: Result, args: argparse.Namespace) -> dict[str, Any]:
    return result.as_json() | _origin(args)


def print_report(results: Sequence[Result], args: argparse.Namespace) -> None:
    from tdtui.drawing.numbers import brief

    chart = _chart(results, args)
    say(chart.title, "bold")
    say(spell_settings(chart.settings), "dim")
    if results[0].episodes > 1:
        print_plots(chart.plots)

    late = max(1, results[0].episodes // 10)
    measures = list(results[0].mean)
    rows = [
        [
            label,
            brief(result.mean["return"].mean()),
            *(brief(result.mean[measure][-late:].mean()) for measure in measures),
            f"{result.truncated:,}",
        ]
        for label, result in zip(labels(results), results, strict=True)
    ]
    say()
    late_means = (f"{measure},\nlast {late:,}" for measure in measures)
    print_table(["", "return,\nall episodes", *late_means, "episodes\ncut short"], rows)
    steps, seconds = (sum(getattr(r, name) for r in results) for name in ("steps", "seconds"))
    say(f"{steps:,} steps in {seconds:.2f} s", "dim")


def _chart(results: Sequence[Result], args: argparse.Namespace) -> Chart:
    chart = learning_curves(results, args.measure)
    return replace(chart, settings=chart.settings | _origin(args))


def _origin(args: argparse.Namespace) -> dict[str, str]:
    return {"env_args": " ".join(args.env_arg)} if args.env_arg else {}
