"""Which labels a run may learn from, given the gold set that it will be judged on."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import stand_in_or_none
from kindof.engine.datasets.gold import Gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.datasets.matching import match_key
from kindof.engine.lexicon.hierarchy import synonyms


class Labels:
    """The validation entries that may be trained on, dealt into folds, and the terms that a lexicon must not teach.

    Terms are compared across plural and hyphens, so that "t-cells" cannot give away the test term "t cell".
    """

    def __init__(self, gold: Gold | None, corpus: Corpus, known: int, folds: int, seed: int) -> None:
        """`known` is the size of the model's vocabulary: only a word with an id below it can stand in for a term."""
        self._corpus = corpus
        self._known = known
        validation = _as_runs_spell_them(gold, corpus) if gold else []
        test = gold.splits["test"] if gold else []

        test_lemmas = {corpus.term(entry.term) for entry in test}
        test_keys = {match_key(entry.term) for entry in test}
        self.training = [
            entry
            for entry in validation
            if corpus.term(entry.term) not in test_lemmas and match_key(entry.term) not in test_keys
        ]

        lemmas = sorted({corpus.term(entry.term) for entry in self.training})
        keys = list(dict.fromkeys(map(match_key, lemmas)))
        place_of = dict(zip(keys, np.random.default_rng(seed).permutation(len(keys)).tolist(), strict=True))
        # From a training term in the singular to its fold. Folds are numbered from 1.
        self.fold_of = {lemma: 1 + place_of[match_key(lemma)] % folds for lemma in lemmas}

        self._withheld: set[str] = set()
        for entry in validation + test:
            self._withheld |= self._lemmas(entry.term)
        self._gold_terms = [entry.term for entry in validation + test]

    def stand_in(self, term: str) -> int | None:
        """The id of the word that the model scores in place of the term, if it knows one."""
        return stand_in_or_none(term, self._corpus, self._known) if self._known else None

    def is_withheld_from_lexicon(self, term: str) -> bool:
        """Whether the term or its stand-in is a term of the gold set, or the stand-in of one."""
        if not self._gold_terms:
            return False
        return match_key(term) in self._withheld_keys or not self._withheld.isdisjoint(self._lemmas(term))

    def sole_folds(self) -> dict[str, int]:
        """The hypernyms whose training terms all lie in one fold, each with that fold."""
        folds_by_hypernym: dict[str, set[int]] = {}
        for entry in self.training:
            fold = self.fold_of[self._corpus.term(entry.term)]
            for hypernym in entry.hypernyms:
                folds_by_hypernym.setdefault(hypernym, set()).add(fold)
        return {hypernym: folds.pop() for hypernym, folds in folds_by_hypernym.items() if len(folds) == 1}

    @cached_property
    def _withheld_keys(self) -> set[str]:
        """Of the gold set's terms and their synonyms, among which WordNet lists spellings such as "tumour"."""
        names = set()
        for term in self._gold_terms:
            for spelling in (term.lower(), self._corpus.term(term).lower(), match_key(term)):
                names |= {spelling, spelling.replace("-", " "), spelling.replace(" ", "-")}
        other_names = {synonym for name in names for synonym in synonyms(name)}
        return set(map(match_key, names | other_names))

    def _lemmas(self, term: str) -> set[str]:
        """The term and its stand-in, both in the singular."""
        lemmas = {self._corpus.term(term)}
        stand_in = self.stand_in(term)
        if stand_in is not None:
            lemmas.add(self._corpus.lemmas[stand_in])
        return lemmas


def _as_runs_spell_them(gold: Gold, corpus: Corpus) -> list[Entry]:
    """The validation entries, so spelt that the label "drugs" teaches the candidate "drug" if the scorer takes it."""
    entries = gold.splits["validation"]
    spelling_of = gold.as_listed_by_runs({hypernym for entry in entries for hypernym in entry.hypernyms}, corpus)
    respelt = []
    for entry in entries:
        hypernyms = dict.fromkeys(spelling_of[hypernym] for hypernym in entry.hypernyms)
        respelt.append(replace(entry, hypernyms=tuple(hypernyms)))
    return respelt
