"""Learning curves against those of a separate implementation, at each world's own γ and ε."""

import pytest

import tdtui

RUNS = 2000
REFERENCE = [  # the mean and deviation, over runs, of a run's average over some episodes
    ("cliff", "sarsa", 0.5, "return", 1, 100, -71.1891, 6.3793, 4000),
    ("cliff", "sarsa", 0.5, "return", 401, 500, -26.9036, 6.6731, 4000),
    ("cliff", "q-learning", 0.5, "return", 1, 100, -80.6288, 7.0057, 4000),
    ("cliff", "q-learning", 0.5, "return", 401, 500, -50.0402, 7.2591, 4000),
    ("cliff", "expected-sarsa", 0.5, "return", 1, 100, -56.218, 3.2686, 4000),
    ("cliff", "expected-sarsa", 0.5, "return", 401, 500, -20.8185, 2.0091, 4000),
    ("cliff", "double-q", 0.5, "return", 1, 100, -105.388, 21.8103, 4000),
    ("cliff", "double-q", 0.5, "return", 401, 500, -24.6423, 5.3064, 4000),
    ("cliff", "q-learning", 1.0, "return", 1, 100, -74.6868, 7.3072, 4000),
    ("cliff", "expected-sarsa", 1.0, "return", 1, 100, -44.0841, 2.7421, 4000),
    ("windy", "sarsa", 0.5, "length", 1, 50, 96.2603, 3.5205, 4000),
    ("windy", "sarsa", 0.5, "length", 151, 200, 22.3125, 2.3442, 4000),
    ("max-bias", "q-learning", 0.1, "left", 16, 35, 0.9267, 0.1126, 20000),
    ("max-bias", "q-learning", 0.1, "left", 281, 300, 0.1171, 0.2194, 20000),
    ("max-bias", "double-q", 0.1, "left", 16, 35, 0.2456, 0.3174, 20000),
    ("max-bias", "double-q", 0.1, "left", 281, 300, 0.0687, 0.1234, 20000),
    ("random-walk", "td0", 0.1, "rms_error", 25, 25, 0.0567, 0.0211, 20000),
    ("random-walk", "td0", 0.05, "rms_error", 100, 100, 0.0354, 0.0164, 20000),
    ("random-walk", "mc", 0.03, "rms_error", 100, 100, 0.0944, 0.0483, 20000),
]


@pytest.mark.parametrize("world, algo, alpha, measure, first, last, mean, sd, runs", REFERENCE)
def test_the_curve_agrees(world, algo, alpha, measure, first, last, mean, sd, runs):
    result = tdtui.train(
        world, algo=algo, alpha=alpha, episodes=last, runs=RUNS, measures=[measure], seed=1
    )
    tolerance = 4 * sd * (1 / RUNS + 1 / runs) ** 0.5
    assert result.mean[measure][first - 1 :].mean() == pytest.approx(mean, abs=tolerance)
