import numpy as np
import pytest

from kindof.app.api.read_only import read_only
from kindof.app.panels.recommendation import panel
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.recommending import Outcomes, recommend


def run(right, of=30, unjudged=0, **fields):
    first = np.array([1] * right + [np.nan] * unjudged + [0] * (of - right - unjudged), float)
    return Outcomes(first[:, None], np.zeros(1), None, **fields)


def words(**runs):
    return " ".join(text["text"] for text in panel(recommend(runs))["words"])


def test_a_clear_winner():
    assert words(A=run(9), B=run(21)) == (
        "Use B. Its first answer was right for 21 of 30 terms. "
        "On other terms like these, expect about 70%, and very likely between 51% and 85%. "
        "Its lead over the runner-up, A (9 right), is real: too large to be luck."
    )


@pytest.mark.parametrize(
    ("runs", "phrases"),
    [
        ({}, ["No recommendation yet.", "no run"]),
        ({"A": run(0, of=0)}, ["No recommendation yet.", "at least 10 more"]),
        ({"A": run(3, of=3), "B": run(0, of=3)}, ["No recommendation yet.", "3 terms", "at least 7 more"]),
        ({"A": run(0), "B": run(0)}, ["No recommendation yet.", "No run's first answer is right"]),
        ({"A": run(0, unjudged=30)}, ["No recommendation yet.", "still unjudged"]),
        ({"A": run(30, barred_because="it is circular")}, ["No recommendation yet.", "A is not compared: it is"]),
        ({"A": run(20)}, ["Use A.", "no other run"]),
        ({"A": run(30), "B": run(30)}, ["all 30 terms", "at least 88%", "level with B"]),
        ({"A": run(20), "B": run(17)}, ["For now, use A.", "could be luck", "more terms would probably settle it"]),
        ({"A": run(70, of=100), "B": run(70, of=100)}, ["Use A.", "too close to matter"]),
        ({"A": run(20), "B": run(10, unjudged=15)}, ["For now, use A.", "15 unjudged first answers"]),
        ({"A": run(15, unjudged=6), "B": run(12)}, ["expect between 31% and 85%", "These two have 6 unjudged"]),
        ({"A": run(20), "B": run(19, later=np.full((30, 1), 0.5))}, ["use B.", "A (20 right) is ahead on first"]),
    ],
)
def test_each_case_has_words_of_its_own(runs, phrases):
    said = words(**runs)
    assert [phrase for phrase in phrases if phrase not in said] == []


def test_the_words_name_an_alpha_that_has_moved():
    first = np.column_stack([run(20).first, run(5).first])
    said = words(A=Outcomes(first, np.array([-0.5, 0.1]), 0.1))
    assert "Use A with α = −0.5." in said
    assert "beats the default of 0.1" in said


def test_the_table_gives_the_judged_share_and_what_the_unjudged_could_come_to():
    (table,) = panel(recommend({"A": run(9, unjudged=6), "B": run(21)}))["figures"]
    assert table["rows"] == [["B", "", "21", "70%", "100%"], ["A", "", "9", "30–50%", "80%"]]


def test_a_visitor_gets_the_counts_that_evaluate_gives(built):
    found = read_only(built).recommendation("farm")
    assert found == built.recommendation("farm", "kinds")
    assert len(found.standings) == 3
    assert panel(found)["words"][-1]["text"].startswith("Both splits, textbook scorer.")
    for standing in found.standings:
        right = 0
        for split in ("validation", "test"):
            row = built.evaluate("farm", "kinds", standing.run_id, split=split, alpha=standing.alpha).iloc[0]
            right += row["P@1"] * row["terms"] / 100
        assert standing.right == pytest.approx(right)


def test_an_unknown_gold_set_is_refused(built):
    with pytest.raises(KindofError, match="It has: kinds"):
        built.recommendation("farm", "knids")
