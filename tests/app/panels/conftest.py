"""The sample workspace as a page would hand it to the panels."""

import pytest

from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import leaderboard, with_sources
from kindof.app.panels.sizes import by_corpus_size
from kindof.app.panels.two_runs import two_runs
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.evaluation.results import Scope


@pytest.fixture(scope="module")
def selection(built):
    return Selection(built, View(), sentences=True)


@pytest.fixture(scope="module")
def columns(selection):
    """LM-Measure and ClogP, which have an α, then SDSN, which has none."""
    return selection.columns


@pytest.fixture(scope="module")
def clogp(columns):
    return columns[1]


@pytest.fixture(scope="module")
def sdsn(columns):
    return columns[2]


@pytest.fixture(scope="module")
def evaluated(selection, columns):
    return selection.evaluated(columns)


@pytest.fixture(scope="session")
def figure():
    """Reads a number as a panel prints it."""
    return lambda text: float(text.replace("−", "-").replace(",", "").removesuffix("%"))


@pytest.fixture(scope="session")
def metric_downloads(downloads):
    """By name, the downloads of all the tables of metrics that have rows."""

    def read(selection):
        scope = Scope()
        columns = selection.columns
        evaluated = selection.evaluated(columns)
        panels = [with_sources(leaderboard(evaluated, scope), selection, columns, scope)]
        for binned_by in ("hypernym", "term"):
            frequency = FrequencyPanels(evaluated, scope, binned_by)
            panels += [frequency.bins(), *map(frequency.members, frequency.labels)]
        panels += two_runs(evaluated[:2], scope, "MRR")
        library = selection.workspace.library
        runs = [library.evaluated_run(column.run.id, selection.gold.id) for column, _ in evaluated]
        panels += by_corpus_size(runs, scope)
        return {name: frame for name, frame in downloads(panels, columns).items() if len(frame)}

    return read
