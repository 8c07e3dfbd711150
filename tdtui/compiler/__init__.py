"""Runs the learning code, as it is written, at the speed of C.

Only `fields` is imported at launch. The other modules load Numba.
"""
