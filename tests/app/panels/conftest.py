"""The sample workspace as a page would hand it to the panels."""

import pytest

from kindof.app.state.selection import Selection
from kindof.app.state.view import View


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
