"""What is kept of a program's steps so far."""

import math
from collections import Counter, deque
from typing import NamedTuple

import numpy as np

from tdtui.checker.live.moments import Moment
from tdtui.checker.live.opinion import Comparer, Opinion
from tdtui.session.history.records import RECENT, PerEpisode
from tdtui.session.sources.program.places import Place, Walk
from tdtui.session.sources.program.table import TheirTable

TRAIL = 5


class LastStep(NamedTuple):
    moment: Moment
    walk: Walk
    opinion: Opinion
    updated: Place | None
    action: int  # whose value was updated
    next_rows: list[list[float]]  # Q(S′, ·) before the update, in each table
    explored: bool


class History:
    """Of one learner."""

    def __init__(self, table: TheirTable, comparer: Comparer, start: Place) -> None:
        self.table, self.comparer, self.here = table, comparer, start
        self.terms, self.atlas = table.terms, table.atlas
        self.last: LastStep | None = None
        self.errors: deque[float] = deque(maxlen=RECENT)
        self.trail: deque[Place] = deque(maxlen=TRAIL)
        self.returns, self.lengths = PerEpisode(), PerEpisode()
        self.episodes = self.length = 0
        self.total_reward = 0.0
        self.choices: Counter[tuple[Place, int]] = Counter()
        self.rms: dict[int, float] = {}  # by step, while the true answer is shown
        self.atlas.meet(start)
        table.load_first_values()

    def add(self, moment: Moment, following: Moment | None) -> None:
        walk, s = self.terms.walk(moment, following, self.here), moment.situation
        opinion, table = self.comparer.opinion(moment), self.table
        updated = self.terms.updated(s) if s else None
        for place in (walk.before, walk.after, updated):
            if place is not None:
                self.atlas.meet(place)
        action = taken = self.atlas.action(walk.action)
        if s:
            table.see(s, walk.after)
        sides = range(table.sides)
        next_rows = [table.row(side, walk.after) for side in sides if walk.after is not None]
        row = np.sum([table.row(side, walk.before) for side in sides], axis=0)
        explored = not self.terms.layout.predicts and row[taken] < row.max()
        if s and updated is not None and opinion.yours:
            action = self.atlas.action(self.terms.action_of_column.get(s.place, walk.action))
            table.set(
                s.side, updated, 0 if self.terms.layout.predicts else action, opinion.yours.new
            )
            self.errors.append(error_of(s.old, opinion))
        table.visit(walk.before)
        self.choices[walk.before, taken] += 1
        self.last = LastStep(moment, walk, opinion, updated, action, next_rows, bool(explored))
        self._move_on(walk, moment, following)

    def _move_on(self, walk: Walk, moment: Moment, following: Moment | None) -> None:
        if not self.length:
            self.trail.clear()
        self.trail.appendleft(walk.before)
        self.length += 1
        self.total_reward += 0.0 if walk.reward is None or math.isnan(walk.reward) else walk.reward
        self.here = walk.before if walk.after is None else walk.after
        move, coming = moment.move, following and following.move
        if walk.terminated or walk.truncated or (move and coming and coming.episode > move.episode):
            self.returns.add(self.episodes, self.total_reward)
            self.lengths.add(self.episodes, self.length)
            self.episodes, self.length, self.total_reward = self.episodes + 1, 0, 0.0
            if following and following.learning is moment.learning:
                self.here = self.terms.walk(following, None, self.here).before
                self.atlas.meet(self.here)


def error_of(old: float, opinion: Opinion) -> float:
    """The δ that would make the program's update, whatever its own arithmetic was."""
    assert opinion.yours
    if not math.isnan(opinion.yours.target):
        return opinion.yours.target - old
    return (opinion.yours.new - old) / opinion.alpha if opinion.alpha > 0 else 0.0
