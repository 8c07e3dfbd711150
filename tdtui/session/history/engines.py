"""The engine for each of a timeline's learners."""

from collections.abc import Hashable
from weakref import WeakKeyDictionary

from tdtui.learning.agent import Agent
from tdtui.learning.engine import Engine, make_for
from tdtui.learning.loop import Run


class Engines:
    """Learners of one make share an engine, which knows by now how many steps fit in a burst."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._by_make: dict[Hashable, Engine] = {}
        self._by_agent: WeakKeyDictionary[Agent, Engine] = WeakKeyDictionary()

    def of(self, run: Run) -> Engine:
        if run.agent not in self._by_agent:  # any change makes a new agent
            make = make_for(run)
            self._by_agent[run.agent] = self._by_make.setdefault(make, Engine(run, self._seconds))
        return self._by_agent[run.agent]
