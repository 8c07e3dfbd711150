"""Worlds: what the agent can do, and what comes of it."""
