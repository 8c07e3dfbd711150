"""From a session to what its save holds."""

from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from tdtui.errors import BadInput
from tdtui.learning.catalog import METHODS
from tdtui.learning.own_rule import Rule
from tdtui.session.history.history import History
from tdtui.session.history.log import Drive, Edit, Tune
from tdtui.session.saving import names, schema
from tdtui.session.saving.archive import Numbers, Packed
from tdtui.session.session import Session
from tdtui.session.sources.planning import Planning
from tdtui.session.view.choices import View
from tdtui.settings import SETTINGS, Settings, spell_value, varied
from tdtui.worlds.world import Definition


def pack(session: Session) -> Packed:
    source = session.source
    if source.timeline is None:
        raise BadInput(f"{source.title} cannot be saved")
    packed = pack_history(source.timeline.history(), session.view)
    if isinstance(source, Planning):
        _, earlier = source.checkpoints.latest(source.step - 1)
        sweeps = [
            msgspec.convert(_placed(vars(sweep), packed.numbers), schema.Sweep)
            for sweep in filter(None, [earlier, source.sweep])
        ]
        packed.run.planner = schema.Planner(source.planner.name, source.step, sweeps)
        packed.label.title = f"{source.world.name} · {source.title} · sweep {source.step:,}"
    return packed


def pack_history(history: History, view: View) -> Packed:
    world, numbers = history.world, Numbers()
    checkpoints = [
        schema.Checkpoint(step, [_placed(names.by_name(state), numbers) for state in states])
        for step, states in history.checkpoints.items()
    ]
    recipe = world.recipe and schema.Recipe(
        _literals(world.recipe.arguments), world.recipe.seed, _literals(world.recipe.options)
    )
    run = schema.Run(
        world=_world(world.definition),
        settings=[settings.as_dict() for settings in history.settings],
        step=history.step,
        furthest=history.furthest,
        events=[_event(event) for event in (*history.log.changes, *history.log.driven)],
        checkpoints=checkpoints,
        samples=[
            schema.Sample(step, list(map(numbers.add, values)))
            for step, values in history.samples.items()
        ],
        view=msgspec.convert(view, schema.View, from_attributes=True),
        recipe=recipe,
        rules={rule.name: rule.parameters for rule in history.rules if isinstance(rule, Rule)},
        begins_episode=world.model is None,
    )
    return Packed(_label(history), run, numbers)


def _literals(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: repr(value) for name, value in values.items()}


def _placed(values: dict[str, Any], numbers: Numbers) -> dict[str, Any]:
    return {name: numbers.add(x) if isinstance(x, np.ndarray) else x for name, x in values.items()}


def _world(definition: Definition) -> schema.World:
    return schema.World(definition.kind, definition.name, definition.text)


def _event(event: Tune | Edit | Drive) -> schema.Tune | schema.Edit | schema.Drive:
    if isinstance(event, Tune):
        return schema.Tune(event.step, event.lane, event.changes, event.episodes)
    if isinstance(event, Edit):
        return schema.Edit(event.step, _world(event.world), event.forgets_model)
    return schema.Drive(event.step, event.action)


def _label(history: History) -> schema.Label:
    settings, world = history.settings_at(history.step), history.world
    titles = [METHODS[each.algo].title if each.algo in METHODS else each.algo for each in settings]
    title = f"{world.name} · {' vs '.join(titles)} · step {history.step:,}"
    if history.step < history.furthest:
        title += f" of {history.furthest:,}"
    edited = bool(history.log.edits_before(history.furthest + 1))
    details = ["edited map"] if edited else []
    usual = Settings().changed(world.defaults)
    for name in varied([usual, *settings]):
        values = list(dict.fromkeys(each.as_dict()[name] for each in settings))
        details.append(f"{SETTINGS[name].label} {spell_value(values)}")
    return schema.Label(
        schema.FORMAT, title, world.name, ", ".join(details), history.furthest, edited
    )
