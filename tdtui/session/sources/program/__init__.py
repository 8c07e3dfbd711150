"""The user's own running program, as a source for the screen."""
