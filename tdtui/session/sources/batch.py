"""Batch updating (section 6.3) as a source: TD(0) and Monte Carlo go over the same few episodes
again and again."""

import numpy as np

from tdtui.arrays import Floats, offsets
from tdtui.errors import BadInput
from tdtui.learning.catalog import METHODS
from tdtui.planning.batch import Experience
from tdtui.planning.episodes import Recording
from tdtui.session.sources.source import Ability, Job, Source
from tdtui.session.view.cells import Cells, Tables
from tdtui.session.view.choices import View
from tdtui.session.view.lane import BatchReport, Lane
from tdtui.session.view.truth import Oracle
from tdtui.settings import Settings
from tdtui.worlds.world import NONE, Definition, World

MOST_STATES, MOST_STEPS = 4, 1000  # so that the chain can be drawn
MOST_PASSES = 2000
SETTLED = 1e-6


class Batch(Source):
    unit = "pass"

    def __init__(self, recording: Recording, settings: Settings) -> None:
        steps = sum(map(len, recording.episodes))
        if len(recording.names) > MOST_STATES or steps > MOST_STEPS:
            raise BadInput(f"it may have {MOST_STATES} states and {MOST_STEPS:,} steps at most")
        if isinstance(settings.alpha, str):
            raise BadInput("batch updating takes a constant α")
        self.recording, self.settings = recording, settings
        self._world = _world_of(recording.names)
        self._step = 0
        self.passes = _passes(Experience.of(recording.episodes, settings.gamma), settings)

    @property
    def world(self) -> World:
        return self._world

    @property
    def title(self) -> str:
        return "batch updating"

    @property
    def step(self) -> int:
        return self._step

    @property
    def abilities(self) -> set[Ability]:
        return {Ability.REWIND}

    @property
    def remark(self) -> str:
        return "Each pass goes over all the episodes, and then moves each value once."

    def state(self, lane: int) -> int:
        return 0

    def play(self, steps: int) -> bool:
        self._step = min(self._step + steps, len(self.passes) - 1)
        return self._step < len(self.passes) - 1

    def go_to(self, step: int) -> Job:
        self._step = min(step, len(self.passes) - 1)
        return iter(())

    def finish_episode(self, lane: int) -> Job:
        return self.go_to(MOST_PASSES)

    def lanes(self, view: View, extent: tuple[int, int], oracle: Oracle) -> list[Lane]:
        world, lanes = self.world, []
        for index, method in enumerate([METHODS["td0"], METHODS["mc"]]):
            history = self.passes[: self.step + 1, index]
            v = history[-1]
            tables = Tables(v, np.ones(world.pairs), np.ones(world.states, np.int64), v)
            lane = Lane(
                world=world,
                title=f"batch {method.title}",
                about=method.about,
                settings=self.settings,
                headline=["alpha", "gamma"],
                adjustable=[],
                focus=0,
                cells=Cells(world, tables, 0, extent),
                errors=np.zeros(0),
                predicts=True,
                batch=BatchReport(self.recording.episodes, history),
            )
            lanes.append(lane)
        return lanes


def _passes(data: Experience, settings: Settings) -> Floats:
    """[pass, method, state], until the values settle. Each moves α of the way to the mean of its
    targets, which ends where the book's sum of small increments does."""
    states = int(data.state.max()) + 1
    first = 0.0 if settings.q0 == "random" else settings.q0
    passes = [np.full((2, states), first)]
    while len(passes) <= MOST_PASSES:
        values = passes[-1]
        next_values = np.where(data.next_state == NONE, 0.0, values[0, data.next_state])
        td_targets = data.reward + settings.gamma * next_values
        aims = np.array([data.mean(each, states, 0.0) for each in (td_targets, data.returns)])
        if abs(aims - values).max() < SETTLED:
            break
        passes.append(values + float(settings.alpha) * (aims - values))
    return np.array(passes)


def _world_of(names: list[str]) -> World:
    """It only lends the states their names."""
    first, actions = offsets([1] * len(names)), [["go on"]] * len(names)
    return World("recorded episodes", Definition("map", "", ""), first, actions, None, names=names)
