from dataclasses import replace

import numpy as np
import pytest

from kindof.app.panels.lists import lists, rank_charts
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking


def only_list(column, term, gold=None, filters=None):
    (candidates,) = lists([column], term, filters or Filters(), 5, gold)["columns"]
    return candidates


@pytest.mark.parametrize("step", [0, 7, -1])
def test_each_frame_is_the_answer_of_a_query_at_its_alpha(built, clogp, step):
    candidates = only_list(clogp, "cat")
    frame = candidates["frames"][step]
    words = [candidates["words"][index] for index in frame["order"]]

    expected = built.query("cat", "farm", "clogp", alpha=float(clogp.grid[step]), top=5)
    assert [word["text"] for word in words] == expected["candidate"].tolist()
    assert [word["count"] for word in words] == expected["candidate_count"].tolist()
    assert frame["thousandths"] == pytest.approx((1000 * expected["score"]).tolist(), abs=1)


def test_gold_hypernyms_are_marked_for_a_plural_too(selection, clogp):
    (candidates,) = lists([clogp], "Dogs", Filters(), 100, selection.gold)["columns"]
    assert [word["text"] for word in candidates["words"] if word["gold"]] == ["animal"]


def test_a_phrase_that_the_corpus_lacks_says_what_was_scored(columns):
    notes = only_list(columns[0], "red apple")["notes"]
    assert notes[0] == "0 occurrences."
    assert notes[1].startswith("Scored as “apple”")


def test_a_list_that_cannot_be_made_gives_the_reason(clogp):
    assert only_list(clogp, "unicorn")["reason"].startswith("No answer. ")
    assert only_list(clogp, "cat", filters=Filters(min_count=10**9))["reason"] == "No candidate passes the filters."
    assert only_list(replace(clogp, waiting="Loading…"), "cat")["reason"] == "Loading…"


def test_moving_alpha_ranks_nothing_again_but_other_filters_do(clogp, monkeypatch):
    before = only_list(clogp, "dog")
    fewer = only_list(clogp, "dog", filters=Filters(max_count=before["words"][0]["count"] - 1))
    assert before["words"][0] not in fewer.get("words", [])

    monkeypatch.delattr(Ranking, "tops")
    assert only_list(replace(clogp, wanted_alpha=0.5), "dog") == before
    assert only_list(replace(clogp, waiting="Loading…"), "dog")["reason"] == "Loading…"


def test_a_rank_chart_draws_the_corners_of_each_words_line(clogp, sdsn):
    steps = len(clogp.grid)
    words = [{"text": "pet", "gold": False}, {"text": "animal", "gold": True}]
    frames = [{"order": [0, 1]}] * 3 + [{"order": [1, 0]}] * (steps - 3)
    swapping = {"words": words, "frames": frames}

    (chart,) = rank_charts([clogp, sdsn], {"columns": [swapping, swapping]})["panels"]  # SDSN has no α
    pet, animal = chart["figure"]["data"]
    assert (pet["name"], pet["y"]) == ("pet", [1, 1, 2, 2])
    assert (animal["name"], animal["y"]) == ("animal ✓", [2, 2, 1, 1])
    assert np.array_equal(pet["x"], clogp.grid[[0, 2, 3, -1]])
    assert [(name["text"], name["y"]) for name in chart["figure"]["layout"]["annotations"]] == [
        ("pet", 2),
        ("animal ✓", 1),
    ]


def test_a_figure_is_rounded_once(built, columns):
    for column in columns[:2]:
        (candidates,) = lists([column], "cat", Filters(), 100, None)["columns"]
        scores = built.query("cat", "farm", column.run.id, alpha=column.alpha, top=100)["score"]
        figures = [figure / 100 for figure in candidates["frames"][column.step()]["hundredths"]]
        assert figures == [round(score, 2) for score in scores.tolist()]


def test_a_candidate_says_what_stood_in_for_it_and_the_terms_own_stand_in_has_no_grade(sdsn):
    (candidates,) = lists([sdsn], "red apple", Filters(), 200, None)["columns"]
    words = candidates["words"]
    assert [word["key"] for word in words if "noGrade" in word] == ["apple"]
    assert {word["key"]: word["scoredAs"] for word in words if "scoredAs" in word} == {
        "domestic animal": "animal",
        "motor vehicle": "vehicle",
    }
