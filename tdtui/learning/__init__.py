"""The methods of Sutton and Barto, each written once, and the exact answers to judge them by."""
