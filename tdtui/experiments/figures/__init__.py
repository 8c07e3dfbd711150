"""The book's figures. Menus, help and tests all find them in `FIGURES`."""

from tdtui.errors import unknown
from tdtui.experiments.figures.cliff import Cliff, StepSize
from tdtui.experiments.figures.dyna import Dyna
from tdtui.experiments.figures.figure import Figure
from tdtui.experiments.figures.max_bias import MaxBias
from tdtui.experiments.figures.n_step import NStep
from tdtui.experiments.figures.random_walk import Batch, RandomWalk
from tdtui.experiments.figures.windy import Windy

FIGURES: dict[str, type[Figure]] = {
    figure.name: figure
    for figure in (RandomWalk, Batch, Windy, Cliff, StepSize, MaxBias, NStep, Dyna)
}


def find_figure(name: str) -> type[Figure]:
    try:
        return FIGURES[name.lower().replace("_", "-")]
    except KeyError:
        raise unknown("figure", name, FIGURES) from None
