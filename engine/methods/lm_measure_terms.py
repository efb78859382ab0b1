"""An LM-Measure run's `terms` table, and which of its rows stand for a term that is asked for."""

from functools import cached_property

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
        mean: Floats = contexts.mean(axis=0)
        return mean

    def rows(self, term: str) -> list[int]:
        """The rows whose mean score is the term's. There are several only where the phrase rule is "mean"."""
        if self._phrase_rule == "mean":
            stand_ins = [stand_in_or_none(word, self._corpus, self.word_count) for word in term.split(" ")]
            rows = [row for row in stand_ins if row is not None]
            if len(rows) > 1:
                return rows
        return [self.blanked_row(term)]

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
