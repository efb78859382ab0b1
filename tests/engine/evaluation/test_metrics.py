import csv

import numpy as np
import pytest

from kindof.app.api import KindofError, score
from kindof.engine.evaluation.metrics import METRICS, precisions_at_ranks, score_answers


def test_the_scorer_gives_the_official_scorers_figures(semeval):
    cases = list(csv.DictReader((semeval / "scorer-cases" / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert cases
    for case in cases:
        figures = score(semeval / case["gold"], semeval / "scorer-cases" / case["predictions"])
        assert [figures[name] for name in METRICS] == pytest.approx([float(case[name]) for name in METRICS], abs=1e-5)


def test_a_worked_example():
    # Repeats go, so "a" is second. "b" is fourth, beyond the three places that three hypernyms allow.
    figures = score_answers([["a", "b", "c"]], [["x", "X", "A", "y", "b"]])
    third = 100 / 3
    expected = {"MAP": (50 + 13 * third) / 15, "MRR": 50, "P@1": 0, "P@3": third, "P@5": third, "P@15": third}
    assert figures == pytest.approx(expected)


def test_precision_down_to_each_hypernym():
    np.testing.assert_allclose(precisions_at_ranks(np.array([[10], [0], [2]]))[:, 0], [2 / 10, np.nan, 1 / 2])


def test_an_empty_line_is_a_term_without_answers_and_only_picks_lines_by_kind(tmp_path):
    (tmp_path / "gold").write_text("a\nb\nc\n")
    (tmp_path / "answers").write_text("a\n\nc\n")
    (tmp_path / "terms").write_text("x\tConcept\ny\tConcept\nz\tEntity\n")
    files = (tmp_path / "gold", tmp_path / "answers")
    assert score(*files)["MAP"] == pytest.approx(200 / 3)
    assert score(*files, terms=tmp_path / "terms", only="concepts")["MAP"] == 50
    (tmp_path / "answers").write_text("a\nb\n")
    with pytest.raises(KindofError, match=r"2 lines but .* has 3"):
        score(*files)
