"""The panels and sentences that explain one step."""
