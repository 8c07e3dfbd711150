"""Each panel is a function that draws part of a snapshot on a canvas."""
