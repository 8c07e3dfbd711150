"""From a saved file to a session."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tdtui.errors import BadInput
from tdtui.learning.catalog import METHODS
from tdtui.learning.own_rule import rule_of
from tdtui.planning.sweeps import Sweep
from tdtui.session.history.history import History
from tdtui.session.history.log import Drive, Edit, Log, Tune
from tdtui.session.history.timeline import Timeline
from tdtui.session.saving import names, schema
from tdtui.session.saving.archive import Damaged, Numbers, read_entries, read_label
from tdtui.session.saving.migrations import up_to_date
from tdtui.session.saving.named_code import NamedCode, NeedsCode, resume_command
from tdtui.session.saving.store import handle
from tdtui.session.session import Session
from tdtui.session.sources.learners import Learners
from tdtui.session.sources.planning import Planning
from tdtui.session.view.choices import View
from tdtui.settings import Settings
from tdtui.worlds.catalog import rebuild
from tdtui.worlds.world import Definition, Recipe


def open_run(path: Path, code: NamedCode | None = None) -> Session:
    """To go on with. Any steps that have to be replayed are left to `session.opening`."""
    with _reading(path) as (saved, numbers):
        history = _with_code(_history(saved, numbers), saved, code or NamedCode(), handle(path))
        session = _session(history, saved, numbers)
        if saved.begins_episode:
            assert session.source.timeline
            try:
                session.source.timeline.restart_episodes()
            except BadInput as error:  # it is the environment's fault, and not the file's
                raise NeedsCode(str(error)) from error
        if (
            saved.recipe == "unknown"
            and history.world.recipe
            and not history.world.recipe.arguments
        ):
            session.notices.append("This older save does not hold any --env-arg that it had.")
        return session


def open_to_look(path: Path) -> Session:
    """It needs none of the user's code, and so may be unable to take a step."""
    with _reading(path) as (saved, numbers):
        history = _history(saved, numbers)
        own = history.log.algorithms(history.settings) - METHODS.keys()
        rules = [rule_of(name, _absent, saved.rules.get(name, [])) for name in own]
        return _session(replace(history, rules=rules), saved, numbers)


def _absent(**_arguments: object) -> float:
    return float("nan")


@contextmanager
def _reading(path: Path) -> Iterator[tuple[schema.Run, Numbers]]:
    if (format := read_label(path).format) > schema.FORMAT:
        raise BadInput(f"{path} was saved by a newer tdtui (format {format}); upgrade to open it")
    entries = read_entries(path)
    try:
        yield up_to_date(entries, format)
    except NeedsCode:
        raise
    except Exception as error:
        raise Damaged(path) from error


def _with_code(history: History, saved: schema.Run, code: NamedCode, save: str) -> History:
    own = history.log.algorithms(history.settings) - METHODS.keys()
    rules = [rule for name in own if (rule := code.rule_for(name))]
    world = history.world
    found = world if world.model else code.world_for(world, saved.recipe == "unknown")
    if found is None or len(rules) < len(own):
        command = resume_command(save, world, own, by_id=saved.recipe is not None)
        raise NeedsCode(f"this run needs its {'rule' if found else 'world'} named again: {command}")
    return replace(history, world=found, rules=[*code.rules, *rules])


def _session(history: History, saved: schema.Run, numbers: Numbers) -> Session:
    session = Session(Learners(Timeline(history)), View(**msgspec.structs.asdict(saved.view)))
    if not 0 <= session.source.state(session.view.lane) < session.source.world.states:
        raise ValueError("the agent is outside its world")
    step = saved.step
    if saved.planner:
        session.switch(saved.planner.name)
        assert isinstance(session.source, Planning)
        for sweep in saved.planner.sweeps:
            session.source.keep(Sweep(**_fetched(msgspec.structs.asdict(sweep), numbers)))
        step = saved.planner.count
    job = session.go_to(step)
    session.opening = job if session.step < step else None
    return session


def _history(saved: schema.Run, numbers: Numbers) -> History:
    world = rebuild(_definition(saved.world))
    if isinstance(saved.recipe, schema.Recipe):
        arguments, options = (
            {name: ast.literal_eval(x) for name, x in literals.items()}
            for literals in (saved.recipe.arguments, saved.recipe.options)
        )
        world = replace(world, recipe=Recipe(arguments, saved.recipe.seed, options))
    changes: list[Tune | Edit] = []
    driven = []
    for event in saved.events:
        if isinstance(event, schema.Tune):
            changes.append(Tune(event.step, event.lane, event.changes, event.episodes))
        elif isinstance(event, schema.Edit):
            changes.append(Edit(event.step, _definition(event.world), event.forgets_model))
        else:
            driven.append(Drive(event.step, event.action))
    return History(
        world=world,
        settings=[Settings().changed(each) for each in saved.settings],
        log=Log(tuple(changes), tuple(driven)),
        step=saved.step,
        furthest=saved.furthest,
        checkpoints={
            checkpoint.step: [
                names.by_place(_fetched(each, numbers)) for each in checkpoint.learners
            ]
            for checkpoint in saved.checkpoints
        },
        samples={sample.step: list(map(numbers.get, sample.values)) for sample in saved.samples},
    )


def _definition(world: schema.World) -> Definition:
    return Definition(world.kind, world.name, world.text)


def _fetched(values: dict[str, Any], numbers: Numbers) -> dict[str, Any]:
    def fetch(value: schema.Value) -> Any:
        if isinstance(value, schema.Array):
            return numbers.get(value)
        return np.nan if value is None else value

    return {name: fetch(value) for name, value in values.items()}
