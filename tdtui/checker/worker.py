"""Runs the learner's code on the probes, in a process of its own, and writes down what it did."""

import math
import os
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from tdtui.checker import probes
from tdtui.checker.evidence import KINDS, STATES, TIME_LIMIT, Evidence, Fault, Kind, Trial
from tdtui.errors import BadInput
from tdtui.learning.own_rule import PARAMETERS, Row
from tdtui.user_code import (
    FILE_AND_NAME,
    Crash,
    blame,
    load_function,
    parameters_of,
    source_file,
    wanted_parameters,
)

LOOP_PARAMETERS = "env", "episodes", "alpha", "gamma", "epsilon"
SHAPES = {"q": "Q[state][action]", "two": "both tables, (Q1, Q2)", "v": "V[state]"}


class StillRunning(BaseException):
    pass


def observe(given: str, algo: str) -> Evidence:
    try:
        return observe_function(load_function(given, "train", "target"), algo)
    except Crash as crash:
        return Evidence(fault=Fault("crash", str(crash)))
    except BadInput as error:
        return Evidence(bad_input=str(error))


def observe_function(function: Callable[..., Any], algo: str) -> Evidence:
    is_loop = bool({"env", "episodes"} & parameters_of(function).keys())
    parameters = wanted_parameters(function, LOOP_PARAMETERS if is_loop else PARAMETERS)

    def call(**offered: Any) -> Any:
        return function(**{name: offered[name] for name in parameters})

    try:
        if not is_loop:
            return _observe_target(call)
        for fewest in (1, 100):  # a loop that reports every `episodes // 100` needs that many
            with suppress(ZeroDivisionError, IndexError, ValueError):
                return _observe_loop(call, KINDS[algo], fewest)
        return _observe_loop(call, KINDS[algo], 1000)
    except probes.Misuse as misuse:
        return Evidence(fault=Fault("unknown", f"Your function {misuse}."))
    except (Exception, SystemExit, StillRunning) as error:
        return _crashed(error, source_file(function))


def _crashed(error: BaseException, filename: str) -> Evidence:
    fault = Fault("crash", blame(error, filename))
    return Evidence(fault=fault, timed_out=isinstance(error, StillRunning))


def _observe_target(target: Callable[..., Any]) -> Evidence:
    calls = list(probes.calls())
    for call in calls:
        rows = {"next_q": Row.of(call.next_q), "other_q": Row.of(call.other_q)}
        result = target(**msgspec.structs.asdict(call) | rows)
        try:
            call.result = float(result + 0.0)
        except (TypeError, ValueError):
            raise probes.Misuse(f"returned {result!r:.60}, but a target is a number") from None
    return Evidence(calls=calls)


def _observe_loop(train: Callable[..., Any], expected: Kind, fewest_episodes: int) -> Evidence:
    evidence = Evidence(kind=expected)

    def trial(script: probes.Script) -> Trial:
        env, (_, alpha, gamma, epsilon) = probes.Probe(script), script
        episodes = max(
            fewest_episodes, len(script.episodes) + 1
        )  # those beyond the script are idle
        result = train(env=env, episodes=episodes, alpha=alpha, gamma=gamma, epsilon=epsilon)
        if len(env.steps) < sum(len(beats) for _, beats in script.episodes):
            raise probes.Misuse(f"stopped after {len(env.steps)} steps of {episodes} episodes")
        for kind in dict.fromkeys([evidence.kind, *KINDS.values()]):
            with suppress(TypeError, IndexError, ValueError, KeyError):
                tables = _tables(result, kind, script.actions)
                evidence.kind = kind
                return Trial(script.actions, alpha, gamma, epsilon, env.steps, tables)
        raise probes.Misuse(f"returned {result!r:.60}, but should return {SHAPES[expected]}")

    evidence.trials = [trial(script) for script in probes.scripts()]
    evidence.bandits = {name: trial(script) for name, script in probes.bandits().items()}
    return evidence


def _tables(result: Any, kind: Kind, actions: int) -> list[list[float | None]]:
    if kind == "two":
        first, second = result
        return _tables(first, "q", actions) + _tables(second, "q", actions)
    by_pair = isinstance(result, Mapping) and any(isinstance(key, tuple) for key in result)
    if by_pair and kind == "v":
        raise TypeError
    if kind == "v":
        entries = [_entry(result, s) for s in range(STATES)]
    else:
        keys = [(s, a) for s in range(STATES) for a in range(actions)]
        entries = [_entry(result, key) if by_pair else _entry(result, *key) for key in keys]
    return [[entry if math.isfinite(entry) else None for entry in entries]]


def _entry(table: Any, *keys: Any) -> float:
    """A dict need not hold what was never visited."""
    for key in keys:
        if isinstance(table, Mapping) and key not in table and not hasattr(table, "__missing__"):
            return 0.0
        table = table[key]
    return float(table)


def _time_is_up(*_: Any) -> None:
    raise StillRunning(f"stopped here after {TIME_LIMIT} seconds; does it ever finish?")


def main(given: str, algo: str, report: str) -> None:
    if hasattr(signal, "alarm"):  # it gives the line; the parent's time-out is the backstop
        signal.signal(signal.SIGALRM, _time_is_up)
        signal.alarm(TIME_LIMIT)
    sys.argv = [given]
    match = FILE_AND_NAME.fullmatch(given)
    filename = str(Path(os.path.expanduser(match[1] if match else given)).absolute())
    sys.path.append(os.path.dirname(filename))
    try:
        evidence = observe(given, algo)
    except BaseException as error:  # such as a file that never finishes loading
        evidence = _crashed(error, filename)
    Path(report).write_bytes(msgspec.json.encode(evidence))
    os._exit(0)  # whatever threads the learner's code has left


if __name__ == "__main__":
    main(*sys.argv[1:])
