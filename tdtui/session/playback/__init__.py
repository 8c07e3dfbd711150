"""Running a session beside the screen."""
