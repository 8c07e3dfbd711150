"""Takes the terminal's replies out of its input, however the link has cut them up."""

import re

REPLY = re.compile(rb"\x1b\[\d+;\d+R")
OLD_MOUSE_REPORT = re.compile(rb"\x1b\[M...", re.DOTALL)  # its three bytes would pass for keys
UNFINISHED = re.compile(rb"\x1b(\[([\d;<?$]{0,32}|M.{0,2}))?\Z", re.DOTALL)


class Replies:
    def __init__(self) -> None:
        self._held = b""

    def sift(self, data: bytes, expecting: bool) -> tuple[bytes, int]:
        """Returns the input that can be passed on, and the number of replies.

        The beginning of a sequence is held until its end comes. Escape alone is a key, so it is
        held only while a reply is expected.
        """
        data, replies = REPLY.subn(b"", self._held + data)
        data, self._held = OLD_MOUSE_REPORT.sub(b"", data), b""
        unfinished = UNFINISHED.search(data)
        if unfinished and (expecting or unfinished[0] != b"\x1b"):
            data, self._held = data[: unfinished.start()], unfinished[0]
        return data, replies
