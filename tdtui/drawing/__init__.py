"""Pictures made of characters, for the simulator and the commands alike, and chart files."""
