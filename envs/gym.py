"""Registers the built-in worlds with Gymnasium: `cliff` is `tdtui/Cliff-v0`, and so on."""

import gymnasium

from tdtui.worlds.catalog import built_in
from tdtui.worlds.names import BUILT_IN
from tdtui.worlds.to_gymnasium import WorldEnv


class BuiltInEnv(WorldEnv):
    def __init__(self, name: str, render_mode: str | None = None) -> None:
        super().__init__(built_in(name), render_mode)


for name in BUILT_IN:
    gymnasium.register(
        id=f"tdtui/{name.title().replace('-', '')}-v0",
        entry_point=f"{__name__}:BuiltInEnv",
        kwargs={"name": name},
        max_episode_steps=built_in(name).defaults.get("max_steps"),
    )
