import json
from dataclasses import replace

import pytest

from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.errors import KindofError


def save(workspace, **changes):
    comparison = Selection(workspace, View(term="cat")).as_comparison("Monday", "Notes")
    workspace.comparisons.save(replace(comparison, view=replace(comparison.view, **changes)))


@pytest.mark.parametrize(
    ("gone", "message"),
    [
        ({"corpus": "gone", "runs": []}, "The corpus of 'Monday' was deleted"),
        ({"gold": "gone"}, "was saved: its gold set"),
        ({"runs": ["gone"]}, "was saved: 1 of its runs"),
    ],
)
def test_a_report_puts_nothing_else_in_the_place_of_what_was_deleted(workspace, gone, message):
    save(workspace, **gone)
    with pytest.raises(KindofError, match=message):
        workspace.report("Monday")


def test_a_report_names_its_gold_set_its_scorer_and_the_runs_that_it_has_no_metrics_for(workspace, samples):
    workspace.add_gold("swapped", validation=samples / "test.tsv", test=samples / "validation.tsv")
    save(workspace, gold=workspace.id_of("golds", "swapped"), scorer="textbook")
    report = workspace.report("Monday")
    assert json.dumps("on the gold set “swapped”, by the textbook scorer").strip('"') in report
    assert "left out of the leaderboard: LM-Measure, ClogP, SDSN." in report


def test_saving_or_deleting_a_comparison_twice_does_no_harm(workspace):
    comparison = Selection(workspace, View(term="cat")).as_comparison("Monday", "Notes")
    for _ in range(2):
        workspace.comparisons.save(comparison)
    assert workspace.comparisons.all() == {"Monday": comparison}
    for _ in range(2):
        workspace.comparisons.delete(comparison)
    assert workspace.comparisons.all() == {}
