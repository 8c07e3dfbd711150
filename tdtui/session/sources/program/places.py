"""Where a program's agent is, and which action it takes, in the program's own terms.

A *place* is an observation or, where those do not name the rows of the table, a row's key.
"""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from tdtui.checker.intentions import reward_meant
from tdtui.checker.live.moments import Moment
from tdtui.checker.reading import Reading
from tdtui.checker.rule import FAR
from tdtui.checker.situations import Situation, flat, is_discrete

Place = tuple[Any, ...]


class Walk(NamedTuple):
    """A transition."""

    before: Place
    action: Any
    after: Place | None  # None where it is not known
    reward: float | None
    terminated: bool
    truncated: bool


class Terms:
    """Worked out from what the check saw of one learner."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.layout = reading, reading.layout
        learned = [(s.move.before, self.layout.key(s)) for s in reading.situations if s.move]
        pairs = {(seen, key) for seen, key in learned if seen is not None}
        observations, keys = ({pair[side] for pair in pairs} for side in (0, 1))
        self.by_observation = reading.has_steps and all(map(is_discrete, observations))
        self.by_observation &= len(pairs) <= 1.1 * len(observations)
        self.keys_are_places = not self.by_observation or keys <= set(map(flat, observations))
        meant = reward_meant(reading)
        self._reward = meant[0] if meant else reading.fit and reading.fit.reward
        self.action_of_column = self._actions_of_columns()

    @cached_property
    def acts_at_random(self) -> bool:
        """By a χ² test of the actions that it took in each state."""
        taken: dict[Any, Counter[Any]] = defaultdict(Counter)
        for move in self.reading.moves:
            taken[move.before][move.step.action] += 1
        actions = self.reading.part.world.get("actions") or len(set().union(*taken.values()))
        freedom, chi_squared = len(taken) * (actions - 1), 0.0
        for counts in taken.values():
            chi_squared += actions * sum(n * n for n in counts.values()) / counts.total()
            chi_squared -= counts.total()
        return bool(chi_squared <= freedom + FAR * (2 * freedom) ** 0.5)

    def updated(self, s: Situation) -> Place:
        return self.layout.key(s) if self.keys_are_places or not s.move else flat(s.move.before)

    def walk(self, moment: Moment, following: Moment | None, here: Place) -> Walk:
        """`here` is where the last walk led."""
        move, s = moment.move, moment.situation
        before, after = self.updated(s) if s else here, None
        if move and self.by_observation:
            before = before if move.before is None else flat(move.before)
            after = flat(move.step.observation)
        elif s and not (s.ends or s.may_end) and following and following.situation:
            after = self.updated(following.situation)
        if move:
            step = move.step
            return Walk(
                before, step.action, after, step.reward, bool(step.terminated), step.truncated
            )
        assert s and s.store
        reward = self._reward.of(s) if self._reward else None
        action = "move" if self.layout.predicts else s.store.column
        return Walk(before, action, after, reward, s.may_end, False)

    def _actions_of_columns(self) -> dict[int, Any]:
        """Empty unless a column is at the same place in every row."""
        seen: dict[int, Counter[Any]] = defaultdict(Counter)
        columns = set()
        for s in self.reading.situations:
            assert s.store
            seen[s.place][s.step.action if s.step else s.store.column] += 1
            columns.add((s.place, s.store.column))
        if self.layout.predicts or len(columns) != len(seen):
            return {}
        if all(place == column and place in seen[place] for place, column in columns):
            widest = max((len(s.row) for s in self.reading.situations), default=0)
            return {place: place for place in range(widest)}
        return {place: actions.most_common(1)[0][0] for place, actions in seen.items()}
