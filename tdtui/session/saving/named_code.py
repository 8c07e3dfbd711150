"""Other people's code, when a save needs it. Only the user may name code to run, never a file."""

import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tdtui.errors import BadInput
from tdtui.learning.catalog import Method
from tdtui.session.history.timeline import Timeline
from tdtui.user_code import absolute
from tdtui.worlds.catalog import find_world, names_code
from tdtui.worlds.inferring import ROLES
from tdtui.worlds.names import FROM_GYMNASIUM
from tdtui.worlds.world import Recipe, World


class NeedsCode(BadInput):
    """The file is sound, but the code that its run used has not been named."""


class Environment(NamedTuple):
    typed: str
    name: str  # as a save knows it


def environment_named(typed: Any) -> Environment | None:
    """None unless it is an id, a module or a class in a file."""
    if not names_code(typed):
        return None
    from tdtui.worlds.environments.making import maker_of, rows_in

    return None if rows_in(str(typed)) else Environment(str(typed), maker_of(str(typed)).name)


@dataclass
class NamedCode:
    """What the user has named since the launch."""

    rules: list[Method] = field(default_factory=list)
    worlds: list[World] = field(default_factory=list)  # that only step
    environment: Environment | None = None  # named beside --resume, and not yet made
    env_args: Mapping[str, Any] = field(default_factory=dict)

    def note(self, timeline: Timeline) -> None:
        self.rules += [rule for rule in timeline.rules if rule not in self.rules]
        world = timeline.first_worlds[0]
        if world.model is None and world not in self.worlds:
            self.worlds.append(world)

    def rule_for(self, name: str) -> Method | None:
        """It goes by the name that the save knows, wherever its file is now."""
        same_file = [rule for rule in self.rules if absolute(rule.name) == absolute(name)]
        same_name = [rule for rule in self.rules if Path(rule.name).name == Path(name).name]
        return next((replace(rule, name=name) for rule in same_file + same_name), None)

    def world_for(self, saved: World, arguments_unknown: bool) -> World | None:
        """The environment for a saved world that only steps."""
        for world in reversed(self.worlds):
            if _is_the_same(world, saved) and (arguments_unknown or world.recipe == saved.recipe):
                return replace(saved, env=world.env, recipe=world.recipe)
        name = saved.definition.name
        named = self.environment is not None and self.environment.name == name
        if saved.recipe and (named or name in FROM_GYMNASIUM):
            recipe = saved.recipe
            if any(recipe.arguments.get(key, self) != x for key, x in self.env_args.items()):
                raise NeedsCode(f"this run brings its own {name}, so --env-arg cannot change it")
        elif arguments_unknown and named:
            recipe = Recipe(self.env_args, 0)
        else:
            return None
        # A file must not be able to open a window.
        arguments = {key: x for key, x in recipe.arguments.items() if key != "render_mode"}
        typed = self.environment.typed if self.environment and named else name
        try:
            world = find_world(typed, arguments, recipe.seed, recipe.options, stepped=True)
        except BadInput as error:
            raise NeedsCode(str(error)) from error
        if not _is_the_same(world, saved):
            advice = "; give the --env-arg that it had" if arguments_unknown else ""
            raise NeedsCode(f"{name} is not the world that this run was saved in{advice}")
        return replace(saved, env=world.env, recipe=recipe, path=world.path)


def _is_the_same(world: World, saved: World) -> bool:
    """A picture that was only inferred may differ, but not a map of its own."""
    pictures = [
        each.board.rows for each in (world, saved) if each.board and each.board.roles != ROLES
    ]
    return (
        (world.definition.name, world.defaults) == (saved.definition.name, saved.defaults)
        and world.env is not None
        and np.array_equal(world.columns, saved.columns)
        and np.array_equal(world.first, saved.first)
        and pictures[:1] == pictures[-1:]
    )


def resume_command(save: str, world: World, rules: Iterable[str], by_id: bool = True) -> str:
    """What to type to open this very run."""
    own = sorted(rules)
    needs_an_object = world.model is None and not by_id
    if needs_an_object or any(name.endswith("()") for name in own):
        spelt = [Path(name).name[:-2] if name.endswith("()") else repr(name) for name in own]
        named = (
            "env, " if needs_an_object else "" if world.model else f"{world.definition.name!r}, "
        )
        rules = f", race=[{', '.join(spelt)}]" if own else ""
        return f"tdtui.watch({named}resume={save!r}{rules})"
    words = ["tdtui", "--resume", save]
    if world.model is None:
        folder = world.path.absolute().parent if world.path else ""
        words.insert(1, os.path.join(folder, world.definition.name))
    if own:
        words += ["--race" if own[1:] else "--algo", ",".join(own)]
    return shlex.join(words)
