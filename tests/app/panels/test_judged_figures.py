"""On a judged gold set, the panels say how much was judged, and agree with the recommendation."""

import shutil

import pytest
from scipy.stats import binomtest

from kindof.app.api import Workspace
from kindof.app.panels import judge
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import as_text, leaderboard
from kindof.app.panels.tuning import tuning_card
from kindof.app.panels.two_runs import two_runs
from kindof.app.state.selection import Selection
from kindof.app.state.ticks import Ticks
from kindof.app.state.view import View
from kindof.engine.evaluation.results import Scope
from kindof.engine.progress import silent
from kindof.jobs.plans import judging as plans

TERMS = ["dog", "cat", "horse", "sheep", "apple", "pear", "plum", "hammer", "axe", "truck"]
UNSEEN = 7  # terms, on which no candidate is judged


@pytest.fixture(scope="module")
def judged(built, tmp_path_factory):
    """Every candidate of the first three terms is ticked. The others have only a typed hypernym."""
    workspace = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("judged") / "copy"), progress=False)
    workspace.start = lambda jobs: []  # they are carried out here instead
    corpus_id = workspace.id_of("corpora", "farm")
    workspace.judging.add("farm", TERMS)
    plans.work(workspace.path, silent, corpus_id, 0)
    for place, card in enumerate(workspace.judging.cards("farm")):
        ticked = [choice.candidate for choice in card.choices] if place < len(TERMS) - UNSEEN else ["nasa"]
        for candidate in ticked:
            workspace.judging.tick("farm", card.term, candidate)
        workspace.judging.finish("farm", card.term, shown=ticked)
    plans.work(workspace.path, silent, corpus_id, 0)
    return workspace


@pytest.fixture(scope="module")
def selection(judged):
    return Selection(judged, View(gold=judged.judging.status("farm").gold_id))


def records(panel, columns):
    headings, rows = as_text(panel, columns)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_a_leaderboards_interval_allows_for_every_way_of_judging_the_unjudged(judged, columns, evaluated):
    panel = leaderboard(evaluated, Scope())
    assert "10 judged terms" in panel["caption"]
    assert "split" not in panel["caption"]

    rows = records(panel, columns)
    low = binomtest(3, 10).proportion_ci().low
    assert [(row["Judged"], row["95% interval"]) for row in rows] == [("30%", f"{100 * low:.0f}–100")] * 3
    standings = judged.recommendation_among(columns, evaluated).standings
    assert {(standing.right, standing.unjudged) for standing in standings} == {(3, UNSEEN)}


def test_tuning_bins_and_the_paired_test_show_the_judged_share(selection, columns, evaluated):
    column, evaluation = evaluated[1]
    card = tuning_card(column, evaluation, Scope("validation"), ["dog"], selection.filters, selection.gold, False)
    assert records(card["panels"][1], columns)[0]["Judged"] == "30%"

    binned = FrequencyPanels(evaluated, Scope(), "term", "hits@1")
    assert records(binned.bins(), columns)[-1]["ClogP"] == "30%"
    assert "ClogP 30%" in binned.chart()["caption"]

    conclusion, test, *_ = two_runs(evaluated[:2], Scope(), "hits@1")
    assert "do not show that either is better" in conclusion["text"]
    assert "14 answers unjudged" in conclusion["text"]
    assert records(test, columns)[0]["Judged"] == "30% and 30%"


def test_a_bin_of_a_few_members_claims_no_certainty(columns, evaluated):
    *rows, _ = records(FrequencyPanels(evaluated, Scope(), "term").bins(), columns)
    small = [row["SDSN"] for row in rows if 2 <= int(row["terms"]) < 5]
    assert small
    assert not any("(" in figure for figure in small)


def test_the_cards_name_no_run(judged, columns):
    judging = judged.judging
    panel = judge.panel(judging, columns[0].run.corpus.id, judging.cards("farm"), judging.status("farm"), True)
    assert panel["cards"][0]["sentence"]["marked"] in ("dog", "dogs")
    assert not any(column.run.id in str(panel) or column.label in str(panel) for column in columns)


def test_a_delayed_message_does_not_bring_back_a_tick_that_was_taken_away(judged):
    ticks = Ticks(judged.judging, "farm")
    tick = {"id": "1", "does": "tick", "term": "dog", "candidate": "pet", "ticked": True}
    ticks.apply_outbox(View(), [tick, tick | {"id": "2", "ticked": False}])
    ticks.apply_outbox(View(), [tick, tick | {"id": "3", "candidate": "dog"}])
    assert "pet" not in [choice.candidate for choice in judged.judging.cards("farm")[0].choices]
    assert ticks.answers["1"] == ""
    assert "not a kind of itself" in ticks.answers["3"]


def test_every_download_has_the_judged_share(selection, metric_downloads):
    for name, frame in metric_downloads(selection).items():
        assert any("judged" in heading.casefold() for heading in frame), name
