"""Painting a grid world while the agent goes on learning in it."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from textual import events

from tdtui.accepting import PolicyText, Range
from tdtui.errors import BadInput
from tdtui.session.history.draft import Draft
from tdtui.session.session import Session
from tdtui.settings import spell_value
from tdtui.text import LARGEST
from tdtui.ui.host import Host
from tdtui.ui.panels.world.cursor import States
from tdtui.ui.screens.dashboard import Dashboard, point_at
from tdtui.ui.screens.dialogs import Choice, Field, Form, Picker, asking_to_replace
from tdtui.ui.screens.key_screen import Handler
from tdtui.worlds.grid import MOVES
from tdtui.worlds.world import MAX_STATES

BRUSHES = {".": "floor", "#": "wall", "C": "cliff", "H": "hole", "G": "goal", "S": "start"}
SIDE = Range(1, MAX_STATES, whole=True)
REWARD = Range(-LARGEST, LARGEST)
WIND = Range(-(10**6), 10**6, whole=True)
SLIP = Range(0, 1)


class EditorScreen(Dashboard):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        lane = host.snapshot.lane
        self.draft = Draft(lane.world)
        assert lane.world.board
        self.row, self.column = lane.world.board.place(lane.focus)
        self.brushes = BRUSHES | {key: key for key in self.draft.file.tiles if key not in BRUSHES}
        for key, reward in lane.world.board.exits.items():
            self.brushes[key] = f"exit {reward:+g}"
        self.brush = "#"
        timeline = self.player.session.source.timeline
        opened = timeline and timeline.first_worlds[0].path
        usual = Path(lane.world.file_name)
        self.path = str((opened or usual).with_suffix(".toml"))
        self.stroke: int | None = None  # how much could be undone when the mouse went down

    def on_mount(self) -> None:
        self.point()

    def handlers(self) -> dict[str, Handler]:
        handlers = super().handlers()
        for direction in ("left", "down", "up", "right"):
            handlers |= dict.fromkeys(
                self.host.keys.of_action[direction], partial(self.move, direction)
            )
        for digit, tile in zip("123456789", self.brushes, strict=False):
            handlers[digit] = partial(self.paint, tile)
            handlers.setdefault(tile, handlers[digit])
        return handlers | {"enter": self.paint, "u": self.undo, "w": self.ask_where_to_save}

    def advice(self) -> str:
        brushes = "  ".join(
            f"[{digit} {name}]" if tile == self.brush else f"{digit} {name}"
            for digit, (tile, name) in zip("123456789", self.brushes.items(), strict=False)
        )
        return (
            f"Editing. A number paints the cell, and the mouse paints with the last one:\n{brushes}"
        )

    def footer(self) -> list[tuple[str, str]]:
        return [
            (f"1-{min(9, len(self.brushes))}", "Paint"),
            ("u", "Undo"),
            (self.key_for("settings"), "Size, rewards, wind"),
            (self.key_for("play"), "Pause" if self.player.playing else "Play"),
            ("w", "Write file"),
            (self.key_for("dismiss_top"), "Done"),
        ]

    def move(self, direction: str) -> None:
        down, across = MOVES[direction]
        self.row, self.column = self.row + down, self.column + across
        self.point()

    def point(self) -> None:
        rows = self.draft.rows
        self.row = min(max(self.row, 0), len(rows) - 1)
        self.column = min(max(self.column, 0), len(rows[0]) - 1)
        self.player.do(partial(point_at, self.row * len(rows[0]) + self.column))

    def apply(self) -> None:
        draft = self.draft

        def edit(session: Session) -> None:
            if (newest := draft.definition) != session.source.world.definition:
                session.edit(newest)

        self.player.do(edit)
        self.point()

    def paint(self, tile: str | None = None, same_stroke: bool = False) -> None:
        self.brush = tile or self.brush
        self.draft.paint(self.row, self.column, self.brush, same_stroke)
        self.apply()

    def undo(self) -> None:
        self.draft.undo()
        self.apply()

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        self.stroke = len(self.draft.undoable)
        await self.paint_at(event)

    async def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            await self.paint_at(event)

    async def paint_at(self, event: events.MouseEvent) -> None:
        width = len(self.draft.rows[0])
        for thing in self.painting.canvas.things_at(event.screen_x, event.screen_y):
            if isinstance(thing, States):
                self.row, self.column = divmod(thing.at(event.screen_x, event.screen_y), width)
                self.point()
                begun = self.stroke is not None and len(self.draft.undoable) > self.stroke
                await self.attempt(partial(self.paint, same_stroke=begun))

    async def action_settings(self) -> None:
        file, rows = self.draft.file, self.draft.rows
        fields = {
            "rows": Field("rows", str(len(rows))),
            "columns": Field("columns", str(len(rows[0]))),
            "step_reward": Field("step reward", spell_value(file.step_reward)),
            "slip": Field("slip", spell_value(file.slip), "chance that a move turns aside"),
            "wind": Field("wind", " ".join(map(str, file.wind or [])), "upward, for each column"),
            "gusts": Field("gusts", "yes" if file.gusts else "no", "yes or no"),
        }
        for tile, reward in self.draft.rewards().items():
            value = "" if reward is None else spell_value(reward)
            meaning = "empty: as usual for this tile"
            fields[tile] = Field(f"{self.brushes[tile]} reward", value, meaning)

        def change(typed: dict[str, str]) -> Handler:
            rewards = {
                tile: REWARD.read(fields[tile].label, text) if text else None
                for tile, text in typed.items()
                if len(tile) == 1 and text != fields[tile].value
            }
            self.draft.change(self.rules(typed, typed["wind"] != fields["wind"].value), rewards)
            return self.apply

        await self.open(Form(self.host, "The world's rules", fields, change))

    def rules(self, typed: dict[str, str], new_wind: bool) -> dict[str, Any]:
        rules = self.draft.resized(*(SIDE.read(name, typed[name]) for name in ("rows", "columns")))
        settings = self.host.snapshot.lane.settings
        is_fitted = any(
            isinstance(each, PolicyText) for each in (settings.policy, settings.behaviour)
        )
        if is_fitted and rules["map"] != self.draft.file.map:
            raise BadInput("the given policy fits this size; set it to none in the settings first")
        if new_wind:
            winds = typed["wind"].replace(",", " ").split()
            rules["wind"] = [WIND.read("each wind", wind) for wind in winds] or None
        if typed["gusts"].lower() not in ("yes", "no"):
            raise BadInput("gusts must be yes or no")
        return rules | {
            "step_reward": REWARD.read("the step reward", typed["step_reward"]),
            "slip": SLIP.read("slip", typed["slip"]),
            "gusts": typed["gusts"].lower() == "yes",
        }

    async def ask_where_to_save(self) -> None:
        def check(typed: dict[str, str]) -> Handler:
            if not typed["file"]:
                raise BadInput("give the file a name")
            self.path = typed["file"]
            if not self.path.lower().endswith(".toml"):
                self.path += ".toml"
            path = Path(os.path.expanduser(self.path))
            return asking_to_replace(self.host, path, path, partial(self.write, path))

        fields = {"file": Field("file", self.path)}
        await self.open(Form(self.host, "Write a world file", fields, check))

    def write(self, path: Path) -> None:
        self.draft.save(path)
        self.host.tell(f"Wrote {path}")

    async def action_dismiss_top(self) -> None:
        if not self.draft.unsaved:
            self.leave()
            return
        choices = [
            Choice("keep them", "in this run, which saves itself", self.leave),
            Choice("write a file", "to use the world again", self.ask_where_to_save),
            Choice("discard them", "and go back to the world as it was", self.discard),
        ]
        await self.open(Picker(self.host, "Your edits are not in a file", choices, prompt=""))

    def discard(self) -> None:
        self.draft.revert()
        self.apply()
        self.leave()

    def leave(self) -> None:
        self.player.do(partial(point_at, None))
        self.close()
