from dataclasses import replace

import pytest

from kindof.app.panels.leaderboard import as_text, leaderboard, metric_tooltips
from kindof.engine.evaluation.published import PublishedResult
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.scorers import SCORERS, SEMEVAL, TEXTBOOK


@pytest.mark.parametrize("split", ["test", "validation"])
def test_the_figures_are_those_that_evaluate_gives(built, evaluated, columns, figure, split):
    headings, rows = as_text(leaderboard(evaluated, Scope(split)), columns)
    cells_by_run = {row[0].split()[0].lower(): dict(zip(headings, row, strict=True)) for row in rows}
    for expected in built.evaluate("farm", "kinds", split=split).to_dict("records"):
        cells = cells_by_run[expected["method"]]
        for metric in SCORERS[expected["scorer"]].shown:
            assert figure(cells[metric]) == pytest.approx(expected[metric], abs=0.006)
        low, high = map(figure, cells["95% interval"].split("–"))
        assert (low, high) == pytest.approx((expected["MAP_low"], expected["MAP_high"]), abs=0.06)
        assert figure(cells["Answered"]) == int(expected["coverage"])
        assert figure(cells["Reachable MAP"]) == pytest.approx(expected["best_reachable_MAP"], abs=0.06)


def test_a_row_follows_its_runs_alpha(built, evaluated, clogp, figure):
    panel = leaderboard(evaluated[1:2], Scope())
    _, (_, row) = as_text(panel, [replace(clogp, wanted_alpha=0.2)])
    assert row[:2] == ["ClogP", "0.2"]
    assert figure(row[2]) == pytest.approx(built.evaluate("farm", "kinds", "clogp", alpha=0.2)["MAP"][0], abs=0.006)


def test_runs_that_learnt_from_labels_come_after_the_others(evaluated, columns):
    _, rows = as_text(leaderboard(evaluated[::-1], Scope()), columns)
    first_cells = [row[0] for row in rows]
    assert first_cells[0] == "Learnt from: corpus"
    assert set(first_cells[1:3]) == {"LM-Measure", "ClogP"}
    assert "labels" in first_cells[3]
    assert first_cells[4] == "SDSN"


def test_the_caption_and_downloads_state_the_scope(evaluated, selection):
    panel = leaderboard(evaluated, Scope())
    scorer = SCORERS[selection.gold.scorer]
    assert panel["caption"].startswith(f"Test split, 14 terms, the run's own candidates, {scorer.title}.")
    assert panel["context"] == {"split": "test", "terms": "all", "candidates": "the run's own", "scorer": scorer.name}


def test_published_figures_for_the_whole_corpus_are_quoted_with_the_best_first(evaluated):
    quoted = [
        PublishedResult("Weak", "a paper", 100, 1e6, {"MAP": 1.0, "MRR": 2.0}),
        PublishedResult("On a sample", "a paper", 10, 1e5, {"MAP": 9.0}),
        PublishedResult("Strong", "a paper", 100, 1e6, {"MAP": 5.0}),
    ]
    assert leaderboard(evaluated, Scope(), quoted)["rows"][-3:] == [
        ["Quoted from a paper: not measured here, and learnt from the task's own corpus"],
        ["Strong (quoted)", "", "5.00", "", "", "", "", "", "", "", "", ""],
        ["Weak (quoted)", "", "1.00", "", "2.00", "", "", "", "", "", "", ""],
    ]


def test_the_tooltips_describe_the_scorer_that_is_shown():
    assert "only the first n answers count" in metric_tooltips(SEMEVAL)["MRR"]
    assert "50 when the second is" in metric_tooltips(TEXTBOOK)["MRR"]
    assert all(metric in metric_tooltips(scorer) for scorer in (SEMEVAL, TEXTBOOK) for metric in scorer.shown)
