"""How to draw an environment that is not one of Gymnasium's small ones."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tdtui.worlds.environments.numbered import Numbered
from tdtui.worlds.environments.surveys import Walk, walk_in
from tdtui.worlds.imported import Imported
from tdtui.worlds.inferring import ROLES, Hop, names_of_moves, rows_of, width_of
from tdtui.worlds.world import World

CLASSICS = {  # the names of their actions, and of their observations' numbers
    "MountainCarEnv": (["left", "coast", "right"], ["position", "velocity"]),
    "CartPoleEnv": (["left", "right"], ["position", "velocity", "angle", "spin"]),
}


def add_grid(
    data: Imported, env: Numbered, spare: Callable[[], Numbered | None], world: World
) -> None:
    """If its observation is two numbers, or one that counts a grid's cells row by row.

    `spare` makes a copy to walk in, and `world` is what `data` gives so far.
    """
    actions, labels = CLASSICS.get(type(env.inner).__name__, ([], []))
    data.actions = actions if len(actions) == len(data.actions) else data.actions
    numbering = env.numbering
    used = [place for place, axis in enumerate(numbering.axes) if len(axis) > 1]
    width = len(numbering.axes[used[1]]) if len(used) == 2 else 0
    steps, starts, endings = Walk([], set(), {})
    may_be_a_grid = len(used) <= 2 and data.states > 3 and not any(numbering.bins)
    if may_be_a_grid and not data.masks and (copy := spare()):
        with suppress(Exception):  # it will show itself in the run
            steps, starts, endings = walk_in(copy)
    if len(used) == 1 and not getattr(env.env, "render_mode", None):
        width = width_of((before, after) for before, _, after in steps)
    if width < 2 or data.states % width:
        return
    hops = [Hop(divmod(s, width), a, divmod(after, width)) for s, a, after in steps]
    moves = names_of_moves(range(len(data.actions)), hops)
    if len(used) == 1 and not moves:
        return
    if world.model:
        endings = world.terminal_rewards
    data.rows = rows_of(data.states // width, width, list(data.starts or starts), endings)
    data.roles, data.actions = ROLES, moves or data.actions
    if len(used) == 2 and any(numbering.bins):
        down, across = (_measure(env, place, labels) for place in used)
        data.caption = f"down: {down}; {across}"


def _measure(env: Numbered, place: int, labels: Any) -> str:
    name, bins = labels[place] if labels else f"number {place + 1}", env.numbering.bins[place]
    return f"{name} {bins.low:.3g}…{bins.high:.3g}" if bins else name
