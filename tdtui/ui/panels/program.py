"""The user's own program: its source at this step, its update beside the book's, and its output."""

import math
from collections.abc import Sequence
from textwrap import wrap
from typing import TYPE_CHECKING

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.session.playback.snapshot import Snapshot
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.lane import Lane, Listing

if TYPE_CHECKING:  # the checker would slow the launch
    from tdtui.checker.live.opinion import Arithmetic, Opinion

LABEL = 7  # columns for "yours" and "book"


def draw_listing(canvas: Canvas, snapshot: Snapshot) -> None:
    lane, listing = snapshot.lane, snapshot.lane.listing
    assert listing
    cell = f", cell {listing.place.cell}" if listing.place.cell else ""
    inside = canvas.framed("Your code", listing.name + cell, cell[2:])
    below = _comparison(inside, lane, listing)
    rows = max(min(2, inside.height - len(below)), inside.height - len(below) - 1, 1)
    _draw_source(inside.rows_from(0, rows), listing)
    for y, line in enumerate(below, start=max(rows, inside.height - len(below))):
        inside.line(0, y, *line)


def _draw_source(canvas: Canvas, listing: Listing) -> None:
    """What leads up to the current line matters more than what follows it."""
    near = slice(max(0, listing.current - canvas.height), listing.current + canvas.height)
    first = listing.place.line - (listing.current - near.start)
    lines = dict(enumerate((line.expandtabs(4) for line in listing.lines[near]), start=first))
    margin, current = len(str(max(lines))) + 2, listing.place.line
    around = [
        line for n, line in lines.items() if line.strip() and abs(n - current) < canvas.height
    ]
    indent = min(map(_indent, around), default=0)
    rows = [
        (number, piece, index == 0)
        for number, line in lines.items()
        for index, piece in enumerate(
            _folded(
                " " * (max(0, _indent(line) - indent) // 2) + line.lstrip(), canvas.width - margin
            )
        )
    ]
    own = [y for y, row in enumerate(rows) if row[0] == current]
    top = max(0, min(own[0], own[-1] + 1 + canvas.height // 6 - canvas.height))
    top += next((y for y, row in enumerate(rows[top : own[0] + 1]) if row[2]), 0)
    for y, (number, piece, begins) in enumerate(rows[top : top + canvas.height]):
        row, ink = canvas.rows_from(y, 1), "lit" if number == current else ""
        row.fill(" ", ink)
        if begins:
            row.put(0, 0, f"{'▶' if ink else ' '}{number:>{margin - 2}}", ink or "dim")
        row.write(margin, 0, piece, ink)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _folded(line: str, width: int) -> list[str]:
    hanging = " " * min(_indent(line) + 2, width // 2)
    return wrap(line, max(8, width), subsequent_indent=hanging, break_on_hyphens=False) or [""]


def _comparison(canvas: Canvas, lane: Lane, listing: Listing) -> list[list[Phrase]]:
    opinion, told = listing.opinion, lane.explanation
    if listing.has_raised:
        return [[("✗ The program raised an error at this line.", "danger")]]
    if opinion is None or told is None:
        return canvas.wrapped(*_verdict(listing))
    if opinion.yours is None or told.update is None:
        lines = [[("yours".ljust(LABEL), "dim"), ("no update", "bold")]]
    else:
        name = listing.entries[0] or "Q"
        ways = [_ways(opinion, each, told, name) for each in (opinion.yours, opinion.book) if each]
        fitting = [pair for pair in zip(*ways, strict=True) if _fit(canvas, pair)]
        chosen = _aligned(canvas, fitting[0] if fitting else [way[-1] for way in ways])
        labels = ["yours", "book"]
        lines = [[(a.ljust(LABEL), "dim"), *b] for a, b in zip(labels, chosen, strict=False)]
    if opinion.finding and not opinion.book:
        lines.append([("book".ljust(LABEL), "dim"), (f"updates {listing.entries[1]}", "")])
    if opinion.finding:
        return [*lines, [(f"✗ They differ: {opinion.finding.name}", "danger")]]
    if opinion.book:
        return [*lines, [("✓ This update is the book's.", "reward")]]
    return [*lines, [("There is nothing to compare it with.", "dim")]]


def _fit(canvas: Canvas, lines: Sequence[list[Phrase]]) -> bool:
    return all(canvas.length(line) + LABEL <= canvas.width for line in _aligned(canvas, lines))


def _aligned(canvas: Canvas, lines: Sequence[list[Phrase]]) -> list[list[Phrase]]:
    """Part under part, if both lines have the same parts."""
    if len({len(line) for line in lines}) > 1:
        return list(lines)
    widths = [max(canvas.measure(text) for text, _ in parts) for parts in zip(*lines, strict=True)]
    return [
        [(text.rjust(width), ink) for (text, ink), width in zip(line, widths, strict=True)]
        for line in lines
    ]


def _ways(
    opinion: "Opinion", sums: "Arithmetic", told: Explanation, name: str
) -> list[list[Phrase]]:
    """To show one update, the fullest first."""
    assert told.update
    digits = _digits(opinion)

    def number(value: float) -> str:
        return f"{value + 0.0:.{digits}g}"

    old, new = number(told.update.old), (number(sums.new), "changed")
    change = [(f"{old} → ", ""), new]
    if math.isnan(sums.target):
        return [[(f"{name}: ", "dim"), *change]] * 5 + [change]
    worth = number(sums.worth) if sums.worth >= 0 else f"({number(sums.worth)})"
    target = [("target ", "dim"), (number(sums.target), "target bold"), ("   ", "")]
    parts = [(number(sums.reward), "reward"), (f" + {sums.gamma:.4g}×", ""), (worth, "target")]
    in_full = [target[0], *parts, (" = ", "dim"), *target[1:]]
    return [
        [*in_full, (f"{name}: ", "dim"), *change],
        [*in_full, (f"{name[0]}: ", "dim"), *change],
        [*in_full, (f"{name[0]} → ", "dim"), new],
        [*in_full[1:], (f"{name[0]} → ", "dim"), new],
        [*target, (f"{name[0]}: ", "dim"), *change],
        change,
    ]


def _digits(opinion: "Opinion") -> int:
    """Enough to show a difference."""
    yours, book = opinion.yours, opinion.book
    if not (opinion.finding and yours and book):
        return 3
    return next((n for n in range(3, 9) if f"{yours.new:.{n}g}" != f"{book.new:.{n}g}"), 9)


def _verdict(listing: Listing) -> list[Phrase]:
    verdict = listing.verdict
    if verdict.faults:
        names = ", ".join(dict.fromkeys(fault.name for fault in verdict.faults))
        return [("The check found: ", ""), (names, "danger")]
    if verdict.ok:
        return [("✓ The check found no fault.", "reward")]
    return [("The check could not read its rule.", "")]


def words_on(listing: Listing) -> list[Phrase]:
    """What is to be said of the program in place of the usual sentence, if anything."""
    opinion, verdict = listing.opinion, listing.verdict
    if listing.ending:
        return [(listing.ending, "danger" if listing.has_raised else "bold")]
    if opinion and opinion.finding:
        finding = opinion.finding
        return [(f"{finding.name}: ", "danger"), (finding.why or finding.message, "")]
    if listing.agreed:
        words = [(f"No update differed from the book's in {listing.agreed:,} steps. ", "bold")]
        for fault in verdict.faults[:1]:
            where = f" at {fault.place}" if fault.place else ""
            words += [(f"But{where}, {fault.name}: ", "danger"), (fault.message, "")]
        return [*words, (verdict.reason, "")]
    if opinion is None:
        keys = "Press {key:step} for one step, or {key:until} to run to the first wrong update."
        return [(f"Your program is compared with Sutton and Barto's book. {keys}", "")]
    return []


def draw_output(canvas: Canvas, snapshot: Snapshot) -> None:
    assert snapshot.lane.listing
    inside = canvas.framed("Output")
    printed = [line for line in snapshot.lane.listing.output if line.strip()][-inside.height :]
    rows = [row for line in printed for row in _folded(line, inside.width)]
    for y, row in enumerate(rows[-inside.height :]):
        inside.write(0, y, row)
    if not rows:
        inside.write(0, 0, "Nothing printed yet.", "dim")
