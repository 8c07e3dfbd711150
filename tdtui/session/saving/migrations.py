"""Brings a file of any released format up to the current one, a format at a time."""

import io
import json
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from tdtui.session.saving import schema
from tdtui.session.saving.archive import Numbers
from tdtui.worlds.catalog import rebuild
from tdtui.worlds.world import NONE, Definition, World

Entries = dict[str, bytes]  # of the zip


def up_to_date(entries: Entries, format: int) -> tuple[schema.Run, Numbers]:
    for older in range(format, schema.FORMAT):
        entries = MIGRATIONS[older](entries)
    run = msgspec.json.decode(entries["header.json"], type=schema.Run)
    return run, Numbers(entries["arrays.bin"])


# Format 1 had one checkpoint, keyed by the program's attribute paths, and a file for each array.

CONTROLLING = {"sarsa", "q-learning", "expected-sarsa", "double-q", "n-step-sarsa", "sarsa-lambda"}
CONTROLLING |= {"dyna-q", "q-lambda", "mc-control"}
PREDICTING = {"td0", "mc", "n-step-td", "td-lambda"}
TRANSITION = ("state", "action", "reward", "next_state", "terminated", "truncated", "outcome")
TOTALS = ("recent", "sums", "doublings")
RENAMED = {
    "steps": "steps",
    "episodes": "episodes",
    "state": "episode/state",
    "length": "episode/length",
    "total_reward": "episode/reward",
    "broken": "episode/broken",
    "agent.random.state": "random/agent",
    "env.random.state": "random/world",
    "seeds.state": "random/seeds",
    "agent.next_action": "choice/action",
    "agent.next_reason": "choice/reason",
    "agent.epsilon": "epsilon",
    "agent.policy.values": "fixed_policy",
    "agent.V": "v",
    "agent.Q.values": "q",
    "agent.Q1.values": "q1",
    "agent.Q2.values": "q2",
    "agent.reward": "model/reward",
    "agent.seen": "model/seen",
    "agent.seen_count": "model/seen_count",
    "agent.tried_count": "model/tried_count",
    "agent.planned": "model/drawn",
    "agent.alpha": "update/alpha",
    "agent.coin": "update/table",
    "last.reason": "move/reason",
    "nudge.next_action": "move/chosen",
    "nudge.epsilon": "move/epsilon",
    "visits": "visits",
    "rewarded": "rewarded",
    "trail": "recent/states",
    "outcomes": "recent/outcomes",
    "errors": "recent/errors",
    **{f"held.{name}": f"held/{name}" for name in TRANSITION},
    **{f"last.{name}": f"move/{name}" for name in TRANSITION},
    **{f"nudge.{name}": f"update/{name}" for name in ("old", "target", "new", "next_value")},
    **{f"{kind}.{name}": f"{kind}/{name}" for kind in ("returns", "lengths") for name in TOTALS},
}


def _from_format_1(entries: Entries) -> Entries:
    old, numbers = json.loads(entries["header.json"]), Numbers()
    arrays = {
        name.removesuffix(".npy"): np.load(io.BytesIO(data), allow_pickle=False)
        for name, data in entries.items()
        if name.endswith(".npy")
    }
    text, algos = old["world"], [settings["algo"] for settings in old["settings"]]
    used = set(algos)
    for change in old["log"]["changes"]:
        made = change["step"] < old["step"]
        if change["type"] == "edit":
            text = change["world"] if made else text
            change |= {"world": _world(change["world"]), "forgets_model": True}
        elif algo := change["changes"].get("algo"):
            algos[change["lane"]] = algo if made else algos[change["lane"]]
            used.add(algo)
    world = rebuild(Definition(*text))

    learners, rules = [], {}
    for lane, scalars in enumerate(old["scalars"]):
        prefix = f"{lane}/"
        state = {name: np.nan if x is None else x for name, x in scalars.items()}
        state |= {n.removeprefix(prefix): a for n, a in arrays.items() if n.startswith(prefix)}
        if algos[lane] not in CONTROLLING | PREDICTING:  # its kind shows in what it has done
            followed_a_fixed_policy = state["agent.next_reason"] == 3
            kind = "next_v" if followed_a_fixed_policy else "next_q"
            rules[algos[lane]] = ["other_q" if "agent.coin" in state else kind]
        learner = _learner(state, world, algos[lane] in PREDICTING)
        learners.append({n: numbers.add(x) if np.ndim(x) else x for n, x in learner.items()})
    samples, start = [], 0
    for step, lengths in old["samples"]:
        edges = start + np.cumsum([0, *lengths])
        values = np.split(arrays["samples"][: edges[-1]], edges[:-1])[1:]
        samples.append({"step": step, "values": list(map(numbers.add, values))})
        start = edges[-1]

    if (old["view"]["lesson"], old["view"]["scene"]) == ("cliff", 2):
        old["view"]["scene"] = 3  # a scene has been put before it

    header = {
        **{name: old[name] for name in ("settings", "step", "furthest", "view")},
        "world": _world(old["world"]),
        "events": old["log"]["changes"] + old["log"]["driven"],
        "checkpoints": [{"step": old["step"], "learners": learners}],
        "samples": samples,
        "planner": old["sweeps"] and {"name": old["sweeps"][0], "count": old["sweeps"][1]},
        "recipe": "unknown",
        "rules": rules,
        "begins_episode": world.model is None or not used <= CONTROLLING | PREDICTING,
    }
    return {
        "header.json": msgspec.json.encode(header, enc_hook=lambda number: number.item()),
        "arrays.bin": b"".join(array.tobytes() for array in numbers.added),
    }


