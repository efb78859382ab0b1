"""Which of a run's candidates take part in a ranking, and under which names."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.corpus.bound_words import bound_words
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.methods.candidates import Candidates
from kindof.engine.runs.own_kinds import KindFinder
from kindof.engine.text.fragments import fragments
from kindof.engine.text.morphology import WordClass


@dataclass(frozen=True)
class Filters:
    nouns_only: bool = True  # drops what WordNet seldom or never has as a noun, and fragments of phrases
    wordnet_nouns_only: bool = False  # the paper's POS filter: any noun sense in WordNet, and nothing else
    hide_stop_words: bool = True
    merge_inflections: bool = True  # plural and singular count as one, and the term's own forms are not offered
    min_count: int = 0
    max_count: int | None = None
    allowed: frozenset[str] | None = None  # a gold set's candidates
    weights: tuple[tuple[str, float], ...] = ()  # in a blend, other weights for the methods named; 0 removes one
    hide_own_kinds: bool = True  # such as "lung cancer" and "cancer of the liver" for "cancer"


PAPER_FILTERS = Filters(nouns_only=False, wordnet_nouns_only=True, merge_inflections=False, hide_own_kinds=False)
NO_FILTERS = Filters(nouns_only=False, hide_stop_words=False, merge_inflections=False, hide_own_kinds=False)


class Pool:
    """The candidates that pass the filters, by name. With inflections merged, one name stands for several rows.

    Names are sorted, so that a stable sort by score breaks ties by string.
    """

    def __init__(self, candidates: Candidates, corpus: Corpus, filters: Filters) -> None:
        is_merged = np.full(len(candidates), filters.merge_inflections)
        if filters.allowed is not None:  # a gold set may list only the plural
            is_merged &= [lemma in filters.allowed for lemma in candidates.lemma]
        row_names = np.where(is_merged, candidates.lemma, candidates.candidate)
        row_counts = np.where(is_merged, candidates.lemma_count, candidates.count)
        self._candidates = candidates
        self._corpus = corpus
        self._hides_own_kinds = filters.hide_own_kinds
        self._row_names = row_names
        self._removed = _removed_rows(candidates, row_names, row_counts, filters, corpus)

        is_removed = np.any(list(self._removed.values()), axis=0)
        rows = np.flatnonzero(~is_removed)
        rows = rows[np.argsort(row_names[rows], kind="stable")]
        starts_a_name = np.ones(len(rows), bool)
        starts_a_name[1:] = row_names[rows[1:]] != row_names[rows[:-1]]
        places = np.cumsum(starts_a_name) - 1

        self._first_rows = rows[starts_a_name]  # of each name
        self._further_rows = rows[~starts_a_name]  # its second and later forms
        self._further_places = places[~starts_a_name]

        self.names = row_names[self._first_rows]
        self.counts: Ints = row_counts[self._first_rows]
        self.log_shares = corpus.log_share(self.counts)
        self.index: dict[str, int] = {name: place for place, name in enumerate(self.names.tolist())}

    def table(self) -> Candidates:
        """The names as a candidate table, in which each stands for all its forms."""
        word_classes = self._candidates.word_class[self._first_rows]
        return Candidates(self.names, self.counts, self.names, self.counts, word_classes)

    def gather(self, raw: Floats) -> Floats:
        """From a score for each row of the candidate table to one for each name: the best among its forms."""
        scores = raw[self._first_rows]
        np.fmax.at(scores, self._further_places, raw[self._further_rows])
        return scores

    def best_form(self, name: str, raw: Floats) -> int:
        """The row of the candidate table whose score `name` took."""
        place = self.index[name]
        rows = [int(self._first_rows[place]), *self._further_rows_by_place.get(place, ())]
        return max((row for row in rows if not math.isnan(raw[row])), key=raw.item)

    @cached_property
    def _further_rows_by_place(self) -> dict[int, list[int]]:
        rows: dict[int, list[int]] = {}
        for place, row in zip(self._further_places.tolist(), self._further_rows.tolist(), strict=True):
            rows.setdefault(place, []).append(row)
        return rows

    def hidden_kinds(self, term_forms: Iterable[str]) -> list[int]:
        """The places of the term's own kinds, if the filters hide them. `term_forms` are the term's spellings."""
        if not self._hides_own_kinds:
            return []
        forms = set(term_forms)
        for form in list(forms):
            forms.update(self._corpus.inflections(form))
        return self._kind_finder.places(forms)

    @cached_property
    def _kind_finder(self) -> KindFinder:
        return KindFinder(self.names.tolist())

    def removed_by(self, name: str) -> str | None:
        """The filter that removed a candidate; None if none did, or the run never had it."""
        is_candidate = (self._row_names == name) | (self._candidates.candidate == name)
        for filter_name, is_removed in self._removed.items():
            if is_removed[is_candidate].any():
                return filter_name
        return None


def _removed_rows(
    candidates: Candidates, names: NDArray[Any], counts: Ints, filters: Filters, corpus: Corpus
) -> dict[str, Bools]:
    """For each filter, under the name that users read, the rows of the candidate table that it removes."""
    is_no_noun = candidates.word_class < WordClass.UNKNOWN  # the classes rise with the chance of being a noun
    is_wordnet_noun = np.isin(candidates.word_class, [WordClass.SELDOM_NOUN, WordClass.NOUN])
    hidden = stop_words() if filters.hide_stop_words else frozenset()
    is_hidden = [name in hidden or form in hidden for name, form in zip(names, candidates.candidate, strict=True)]
    is_unlisted = [bool(filters.allowed and name not in filters.allowed) for name in names]
    return {
        "the noun filter": is_no_noun & filters.nouns_only,
        "the noun filter, as a fragment of a longer phrase": _are_fragments(candidates, filters, corpus),
        "the WordNet noun filter": ~is_wordnet_noun & filters.wordnet_nouns_only & corpus.english,
        "the stop word filter": np.array(is_hidden, bool),
        "the frequency range": (counts < filters.min_count) | (counts > (filters.max_count or np.inf)),
        "the gold set's candidate list": np.array(is_unlisted, bool),
    }


def _are_fragments(candidates: Candidates, filters: Filters, corpus: Corpus) -> Bools:
    """The table's own counts show which phrases are, so older runs lose them too. A gold set's list is trusted."""
    if not filters.nouns_only or filters.allowed is not None or not corpus.english:
        return np.zeros(len(candidates), bool)
    lemmas = candidates.lemma.tolist()
    counted = zip(lemmas, candidates.lemma_count.tolist(), strict=True)
    found = fragments({lemma: count for lemma, count in counted if count and " " in lemma}) | bound_words(corpus)
    return np.array([lemma in found for lemma in lemmas], bool)
