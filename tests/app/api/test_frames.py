import math

import pandas as pd
import pytest


@pytest.mark.parametrize("gap", [None, math.nan, pd.NA, " "])
def test_a_missing_term_gets_an_unanswered_row(built, gap):
    frame = built.query(["cat", gap, "axe"], "farm", "clogp", top=1)
    assert frame["rank"].isna().tolist() == [False, True, False]
    assert frame["unanswered_because"][1] == "The term is missing."


def test_a_column_of_numbers_with_gaps_is_read_as_text(built):
    frame = built.query(pd.Series([410, None, 250.1], index=[7, 8, 9]), "farm", "clogp")
    assert frame["term"].tolist() == ["410", "", "250.1"]
    assert frame["unanswered_because"].notna().all()


def test_a_row_says_what_was_scored_on_both_sides(built):
    frame = built.query("wild animal", "farm", "sdsn", top=200).set_index("candidate")
    assert frame.loc["motor vehicle", ["scored_as", "candidate_scored_as"]].tolist() == ["animal", "vehicle"]
    assert set(frame.index[frame["same_word"]]) == {"animal", "domestic animal"}
