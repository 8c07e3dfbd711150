"""The simulator, and all that opens on top of it."""
