"""Opens the simulator on a terminal, and sees that the run is saved however it ends."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tdtui.accepting import Range
from tdtui.errors import BadInput
from tdtui.learning.own_rule import Rule
from tdtui.session.playback.player import Player
from tdtui.session.saving import store
from tdtui.session.saving.autosave import Autosave
from tdtui.session.saving.named_code import resume_command
from tdtui.session.session import Session
from tdtui.session.sources.source import Ability
from tdtui.text import plural, printable
from tdtui.user_code import absolute

SPEED = Range(0, 1e12, above_low=True, word="max")
WELCOME = (
    "New here? Press {key:lessons}, then {key:proceed}, for a first lesson that assumes nothing."
)
EARLIER_RUN = "An earlier run is saved: press {key:open} to open it, or launch with --resume."


def need_a_terminal() -> None:
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") in ("dumb", "unknown"):
        raise BadInput(
            "the simulator needs a terminal that can draw; over SSH use `ssh -t`, "
            "or learn with no screen using `tdtui train`"
        )


def launch(
    session: Session,
    play: bool = False,
    speed: float | str | None = None,
    ascii: bool | None = None,
) -> int:
    """Returns the exit status."""
    if speed is not None:
        speed = SPEED.read("speed", speed)
        session.view.speed = None if isinstance(speed, str) else speed
    need_a_terminal()

    from tdtui.ui.app import Simulator
    from tdtui.ui.config import read_config
    from tdtui.ui.terminal.endings import ending_on_signals

    player = Player(session, play)
    app = Simulator(player, read_config(), ascii)
    has_its_own_words = session.view.lesson or Ability.COMPARE in session.source.abilities
    if not (session.touched or session.opening or has_its_own_words or play):
        app.tell(EARLIER_RUN if store.saved_runs() else WELCOME)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)  # the screen and the learning hand each other the GIL often
    with ending_on_signals(player.close, app.exit) as signals, _warnings_to(player.announce):
        try:
            app.run()
        finally:
            player.close()
            sys.setswitchinterval(interval)

    def say(text: str) -> None:
        print(app.terminal.spell(printable(text)), flush=True)

    with suppress(OSError):  # the terminal may be gone
        autosave = player.autosave
        if autosave.unsaved and autosave.failure:
            say(f"The run was not saved: {autosave.failure}")
            if not signals:
                _offer_another_place(autosave, say)
        if autosave.deleted:
            runs = plural(autosave.deleted, "run")
            say(f"Saves had filled their budget of disk, so {runs} with the least work had to go.")
        if autosave.saved_in and not (autosave.unsaved and autosave.failure):
            # Not spelt for the terminal: a path must stay as it is.
            command = printable(_command(player.session, autosave.saved_in))
            print(f"The run is saved. `{command}` continues it.", flush=True)
    for world in player.code.worlds:
        world.close()
    return 128 + signals[0] if signals else app.return_code or 0


def _offer_another_place(autosave: Autosave, say: Callable[[str], None]) -> None:
    with suppress(EOFError, KeyboardInterrupt):
        prompt = "Type a path for it, such as ./week3, or the word discard: "
        while (typed := input(prompt).strip()) != "discard":
            try:
                path = store.path_for(typed if os.sep in typed or not typed else f"./{typed}")
                if os.path.exists(path):
                    raise BadInput(f"{path} is already there")
                autosave.save_as(path)
                return
            except BadInput as error:
                say(str(error))


def _command(session: Session, path: Path) -> str:
    timeline = session.source.timeline
    assert timeline
    world, used = timeline.first_worlds[0], [timeline.methods[name] for name in timeline.used]
    rules = [absolute(method.given_as) for method in used if isinstance(method, Rule)]
    return resume_command(store.handle(path), world, rules, by_id=world.recipe is not None)


@contextmanager
def _warnings_to(announce: Callable[[str], None]) -> Iterator[None]:
    """They would otherwise be printed over the screen."""

    def divert(record: logging.LogRecord) -> bool:
        announce(record.getMessage())
        return False

    logging.getLogger("tdtui").addFilter(divert)
    try:
        yield
    finally:
        logging.getLogger("tdtui").removeFilter(divert)
