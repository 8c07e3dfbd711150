"""The dialogs about saved runs."""

import time
from functools import partial
from pathlib import Path

from tdtui.errors import BadInput
from tdtui.session.saving import store
from tdtui.session.saving.opening import open_run
from tdtui.session.session import Session
from tdtui.ui.host import Host
from tdtui.ui.screens.dialogs import Choice, Field, Form, Picker, ask, asking_to_replace
from tdtui.ui.screens.key_screen import Handler


def save(host: Host) -> Form:
    player = host.player

    def write(path: Path, _session: Session) -> None:
        player.autosave.save_as(path)
        player.announce(f"Saved as {path.stem}, in {path}")

    def check(typed: str) -> Handler:
        path = store.path_for(typed)
        then = partial(player.look, partial(write, path))
        return asking_to_replace(host, path, f"the saved run {typed}", then)

    remark = "Runs also save themselves. To save anywhere else, give a path, such as ./week3."
    if player.autosave.failure:
        remark = "The usual folder cannot be written. Give a file's path, such as ./week3."
    return ask(
        host,
        "Save the run",
        Field("path" if player.autosave.failure else "name or path"),
        check,
        remark,
    )


def open_earlier(host: Host) -> Picker:
    def choice(saved: store.Saved) -> Choice:
        label = saved.label
        name = saved.name or time.strftime("%d %b %H:%M:%S", time.localtime(saved.time // 10**9))
        detail = " · ".join(filter(None, [label.title, label.details])) if label else "damaged"
        return Choice(name, detail, partial(host.player.pause_and, partial(resume, saved.path)))

    def resume(path: Path, _old: Session) -> Session:
        return open_run(path, host.player.code)

    choices = [choice(saved) for saved in store.worth_listing_first()]
    if not choices:
        raise BadInput("there is no saved run yet")
    return Picker(host, "Open an earlier run (they save themselves)", choices)


def not_saved(host: Host, go_on: Handler) -> Picker:
    """Enter alone is the safe answer."""
    choices = [
        Choice("cancel", "stay in this run as it is", lambda: None),
        Choice(
            "save elsewhere…", "give a path on a disk that has room", lambda: host.open(save(host))
        ),
        Choice("discard", "do what you asked, and lose what is not saved", go_on),
    ]
    return Picker(host, "This would lose work that could not be saved", choices, prompt="")
