"""Any finite MDP, from its list of transitions."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tdtui.arrays import offsets
from tdtui.errors import BadInput
from tdtui.text import printable
from tdtui.worlds.schema import MdpFile, Name, Outcome
from tdtui.worlds.world import GOAL, Model, check_size

ROUNDING = 1e-3 + 1e-9  # three times 0.333 is meant as 1


class Result(NamedTuple):
    """One outcome of a pair."""

    probability: float
    next_state: int
    reward: float
    terminated: bool
    reward_sd: float = 0.0
    events: int = 0


def tabulate(pairs: Sequence[Sequence[Result]], starts: dict[int, float]) -> Model:
    """The model with these outcomes for each pair, and these chances of starting in a state."""
    possible = [[result for result in results if result.probability] for results in pairs]
    table = np.array([result for results in possible for result in results], float)
    probability, next_state, reward, terminated, reward_sd, events = table.T.copy()
    first = offsets([len(results) for results in possible])
    probability /= np.repeat(np.add.reduceat(probability, first[:-1]), np.diff(first))
    return Model(
        first=first,
        probability=probability,
        next_state=next_state.astype(np.int32),
        reward=reward,
        reward_sd=reward_sd,
        terminated=terminated.astype(bool),
        events=events.astype(np.int8),
        landing=next_state.astype(np.int32),
        starts=np.array(list(starts)),
        start_probability=np.array(list(starts.values())) / sum(starts.values()),
    )


def mdp_parts(file: MdpFile, key_order: Sequence[str]) -> dict[str, Any]:
    """The fields of a `World` that an MDP file determines."""
    number = {name: i for i, name in enumerate(dict.fromkeys(_mentions(file, key_order)))}
    check_size(len(number))
    terminal = set(_listed(file.terminal))
    choices: dict[str, dict[str, list[Outcome]]] = {name: {} for name in number}
    for outcome in file.transitions:
        choices[str(outcome.from_)].setdefault(str(outcome.action), []).append(outcome)
    _check(choices, _listed(file.start), terminal)

    def result(outcome: Outcome) -> Result:
        to, ends = number[str(outcome.to)], str(outcome.to) in terminal
        return Result(outcome.probability, to, outcome.reward, ends, outcome.reward_sd, GOAL * ends)

    counted = None
    if file.measure:
        state, action = str(file.measure.from_), str(file.measure.action)
        if action not in choices.get(state, {}):
            raise BadInput(f"measure: no transition has the action {action!r} from {state!r}")
        counted = number[state], list(choices[state]).index(action)
    return {
        "first": offsets([len(actions) for actions in choices.values()]),
        "actions": [[printable(action) for action in actions] for actions in choices.values()],
        "model": tabulate(
            [list(map(result, each)) for actions in choices.values() for each in actions.values()],
            {number[name]: 1.0 for name in _listed(file.start)},
        ),
        "names": [printable(name) for name in number],
        "counted": counted,
    }


def _listed(names: Name | list[Name]) -> list[str]:
    return [str(name) for name in (names if isinstance(names, list) else [names])]


def _mentions(file: MdpFile, key_order: Sequence[str]) -> Iterator[str]:
    yield from _listed(file.states)
    for key in key_order:
        if key == "transitions":
            yield from (str(name) for each in file.transitions for name in (each.from_, each.to))
        elif key in ("start", "terminal"):
            yield from _listed(getattr(file, key))


def _check(
    choices: dict[str, dict[str, list[Outcome]]], starts: list[str], terminal: set[str]
) -> None:
    if not starts:
        raise BadInput("start: name at least one state")
    if ended := terminal.intersection(starts):
        raise BadInput(f"start: {min(ended)!r} is terminal, so an episode cannot begin there")
    for state, actions in choices.items():
        if state in terminal and actions:
            raise BadInput(f"transitions: {state!r} is terminal, so none can lead from it")
        if state not in terminal and not actions:
            raise BadInput(f"state {state!r} has no transitions from it and is not in `terminal`")
        for action, outcomes in actions.items():
            total = sum(outcome.probability for outcome in outcomes)
            if abs(total - 1) > ROUNDING:
                raise BadInput(
                    f"transitions: the probabilities of {action!r} from {state!r} "
                    f"add up to {total:g}, not 1"
                )
