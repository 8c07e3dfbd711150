"""Why an action was taken."""

GREEDY, TIE, EXPLORING, FIXED_POLICY, DRIVEN = range(5)
