import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kindof.app.api import KindofError, score
from kindof.engine.evaluation.metrics import METRICS, precisions_at_ranks, score_answers

WORD = st.sampled_from("abcdefghijklmnopqrst")
GOLD = st.lists(WORD, min_size=1, max_size=18, unique=True)
SCORED_ANSWERS = st.lists(WORD | WORD.map(str.upper), max_size=20)
quickly = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def literal_figures(gold, answers):
    kept = []
    for answer in answers[:15]:
        if answer.lower() not in kept:
            kept.append(answer.lower())
    hits = [answer in gold for answer in kept[: len(gold)]]
    precision = {k: 100 * sum(hits[:k]) / min(k, len(gold)) for k in range(1, 16)}
    figures = {"MAP": sum(precision.values()) / 15, "MRR": 100 / (hits.index(True) + 1) if any(hits) else 0}
    return figures | {f"P@{k}": precision[k] for k in (1, 3, 5, 15)}


@quickly
@given(st.lists(st.tuples(GOLD, SCORED_ANSWERS), min_size=1, max_size=3))
def test_each_figure_is_the_mean_of_its_definition_over_the_terms(terms):
    per_term = [literal_figures(gold, answers) for gold, answers in terms]
    expected = {name: sum(figures[name] for figures in per_term) / len(terms) for name in METRICS}
    all_gold = [gold for gold, _ in terms]
    all_answers = [answers for _, answers in terms]
    assert score_answers(all_gold, all_answers) == pytest.approx(expected)


@quickly
@given(GOLD, SCORED_ANSWERS)
def test_figures_lie_between_those_of_no_answer_and_the_gold_whose_order_is_of_no_account(gold, answers):
    figures = score_answers([gold], [answers])
    assert all(0 <= figure <= 100 for figure in figures.values())
    assert figures == score_answers([gold[::-1] + gold], [answers])
    assert set(score_answers([gold], [[]]).values()) == {0}
    assert set(score_answers([gold], [gold[::-1] + answers]).values()) == {100}


def test_the_scorer_gives_the_official_scorers_figures(semeval):
    lines = (semeval / "scorer-cases" / "expected.tsv").read_text().splitlines()
    cases = list(csv.DictReader(lines, delimiter="\t"))
    assert cases
    for case in cases:
        figures = score(semeval / case["gold"], semeval / "scorer-cases" / case["predictions"])
        assert [figures[name] for name in METRICS] == pytest.approx([float(case[name]) for name in METRICS], abs=1e-5)


def test_a_worked_example():
    # Repeats go, so "a" is second. "b" is fourth, beyond the three places that three hypernyms allow.
    figures = score_answers([["a", "b", "c"]], [["x", "X", "A", "y", "b"]])
    third = 100 / 3
    expected = {"MAP": (50 + 13 * third) / 15, "MRR": 50, "P@1": 0, "P@3": third, "P@5": third, "P@15": third}
    assert figures == pytest.approx(expected)


def test_precision_down_to_each_hypernym():
    np.testing.assert_allclose(precisions_at_ranks(np.array([[10], [0], [2]]))[:, 0], [2 / 10, np.nan, 1 / 2])


def test_an_empty_line_is_a_term_without_answers_and_only_picks_lines_by_kind(tmp_path):
    (tmp_path / "gold").write_text("a\nb\nc\n")
    (tmp_path / "answers").write_text("a\n\nc\n")
    (tmp_path / "terms").write_text("x\tConcept\ny\tConcept\nz\tEntity\n")
    files = (tmp_path / "gold", tmp_path / "answers")
    assert score(*files)["MAP"] == pytest.approx(200 / 3)
    assert score(*files, terms=tmp_path / "terms", only="concepts")["MAP"] == 50
    (tmp_path / "answers").write_text("a\nb\n")
    with pytest.raises(KindofError, match=r"2 lines but .* has 3"):
        score(*files)
