"""Applying a rule to given transitions, as an exam question asks."""
