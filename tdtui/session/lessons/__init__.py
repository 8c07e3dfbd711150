"""Guided lessons: the built-in ones are the files in this folder."""
