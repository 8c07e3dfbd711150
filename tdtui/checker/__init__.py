"""Judges a learner's own program by watching it run. Begin with `judge.py`."""
