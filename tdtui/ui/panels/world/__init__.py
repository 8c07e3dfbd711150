"""The picture of the world: a map, a chain of states, or a table of them."""
