"""The value on its way from where it was toward the target."""

from tdtui.drawing.canvas import Canvas, Phrase
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.pseudocode import Stage
from tdtui.session.view.rounding import Rounding

LONGEST = 72


def draw_number_line(canvas: Canvas, told: Explanation) -> None:
    """With a second row, the three points get their numbers."""
    update, rounding = told.update, Rounding.of(told.update)
    if update is None or not told.shows(Stage.ERROR):
        return
    if not rounding.rounded(update.error):
        canvas.write(0, 0, "The value is already at its target.", "dim")
        return
    canvas, rising = canvas.columns_from(0, LONGEST), update.error > 0
    names: list[Phrase] = [("old", "dim"), ("target", "target")]
    if canvas.height > 1:
        names = [
            (f"old {rounding.plain(update.old)}", "dim"),
            (f"target {rounding.plain(update.target)}", "target"),
        ]
    left, right = names if rising else names[::-1]
    label_row = min(1, canvas.height - 1)
    canvas.write(0, label_row, *left)
    canvas.right(label_row, *right)
    line = canvas
    if not label_row:
        line = canvas.columns_from(len(left[0]) + 1, canvas.width - len(left[0] + right[0]) - 2)

    last = line.width - 1
    share = min(1.0, max(0.0, (update.new - update.old) / update.error))
    moved = max(1, round(share * last)) if told.shows(Stage.UPDATE) and share else 0

    def put(distance: int, glyphs: str, ink: str) -> None:
        """`distance` is from the old value."""
        x = distance if rising else last - distance - len(glyphs) + 1
        line.put(x, 0, glyphs if rising else glyphs[::-1].replace("▶", "◀"), ink)

    put(0, "┄" * last + "◇", "target")
    if moved:
        put(0, ("━" * moved + "▶●")[-moved - 1 :], "change")
    put(0, "○", "dim")
    if moved and label_row:
        label = f"new {rounding.plain(update.new)}"
        x = (moved if rising else last - moved) - len(label) // 2
        x = max(len(left[0]) + 2, min(x, canvas.width - len(right[0] + label) - 2))
        if len(left[0] + label + right[0]) + 4 <= canvas.width:
            canvas.write(x, 1, label, "changed")
