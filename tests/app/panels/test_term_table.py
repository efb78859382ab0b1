import pandas as pd

from kindof.app.panels.term_table import term_table


def answers(column, rows):
    """A frame like a query's, from rows of (term, rank, candidate, thin evidence, why there is no answer)."""
    frame = pd.DataFrame(rows, columns=["term", "rank", "candidate", "thin_evidence", "unanswered_because"])
    frame = frame.assign(confident=pd.NA, lacked="")
    return frame.assign(
        run=column.run.id, term_count=1200, scored_as=frame["term"], candidate_scored_as=frame["candidate"]
    )


def test_a_row_has_each_runs_first_five_candidates(built, columns):
    frame = built.query(["cat", "axe"], "farm", top=8)
    panel = term_table(columns, frame)
    assert panel["title"] == "2 terms"
    assert [row[0]["text"] for row in panel["rows"]] == ["cat", "axe"]
    for column, cell in zip(columns, panel["rows"][1][2:], strict=True):
        candidates = [shown.partition(" (as ")[0] for shown in cell.split(", ")]
        assert candidates == built.query("axe", "farm", column.run.id, top=5)["candidate"].tolist()


def test_thin_evidence_and_missing_answers_are_stated(clogp):
    rows = [("zebra", 1, "animal", True, None), ("zebra", 2, "horse", True, None), ("orc", None, None, True, "Unseen.")]
    zebra, orc = term_table([clogp], answers(clogp, rows))["rows"]
    assert zebra[1:] == ["1,200", "⚠ Thin evidence: animal, horse"]
    assert orc[2] == "No answer. Unseen."


def test_a_long_list_is_cut_and_says_so(clogp):
    panel = term_table([clogp], answers(clogp, [(f"term {number}", 1, "thing", False, None) for number in range(201)]))
    assert (panel["title"], len(panel["rows"])) == ("201 terms", 200)
    assert panel["caption"].startswith("This shows the first 200 terms, with 5 candidates each.")


def test_a_phrase_says_which_word_was_scored(built, clogp):
    (row,) = term_table([clogp], built.query("red apple", "farm", "clogp"))["rows"]
    assert row[2].startswith("Scored as “apple”: ")
