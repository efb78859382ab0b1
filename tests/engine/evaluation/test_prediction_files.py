"""Cases worked out from the rules of SemEval-2018 Task 9's official scorer. They need none of the task's files.

For a term with n gold hypernyms, that scorer:

1. takes the first 15 answers, puts them in lower case, and then drops repeats;
2. counts a gold answer as a hit only if its rank is at most n;
3. gives P@k = hits among the first k / min(k, n);
4. gives as "average precision" the mean of P@1 to P@15, and as reciprocal rank 1 / the rank of the first hit;
5. averages each figure over the lines of the files.

The figures below are shares, in the order MAP, MRR, P@1, P@3, P@5, P@15.
"""

import pytest

from kindof.engine.evaluation.prediction_files import score_files

TWENTY_HYPERNYMS = [f"gold {number}" for number in range(1, 21)]
FOURTEEN_MISSES = [f"wrong {number}" for number in range(1, 15)]
ALL_RIGHT = [1, 1, 1, 1, 1, 1]
ALL_WRONG = [0, 0, 0, 0, 0, 0]


@pytest.fixture
def score(tmp_path):
    """Scores files with a line for each (gold hypernyms, answers)."""

    def score(*terms):
        gold = tmp_path / "gold.txt"
        predictions = tmp_path / "predictions.txt"
        gold.write_text("".join("\t".join(hypernyms) + "\n" for hypernyms, _ in terms))
        predictions.write_text("".join("\t".join(answers) + "\n" for _, answers in terms))
        figures = score_files(gold, predictions, terms=None, only="all", encoding="utf-8")
        assert figures["terms"] == len(terms)
        return [figures[name] / 100 for name in ("MAP", "MRR", "P@1", "P@3", "P@5", "P@15")]

    return score


def test_precision_is_divided_by_no_more_than_the_number_of_hypernyms(score):
    # n = 2, with hits at ranks 1 and 2. P@1 = 1/1, and from k = 2 on P@k = 2/2, where the textbook's P@5 is 2/5.
    assert score((["animal", "pet"], ["pet", "animal", "car", "tree", "city"])) == pytest.approx(ALL_RIGHT)


def test_a_right_answer_below_rank_n_counts_for_nothing_even_in_mrr(score):
    # n = 1, so rank 2 is out of reach. The textbook's reciprocal rank would be 1/2.
    assert score((["animal"], ["car", "animal"])) == ALL_WRONG


def test_a_right_answer_at_rank_n_counts(score):
    # n = 3, with a hit at rank 3. P@1 = P@2 = 0, and the 13 from P@3 on are 1/3. MAP = 13/3 / 15 = 13/45.
    figures = score((["animal", "pet", "canine"], ["car", "tree", "pet"]))
    assert figures == pytest.approx([13 / 45, 1 / 3, 0, 1 / 3, 1 / 3, 1 / 3])


def test_map_is_the_mean_of_precision_at_every_depth_and_not_only_at_the_hits(score):
    # n = 4, with hits at ranks 1 and 3. P@1 = 1, P@2 = 1/2, P@3 = 2/3, and the 12 from P@4 on are 2/4.
    # MAP = (1 + 1/2 + 2/3 + 6) / 15 = 49/90. The textbook's would be (1 + 2/3) / 4 = 5/12.
    figures = score((["animal", "pet", "canine", "mammal"], ["pet", "car", "animal", "tree"]))
    assert figures == pytest.approx([49 / 90, 1, 1, 2 / 3, 1 / 2, 1 / 2])


def test_a_list_that_stops_early_is_scored_as_if_the_rest_were_wrong(score):
    # n = 3, with one answer. P@1 = 1, P@2 = 1/2, and the 13 from P@3 on are 1/3.
    # MAP = (1 + 1/2 + 13/3) / 15 = 35/6 / 15 = 7/18.
    figures = score((["animal", "pet", "canine"], ["pet"]))
    assert figures == pytest.approx([7 / 18, 1, 1, 1 / 3, 1 / 3, 1 / 3])


def test_case_is_ignored_but_a_plural_or_a_part_of_a_phrase_is_wrong(score):
    assert score((["Domestic animal"], ["domestic ANIMAL"])) == pytest.approx(ALL_RIGHT)
    assert score((["domestic animal", "pet"], ["animal", "pets"])) == ALL_WRONG


def test_a_repeated_hit_counts_once(score):
    # n = 2, and the list becomes just "pet". P@1 = 1, and the 14 from P@2 on are 1/2. MAP = (1 + 7) / 15.
    figures = score((["animal", "pet"], ["pet", "Pet"]))
    assert figures == pytest.approx([8 / 15, 1, 1, 1 / 2, 1 / 2, 1 / 2])


def test_answers_move_up_when_a_repeat_above_them_is_dropped(score):
    # n = 2, and the fifteenth answer moves up to rank 2. P@1 = 0, and the 14 from P@2 on are 1/2. MAP = 7/15.
    figures = score((["animal", "pet"], ["car"] * 14 + ["pet"]))
    assert figures == pytest.approx([7 / 15, 1 / 2, 0, 1 / 2, 1 / 2, 1 / 2])


def test_the_list_is_cut_at_fifteen_before_repeats_are_dropped(score):
    # The sixteenth answer is gone before it could move up to rank 2.
    assert score((["animal", "pet"], ["car"] * 15 + ["pet"])) == ALL_WRONG


def test_fifteen_hits_are_a_full_score_however_many_hypernyms_there_are(score):
    # n = 20, so P@k = k / min(k, 20) = 1 at every depth, though five hypernyms are missing.
    assert score((TWENTY_HYPERNYMS, TWENTY_HYPERNYMS[:15])) == pytest.approx(ALL_RIGHT)


def test_the_fifteenth_answer_is_the_last_that_counts(score):
    # n = 20, with gold answers at ranks 15 and 16. P@1 to P@14 are 0, and P@15 = 1/15. MAP = 1/15 / 15 = 1/225.
    figures = score((TWENTY_HYPERNYMS, [*FOURTEEN_MISSES, "gold 1", "gold 2"]))
    assert figures == pytest.approx([1 / 225, 1 / 15, 0, 0, 0, 1 / 15])


def test_every_line_weighs_the_same_and_an_empty_one_counts_as_zero(score):
    figures = score(
        (["city"], ["city"]),  # 1 throughout
        (["animal", "pet"], ["car", "pet"]),  # 7/15, 1/2, 0, 1/2, 1/2, 1/2
        (["tool"], []),  # 0 throughout
    )
    # MAP = (1 + 7/15 + 0) / 3 = 22/45. P@1 = (1 + 0 + 0) / 3. The others are (1 + 1/2 + 0) / 3 = 1/2.
    assert figures == pytest.approx([22 / 45, 1 / 2, 1 / 3, 1 / 2, 1 / 2, 1 / 2])


def test_the_last_term_may_have_no_hypernyms(score):
    assert score((["city"], ["city"]), ([], ["tool"])) == pytest.approx([1 / 2] * 6)
