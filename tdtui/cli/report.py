"""The report on finished trainings, which `train` and `compare` share."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, BinaryIO

from tdtui.cli.exports import Exports
from tdtui.cli.output import print_plots, print_table, say
from tdtui.experiments.against import scores_against
from tdtui.experiments.chart import Chart, spell_settings
from tdtui.experiments.comparison import labels
from tdtui.experiments.curves import learning_curves
from tdtui.experiments.export import write_chart, write_results
from tdtui.experiments.result import Result


def export(exports: Exports, results: Sequence[Result], args: argparse.Namespace) -> None:
    def table(file: BinaryIO) -> None:
        if _against(args):
            write_chart(file, _chart(results, args))
        else:
            write_results(file, results, _origin(args))

    exports.write(table, lambda: _chart(results, args))


def as_json(result: Result, args: argparse.Namespace) -> dict[str, Any]:
    scores = {name: {"mean": x, "ci95": ci95} for name, (x, ci95) in result.overall.items()}
    return result.as_json() | _origin(args) | ({"score": scores} if scores else {})


def print_report(results: Sequence[Result], args: argparse.Namespace) -> None:
    from tdtui.drawing.numbers import brief

    chart = _chart(results, args)
    say(chart.title, "bold")
    say(spell_settings(chart.settings), "dim")
    if results[0].world.provenance:
        say(results[0].world.provenance, "dim")
    if results[0].episodes > 1 or _against(args):
        print_plots(chart.plots)

    several = len(results) > 1
    late = results[0].late_episodes
    measures = list(results[0].mean)
    rows = [
        [
            label,
            brief(result.mean["return"].mean()),
            *(brief(result.late_mean(measure)) for measure in measures),
            f"{result.truncated:,}",
            *(
                f"{brief(greedy['return'])} ± {brief(greedy['sd'])}"
                for greedy in [result.greedy]
                if greedy and several
            ),
        ]
        for label, result in zip(labels(results), results, strict=True)
    ]
    say()
    greedy_column = ["greedy\nreturn ± sd"] if several and results[0].greedy else []
    late_means = (f"{measure},\nlast {late:,}" for measure in measures)
    print_table(
        ["", "return,\nall episodes", *late_means, "episodes\ncut short", *greedy_column], rows
    )
    steps, seconds = (sum(getattr(r, name) for r in results) for name in ("steps", "seconds"))
    say(f"{steps:,} steps in {brief(seconds)} s", "dim")


def _chart(results: Sequence[Result], args: argparse.Namespace) -> Chart:
    if name := _against(args):
        chart = scores_against(results, name, args.measure)
    else:
        chart = learning_curves(results, args.measure)
    learned = None if results[1:] else results[0].table()
    return replace(chart, settings=chart.settings | _origin(args), learned=learned)


def _against(args: argparse.Namespace) -> str | None:
    return vars(args).get("against")


def _origin(args: argparse.Namespace) -> dict[str, str]:
    return {"env_args": " ".join(args.env_arg)} if args.env_arg else {}
