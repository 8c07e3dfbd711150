"""Saving the screen as an image."""

import os
from functools import partial
from pathlib import Path

from tdtui.drawing.canvas import Canvas
from tdtui.errors import BadInput
from tdtui.files import atomic_write
from tdtui.session.session import Session
from tdtui.ui.host import Host
from tdtui.ui.screens.dialogs import Field, Form, ask, asking_to_replace
from tdtui.ui.screens.key_screen import Handler


def ask_where(host: Host, canvas: Canvas) -> Form:
    def write(path: Path, _session: Session) -> None:
        from tdtui.drawing.screenshot import as_image, as_svg

        try:
            with atomic_write(path) as file:
                if path.suffix.lower() == ".svg":
                    file.write(as_svg(list(canvas.rows())).encode())
                else:
                    as_image(list(canvas.rows())).save(file, "png")
            host.player.announce(f"The picture is in {path.absolute()}")
        except BadInput as error:
            host.player.announce(str(error))

    def check(typed: str) -> Handler:
        path = Path(os.path.expanduser(typed))
        if path.suffix.lower() not in (".png", ".svg"):
            raise BadInput("the name must end in .png or .svg")
        return asking_to_replace(host, path, typed, partial(host.player.look, partial(write, path)))

    world = host.snapshot.lane.world.file_name
    usual = Field("file", f"{world}-{host.snapshot.step}.png")
    return ask(host, "Save the screen as a picture", usual, check, "End the name in .png or .svg.")
