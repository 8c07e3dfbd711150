"""Gymnasium environments, and classes like them, as worlds. Start at `adopting.py`."""
