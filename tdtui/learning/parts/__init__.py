"""What agents are made of. Each part looks after itself in a new run, a switch and an edit."""
