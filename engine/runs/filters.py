"""Which of a run's candidates take part in a ranking, and under which names."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.methods.candidates import Candidates
from kindof.engine.text.morphology import WordClass


@dataclass(frozen=True)
class Filters:
    nouns_only: bool = True  # drops what WordNet seldom or never has as a noun; words that it lacks stay
    wordnet_nouns_only: bool = False  # the paper's POS filter: any noun sense in WordNet, and nothing else
    hide_stop_words: bool = True
    merge_inflections: bool = True  # plural and singular count as one, and the term's own forms are not offered
    min_count: int = 0
    max_count: int | None = None
    allowed: frozenset[str] | None = None  # a gold set's candidates
    weights: tuple[tuple[str, float], ...] = ()  # in a blend, other weights for the methods named; 0 removes one


PAPER_FILTERS = Filters(nouns_only=False, wordnet_nouns_only=True, merge_inflections=False)
NO_FILTERS = Filters(nouns_only=False, hide_stop_words=False, merge_inflections=False)


class Pool:
    """The candidates that pass, sorted by name, so that a stable sort by score breaks ties by string."""

    def __init__(self, candidates: Candidates, corpus: Corpus, filters: Filters) -> None:
        merged = np.full(len(candidates), filters.merge_inflections)
        if filters.allowed is not None:
            merged &= [lemma in filters.allowed for lemma in candidates.lemma]
        names = np.where(merged, candidates.lemma, candidates.candidate)
        counts = np.where(merged, candidates.lemma_count, candidates.count)
        stop = stop_words() if filters.hide_stop_words else frozenset()
        in_wordnet = np.isin(candidates.word_class, [WordClass.SELDOM_NOUN, WordClass.NOUN])
        self._removed = {
            "the noun filter": (candidates.word_class < WordClass.UNKNOWN) & filters.nouns_only,
            "the WordNet noun filter": ~in_wordnet & filters.wordnet_nouns_only & corpus.english,
            "the stop word filter": np.array(
                [not stop.isdisjoint(forms) for forms in zip(names, candidates.candidate, strict=True)]
            ),
            "the frequency range": (counts < filters.min_count) | (counts > (filters.max_count or np.inf)),
            "the gold set's candidate list": np.array([name not in (filters.allowed or (name,)) for name in names]),
        }
        kept = np.flatnonzero(~np.any(list(self._removed.values()), axis=0))
        self._members = kept[np.argsort(names[kept], kind="stable")]
        self._starts = np.flatnonzero(np.append(True, names[self._members][1:] != names[self._members][:-1]))
        self._starts = self._starts[: len(kept)]
        self._all_names, self._candidates = names, candidates
        self.names = names[self._members[self._starts]]
        self.counts: Ints = counts[self._members[self._starts]]
        self.log_shares = corpus.log_share(self.counts)
        self.index: dict[str, int] = {name: place for place, name in enumerate(self.names.tolist())}
        self._others = np.setdiff1d(np.arange(len(kept)), self._starts)  # the second and later forms of a name
        self._owners = np.searchsorted(self._starts, self._others) - 1

    def gather(self, raw: Floats) -> Floats:
        """One score a name: the best among its forms."""
        scores = raw[self._members[self._starts]]
        np.fmax.at(scores, self._owners, raw[self._members[self._others]])
        return scores

    def best_form(self, name: str, raw: Floats) -> int:
        """The row of the candidate table whose score `name` took."""
        place = self.index[name]
        rows = np.append(self._members[self._starts[place]], self._members[self._others[self._owners == place]])
        return int(rows[np.nanargmax(raw[rows])])

    def removed_by(self, name: str) -> str | None:
        """The filter that removed a candidate; None if none did, or the run never had it."""
        rows = (self._all_names == name) | (self._candidates.candidate == name)
        return next((reason for reason, removed in self._removed.items() if removed[rows].any()), None)
