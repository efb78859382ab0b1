"""Head words: "oral mesalazine" is a kind of "mesalazine", and "cancer of the liver" a kind of "cancer"."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.corpus.corpus import Corpus, frequent_words
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.settings import setting
from kindof.engine.text.heads import core
from kindof.engine.text.morphology import WordClass

_SHORTEST_PART = 4  # letters of a compound's last part; shorter ones are mostly accidents
# How often each reading tends to be right, relative to the first.
_READINGS = {
    "its head": 1.0,
    "its head with the nearest modifiers": 0.9,
    "its head with one of its modifiers": 0.6,
    "the last part of its head": 0.4,
}
_HEAD, _TAIL, _SKIP, _PART = _READINGS


@dataclass(frozen=True)
class Settings:
    words: int = setting(100_000, "how many of the most frequent words can be heads", low=1)


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    words = corpus.words[frequent_words(corpus, fitting.settings.words, len(corpus.words))]
    fitting.tables.append("candidates", Candidates.of(corpus, [*words, *fitting.phrase_candidates()]).columns())
    return Fitted({}, ("corpus",), {})


class Heads(TermByTermScorer):
    def score(self, term: str) -> Scores:
        readings = self._readings(term)
        if not readings:
            raise UnanswerableError("It has no head that is a candidate.")
        raw = np.full(len(self.loading.candidates), np.nan, np.float32)
        raw[list(readings)] = [_READINGS[reading] for reading in readings.values()]
        return Scores(raw, term)

    def explain(self, term: str, row: int) -> Evidence:
        return Evidence(f"“{self.loading.candidates.candidate[row]}” is {self._readings(term)[row]}.", {})

    def _readings(self, term: str) -> dict[int, str]:
        """Rows of the candidate table, each with how the term yields it."""
        rows = self.loading.candidates.rows
        return {rows[name]: reading for name, reading in _read(term, self.corpus).items() if name in rows}


def readings(term: str, corpus: Corpus) -> dict[str, float]:
    """All that the term's wording offers, with its scores."""
    return {name: _READINGS[reading] for name, reading in _read(term, corpus).items()}


def _read(term: str, corpus: Corpus) -> dict[str, str]:
    *modifiers, head = core(term).split(" ")
    head = corpus.lemma(head)
    parts = (head[start:] for start in range(3, len(head) - _SHORTEST_PART + 1))
    part = next((part for part in parts if corpus.word_class(part) == WordClass.NOUN), "")
    found = [
        (part, _PART),
        *((f"{modifier} {head}", _SKIP) for modifier in modifiers),
        *((" ".join([*modifiers[start:], head]), _TAIL) for start in range(len(modifiers))),
        *((" ".join(term.split(" ")[start:]), _TAIL) for start in range(1, len(modifiers) + 1)),
        (head.rpartition("-")[2], _SKIP),
        (head, _HEAD),
    ]
    return {name: reading for name, reading in found if name and name != term}


METHOD = Method(
    name="head-words",
    title="Head words",
    explanation="The term's own head: “oral insulin” is a kind of “insulin”.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=Heads,
    tier="baseline",
    scale=(0, 1),
    reads_gold=True,
    seconds=lambda corpus, settings: {"head words": 5 + corpus.size / 4e6},
)
