"""The worlds that menus and messages offer."""

BUILT_IN = (
    "gridworld",
    "cliff",
    "windy",
    "windy-king",
    "windy-stochastic",
    "random-walk",
    "max-bias",
    "maze",
    "four-by-three",
    "bridge",
    "discount",
    "random-walk-19",
)
FROM_GYMNASIUM = {
    "FrozenLake-v1": "Gymnasium: a slippery lake",
    "CliffWalking-v1": "Gymnasium: the cliff",
    "Taxi-v4": "Gymnasium: fetch a passenger and deliver them",
    "Blackjack-v1": "Gymnasium: stick or hit",
}
