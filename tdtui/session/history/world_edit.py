"""Moving a run into an edited world, with all that it knows."""

import numpy as np

from tdtui.arrays import spans
from tdtui.compiler.fields import restore
from tdtui.learning.environment import NO_TRANSITION
from tdtui.learning.parts.model import Model
from tdtui.learning.parts.part import Edit, Part
from tdtui.learning.update import NO_UPDATE
from tdtui.session.history.recorded_run import RecordedRun
from tdtui.worlds.world import NONE, World


def moved_into(world: World, old: RecordedRun, forgets_model: bool = False) -> RecordedRun:
    """Cells keep their row and column. Those that are new to the agent get first values."""
    with old.own_generators():
        old.prepare()
    edit = _renumbering(old, world)
    state = int(edit.renumbered[old.state])
    carries_on = state != NONE and bool(world.live[state])
    if edit.resized or not carries_on:
        old.agent.cut_short(old.state)

    new = RecordedRun(world, old.settings, old.method, old.generators)
    new.begin_run()
    by_cell = ("agent.", "recorder.visits")
    restore(new, {path: x for path, x in old.captured().items() if not path.startswith(by_cell)})
    for name, part in vars(new.agent).items():
        forgotten = isinstance(part, Model) and edit.resized and forgets_model
        if isinstance(part, Part) and not forgotten:
            part.follow(getattr(old.agent, name), edit)
    new.agent.begin_episode(new.episodes + 1)
    new.agent.random = old.agent.random
    if not edit.resized:
        new.agent.next_action, new.agent.reason = old.agent.next_action, old.agent.reason

    records, kept = new.recorder, edit.renumbered != NONE
    records.visits[edit.renumbered[kept]] = old.recorder.visits[kept]
    records.move, records.update = NO_TRANSITION, NO_UPDATE
    records.outcomes[:] = NONE
    new.state = state if carries_on else 0
    if not carries_on:
        new.restart_episode()
    records.trail[:] = new.state
    return new


def _renumbering(old: RecordedRun, world: World) -> Edit:
    before, after = old.world.board, world.board
    assert before and after
    rows, columns = np.divmod(np.arange(old.world.states), before.width)
    inside = (rows < after.height) & (columns < after.width)
    renumbered = np.where(inside, rows * after.width + columns, NONE)
    known = np.flatnonzero(inside & (old.world.live | (old.recorder.visits > 0)))
    resized = (before.height, before.width) != (after.height, after.width)
    resized = resized or not np.array_equal(old.world.first, world.first)  # an exit has one action
    counts = np.diff(old.world.first)
    known = known[counts[known] == np.diff(world.first)[renumbered[known]]]
    now = renumbered[known]
    pairs = spans(old.world.first[known], counts[known]), spans(world.first[now], counts[known])
    return Edit(known, now, *pairs, renumbered, resized)
