"""The symbols for actions and tiles."""

from collections.abc import Sequence

ARROWS = {
    "left": "←",
    "up-left": "↖",
    "down-left": "↙",
    "up": "↑",
    "stay": "○",
    "down": "↓",
    "up-right": "↗",
    "down-right": "↘",
    "right": "→",
}
ARROWHEADS = {"left": "◀", "up": "▲", "down": "▼", "right": "▶"}  # along a path
TILE_GLYPHS = {
    "floor": ("·", "frame"),
    "start": ("S", "bold"),
    "wall": ("█", "wall"),
    "goal": ("G", "goal"),
    "hole": ("H", "hazard bold"),
    "cliff": ("×", "hazard"),
    "exit": ("·", "frame"),
}


def exit_ink(reward: float) -> str:
    return "hazard" if reward < 0 else "goal"


def arrow(action: str) -> str:
    """One character for an action: its arrow, or else its initial."""
    initial = action[:1].upper()
    return ARROWS.get(action, initial if initial.isascii() and initial else "?")


def arrows(actions: Sequence[str], room: int) -> str:
    """Tied actions side by side, or + where there are too many for the room."""
    if len(actions) > room:
        return "+"
    if len(actions) == 1:
        return arrow(actions[0])
    order = list(ARROWS)
    return "".join(map(arrow, sorted(actions, key=lambda a: order.index(a) if a in order else 9)))
