"""Questions on the live run, and what a wrong answer says about the mistake behind it."""
