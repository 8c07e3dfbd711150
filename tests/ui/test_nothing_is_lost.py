"""Whatever keys are pressed, `o` can still reach the furthest step and the edits of every run."""

import os
import random

import pytest
from simulator import simulator

from tdtui.session.history.log import Edit
from tdtui.session.saving import store
from tdtui.session.saving.opening import open_run
from tdtui.ui.screens.main import MainScreen

MOVES = int(os.environ.get("TDTUI_SHAKE", 600)) // 10


def random_keys(draw):
    """One whole thing to do, which ends on the main screen and confirms no deletion."""
    down = ["down"] * draw.randrange(4)
    return draw.choice(
        [
            *([key] for key in "nnneebbBBrRa1234569"),
            ["g", *str(draw.randrange(400)), "enter"],
            ["g", *str(draw.randrange(400)), "enter"],
            ["s", *draw.choice(["0.3", "0.7"]), "enter"],
            ["s", "up", *str(draw.randrange(9)), "enter"],
            ["m", "up", "m"],
            ["E", "up", *["right"] * draw.randrange(5), draw.choice("234"), "escape", "enter"],
            ["E", "up", *["right"] * draw.randrange(5), draw.choice("234"), "escape", "enter"],
            ["w", *draw.choice(["cliff", "gridworld", "Blackjack"]), "enter"],
            ["c", "enter"],
            ["o", *down, "enter"],
            ["L", "enter"],
        ]
    )


def work_in(timeline):
    """All that identifies a history: how it began, what was done in it, and how far it went."""
    beginning = timeline.first_worlds[0].definition, timeline.first_settings
    edits = [change for change in timeline.log.changes if isinstance(change, Edit)]
    tunes = [change for change in timeline.log.before(timeline.furthest) if change not in edits]
    return beginning, tunes + list(timeline.log.driven), edits, timeline.furthest


def holds(saved, work):
    beginning, events, edits, furthest = work
    saved_beginning, saved_events, saved_edits, saved_furthest = saved
    return (
        saved_beginning == beginning
        and saved_furthest >= furthest
        and [event for event in saved_events if event.step < furthest] == events
        # A later edit at the same step is made on top of this one, and stands for it.
        and {edit.step for edit in edits} <= {edit.step for edit in saved_edits}
        and all(edit in saved_edits for edit in edits if edit.step < furthest)
    )


@pytest.mark.parametrize("seed", range(3))
async def test_no_keys_lose_a_step_or_an_edit(seed):
    draw, done = random.Random(seed + MOVES), []
    async with simulator(max_steps=200) as user:
        for _ in range(MOVES):
            keys = random_keys(draw)
            await user.press(keys[0])
            if keys[0] == "m" or not isinstance(user.app.screen, MainScreen):
                await user.press(*keys[1:])
            while not isinstance(user.app.screen, MainScreen):
                await user.press("escape")
            work = work_in(user.session.source.timeline)
            if work[2] or work[3]:
                done.append(work)
    sessions = [open_run(run.path, user.player.code) for run in store.worth_listing_first()]
    reachable = [work_in(session.source.timeline) for session in sessions]
    assert len(done) > MOVES / 3
    for work in done:
        assert any(holds(saved, work) for saved in reachable)
