"""Runs as files: their format, their folder, and saving as the run goes on."""
