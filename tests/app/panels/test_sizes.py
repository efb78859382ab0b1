import numpy as np
import pytest

from kindof.app.panels.sizes import SizeLine, by_corpus_size, size_chart
from kindof.engine.evaluation.published import PublishedResult
from kindof.engine.evaluation.results import Scope


def test_a_line_has_the_mean_and_its_interval_at_each_size():
    per_term = [np.array([10.0, 10.0]), np.array([0.0, 100.0])]
    published = [PublishedResult("ClogP", "a paper", 100, 5000, {"MAP": 7.5})]
    chart = size_chart([SizeLine("ClogP", "clogp", [100, 1000], per_term, published)], "Test split.")

    measured, quoted = chart["figure"]["data"]
    assert (measured["x"], measured["y"]) == ([100, 1000], [10, 50])
    # Of the resamples of 0 and 100, a quarter have the mean 0 and a quarter have the mean 100.
    assert measured["error_y"]["array"] == measured["error_y"]["arrayminus"] == [0, 50]
    assert (quoted["name"], quoted["x"], quoted["y"]) == ("ClogP, quoted", [5000], [7.5])
    assert chart["caption"] == "Test split. Bars are 95% intervals."


def test_each_method_has_a_line_and_the_map_that_evaluate_gives(built, selection, columns, figure):
    evaluated_runs = [built.library.evaluated_run(column.run.id, selection.gold.id) for column in columns]
    chart, table = by_corpus_size(evaluated_runs, Scope())
    assert [line["name"] for line in chart["figure"]["data"]] == ["LM-Measure", "ClogP", "SDSN"]

    expected = built.evaluate("farm", "kinds", ["lm-measure", "clogp", "sdsn"])
    assert [figure(row[2]) for row in table["rows"]] == pytest.approx(expected["MAP"].tolist(), abs=0.006)
    assert [figure(row[3]) for row in table["rows"]] == expected["coverage"].astype(int).tolist()
