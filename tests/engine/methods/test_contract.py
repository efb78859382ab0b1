"""What every method promises. A new method needs no change here."""

from dataclasses import dataclass

import numpy as np
import pytest

from kindof.engine.errors import UnanswerableError
from kindof.engine.evaluation.evaluating import ensure_evaluation
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.methods import METHODS
from kindof.engine.methods.base import Fitted, Method, Scorer, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.progress import silent
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.runs.run import Run, ensure_run, run_spec
from kindof.engine.store.store import Store
from kindof.engine.text.tokens import is_word


@dataclass(frozen=True)
class NoSettings:
    pass


class SparseScorer(TermByTermScorer):
    def score(self, term):
        if not term.endswith("bus"):
            raise UnanswerableError("Not listed.")
        return Scores(np.array([2, 1, np.nan], np.float32), term)


def fit_sparse(fitting):
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, ["motor vehicle", "vehicle", "tool"]).columns())
    return Fitted({}, ("corpus",), {})


SPARSE = Method("sparse", "Sparse", "Scores few candidates, one a phrase.", 1, NoSettings, fit_sparse, SparseScorer)


@pytest.fixture
def sparse(corpus, tmp_path, monkeypatch):
    monkeypatch.setitem(METHODS, "sparse", SPARSE)
    store = Store(tmp_path / "sparse")
    return Run(store, ensure_run(store, run_spec(SPARSE, corpus.id, None, {}), corpus, silent), corpus)


@pytest.fixture(params=[*(name for name, method in METHODS.items() if method.tier != "imported"), "sparse"])
def run(request, all_runs):
    return all_runs.get(request.param) or request.getfixturevalue(request.param)


def test_a_list_is_ordered_and_holds_only_words_other_than_the_term(run):
    rows = Ranking(run, "yellow bus", Filters(nouns_only=False, hide_stop_words=False)).top(0.1, 1000)
    assert rows
    assert rows == sorted(rows, key=lambda row: (-row.score, row.candidate))
    assert all(is_word(row.candidate) and row.candidate != "yellow bus" for row in rows)
    assert np.isfinite([row.score for row in rows]).all()


@pytest.mark.parametrize("term", ["", "42", "<end>", "?!", "x" * 1000])
def test_a_term_that_cannot_be_scored_gets_a_reason(run, term):
    with pytest.raises(UnanswerableError, match=r"\w+"):
        Ranking(run, term, Filters())


def test_only_prompts_and_labels_answer_for_a_word_that_is_known_nowhere(run):
    if run.name in ("cloze", "in-context", "llm", "blend", "blend-wordnet", "learned", "most-frequent"):
        assert len(Ranking(run, "qzxv", Filters()))
    else:
        with pytest.raises(UnanswerableError):
            Ranking(run, "qzxv", Filters())


def test_the_first_answer_can_be_asked_about(run):
    ranking = Ranking(run, "yellow bus", Filters())
    found = inspection.standing(ranking, ranking.top(0, 1)[0].spelling, np.zeros(1))
    assert found.ranks[0] == 1
    if type(run.scorer).explain is not Scorer.explain:
        assert inspection.evidence(ranking, found).summary


def test_only_the_quotes_of_evidence_hold_corpus_text(run):
    ranking = Ranking(run, "yellow bus", Filters())
    if found := inspection.evidence(ranking, inspection.standing(ranking, ranking.top(0, 1)[0].spelling, np.zeros(1))):
        told = " ".join([found.summary, *found.quotes]).lower()
        assert not any(text in told for text in ("says report", "such as trucks", "bus is a vehicle", "corpus.txt"))


def test_a_batch_gives_each_term_what_it_gets_alone(run):
    terms = ["yellow bus", "42", "red truck", "old hammer of the workshop", "yellow bus"]
    for term, answer in zip(terms, run.scorer.score_terms(terms), strict=True):
        (alone,) = run.scorer.score_terms([term])
        assert type(answer) is type(alone)
        if isinstance(alone, Scores):
            np.testing.assert_allclose(answer.raw, alone.raw, atol=1e-4)


def test_a_phrase_is_answered(run):
    assert Ranking(run, "Yellow  bus", Filters()).top(0, 3)


def test_a_slider_has_the_default_and_the_papers_values(run):
    in_the_paper = (0, 0.0333333, 0.04, 0.05, 0.0666667, 0.1, 0.2)
    if alpha := run.method.alpha:
        assert all(np.isclose(alpha.grid, value, atol=1e-6).any() for value in (*in_the_paper, alpha.default))
    assert set(run.learnt_from) <= set(run.method.learns_from)


def test_unscored_candidates_are_not_listed_and_a_phrase_can_be_a_hit(sparse, built, tmp_path):
    assert [row.candidate for row in Ranking(sparse, "bus", Filters()).top(0, 15)] == ["motor vehicle", "vehicle"]
    gold = built.library.gold(built.library.resolve("golds", "kinds")).scored_by("semeval")
    evaluation = Evaluation(ensure_evaluation(Store(tmp_path), sparse, gold, Filters(), silent))
    # One of the 14 test terms is answered, and perfectly.
    assert evaluation.curves(Scope())[0] == pytest.approx([100 / 14] * 6)
    assert evaluation.coverage(Scope()) == pytest.approx(100 / 14)
