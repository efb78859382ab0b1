"""Most frequent hypernyms: the share of the validation terms that have w as a hypernym, whatever the term.

A validation term is answered from the other terms alone.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.datasets.labels import Labels
from kindof.engine.errors import KindofError
from kindof.engine.methods.base import Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.store import tables
from kindof.engine.text.tokens import is_word


@dataclass(frozen=True)
class Settings:
    pass


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    labels = Labels(fitting.gold, corpus, known=len(corpus.words), folds=1, seed=0)
    distinct_pairs = set()
    for entry in labels.training:
        for hypernym in entry.hypernyms:
            if is_word(hypernym):
                distinct_pairs.add((corpus.term(entry.term), hypernym))
    if not distinct_pairs:
        raise KindofError(
            "Every validation term is a test term too, so there are no labels to count. Split them apart."
        )

    pairs = sorted(distinct_pairs)
    terms = [term for term, _ in pairs]
    hypernyms = [hypernym for _, hypernym in pairs]
    fitting.tables.append("pairs", {"term": terms, "hypernym": hypernyms})
    fitting.tables.append("candidates", Candidates.of(corpus, sorted(hypernyms)).columns())
    return Fitted(models={}, learnt_from=("labels",), facts={}, labelled_terms=frozenset(terms))


class MostFrequentScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        pairs = tables.read(loading.run.folder, "FROM pairs")
        self._label_rows: dict[str, list[int]] = {}  # validation term -> its hypernyms' rows in the candidate table
        for term, hypernym in zip(pairs["term"], pairs["hypernym"], strict=True):
            self._label_rows.setdefault(self.corpus.term(term), []).append(loading.candidates.rows[hypernym])
        counts = Counter(pairs["hypernym"])
        self._counts = np.array([counts[name] for name in loading.candidates.candidate], np.float32)

    def score(self, term: str) -> Scores:
        require_words(term.split(" "))
        counts = self._counts.copy()
        term_count = len(self._label_rows)

        lemma = self.corpus.term(term)
        is_validation_term = lemma in self._label_rows
        if is_validation_term:
            counts[self._label_rows[lemma]] -= 1
            counts[counts == 0] = np.nan  # only the term's own labels made these candidates
            term_count -= 1
        return Scores(counts / max(term_count, 1), scored_as=term, held_out=is_validation_term)

    def score_pair(self, term: str, candidate: str) -> float:
        """A candidate that is no other term's hypernym scores 0."""
        shares = self.score(term).raw
        row = self.loading.candidates.rows.get(candidate)
        if row is None:
            return 0.0
        return float(np.nan_to_num(shares[row]))


METHOD = Method(
    name="most-frequent",
    title="Most frequent",
    explanation="The gold set's commonest hypernyms, the same for every term.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=MostFrequentScorer,
    tier="baseline",
    learns_from=("labels",),
    scale=(0, 1),
    reads_gold=True,
    needs_gold=True,
    seconds=lambda corpus, settings: {"most frequent hypernyms": 1 + corpus.size / 1e7},
)
