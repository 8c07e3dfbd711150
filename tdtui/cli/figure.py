"""Redraw a figure from Sutton and Barto, with the book's settings."""

import argparse
from contextlib import closing

from tdtui.cli.arguments import Parser
from tdtui.cli.exports import Exports
from tdtui.cli.output import print_json, print_plots, say
from tdtui.cli.progress import working
from tdtui.experiments.chart import spell_settings
from tdtui.experiments.export import write_chart
from tdtui.experiments.figures import FIGURES, find_figure
from tdtui.text import plural


def parser() -> Parser:
    parser = Parser("figure", __doc__)
    parser.add_argument("name", metavar="NAME", help=", ".join(FIGURES))
    parser.add_argument("--runs", metavar="N", help="to average over, in place of the book's")
    parser.add_argument("--seed", metavar="N", help="one seed gives one figure")
    parser.add_outputs()
    return parser


def run(args: argparse.Namespace) -> None:
    figure = find_figure(args.name)(args.runs, args.seed)
    with Exports(args) as exports, working() as progress, closing(figure.work(args.jobs)) as work:
        for share in work:
            progress(share)
        chart = figure.chart()
        exports.write(lambda file: write_chart(file, chart), lambda: chart)
    if args.json:
        print_json(chart.as_json())
        return
    say(chart.title, "bold")
    say(spell_settings(chart.settings), "dim")
    print_plots(chart.plots)
    say()
    say(chart.notice)
    intervals = "--plot and --csv also give the 95% intervals. " if figure.runs > 1 else ""
    say(f"{intervals}{plural(chart.truncated, 'episode')} cut short.", "dim")
