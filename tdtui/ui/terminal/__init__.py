"""The link to the terminal, which may be slow, odd, or suddenly gone."""
