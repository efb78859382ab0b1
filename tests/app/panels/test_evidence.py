import pytest

from kindof.app.panels.evidence import both_ways, evidence, kinds, standings, why
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.runs.filters import Filters


def test_a_standing_has_the_score_and_rank_of_a_query(built, clogp, figure):
    step = 7
    third = built.query("cat", "farm", "clogp", alpha=float(clogp.grid[step])).iloc[2]
    ((_, raw, adjustment, score, rank),) = standings([clogp], "cat", third["candidate"], Filters(), "")["rows"]
    assert figure(raw) == pytest.approx(third["raw_score"], abs=0.006)
    assert figure(adjustment["frames"][step]) == pytest.approx(third["score"] - third["raw_score"], abs=0.006)
    assert figure(score["frames"][step]) == pytest.approx(third["score"], abs=0.006)
    assert rank["frames"][step].startswith("3 of ")


@pytest.mark.parametrize(
    ("term", "candidate", "reason"),
    [
        ("cat", "cat", "It is the term itself."),
        ("cat", "nonesuch", "It is not among this run's candidates."),
        ("unicorn", "animal", "No answer for “unicorn”."),
    ],
)
def test_a_candidate_without_a_rank_has_a_reason(clogp, term, candidate, reason):
    (cells,) = standings([clogp], term, candidate, Filters(), "")["rows"]
    assert cells[-1].startswith(reason)


def test_the_drawer_asks_the_question_and_has_a_row_for_each_run(selection, columns):
    drawer = why(selection, columns, "cat", "animal")
    assert drawer["title"] == "Is “cat” a kind of “animal”?"
    assert drawer["close"] == {"set": {"candidate": ""}}
    assert [cells[0]["text"] for cells in drawer["panels"][1]["rows"]] == ["LM-Measure", "ClogP", "SDSN"]


def test_sentences_are_quoted_only_if_they_are_shared(built, selection, columns):
    (shared,) = evidence(selection, columns[0], "cat", "animal")
    assert "cat" in {quote["marked"] for group in shared["groups"] for quote in group["quotes"]}

    (withheld,) = evidence(Selection(built, View(), sentences=False), columns[0], "cat", "animal")
    assert withheld["groups"] == [{"heading": "The owner has not shared the corpus's sentences.", "quotes": []}]


def test_a_pair_is_graded_in_both_directions(built, columns):
    sides = both_ways(columns, "cat", "animal", Filters())["panels"]
    for side, (term, candidate) in zip(sides, [("cat", "animal"), ("animal", "cat")], strict=True):
        question, gauge, _ = side["panels"]  # only SDSN has a scale, and so a gauge
        scores = built.query(term, "farm", "sdsn", top=100).set_index("candidate")["score"]
        assert question["text"] == f"Is “{term}” a kind of “{candidate}”?"
        assert gauge["value"] == pytest.approx(scores[candidate], abs=1e-4)


def test_each_kind_has_the_candidate_at_the_stated_rank_of_its_own_list(built, clogp):
    rows = kinds(clogp, "animal", Filters(), 3)["rows"]
    assert len(rows) == 3
    for link, rank, _ in rows:
        assert built.query(link["text"], "farm", "clogp", top=int(rank))["candidate"].iloc[-1] == "animal"
    assert kinds(clogp, "nonesuch", Filters(), 3)["text"] == "No answer. It is not among its candidates."


@pytest.mark.parametrize(
    ("term", "candidate"), [("apple", "red apple"), ("red apple", "apple"), ("red dog", "fat dogs")]
)
def test_sides_that_reduce_to_one_word_get_no_grade(columns, term, candidate):
    _, reason, table = both_ways(columns, term, candidate, Filters())["panels"][0]["panels"]
    assert reason["text"].startswith("SDSN. No grade: both sides are scored as “")
    for _, scored, *figures, rank in table["rows"]:
        assert isinstance(rank, str)  # a reason or nothing, where a rank would have a frame for each α
        assert scored.startswith("No grade")
        assert not any(figure["frames"][0] if isinstance(figure, dict) else figure for figure in figures)


def test_a_pair_says_which_words_were_scored_on_both_sides(columns):
    _, _, note, table = both_ways(columns, "fat cat", "wild animal", Filters())["panels"][0]["panels"]
    stand_ins = "“cat” → “animal”"
    assert note["text"] == f"Scored as {stand_ins}."
    assert [cells[1] for cells in table["rows"]] == [stand_ins] * 3


def test_a_blends_votes_say_which_voter_scored_one_word(everything, all_runs):
    selection = Selection(everything, View(runs=[all_runs["blend"].id]))
    votes = why(selection, selection.columns, "yellow bus", "bus")["panels"][2]
    scored_as = {method: note for method, note, _ in votes["rows"]}
    assert (scored_as["Head words"], scored_as["ClogP"]) == ("", "“bus” → “bus”")


def test_kinds_say_what_was_scored_and_leave_out_the_same_word(sdsn):
    panel = kinds(sdsn, "domestic animal", Filters(), 200)  # the corpus lacks "domestic"
    assert panel["caption"] == "“domestic animal” is scored as “animal”."
    assert {"cat", "animal"} & {cells[0]["text"] for cells in panel["rows"]} == {"cat"}


def test_a_kind_has_the_grade_of_its_own_list(built, sdsn, figure):
    grades = built.query("horse", "farm", "sdsn", top=200).set_index("candidate")["score"]  # a fold answers it
    (horse,) = [cells for cells in kinds(sdsn, "animal", Filters(), 200)["rows"] if cells[0]["text"] == "horse"]
    assert figure(horse[-2]) == pytest.approx(grades["animal"], abs=0.03)
