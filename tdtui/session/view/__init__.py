"""What the screen is told about one learner or planner, copied out of the running session."""
