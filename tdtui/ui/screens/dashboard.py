"""What the screens that show the run have in common: the panels, and playing."""

from textual.app import ComposeResult

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.session.session import Session
from tdtui.ui.host import Host
from tdtui.ui.painting import Painting
from tdtui.ui.panels.dashboard import Chrome, draw_dashboard
from tdtui.ui.panels.world.board import Camera
from tdtui.ui.screens.key_screen import KeyScreen

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000)


def point_at(state: int | None, session: Session) -> None:
    session.view.cursor = state


class Dashboard(KeyScreen):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.player = host.player
        self.painting = Painting(self.draw, host)
        self.cameras = [Camera() for _ in range(4)]

    def compose(self) -> ComposeResult:
        yield self.painting

    def draw(self, canvas: Canvas) -> None:
        notice = self.host.notice
        if self.player.busy and not (notice or self.host.snapshot.page):
            notice = "Running… Press {key:play} to stop."
        draw_dashboard(canvas, self.host.snapshot, self.chrome(notice), self.cameras)

    def photograph(self) -> Canvas:
        """The screen with no passing notice on it, and in full colour."""
        canvas = Canvas(*self.app.size, TerminalStyle())
        draw_dashboard(canvas, self.host.snapshot, self.chrome(""), self.cameras)
        return canvas

    def chrome(self, notice: str) -> Chrome:
        return Chrome(
            playing=self.player.playing or self.player.busy,
            notice=notice,
            advice=self.advice(),
            footer=self.footer(),
            keys=self.host.keys,
            unsaved=bool(self.player.autosave.failure),
        )

    def advice(self) -> str:
        """How to use the mode that the screen is in."""
        return ""

    def footer(self) -> list[tuple[str, str]]:
        raise NotImplementedError

    def key_for(self, action: str) -> str:
        return self.host.keys.shown(action)

    def on_screen_resume(self) -> None:
        self.painting.repaint()

    def on_resize(self) -> None:
        self.player.look()  # more of a large map may now be in view

    async def action_help(self) -> None:
        from tdtui.ui.screens.help import HelpScreen  # its widgets would slow the launch

        await self.open(HelpScreen(self.host))

    def action_play(self) -> None:
        self.player.toggle()

    def action_step(self) -> None:
        self.player.pause_and(lambda session: session.go_to(session.step + 1))

    def action_episode(self) -> None:
        self.player.pause_and(Session.finish_episode)

    def action_truth(self) -> None:
        def toggle(session: Session) -> None:
            session.view.truth = not session.view.needs_truth
            if session.view.needs_truth and not session.view.truth:
                session.view.layer = "policy"

        self.player.look(toggle)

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
