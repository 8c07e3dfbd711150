"""The things that the screen can watch."""