def _world(text: list[str]) -> dict[str, str]:
    return dict(zip(("kind", "name", "text"), text, strict=True))


def _learner(old: dict[str, Any], world: World, predicts: bool) -> dict[str, Any]:
    new = {name: old[key] for key, name in RENAMED.items() if key in old}

    def state_and_action(entry: Any) -> tuple[Any, Any]:
        if predicts:
            return entry, np.zeros_like(entry)
        return world.state_of_pair[entry], entry - world.first[world.state_of_pair[entry]]

    if old["nudge.entry"] != NONE:
        state, action = old["last.state"], old["last.action"]
        if "agent.visited" in old:
            state, action = state_and_action(old["nudge.entry"])
            new["update/rewards"] = old["agent.settled"] or old.get("agent.n", 1)
        else:
            new["update/rewards"] = 1
        new |= {"update/state": state, "update/action": NONE if predicts else action}
        new["update/next_action"] = old["nudge.next_action"]
        new["move/next_rows"] = _next_rows(old, world)
    if "agent.z" in old:
        count = old["agent.count"]
        entries, z = old["agent.traced"][:count], old["agent.z"][:count]
        places = np.zeros(max(world.states, world.pairs), np.int32)
        places[entries] = range(count)
        new |= {"traces/entries": entries, "traces/z": z * old["agent.fading"]}
        new |= {"traces/places": places, "traces/count": count}
        new["update/trace"] = z[-1] if count else 1.0
    if "agent.visited" in old:
        waiting = slice(old["agent.done"], old["agent.length"])
        states, actions = state_and_action(old["agent.visited"][waiting])
        new["waiting/pairs"] = states.astype(np.int64) << 32 | actions
        new |= {"waiting/rewards": old["agent.rewards"][waiting], "waiting/count": len(states)}
    if "agent.tried" in old:
        new["model/tried"] = state_and_action(old["agent.tried"])[1]
        ends = old["agent.terminated"] & (old["agent.next_state"] != NONE)
        new["model/next_state"] = np.where(ends, -2, old["agent.next_state"]).astype(np.int32)
        new["model/draws"] = old["agent.planning"] if old["agent.seen_count"] else 0
    return new


def _next_rows(old: dict[str, Any], world: World) -> Any:
    """Format 1 did not keep Q(S′, ·) as it was before the update, so the update is taken back."""
    names = ["agent.Q1.values", "agent.Q2.values"] if "agent.coin" in old else ["agent.Q.values"]
    tables = np.array([old[name] for name in names])
    pair = world.first[old["last.state"]] + old["last.action"]
    if pair == old["nudge.entry"]:
        tables[old.get("agent.coin", 0), pair] = old["nudge.old"]
    rows = tables[:, world.row(old["last.next_state"])].ravel()
    return np.pad(rows, (0, 2 * world.most_actions - len(rows)))


MIGRATIONS: dict[int, Callable[[Entries], Entries]] = {1: _from_format_1}
