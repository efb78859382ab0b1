"""Which labels a run may learn from, given the gold set that it will be judged on."""

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import stand_in_or_none
from kindof.engine.datasets.gold import Gold


class Labels:
    """Terms are compared in the singular, so that "drugs" cannot give away the test term "drug"."""

    def __init__(self, gold: Gold | None, corpus: Corpus, known: int, folds: int, seed: int) -> None:
        self._corpus, self._known = corpus, known
        validation, test = (gold.splits["validation"], gold.splits["test"]) if gold else ([], [])
        test_terms = {corpus.lemma(entry.term) for entry in test}
        self.training = [entry for entry in validation if corpus.lemma(entry.term) not in test_terms]
        terms = sorted({corpus.lemma(entry.term) for entry in self.training})
        order = np.random.default_rng(seed).permutation(len(terms)).tolist()
        self.fold_of = {term: 1 + place % folds for term, place in zip(terms, order, strict=True)}
        self._withheld = {form for entry in (*validation, *test) for form in self._forms(entry.term)}

    def stand_in(self, term: str) -> int | None:
        return stand_in_or_none(term, self._corpus, self._known)

    def is_withheld_from_lexicon(self, term: str) -> bool:
        """True for the gold set's terms and the words that stand for them, and for all that those words stand for."""
        return not self._withheld.isdisjoint(self._forms(term))

    def sole_folds(self) -> dict[str, int]:
        """For each hypernym that only one fold's terms have, that fold."""
        folds: dict[str, set[int]] = {}
        for entry in self.training:
            for hypernym in entry.hypernyms:
                folds.setdefault(hypernym, set()).add(self.fold_of[self._corpus.lemma(entry.term)])
        return {hypernym: min(found) for hypernym, found in folds.items() if len(found) == 1}

    def _forms(self, term: str) -> set[str]:
        word = self.stand_in(term)
        return {self._corpus.lemma(term)} | (set() if word is None else {self._corpus.lemmas[word]})
