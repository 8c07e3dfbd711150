"""Moving a run into an edited world, with all that it knows."""

import numpy as np

from tdtui.compiler.fields import restore
from tdtui.learning.environment import NONE
from tdtui.learning.table import Table
from tdtui.session.records import Move, Nudge
from tdtui.session.watched import Watched
from tdtui.worlds.world import World


def transplant(old: Watched, world: World) -> Watched:
    """Cells keep their row and column. Those that are new to the agent get first values."""
    before, after = old.world.board, world.board
    assert before and after
    old.prepare()
    new = Watched(world, old.settings, type(old.agent))
    new.begin_run()

    rows, columns = np.indices((min(before.height, after.height), min(before.width, after.width)))
    was, now = (rows * before.width + columns).ravel(), (rows * after.width + columns).ravel()
    known = old.world.live[was] | (old.visits[was] > 0)
    resized = (before.height, before.width) != (after.height, after.width)
    row, column = before.place(old.state)
    inside = row < after.height and column < after.width
    carries_on = inside and bool(world.live[after.state(row, column)])
    if resized or not carries_on:
        old.agent.settle(old.state)

    tables = {
        name: table.values for name, table in vars(new.agent).items() if isinstance(table, Table)
    }
    for name, values in tables.items():
        by_state = getattr(old.agent, name).values.reshape(-1, world.width)
        values.reshape(-1, world.width)[now[known]] = by_state[was[known]]
    new.agent.V[now[known]] = old.agent.V[was[known]]
    new.visits[now] = old.visits[was]

    # All else stays, except what is indexed by state where the states have new numbers.
    fresh, kept = new.captured(), old.captured()
    by_cell = {"agent.V", "visits", *(f"agent.{name}.values" for name in tables)}
    shared = ("agent.random.state", "agent.epsilon")
    for path in fresh:
        renumbered = resized and path.startswith("agent.") and path not in shared
        if path in by_cell or renumbered:
            kept[path] = fresh[path]
    restore(new, kept)
    new.last, new.nudge = Move(), Nudge()
    new.outcomes[:] = NONE
    if carries_on:
        new.state = after.state(row, column)
    else:
        new.state = 0
        new.restart_episode()
    new.trail[:] = new.state
    return new
