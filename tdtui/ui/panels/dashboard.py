"""The whole screen: the status line, the panels, what is being said, and the keys."""

from typing import NamedTuple

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.practice.card import Card
from tdtui.ui.keys import Keys
from tdtui.ui.panels.bars import draw_keys, draw_status, message
from tdtui.ui.panels.layout import draw_panels
from tdtui.ui.panels.lesson import draw_lesson, rows_for_lesson
from tdtui.ui.panels.practice import draw_practice, rows_for_practice
from tdtui.ui.panels.world.board import Camera

SMALLEST = 60, 16
LEAST_FOR_PANELS = 6  # rows


class Chrome(NamedTuple):
    """What the screen knows and the session does not."""

    playing: bool
    notice: str
    advice: str
    footer: list[tuple[str, str]]
    keys: Keys
    unsaved: bool = False
    practice: tuple[Card, str] | None = None  # with what has been typed


def draw_dashboard(
    canvas: Canvas, snapshot: Snapshot, chrome: Chrome, cameras: list[Camera]
) -> None:
    width, height = canvas.width, canvas.height
    if width < SMALLEST[0] or height < SMALLEST[1]:
        canvas.paragraph(0, f"The terminal is too small: {width}×{height}, and tdtui needs 60×16.")
        return
    canvas.name_keys = chrome.keys.named_in
    draw_status(canvas.rows_from(0, 1), snapshot, chrome.playing, chrome.unsaved)
    draw_keys(canvas.rows_from(height - 1), chrome.footer)

    body, page = canvas.rows_from(1, height - 2), snapshot.page
    words, rows = _words(body.part(1, 0, width - 2, height), snapshot, chrome)
    body, foot = _split_off(body, rows)
    foot.columns_from(1, width - 2).prose(0, *words)
    if chrome.practice:
        card, typed = chrome.practice
        body, foot = _split_off(body, rows_for_practice(body, card))
        draw_practice(foot, card, typed)
    elif page:
        body, foot = _split_off(body, rows_for_lesson(body, page))
        draw_lesson(foot, page)

    card_shown = chrome.practice[0] if chrome.practice else None
    panels = draw_panels(body, snapshot, cameras, card_shown)
    if page and page.panel in panels and not chrome.practice:
        panels[page.panel].point_out()


def _words(canvas: Canvas, snapshot: Snapshot, chrome: Chrome) -> tuple[list[Phrase], int]:
    """And the rows that they get, which are always enough."""
    usual = 1 if canvas.width >= 160 else 2
    if snapshot.page or chrome.practice:
        usual = 0
    if chrome.notice or chrome.advice:
        words = [(chrome.notice, "bold") if chrome.notice else (chrome.advice, "")]
    else:
        words = message(canvas, snapshot, chrome.playing, usual) if usual else []
    return words, max(usual, len(canvas.wrapped(*words)))


def _split_off(canvas: Canvas, rows: int) -> tuple[Canvas, Canvas]:
    """What is left, and these rows from the bottom."""
    rest = max(min(LEAST_FOR_PANELS, canvas.height), canvas.height - rows)
    return canvas.rows_from(0, rest), canvas.rows_from(rest)
