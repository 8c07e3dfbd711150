"""Run by `test_new_parts.py`, on a copy of the package that has the setting `step_size`."""

from pathlib import Path

import numpy as np
from helpers import assert_same_state, finish, grid, mdp, run_of, screen_of

import tdtui
from tdtui.cli.main import main
from tdtui.learning.catalog import METHODS
from tdtui.session.history.draft import Draft
from tdtui.session.saving import store
from tdtui.session.saving.opening import open_run
from tdtui.session.saving.packing import pack
from tdtui.session.setup import new_session

AVERAGING = {"step_size": "1/n", "seed": 1}
COIN = mdp(("A", "toss", "end", 0, 0.5), ("A", "toss", "end", 1, 0.5))


def gives_the_mean(algo, runs):
    """Each run's value is the mean of its own rewards, so no count leaks from run to run."""
    result = tdtui.train(COIN, algo=algo, episodes=40, runs=runs, q0=9, planning=0, **AVERAGING)
    error = abs(result.v[0] - result.mean["return"].mean())
    assert error < (0.1 if "double" in algo else 1e-12), (algo, error)


def survives_everything(algo):
    session = new_session(grid("S.../.C.G", "slip = 0.2"), {"algo": algo, **AVERAGING})
    finish(session.go_to(60))
    counts = run_of(session).agent.Q.updates.copy()
    session.switch("expected-sarsa")
    assert (run_of(session).agent.Q.updates >= counts).all()
    finish(session.go_to(120))
    counts = run_of(session).agent.Q.updates.copy()
    assert counts.sum() >= 60
    draft = Draft(session.source.world)
    draft.change(draft.resized(2, 5), {})
    session.edit(draft.definition)
    assert (run_of(session).agent.Q.updates[20:24] == counts[16:20]).all()
    session.switch(algo)
    finish(session.go_to(180))
    store.save(Path("run.tdtui"), pack(session))
    resumed = open_run(Path("run.tdtui"))
    finish(resumed.go_to(30))
    for each in (session, resumed):
        finish(each.go_to(240))
    assert_same_state(run_of(resumed).captured(), run_of(session).captured())


def shows_true_arithmetic(algo):
    session = new_session(COIN, {"algo": algo, "planning": 0, "q0": 9, **AVERAGING})
    finish(session.go_to(1))
    while (update := run_of(session).recorder.update).alpha != 0.25:
        finish(session.go_to(session.step + 1))
    assert np.isclose(update.new, update.old + 0.25 * update.error)
    assert "+ 0.25·" in screen_of(session), screen_of(session)


for algo in METHODS:
    gives_the_mean(algo, runs=3)
    survives_everything(algo)
    shows_true_arithmetic(algo)
gives_the_mean("sarsa-lambda", runs=1000)  # compiled
race = new_session(COIN, {}, ["q", "q:step_size=1/n"])
finish(race.go_to(9))
assert "step size 1/n" in screen_of(race)
assert main(["compare", "cliff", "--step-size", "constant,1/n", "--episodes", "2"]) == 0
print(len(METHODS), "algorithms")
