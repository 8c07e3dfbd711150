"""What the symbols of an update mean, for a screen with room to spare."""

from tdtui.drawing.canvas import Canvas
from tdtui.session.playback.snapshot import Snapshot

TERM = 8


def draw_symbols(canvas: Canvas, snapshot: Snapshot) -> None:
    inside = canvas.framed("Symbols", canvas.name_keys("{key:glossary}: glossary"))
    estimate = "Q", "change", "the agent's guess at all the reward after a move"
    if snapshot.lane.predicts or snapshot.lane.sweep:
        estimate = "V", "change", "the guess at all the reward that follows a state"
    symbols = [
        estimate,
        ("target", "target", "a better guess, made one step later"),
        ("δ", "error", "the surprise: the target minus the guess"),
        ("S, S′", "", "the state before a step, and after it"),
        ("A, A′", "", "the action taken, and the next one"),
        ("R", "reward", "the reward for the step"),
        ("α", "", "the share of the surprise that is learned"),
        ("γ", "", "how much a reward counts if it is one step later"),
        ("ε", "", "the chance of trying an action at random"),
    ]
    y, meanings = 0, inside.columns_from(TERM)
    for symbol, ink, meaning in symbols:
        if y + len(meanings.wrapped((meaning, ""))) <= inside.height:
            inside.write(0, y, symbol, f"{ink} bold")
            y = meanings.paragraph(y, meaning, "dim")
