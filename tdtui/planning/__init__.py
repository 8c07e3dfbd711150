"""Answers worked out from a model, with no agent: exactly, sweep by sweep, or from a batch."""
