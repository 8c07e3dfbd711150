"""Apply a one-step rule to given transitions, in order, and show each update's arithmetic.

FILE is a table with the header state,action,reward,next_state, or what --trace wrote.
An empty next_state is terminal. Without a file, it is the book's drive home (Example 6.1).
"""

import argparse
from contextlib import nullcontext
from typing import Any

from tdtui.cli.arguments import Parser, given_settings
from tdtui.cli.output import print_json, print_table, say
from tdtui.cli.progress import working
from tdtui.errors import naming
from tdtui.experiments.replay.replaying import Replay, Replayed
from tdtui.experiments.replay.request import replay_of
from tdtui.learning.catalog import NextValue
from tdtui.settings import SETTINGS, spell_value
from tdtui.text import plural

MOST_UPDATES, MOST_STATES, MOST_ACTIONS = 100, 100, 12
TABLES = "Q₁", "Q₂"


def parser() -> Parser:
    parser = Parser("replay", __doc__)
    parser.add_argument("file", metavar="FILE", nargs="?")
    names = "algo", "alpha", "gamma", "epsilon", "temperature"
    parser.add_declared({name: SETTINGS[name] for name in names}, "settings")
    parser.add_argument("--q0", metavar="X|FILE", help="a number, or a table state,action,value")
    parser.add_argument("--seed", metavar="N", help="for the coin, if there is no column `table`")
    return parser


def run(args: argparse.Namespace) -> None:
    with working():
        replay = replay_of(args.file, given_settings(args))
        with naming(args.file) if args.file else nullcontext():
            if args.json:
                data = replay.as_json()
            else:
                before = replay.learned()
                done = list(replay.updates())
    if args.json:
        print_json(data)
        return
    method = replay.method
    say(f"{args.file or 'Driving home (Example 6.1)'}: {method.title}, {_settings(replay)}", "bold")
    say(f"target = {method.target_formula};  new = old + α·(target − old)", "dim")
    if replay.has_first_values:
        _print_tables(before, "at first", replay)
    for number, replayed in enumerate(done[:MOST_UPDATES], start=1):
        say()
        _print_update(number, replayed, replay)
    if len(done) > MOST_UPDATES:
        say(f"… and {len(done) - MOST_UPDATES:,} more updates; --json gives them all", "dim")
    if replay.agent.table_count == 2 and not all(step.table for step in replay.steps):
        say()
        say("Where no column `table` said which table learns, a coin was tossed.", "dim")
    _print_tables(replay.learned(), f"after {plural(len(done), 'update')}", replay)


def _print_tables(tables: dict[str, Any], when: str, replay: Replay) -> None:
    names = {"v": "V", "q": "Q", "q1": TABLES[0], "q2": TABLES[1]}
    if replay.agent.table_count == 2:
        names["q"] = "Q, the mean of the two tables,"
    for key, values in tables.items():
        say()
        say(f"{names[key]} {when}", "bold")
        _print_values(values)


def _settings(replay: Replay) -> str:
    names = ["alpha", "gamma"]
    if replay.method.leans_on.is_a_mean:
        names.append(replay.settings.explores_by)
    values = replay.settings.as_dict()
    for name in {"alpha", "epsilon"} - set(replay.given):
        if getattr(replay.steps[0], name) is not None:
            values[name] = "as in the trace"
    return ", ".join(f"{SETTINGS[name].label} {spell_value(values[name])}" for name in names)


def _print_update(number: int, replayed: Replayed, replay: Replay) -> None:
    step, update, was_a_tie = replayed
    action = "" if replay.method.predicts else f", {step.action}"
    table = TABLES[update.table] if replay.agent.table_count == 2 else "V" if not action else "Q"
    say(f"{number}. {step.state}{action}, reward {step.reward:g} → {step.next_state or 'the end'}")
    target = _number(update.target)
    if replay.method.leans_on is not NextValue.UNKNOWN:
        worth = f"{replay.settings.gamma:g}·{_factor(update.next_value)}"
        target = f"{step.reward:g} + {worth} = {target}   ({_source(replayed, replay)})"
    say(f"   target = {target}", "target")
    if was_a_tie:
        say("   (a tie, which went to the first action; a column next_action can decide it)", "dim")
    share = _number(update.alpha) + (f"·{_number(update.rho)}" if step.rho is not None else "")
    say(
        f"   {table}({step.state}{action}) ← {_number(update.old)} + {share}·"
        f"({_number(update.target)} − {_factor(update.old)}) = {_number(update.new)}"
        f"   (δ = {_number(update.error)})",
        "bold",
    )


def _source(replayed: Replayed, replay: Replay) -> str:
    """Where the next value came from."""
    step, update, _ = replayed
    there, own, other = step.next_state, TABLES[update.table], TABLES[1 - update.table]
    if not there:
        return "a terminal state is worth 0"
    action = replay.world.actions[replay.states[there]][update.next_action]
    return {
        NextValue.STATE: f"V({there})",
        NextValue.CHOSEN: f"Q({there}, {action}), the next action",
        NextValue.BEST: f"the best Q in {there}",
        NextValue.EXPECTED: f"each Q in {there}, weighed by its chance",
        NextValue.JUDGED: f"{own} picks {action} in {there}, and {other} values it",
        NextValue.JUDGED_MEAN: f"each {other} in {there}, weighed by its chance under {own}",
    }[replay.method.leans_on]


def _print_values(values: dict[str, Any]) -> None:
    rows = {name: x if isinstance(x, dict) else {"value": x} for name, x in values.items()}
    shown = list(rows.items())[:MOST_STATES]
    actions = list(dict.fromkeys(action for _, row in shown for action in row))
    print_table(
        ["state", *actions[:MOST_ACTIONS]],
        [
            [name, *(_number(row[a]) if a in row else "" for a in actions[:MOST_ACTIONS])]
            for name, row in shown
        ],
    )
    if len(rows) > MOST_STATES or len(actions) > MOST_ACTIONS:
        say("… and more; --json gives them all", "dim")


def _number(value: float) -> str:
    return f"{value + 0.0:.6g}"


def _factor(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)
