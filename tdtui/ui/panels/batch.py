"""Batch updating: the episodes, the chain that they imply, and the values that two rules reach."""

from collections import Counter
from itertools import pairwise

import numpy as np

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import brief, fit
from tdtui.drawing.plots import draw_plot
from tdtui.experiments.chart import Plot, Series
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.lane import BatchReport
from tdtui.worlds.world import NONE, World

LIST_WIDTH = 20


def draw_batch(canvas: Canvas, snapshot: Snapshot) -> dict[str, Canvas]:
    """Returns its panels, by the names that a lesson can point at."""
    lane = snapshot.lane
    assert lane.batch
    _draw_episodes(canvas.columns_from(0, LIST_WIDTH), lane.batch, lane.world)
    rest = canvas.columns_from(LIST_WIDTH)
    top = rest.rows_from(0, max(7, min(rest.height // 3, 10)))
    _draw_chain(top.framed("The chain that they imply").rows_from(1), lane.batch, lane.world)
    _draw_values(rest.rows_from(top.height), snapshot)
    return {"world": top, "update": rest.rows_from(top.height)}


def _draw_episodes(canvas: Canvas, batch: BatchReport, world: World) -> None:
    inside = canvas.framed("Episodes")
    canvas.write(2, canvas.height - 1, " state, reward ", "dim")
    fitting = len(batch.episodes) if len(batch.episodes) <= inside.height else inside.height - 1
    for y, episode in enumerate(batch.episodes[:fitting]):
        x = 0
        for state, reward in episode:
            x = inside.line(
                x, y, (f"{world.state_name(state)} ", "bold"), (brief(reward), "reward")
            )
            x += 2
    if fitting < len(batch.episodes):
        inside.write(0, fitting, f"and {len(batch.episodes) - fitting:,} more", "dim")


def _draw_chain(canvas: Canvas, batch: BatchReport, world: World) -> None:
    """The states in a row. A move to the next one joins them, and any other hangs below."""
    moves: Counter[tuple[int, float, int]] = Counter()
    for episode in batch.episodes:
        for (state, reward), (following, _) in pairwise([*episode, (NONE, 0.0)]):
            moves[state, reward, following] += 1
    pitch = min(30, canvas.width // world.states)
    for state in range(world.states):
        area = canvas.part(state * pitch, 0, pitch if state + 1 < world.states else 99, 99)
        own = [(move, n) for move, n in moves.most_common() if move[0] == state]
        visits = sum(n for _, n in own)
        x = area.write(0, 0, f" {world.state_name(state)} ", "heat2 bright")
        own.sort(key=lambda each: each[0][2] != state + 1)
        for index, ((_, reward, following), n) in enumerate(own):
            label = [(f" {n} of {visits}, R ", "dim"), (f"{brief(reward)} ", "reward bold")]
            if index == 0 and following == state + 1:
                area.put(x, 0, "─" * (pitch - x - 1) + "▶", "dim")
                area.line(x + 2, 0, *label)
                continue
            name = "end" if following == NONE else world.state_name(following)
            y, stem = (
                (0, "──") if index == 0 else (2 * index, "╰─" if index + 1 == len(own) else "├─")
            )
            if index:
                area.put(1, y - 1, "│", "dim")
                stem = f" {stem}".ljust(x + 2, "─")
            start = 0 if index else x
            area.put(start, y, stem, "dim")
            end = area.line(start + len(stem), y, *label)
            area.put(end, y, "─▶", "dim")
            area.write(end + 3, y, name, "bold")


def _draw_values(canvas: Canvas, snapshot: Snapshot) -> None:
    world = snapshot.lane.world
    inside = canvas.framed("Values")
    names = max(inside.measure(lane.title) for lane in snapshot.lanes) + 2
    series = []
    for y, lane in enumerate(snapshot.lanes):
        assert lane.batch
        inside.write(0, y, lane.title, f"line{y} bold")
        x = names
        for state, value in enumerate(lane.batch.history[-1].tolist()):
            name = f"V({world.state_name(state)}) "
            x = inside.line(x, y, (name, "dim"), (fit(round(value, 2), 6), "bold")) + 3
        passes = np.arange(len(lane.batch.history), dtype=float)
        series.append(Series("", passes, lane.batch.history[:, 0].round(2), mark="TM"[y]))
    if snapshot.step and inside.height > 5:
        inside.write(0, 2, f"V({world.state_name(0)}) after each pass:", "dim")
        draw_plot(inside.rows_from(3), Plot("", "pass", "", series), legend=False)
