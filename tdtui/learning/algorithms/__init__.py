"""One file for each algorithm. `learn` is the update in its box in the book."""
