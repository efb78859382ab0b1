import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kindof.engine.errors import UnanswerableError
from kindof.engine.methods import find_method
from kindof.engine.methods.base import Scores
from kindof.engine.methods.candidates import Candidates
from kindof.engine.runs.filters import PAPER_FILTERS, Filters, Pool
from kindof.engine.runs.ranking import Ranking

WORDS = ["tool", "animal", "cat", "barn", "fruit", "zebra", "plum", "report", "wild beast", "unicorn"]
WORD = st.sampled_from(WORDS)
SCORED = st.dictionaries(WORD, st.sampled_from([0, 1, math.nan]) | st.floats(-30, 30, width=32), min_size=1)


def ranking_of(corpus, scores, filters=Filters(), term="horse", method="lm-measure"):  # noqa: B008
    candidates, raw = Candidates.of(corpus, scores), np.array(list(scores.values()), np.float32)
    run = SimpleNamespace(corpus=corpus, method=find_method(method), score=lambda term: Scores(raw, term))
    run.pool = lambda filters: Pool(candidates, corpus, filters)
    return Ranking(run, term, filters)


def listed(*args, **kwargs):
    return [row.spelling for row in ranking_of(*args, **kwargs).top(0, 100)]


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.sampled_from([0, 0.5, 1, 2, math.nan]), min_size=10, max_size=10), st.integers(1, 12))
def test_the_sweep_over_alpha_equals_sorting_afresh_with_ties_by_string(corpus, raw, k):
    ranking, alphas = ranking_of(corpus, dict(zip(WORDS, raw, strict=True))), np.linspace(-0.2, 1, 13)
    places, _ = ranking.tops(alphas, k)
    ranks = ranking.ranks(WORDS, alphas)
    for step, alpha in enumerate(alphas):
        final = {
            name: np.float32(raw[WORDS.index(name)]) - np.float32(alpha) * share
            for name, share in zip(ranking.pool.names, ranking.pool.log_shares, strict=True)
        }
        order = sorted((name for name in WORDS if not np.isnan(final[name])), key=lambda name: (-final[name], name))
        assert list(ranking.pool.names[places[step]]) == order[:k]
        assert list(ranks[:, step]) == [order.index(name) + 1 if name in order else 0 for name in WORDS]


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(SCORED, st.floats(-1, 1), st.integers(0, 10), st.randoms(use_true_random=False))
def test_a_short_list_begins_the_full_one_whatever_the_order_of_the_candidates(corpus, scores, alpha, k, chance):
    full = ranking_of(corpus, scores).top(alpha, 100)
    shuffled = dict(chance.sample(list(scores.items()), len(scores)))
    assert ranking_of(corpus, shuffled).top(alpha, k) == full[:k]
    assert full == sorted(full, key=lambda row: (-row.score, row.candidate))
    # An unscored candidate is absent, though a score of zero or below is listed.
    assert {row.candidate for row in full} == {name for name, score in scores.items() if not math.isnan(score)}


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(SCORED, st.integers(0, 300), st.none() | st.integers(1, 3000), st.none() | st.frozensets(WORD, min_size=1))
def test_filters_remove_candidates_and_move_no_other(corpus, scores, least, most, allowed):
    expected = [
        (row.candidate, row.score)
        for row in ranking_of(corpus, scores).top(0.2, 100)
        if least <= row.count <= (most or math.inf) and row.candidate in (allowed or scores)
    ]
    rows = ranking_of(corpus, scores, Filters(min_count=least, max_count=most, allowed=allowed)).top(0.2, 100)
    assert [(row.candidate, row.score) for row in rows] == expected
    assert [row.rank for row in rows] == list(range(1, len(rows) + 1))


@pytest.mark.parametrize(("method", "sign"), [("lm-measure", -1), ("clogp", 1)])
def test_alpha_weighs_the_log_of_a_words_share_of_the_tokens(corpus, method, sign):
    (row,) = ranking_of(corpus, {"report": 2}, method=method).top(0.1, 5)
    assert row.count == 3000
    assert row.score == pytest.approx(2 + sign * 0.1 * math.log(3000 / np.count_nonzero(corpus.tokens)))


def test_plural_and_singular_are_one_candidate_and_the_terms_own_forms_are_left_out(corpus):
    scores = {"dogs": 5, "dog": 4, "animals": 3, "cat": 2, "animal": 1}
    assert listed(corpus, scores, term="Dogs") == ["animal", "cat"]
    assert listed(corpus, scores, PAPER_FILTERS, "dog") == ["dogs", "animals", "cat", "animal"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(), ["NASA", "mesalazine", "cat"]),
        (Filters(nouns_only=False), ["NASA", "ripens", "mesalazine", "cat"]),
        (Filters(hide_stop_words=False), ["NASA", "in", "mesalazine", "cat"]),
        (PAPER_FILTERS, ["NASA", "cat"]),
        (Filters(min_count=1, max_count=200), ["cat"]),
        (Filters(allowed=frozenset({"mesalazine", "tool"})), ["mesalazine"]),
        (Filters(min_count=10**9), []),
    ],
)
def test_each_filter_removes_what_it_names(corpus, filters, expected):
    assert listed(corpus, {"nasa": 5, "ripens": 4, "in": 3, "mesalazine": 2, "cat": 1}, filters) == expected


@pytest.mark.parametrize("typed", ["Cat", " CATS ", '"cat"', "wild_cat", "wild-cat", "cat (2)"])
def test_a_typed_term_finds_its_word(runs, typed):
    assert Ranking(runs["clogp"], typed, Filters()).scores.scored_as == "cat"


def test_the_reason_tells_a_rare_word_from_an_absent_one(runs):
    with pytest.raises(UnanswerableError, match="only once"):
        Ranking(runs["clogp"], "zebra", Filters())
    with pytest.raises(UnanswerableError, match="head, “unicorn”, does not occur"):
        Ranking(runs["clogp"], "white unicorn", Filters())
