"""What the simulator's screen and the editor's have in common: the panels, and playing."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult

from tdtui.drawing.canvas import Canvas
from tdtui.session.session import Session
from tdtui.ui.keys import shown
from tdtui.ui.painting import Painting
from tdtui.ui.panels.board import Camera
from tdtui.ui.panels.layout import Chrome, draw_dashboard
from tdtui.ui.screens.key_screen import KeyScreen

if TYPE_CHECKING:
    from tdtui.ui.app import Simulator

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000)


class Dashboard(KeyScreen):
    def __init__(self, simulator: "Simulator") -> None:
        super().__init__(simulator)
        self.player = simulator.player
        self.painting = Painting(self.draw, simulator)
        self.cameras = [Camera() for _ in range(4)]

    def compose(self) -> ComposeResult:
        yield self.painting

    def draw(self, canvas: Canvas) -> None:
        running = self.player.busy and not self.simulator.snapshot.scene
        chrome = Chrome(
            playing=self.player.playing or self.player.busy,
            notice=self.simulator.notice or "Running… Press Space to stop." * running,
            advice=self.advice(),
            keys=self.footer(),
        )
        draw_dashboard(canvas, self.simulator.snapshot, chrome, self.cameras)

    def advice(self) -> str:
        """How to use the mode that the screen is in."""
        return ""

    def footer(self) -> list[tuple[str, str]]:
        raise NotImplementedError

    def key_for(self, action: str) -> str:
        return shown(self.simulator.keys[action])

    def on_screen_resume(self) -> None:
        self.painting.repaint()

    def on_resize(self) -> None:
        self.player.look()  # more of a large map may now be in view

    def action_play(self) -> None:
        self.player.toggle()

    def action_step(self) -> None:
        self.player.pause_and(lambda session: session.go_to(session.step + 1))

    def action_episode(self) -> None:
        self.player.pause_and(Session.finish_episode)

    def action_faster(self) -> None:
        def faster(session: Session) -> None:
            now = session.view.speed
            session.view.speed = now and next((speed for speed in SPEEDS if speed > now), None)

        self.player.look(faster)

    def action_slower(self) -> None:
        def slower(session: Session) -> None:
            now = session.view.speed or float("inf")
            session.view.speed = max((speed for speed in SPEEDS if speed < now), default=now)

        self.player.look(slower)
