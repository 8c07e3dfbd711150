import inspect

import pyte
from hypothesis import given
from hypothesis import strategies as st
from rich.segment import Segment
from rich.style import Style
from simulator import simulator
from textual import events
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.screen import Screen

from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.ui.terminal.driver import PatientDriver
from tdtui.ui.terminal.frames import Frames
from tdtui.ui.terminal.linked_app import LinkedApp

STYLES = [None, Style(bold=True), Style(color="red"), Style(color="green", bgcolor="red")]
STYLES += [Style(bgcolor="blue", reverse=True)]
PIECES = st.tuples(st.sampled_from(["a", "b ", "→", "日", "      "]), st.sampled_from(STYLES))
ROWS = st.lists(PIECES, max_size=5).map(
    lambda pieces: Segment.adjust_line_length([Segment(*piece) for piece in pieces], 30)
)


def shown(data):
    screen = pyte.Screen(31, 1)
    pyte.Stream(screen).feed(data)
    return [visible(screen.buffer[0][x]) for x in range(30)]


def visible(cell):
    if cell.data == " " and not cell.reverse:
        return cell.data, cell.bg
    return cell if cell.data else ("",)


@given(st.lists(ROWS, min_size=1, max_size=4))
def test_differences_add_up_to_the_last_frame(rows):
    stepwise, at_once, sent = Frames(TerminalStyle()), Frames(TerminalStyle()), ""
    for frames in (stepwise, at_once):
        frames.resize(30, 1)
    for row in rows:
        stepwise.paint(0, 0, row)
        sent += stepwise.difference()
    at_once.paint(0, 0, rows[-1])
    assert shown(sent) == shown(at_once.difference())
    assert "".join(cell[0] for cell in shown(sent)) == "".join(piece.text for piece in rows[-1])
    stepwise.paint(0, 0, rows[-1])
    assert stepwise.difference() == ""


def test_the_private_parts_of_textual_are_where_we_override_them():
    for ours, theirs, names in [
        (LinkedApp, App, ["_display", "_fatal_error"]),
        (PatientDriver, LinuxDriver, ["_get_terminal_size", "_enable_mouse_support"]),
        (PatientDriver, LinuxDriver, ["_disable_mouse_support", "run_input_thread"]),
    ]:
        assert all(name in vars(ours) and name in vars(theirs) for name in names)
    for theirs, names in [
        (App, ["_batch_count", "_running", "_driver"]),
        (Screen, ["_compositor"]),
        (LinuxDriver, ["_file", "_key_thread"]),
    ]:
        source = "".join(
            inspect.getsource(base.__init__)
            for base in theirs.__mro__[:-1]
            if "__init__" in vars(base)
        )
        assert [name for name in names if f"self.{name}" not in source] == []


async def test_a_reply_that_comes_through_textuals_own_driver_is_counted():
    async with simulator() as user:
        link, sent = user.app.link, []
        link._write = sent.append
        link.frames.resize(9, 1)
        link.flush()
        assert link.expects_a_reply()
        await user.app.on_event(events.CursorPosition(0, 0))
        assert not link.expects_a_reply()


async def test_news_from_the_background_waits_for_a_slow_link_and_a_key_does_not():
    async with simulator() as user:
        await user.press("space")
        user.app.keeping_up = lambda: False
        await user.press("+")
        shown = user.app.snapshot
        user.session.oracle.on_news()
        await user.pilot.pause(0.2)
        assert user.app.snapshot is shown
        await user.press("space")
        assert user.app.snapshot is not shown
