import tracemalloc

import numpy as np
import pytest
from helpers import finish
from scipy import stats

import tdtui
from tdtui.experiments.figures import FIGURES
from tdtui.experiments.pool import carry_out
from tdtui.experiments.training import Training
from tdtui.learning.choosing import settings_for
from tdtui.worlds.catalog import built_in


def test_any_number_of_jobs_gives_the_same_bits():
    one, *others = (
        tdtui.train("max-bias", runs=3000, episodes=50, jobs=jobs, measures=["left"], seed=4)
        for jobs in (1, 2, 7)
    )
    for other in others:
        assert other.steps == one.steps
        for measure in one.mean:
            np.testing.assert_array_equal(other.mean[measure], one.mean[measure])
            np.testing.assert_array_equal(other.ci95[measure], one.ci95[measure])


@pytest.mark.parametrize("cumulative", [False, True])
def test_means_and_intervals_are_those_of_the_single_runs(cumulative):
    world = built_in("max-bias")
    settings = settings_for(world, seed=2)
    training = Training(world, settings, episodes=20, runs=9, cumulative=cumulative)
    finish(carry_out([training]))
    singles = [Training(world, settings, episodes=20).block(range(i, i + 1)) for i in range(9)]
    for block in singles:
        block.advance(1000)
    returns = np.array([block.recorder.returns.total for block in singles])
    returns = returns.cumsum(axis=1) if cumulative else returns
    result = training.result()
    assert result.mean["return"] == pytest.approx(returns.mean(axis=0))
    assert result.ci95["return"] == pytest.approx(stats.t.ppf(0.975, 8) * stats.sem(returns))


def test_memory_does_not_grow_with_the_runs():
    def peak(runs):
        tracemalloc.start()
        tdtui.train("max-bias", runs=runs, episodes=20, jobs=1, measures=["left"])
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    tdtui.train("max-bias", runs=2000, episodes=20, measures=["left"])
    assert peak(400_000) < peak(20_000) + 400_000  # under a byte a run


def series_of(name, runs=None):
    figure = FIGURES[name](runs, seed=1)
    finish(figure.work())
    return {series.label: series for plot in figure.chart().plots for series in plot.series}


def test_the_random_walk_figure():
    series = series_of("random-walk")
    assert series["true values"].y == pytest.approx(np.arange(1, 6) / 6)
    assert (series["1 episode"].y != 0.5).sum() == 1
    assert series["TD α 0.1"].y[0] == pytest.approx(0.235702, abs=1e-6)
    final = {label: each.y[-1] for label, each in series.items()}
    td, mc = ([error for label, error in final.items() if kind in label] for kind in ("TD", "MC"))
    assert (len(td), len(mc)) == (3, 4)
    assert max(td) < min(mc)


def test_the_batch_figure():
    series = series_of("batch", runs=40)
    assert (series["TD"].y[10:] < series["MC"].y[10:]).all()
    assert series["TD"].y[-1] == pytest.approx(0.04, abs=0.012)


def test_the_windy_figure():
    [series] = series_of("windy").values()
    assert series.y[-1] == 170
    assert 7000 < series.x[-1] < 9000


def test_the_cliff_figure():
    series = series_of("cliff")
    assert series["Sarsa"].y[-100:].mean() > series["Q-learning"].y[-100:].mean() + 20
    assert list(series["Q-learning path"].y) == [3, *[2] * 12, 3]
    assert (len(series["Sarsa path"].y), min(series["Sarsa path"].y)) == (18, 0)


def test_the_step_size_figure(monkeypatch):
    monkeypatch.setattr("tdtui.experiments.figures.cliff.ALPHAS", [0.1, 0.9])
    series = series_of("step-size", runs=2)
    assert series["Expected Sarsa, asymptotic"].y == pytest.approx([-21, -21], abs=0.5)
    assert series["Q-learning, asymptotic"].y == pytest.approx([-51, -51], abs=1)
    assert series["Sarsa, asymptotic"].y[1] < -70
    assert series["Expected Sarsa, interim"].y == pytest.approx([-135, -45], abs=12)


def test_the_bias_figure_begins_at_a_half_and_has_its_floor():
    series = series_of("max-bias")
    assert [each.y[0] for each in series.values()] == pytest.approx([0.5, 0.5, 0.05], abs=0.02)
    assert series["Q-learning"].y.max() > 0.9 > 0.55 > series["Double Q-learning"].y.max()


def test_the_n_step_figure():
    best = {label: each.y.min() for label, each in series_of("n-step", runs=20).items()}
    assert min(best, key=best.get) in ("n = 2", "n = 4")
    assert best["n = 512"] > best["n = 1"] > best["n = 4"]


def test_the_dyna_figure():
    none, some, much = (each.y[2:10].mean() for each in series_of("dyna").values())
    assert none > 150 > some > much > 14


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_can_be_drawn_before_any_run_has_finished(name):
    from tdtui.drawing.canvas import Canvas
    from tdtui.drawing.plots import draw_plot
    from tdtui.drawing.terminal_style import TerminalStyle

    for plot in FIGURES[name]().chart().plots:
        canvas = Canvas(80, 20, TerminalStyle())
        draw_plot(canvas, plot)
        assert plot.y_label in str(canvas)
