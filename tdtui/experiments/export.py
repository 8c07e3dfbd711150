"""Results as CSV. Every row carries the settings and seed that would repeat it."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, BinaryIO

from tdtui.arrays import Floats
from tdtui.experiments.chart import Chart
from tdtui.experiments.learned import Learned
from tdtui.experiments.result import Result


def write_results(file: BinaryIO, results: Sequence[Result], extra: Mapping[str, Any]) -> None:
    """A row for each episode of each result."""

    def table(result: Result) -> dict[str, Any]:
        columns: dict[str, Any] = {"episode": range(1, result.episodes + 1)}
        for measure, mean in result.mean.items():
            columns[measure] = _numbers(mean)
            columns[f"{measure}_ci95"] = _numbers(result.ci95[measure])
        job = {"world": result.world.name, **extra, "runs": result.runs}
        return columns | _constants(job | dict(result.world.options) | result.settings.as_shown())

    _write(file, map(table, results))


def write_chart(file: BinaryIO, chart: Chart) -> None:
    """A row for each point of each series."""
    tables = (
        _constants({"figure": chart.name, "plot": plot.name, "label": series.label})
        | {"x": _numbers(series.x), "y": _numbers(series.y), "ci95": _numbers(series.ci95)}
        | _constants(chart.settings)
        for plot in chart.plots
        for series in plot.series
    )
    _write(file, tables)


def write_tables(file: BinaryIO, tables: Sequence[Learned], extra: Mapping[str, Any]) -> None:
    """A row for each value of each learner. After prediction the action is empty."""

    def table(number: int, learned: Learned) -> dict[str, Any]:
        world, values = learned.world, learned.v if learned.q is None else learned.q
        states = range(world.states) if learned.q is None else world.state_of_pair.tolist()
        actions = (_inert(name) for names in world.actions for name in names)
        columns = {
            "state": states,
            "state_name": (_inert(world.state_name(state)) for state in states),
            "action": repeat("") if learned.q is None else actions,
            "value": values.tolist(),
        }
        return _constants({"learner": number, "algo": learned.algo}) | columns | _constants(extra)

    _write(file, (table(number, learned) for number, learned in enumerate(tables, start=1)))


def write_rows(file: BinaryIO, rows: Sequence[Mapping[str, Any]]) -> None:
    _write(file, [{name: [_inert(row[name]) for row in rows] for name in rows[0]}])


def _write(file: BinaryIO, tables: Iterable[dict[str, Any]]) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    writer = csv.writer(text)
    for index, columns in enumerate(tables):
        if index == 0:
            writer.writerow(map(_inert, columns))
        writer.writerows(zip(*columns.values(), strict=False))
    text.detach()


def _numbers(values: Floats | None) -> Iterable[Any]:
    return repeat("") if values is None else values.data


def _constants(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: repeat(str(_inert(value))) for name, value in values.items()}


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    runs = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if runs else value
