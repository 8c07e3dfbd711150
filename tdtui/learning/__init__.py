"""The methods of Sutton and Barto. Begin with a file in `algorithms/`, then read `loop.py`."""
