"""A learner's program as it runs, step by step, for `tdtui debug`."""
