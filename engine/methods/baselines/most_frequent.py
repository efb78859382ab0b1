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
    entries = Labels(fitting.gold, corpus, known=len(corpus.words), folds=1, seed=0).training
    pairs = sorted({(corpus.lemma(entry.term), name) for entry in entries for name in entry.hypernyms if is_word(name)})
    if not pairs:
        raise KindofError(
            "Every validation term is a test term too, so there are no labels to count. Split them apart."
        )
    terms, hypernyms = zip(*pairs, strict=True)
    fitting.tables.append("pairs", {"term": terms, "hypernym": hypernyms})
    fitting.tables.append("candidates", Candidates.of(corpus, sorted(hypernyms)).columns())
    return Fitted({}, ("labels",), {}, labelled_terms=frozenset(terms))


class Shares(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        terms, hypernyms = tables.read(loading.run.folder, "FROM pairs").values()
        self._own: dict[str, list[int]] = {}
        for term, hypernym in zip(terms, hypernyms, strict=True):
            self._own.setdefault(term, []).append(loading.candidates.rows[hypernym])
        counts = Counter(hypernyms)
        self._counts = np.array([counts[name] for name in loading.candidates.candidate], np.float32)

    def score(self, term: str) -> Scores:
        require_words(term.split(" "))
        own = self._own.get(self.corpus.lemma(term), [])
        counts = self._counts.copy()
        counts[own] -= 1
        counts[counts == 0] = np.nan  # only its own labels made these candidates
        return Scores(counts / max(len(self._own) - bool(own), 1), term, held_out=bool(own))

    def score_pair(self, term: str, candidate: str) -> float:
        raw, row = self.score(term).raw, self.loading.candidates.rows.get(candidate)
        return 0.0 if row is None else float(np.nan_to_num(raw[row]))


METHOD = Method(
    name="most-frequent",
    title="Most frequent",
    explanation="The gold set's commonest hypernyms, the same for every term.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=Shares,
    tier="baseline",
    learns_from=("labels",),
    scale=(0, 1),
    reads_gold=True,
    needs_gold=True,
    seconds=lambda corpus, settings: {"most frequent hypernyms": 1 + corpus.size / 1e7},
)
