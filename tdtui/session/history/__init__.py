"""What has happened in a run, and going back and forth through it."""
