"""Painting the policy whose values a prediction method learns."""

import os
from functools import partial
from pathlib import Path

from textual import events

from tdtui.errors import BadInput
from tdtui.files import atomic_write, check_outputs
from tdtui.planning.given_policy import as_text
from tdtui.session.session import Session
from tdtui.ui.host import Host
from tdtui.ui.panels.world.cursor import States, moved
from tdtui.ui.screens.dashboard import Dashboard, point_at
from tdtui.ui.screens.dialogs import Field, ask, asking_to_replace
from tdtui.ui.screens.key_screen import Handler

MOVE_KEYS = {"h": "left", "j": "down", "k": "up", "l": "right"}


class PolicyScreen(Dashboard):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        world = host.snapshot.lane.world
        has_arrows = world.action_names & set(MOVE_KEYS.values())
        if world.board is None or world.board.depth > 1 or not has_arrows:
            raise BadInput(f"painting is for a plain grid; give {world.name} a --policy in JSON")

    def on_mount(self) -> None:
        self.player.do(_begin)

    def handlers(self) -> dict[str, Handler]:
        handlers = super().handlers()
        for key, direction in MOVE_KEYS.items():
            handlers[direction] = partial(self.player.do, partial(_paint, direction))
            handlers[key] = partial(self.player.do, partial(_move, direction))
            handlers[f"shift+{direction}"] = handlers[key]
        return handlers | {".": partial(self.player.do, _clear), "w": self.ask_where_to_save}

    def advice(self) -> str:
        return (
            "Painting a policy. An arrow key sets the marked cell's move, and goes that way. "
            "h j k l, or a click, moves without painting."
        )

    def footer(self) -> list[tuple[str, str]]:
        return [
            ("←↑↓→", "Paint"),
            (".", "Any move"),
            (self.key_for("play"), "Pause" if self.player.playing else "Play"),
            (self.key_for("truth"), "Truth"),
            ("w", "Write file"),
            (self.key_for("dismiss_top"), "Done"),
        ]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        for thing in self.painting.canvas.things_at(event.screen_x, event.screen_y):
            if isinstance(thing, States):
                self.player.do(partial(point_at, thing.at(event.screen_x, event.screen_y)))

    def action_dismiss_top(self) -> None:
        self.player.do(partial(point_at, None))
        self.close()

    async def ask_where_to_save(self) -> None:
        def write(path: Path, session: Session) -> None:
            with atomic_write(path) as file:
                file.write(as_text(session.fixed_policy(), session.source.world).encode())
            session.notices.append(f"Wrote {path}: use it with --policy.")

        def check(typed: str) -> Handler:
            path = Path(os.path.expanduser(typed))
            if not path.suffix:
                raise BadInput("give the file a name, such as policy.txt")
            check_outputs([path], [self.host.snapshot.lane.world.path])
            return asking_to_replace(
                self.host, path, typed, partial(self.player.do, partial(write, path))
            )

        await self.open(ask(self.host, "Write the policy", Field("file", "policy.txt"), check))


def _begin(session: Session) -> None:
    timeline = session.source.timeline
    assert timeline
    if not timeline.runs[session.view.lane].method.predicts:
        session.switch("td0")
        session.notices.clear()
    session.view.cursor, session.view.layer, session.view.driving = session.focus, "policy", False


def _paint(direction: str, session: Session) -> None:
    session.paint_policy(session.focus, direction)
    _move(direction, session)


def _clear(session: Session) -> None:
    session.paint_policy(session.focus, None)


def _move(direction: str, session: Session) -> None:
    point_at(moved(session.source.world, session.focus, direction), session)
