"""What runs inside the learner's program, and writes down what it does.

It may run in the learner's own Python, so it needs only the standard library of Python 3.8, and
imports nothing else from tdtui.
"""
