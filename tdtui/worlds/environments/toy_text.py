"""Gymnasium's own small worlds: how to draw each, and when its table `P` matches its `step`."""

from itertools import product
from typing import Any

import numpy as np
from gymnasium.envs.toy_text import BlackjackEnv, CliffWalkingEnv, FrozenLakeEnv, TaxiEnv

from tdtui.errors import BadInput
from tdtui.worlds.imported import Imported
from tdtui.worlds.mdp import Result
from tdtui.worlds.world import FELL, GOAL, SLIPPED, Axis

ROLES = {"S": "start", "F": "floor", ".": "floor", "H": "hole", "C": "cliff", "G": "goal"}
STANDS = "RGYB"


def add_picture(data: Imported, env: Any) -> None:
    if (
        isinstance(env, FrozenLakeEnv)
        and data.states == np.size(env.desc)
        and len(data.actions) == 4
    ):
        data.actions = ["left", "down", "right", "up"]
        data.rows = _lines(env.desc)
        data.roles = {tile: ROLES.get(tile, "floor") for tile in "".join(data.rows)}
        data.names = []
    elif isinstance(env, CliffWalkingEnv) and (data.states, len(data.actions)) == (48, 4):
        data.actions = ["up", "right", "down", "left"]
        data.rows = ["." * 12] * 3 + ["S" + "C" * 10 + "G"]
        data.roles = ROLES
        data.names = []
    elif isinstance(env, TaxiEnv) and (data.states, len(data.actions)) == (500, 6):
        _add_taxi(data, env)
    elif type(env) is BlackjackEnv:
        data.actions = ["stick", "hit"]
        data.rows, data.roles = ["." * 11] * 32, ROLES
        data.sheets = ["no usable ace", "usable ace"]
        data.axes = Axis("sum", 4, 21), Axis("dealer shows", 1, 10)


def _lines(desc: Any) -> list[str]:
    return [b"".join(row).decode() for row in desc]


def _add_taxi(data: Imported, env: Any) -> None:
    lines = _lines(env.desc[1:-1])
    data.actions = ["down", "up", "right", "left", "pick up", "drop off"]
    data.rows = [line[1::2].replace(" ", ".") for line in lines]
    data.roles = dict.fromkeys("." + STANDS, "floor")
    data.fences = frozenset(
        5 * row + column
        for row, column in product(range(5), range(4))
        if lines[row][2 * column + 2] == "|"
    )
    places = [*(f"at {stand}" for stand in STANDS), "aboard"]
    data.sheets = [f"passenger {place}, bound for {goal}" for place in places for goal in STANDS]
    trips = [f"{place}→{goal}" for place in [*STANDS, "taxi"] for goal in STANDS]
    data.names = [f"({row},{col}) {trip}" for row, col, trip in product(range(5), range(5), trips)]


def is_known(env: Any) -> bool:
    """To step by its P, so that it needs no check."""
    is_theirs = type(env) in (FrozenLakeEnv, CliffWalkingEnv, TaxiEnv)
    return (
        is_theirs
        and not getattr(env, "fickle_passenger", False)
        and not {"step", "reset"} & set(vars(env))
    )


def mark_falls(data: Imported) -> None:
    """In a checked table, where its picture has holes."""
    tiles = "".join(data.rows)
    for results in data.pairs if len(tiles) == data.states else ():
        results[:] = [
            each._replace(events=FELL)
            if each.terminated and tiles[each.next_state] == "H"
            else each
            for each in results
        ]


def add_model(data: Imported, env: Any) -> None:
    if type(env) is FrozenLakeEnv and "S" not in "".join(data.rows):
        raise BadInput("its map has no start; mark one with S")
    data.starts = {s: float(p) for s, p in enumerate(env.initial_state_distrib) if p}
    tiles = "".join(data.rows)
    for state, action in product(range(data.states), range(len(data.actions))):
        outcomes, results = env.P[state][action], []
        intended = outcomes[0 if type(env) is TaxiEnv else len(outcomes) // 2][1]
        for probability, to, reward, ends in outcomes:
            in_hole = type(env) is FrozenLakeEnv and tiles[to] == "H"
            fell = in_hole or (type(env) is CliffWalkingEnv and reward == -100)
            events = (FELL if fell else GOAL * bool(ends)) | SLIPPED * bool(to != intended)
            results.append(
                Result(float(probability), int(to), float(reward), bool(ends), 0, events)
            )
        data.pairs.append(results)
