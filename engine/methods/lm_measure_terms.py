"""An LM-Measure run's `terms` table, and which of its rows stand for a term that is asked for."""

from functools import cached_property

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import suffixes
from kindof.engine.corpus.stand_ins import stand_in, stand_in_or_none
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text.heads import up_to_head


class TermTable:
    """The first `word_count` rows are words, each at its id in the corpus. Phrases that were blanked whole follow."""

    def __init__(self, run: Artifact, corpus: Corpus) -> None:
        self._run = run
        self._corpus = corpus
        self._phrase_rule = run.spec.settings["phrase_terms"]
        self.averages_words = self._phrase_rule == "mean"
        self._has_been_asked = False

        columns = tables.read(self._run.folder, "SELECT term, own_logit FROM terms")
        self.names = columns["term"]
        self.own_logits: Floats = columns["own_logit"]
        self.word_count: int = min(len(corpus.words), run.spec.settings["terms"])
        phrases = self.names[self.word_count :].tolist()
        self._phrase_rows: dict[str, int] = {phrase: row for row, phrase in enumerate(phrases, self.word_count)}

    @cached_property
    def contexts(self) -> Floats:
        """(rows, dim). This is most of the run's size, so it is read on first use."""
        return tables.read(self._run.folder, "SELECT context FROM terms")["context"]

    def mean_context(self, rows: list[int]) -> Floats:
        """The first call reads only its own row, so that a command that asks for one term is spared all the others."""
        if not self._has_been_asked and len(rows) == 1:
            contexts = tables.read(self._run.folder, f"SELECT context FROM terms WHERE rowid = {rows[0]}")["context"]
        else:
            contexts = self.contexts[rows]
        self._has_been_asked = True
        mean: Floats = self._weights(rows) @ contexts
        return mean

    def mean_own_logit(self, rows: list[int]) -> float:
        return float(self._weights(rows) @ self.own_logits[rows])

    def _weights(self, rows: list[int]) -> Floats:
        """Words of a phrase count alike. A term and its acronym count by their blanks."""
        is_plain_mean = self.averages_words or len(rows) == 1
        counts = np.ones(len(rows)) if is_plain_mean else self._corpus.count(self.names[rows])
        weights: Floats = (counts / counts.sum()).astype(np.float32)
        return weights

    def rows(self, term: str) -> list[int]:
        """The rows whose mean score is the term's: one, or one for each of its words, or one more for its acronym."""
        if self.averages_words:
            stand_ins = [stand_in_or_none(word, self._corpus, self.word_count) for word in term.split(" ")]
            rows = [row for row in stand_ins if row is not None]
            if len(rows) > 1:
                return rows
        row = self.blanked_row(term)
        if self._phrase_rule not in ("head", "span") or self.names[row] not in self._corpus.forms(term):
            return [row]
        synonyms = [self._row_of(name) for name in self._corpus.synonyms(term)]
        others = [other for other in synonyms if other is not None and not self._is_same_term(other, row)]
        return [row, *others]

    def _row_of(self, name: str) -> int | None:
        """The row of the first of a word's or phrase's inflections that was blanked."""
        for form in self._corpus.inflections(name):
            if form in self._phrase_rows:
                return self._phrase_rows[form]
            if self._corpus.ids.get(form, self.word_count) < self.word_count:
                return self._corpus.ids[form]
        return None

    def _is_same_term(self, first_row: int, second_row: int) -> bool:
        return self._corpus.lemma(self.names[first_row]) == self._corpus.lemma(self.names[second_row])

    def blanked_row(self, term: str) -> int:
        """The row of the word or phrase whose blanks stand for the term. Raises UnanswerableError if there is none."""
        head_phrase = up_to_head(term)
        for ending in suffixes(head_phrase)[:-1]:  # the longest first, down to two words
            for form in self._corpus.inflections(ending):
                if form in self._phrase_rows:
                    return self._phrase_rows[form]

        return stand_in(term, self._corpus, self.word_count, by_last_word=self._phrase_rule not in ("head", "span"))

    def word_ids(self, row: int) -> list[int]:
        """The corpus's ids of the row's words."""
        return [self._corpus.ids[word] for word in self.names[row].split(" ")]
