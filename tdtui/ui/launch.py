"""Opens the simulator on a terminal, and sees that the run is saved however it ends."""

import os
import sys
from contextlib import suppress

from tdtui.errors import BadInput
from tdtui.session.player import Player
from tdtui.session.save_format import resume_command
from tdtui.session.session import Session
from tdtui.session.store import saved_runs
from tdtui.settings import Range
from tdtui.text import printable

SPEED = Range("speed", "steps a second", 0, 1e12, above_low=True)


def need_a_terminal() -> None:
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") in ("dumb", "unknown"):
        raise BadInput(
            "the simulator needs a terminal that can draw; over SSH use `ssh -t`, "
            "or learn with no screen using `tdtui train`"
        )


def launch(
    session: Session, play: bool = False, speed: float | str | None = None, ascii: bool = False
) -> int:
    """Returns the exit status."""
    if speed is not None:
        is_max = str(speed).lower() == "max"
        session.view.speed = None if is_max else SPEED.read("speed, unless 'max',", speed)
    need_a_terminal()

    from tdtui.ui.app import Simulator
    from tdtui.ui.config import read_config
    from tdtui.ui.terminal.endings import ending_on_signals

    player = Player(session, play)
    app = Simulator(player, read_config(), ascii)
    if not (session.touched or session.view.lesson or play) and saved_runs():
        app.notice = "An earlier run is saved: press o to open it, or launch with --resume."
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)  # the screen and the learning hand each other the GIL often
    with ending_on_signals(player.close, app.exit) as signals:
        try:
            app.run()
        finally:
            saved = player.close()
            sys.setswitchinterval(interval)
    with suppress(OSError):
        if saved:
            timeline = player.session.timeline
            command = app.look.spell(resume_command(timeline.world, timeline.used))
            print(f"The run is saved. `{printable(command)}` continues it.", flush=True)
        elif player.keeper.failure:
            print(
                app.look.spell(f"The run was not saved: {player.keeper.failure}"), file=sys.stderr
            )
    return 128 + signals[0] if signals else app.return_code or 0
