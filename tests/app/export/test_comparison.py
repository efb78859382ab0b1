import json
import re
from dataclasses import replace

import pytest

from kindof.app.export import report
from kindof.app.export.comparison import to_html
from kindof.app.panels.board import text
from kindof.app.state import presenting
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
    page = workspace.report("Monday")
    assert json.dumps("on the gold set “swapped”, by the textbook scorer").strip('"') in page
    assert "left out of the leaderboard: LM-Measure, ClogP, SDSN." in page


def panels_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["panels"]


def report_text(workspace, **view):
    comparison = Selection(workspace, View(term="cat", **view)).as_comparison("Monday", "Notes")
    return json.dumps(panels_of(to_html(workspace, comparison, sentences=False)), ensure_ascii=False)


def test_a_report_says_where_its_parts_rest_on_other_terms_alphas_or_filters(built, runs):
    plain = report_text(built)
    assert f"on the {built.evaluate('farm', 'kinds')['terms'][0]} terms of the test split" in plain
    assert "the author's" not in plain

    changed = report_text(built, alphas={runs["clogp"].id: 0.37}, min_count=3)
    assert "ClogP at 0.37, not 0.1" in changed
    assert "Both use the default filters" in changed


def test_a_report_without_a_gold_set_recommends_nothing_and_carries_no_plotly(built):
    comparison = Selection(built, View(term="cat", gold="none")).as_comparison("Monday", "")
    page = to_html(built, comparison, sentences=False)
    assert [panel.get("title") for panel in panels_of(page)] == [None, "Examples", None, "Metrics", "How this was made"]
    assert len(page) < 1_000_000
    assert len(report.page("", [], [text('"kind":"chart"')])) < 1_000_000


def test_a_large_taxonomy_is_summed_up_with_its_changes_first(workspace, tmp_path):
    rows = [f"kind {branch} {leaf},branch {branch}" for branch in range(40) for leaf in range(40)]
    (tmp_path / "list.csv").write_text("\n".join(["term,parent", *rows]))
    workspace.taxonomies.add("parts", tmp_path / "list.csv")
    workspace.taxonomies.rename_term("parts", "branch 39", "last branch")
    save(workspace)
    *_, taxonomy, _ = panels_of(workspace.report("Monday"))
    standing, changes, _, outline = taxonomy["panels"]
    assert standing["text"].startswith("It has 1,640 concepts, with 1 change")
    assert changes["rows"][0][1] == "renamed from branch 39"
    assert outline["top"]["more"] == 28
    assert [node["text"] for node in outline["top"]["children"] if node["changed"]] == ["last branch"]
    assert json.dumps(outline).count('"text"') == 120
    assert "Taxonomy" not in report_text(workspace, with_taxonomy=False)
    assert "term list of this comparison was deleted" in report_text(workspace, term_list="gone")


def test_with_nothing_pinned_the_terms_show_the_recommended_run_as_it_is(built):
    selection = Selection(built, View())
    best = presenting.recommended(selection, selection.columns)
    terms = presenting.telling_terms(selection, best)
    firsts = built.query(terms, "farm", best.run_id, alpha=best.alpha, top=1)
    hits = [
        first.candidate in selection.gold.find(first.term)[1].hypernyms
        for first in firsts.dropna(subset="rank").itertuples()
    ]
    assert len(terms) == 5
    assert sum(hits) == round(5 * best.right / built.recommendation("farm").terms)
    assert presenting.opening_terms(selection, terms) == terms
    assert presenting.opening_terms(Selection(built, View(pinned=["cat"])), terms) == ["cat"]


def test_saving_or_deleting_a_comparison_twice_does_no_harm(workspace):
    comparison = Selection(workspace, View(term="cat")).as_comparison("Monday", "Notes")
    for _ in range(2):
        workspace.comparisons.save(comparison)
    assert workspace.comparisons.all() == {"Monday": comparison}
    for _ in range(2):
        workspace.comparisons.delete(comparison)
    assert workspace.comparisons.all() == {}
