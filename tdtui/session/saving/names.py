"""The name in a save of each number and array of a learner, and where the program keeps it.

The names on the left never change. A field that follows from the settings is not saved.
"""

from collections.abc import Mapping
from typing import Any

from tdtui.compiler.fields import State

TRANSITION = ("state", "action", "reward", "next_state", "terminated", "truncated", "outcome")
UPDATE = ["state", "action", "old", "next_value", "target", "alpha", "new", "next_action"]
UPDATE += ["rewards", "trace", "table", "rho"]

PLACES = {
    "steps": "steps",
    "episodes": "episodes",
    "episode/state": "state",
    "episode/length": "length",
    "episode/reward": "total_reward",
    "episode/events": "recorder.happened",
    "episode/broken": "broken",
    "random/agent": "agent.random.state",
    "random/world": "env.random.state",
    "random/seeds": "seeds.state",
    "choice/action": "agent.next_action",
    "choice/reason": "agent.reason",
    "epsilon": "agent.exploration.level",
    "fixed_policy": "agent.fixed_policy.chances",
    "behaviour": "agent.fixed_policy.behaviour",
    "v": "agent.V.values",
    "v/updates": "agent.V.updates",
    "q": "agent.Q.values",
    "q/updates": "agent.Q.updates",
    "q1": "agent.Q1.values",
    "q1/updates": "agent.Q1.updates",
    "q2": "agent.Q2.values",
    "q2/updates": "agent.Q2.updates",
    "traces/entries": "agent.traces.entries",
    "traces/z": "agent.traces.z",
    "traces/places": "agent.traces.places",
    "traces/count": "agent.traces.count",
    "waiting/pairs": "agent.visits.pairs",
    "waiting/rewards": "agent.visits.rewards",
    "waiting/count": "agent.visits.stop",
    "model/reward": "agent.model.reward",
    "model/next_state": "agent.model.next_state",
    "model/seen": "agent.model.seen",
    "model/seen_count": "agent.model.seen_count",
    "model/tried": "agent.model.tried",
    "model/tried_count": "agent.model.tried_count",
    "model/drawn": "agent.model.drawn",
    "model/draws": "agent.model.draws",
    **{f"held/{name}": f"held.{name}" for name in TRANSITION},
    **{f"move/{name}": f"recorder.move.{name}" for name in TRANSITION},
    **{f"update/{name}": f"recorder.update.{name}" for name in UPDATE},
    "move/reason": "recorder.reason",
    "move/chosen": "recorder.chosen",
    "move/epsilon": "recorder.epsilon",
    "move/next_rows": "recorder.next_rows",
    "move/next_v": "recorder.next_v",
    "visits": "recorder.visits",
    "rewarded": "recorder.rewarded",
    "recent/states": "recorder.trail",
    "recent/outcomes": "recorder.outcomes",
    "recent/rewards": "recorder.rewards",
    "recent/fell": "recorder.fell",
    "recent/errors": "recorder.errors",
    "returns/recent": "recorder.returns.recent",
    "returns/sums": "recorder.returns.sums",
    "returns/doublings": "recorder.returns.doublings",
    "lengths/recent": "recorder.lengths.recent",
    "lengths/sums": "recorder.lengths.sums",
    "lengths/doublings": "recorder.lengths.doublings",
    "uses/recent": "recorder.uses.recent",
    "uses/sums": "recorder.uses.sums",
    "uses/doublings": "recorder.uses.doublings",
    "uses/count": "recorder.uses_noted",
}
NAMES = {place: name for name, place in PLACES.items()}

# The fields of each kind of step size or exploration go by their own names, unless listed above.
OPEN_ENDED = {"step_size/": "agent.step_size.", "exploration/": "agent.exploration."}


def by_name(state: State) -> dict[str, Any]:
    return _translated(state, NAMES, {place: name for name, place in OPEN_ENDED.items()})


def by_place(named: Mapping[str, Any]) -> State:
    return _translated(named, PLACES, OPEN_ENDED)


def _translated(
    values: Mapping[str, Any], keys: Mapping[str, str], beginnings: Mapping[str, str]
) -> dict[str, Any]:
    translated = {}
    for key, value in values.items():
        if key in keys:
            translated[keys[key]] = value
            continue
        for old, new in beginnings.items():
            if key.startswith(old):
                translated[new + key.removeprefix(old)] = value
    return translated
