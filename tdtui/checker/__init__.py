"""Judges a learner's own code by what it does, and names its mistakes."""
