"""What keeps a program from being called right, though no fault was found in what could be read."""

import re
from collections.abc import Iterator

from tdtui.checker import claims, draws, endings, exploring
from tdtui.checker.obstacles import (
    BOOTSTRAPS,
    WORTH_A_MENTION,
    is_theirs,
    update_passed_over,
    why_stopped,
    why_unread,
)
from tdtui.checker.reading import Reading
from tdtui.checker.record import Record, Step
from tdtui.checker.source import Source
from tdtui.checker.verdict import Finding
from tdtui.inside.pace import ENOUGH

OTHER_METHODS = re.compile(r"mc|monte|visit|n_?step|lambda|\b(gt?|g_t|returns?)\b", re.IGNORECASE)


def doubts(
    record: Record, source: Source, readings: list[Reading], findings: list[Finding], is_all: bool
) -> Iterator[str]:
    """`is_all` if the whole file is to be judged, and not just one algorithm in it."""
    fitted = [reading for reading in readings if reading.fit]
    yield _cut_short(record, source)
    if is_all:
        yield _part_not_run(record, source, readings)
        yield update_passed_over(record, source, readings)
    for reading in _unread(readings):
        if not _is_another_method(reading):
            yield f"Only a part of it could be read, and that is right. {why_unread(reading)}"
    yield from (endings.why_in_doubt(reading, findings) for reading in fitted if reading.moves)
    yield from map(exploring.why_seldom_greedy, fitted)
    yield from map(draws.why_never_greedy, fitted)
    if not any(part.choosing for part in record.parts):
        yield from map(exploring.why_all_at_random, fitted)


def parts_left_out(
    record: Record, source: Source, readings: list[Reading], is_all: bool
) -> Iterator[Finding]:
    """These are only noted."""
    for reading in filter(_is_another_method, _unread(readings)):
        yield Finding("unchecked-part", why_unread(reading), is_fault=False)
    if is_all:
        yield from _never_ran(record, source)


def _unread(readings: list[Reading]) -> Iterator[Reading]:
    """Unless more was read of the same update in other runs."""
    for reading in readings:
        size = len(reading.situations)
        if reading.fit is None and size > WORTH_A_MENTION:
            same = [each for each in readings if each.fit and each.site == reading.site]
            if size > sum(len(each.situations) for each in same):
                yield reading


def _cut_short(record: Record, source: Source) -> str:
    """Where the updates were right as far as they went, but something else stopped them."""
    stopping = [each for each in record.errors if each.was_learning and not each.hurried]
    seen = len(record.all_of(Step))
    if stopping and seen < ENOUGH // 4 and not is_theirs(stopping[0], record, source):
        return f"Its first updates are right. {why_stopped(stopping[0], source)}"
    return ""


def _part_not_run(record: Record, source: Source, readings: list[Reading]) -> str:
    """Where a function that is named for an algorithm could not be called."""
    read = {reading.site.function for reading in readings if reading.fit}
    read |= {reading.given.get("function", "") for reading in readings if reading.fit}
    for error in record.errors:
        name = error.called.rpartition(".")[2]
        is_a_learner = claims.algorithms_in(name) or re.search("(?i)(^|_)td(0|_|$)", name)
        if is_a_learner and error.called not in read and not OTHER_METHODS.search(name):
            return (
                f"Only a part of it could be run, and that is right. {why_stopped(error, source)}"
            )
    return ""


def _never_ran(record: Record, source: Source) -> Iterator[Finding]:
    """Updates in a branch or a class that the program does not use."""
    for site in record.unheard:
        place = source.place(site.file, site.line)
        code = place.code if place and not (place.file or source.function) else ""
        is_an_update = BOOTSTRAPS.search(code) or claims.ALPHA_TIMES.search(code)
        if is_an_update and code.count(f"{site.table}[") > 1:
            message = "This update never ran, so it was not checked. Run it to have it checked."
            yield Finding("unchecked-part", message, place, is_fault=False)


def _is_another_method(reading: Reading) -> bool:
    """Such as Monte Carlo, beside the one that could be read. Anything else may be a mistake."""
    place = reading.place_of()
    words = f"{reading.site.function} {place.code if place else ''}"
    return not reading.is_one_step or reading.layout.in_order or bool(OTHER_METHODS.search(words))
