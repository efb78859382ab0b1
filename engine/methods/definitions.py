"""Definitions: the class that the text's own definition of a term names, as "tax" in "tariff: a tax on imports".

A score lies between 0 and 1. Sentences add up to less than one glossary entry gives. Below the term's own classes
come those of its head, and the classes of its class.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import Definitions, definitions_of
from kindof.engine.corpus.noun_phrases import suffixes
from kindof.engine.corpus.quotes import Quote
from kindof.engine.errors import UnanswerableError
from kindof.engine.lexicon import wordnet
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.store import tables
from kindof.engine.text.heads import up_to_head
from kindof.engine.text.named_classes import named_classes
from kindof.engine.text.tokens import is_word, normalise

# The weight of each end of a class's phrase. A phrase that WordNet has, or that the corpus repeats, has 1.
_HEAD = 0.92
_PASSING_PHRASE = 0.75  # of one that may be just this definition's wording
_REPEATED = 3  # occurrences

_ALL_ENTRIES = 0.9  # the most that entries can give
_ALL_SENTENCES = 0.65
_OF_HEAD = 0.35  # what is left of a class of the term's head
_OF_CLASS = 0.3  # and of a class of its best class
_QUOTED = 4  # definitions under each heading of the evidence


@dataclass(frozen=True)
class Settings:
    pass


class Vote(NamedTuple):
    definition: int  # its row
    weight: float


class Reading(NamedTuple):
    """A term whose definitions count towards an answer."""

    heading: str  # in the evidence
    term: str
    factor: float


def fit(fitting: Fitting) -> Fitted:
    definitions = definitions_of(fitting.corpus)
    bodies = definitions.columns["body"].tolist() if fitting.corpus.english else []
    votes = _class_votes(bodies, fitting.corpus)
    candidates = Candidates.of(fitting.corpus, sorted({name for _, name in votes}))

    fitting.tables.append("candidates", candidates.columns())
    fitting.tables.append("definitions", {name: column.tolist() for name, column in definitions.columns.items()})
    classes = {
        "definition_row": np.array([row for row, _ in votes], np.int64),
        "candidate_row": np.array([candidates.rows[name] for _, name in votes], np.int64),
        "weight": np.array(list(votes.values()), np.float64),
    }
    fitting.tables.append("classes", classes)
    return Fitted(models={}, learnt_from=("corpus",), facts={"defined_terms": len(definitions.terms())})


def _class_votes(bodies: list[str], corpus: Corpus) -> dict[tuple[int, str], float]:
    """The weight of each class that a definition names, by the definition's row and the class, in the order of rows."""
    named = [
        (row, name, phrase.weight)
        for row, body in enumerate(bodies)
        for phrase in named_classes(body)
        for name in suffixes(normalise(" ".join(phrase.words)))
        if is_word(name.rpartition(" ")[2])
    ]
    phrases = list({name for _, name, _ in named if " " in name})
    counts = dict(zip(phrases, corpus.count_all_forms(phrases).tolist(), strict=True))

    votes: dict[tuple[int, str], float] = {}
    for row, name, weight in named:
        if name not in counts:
            weight *= _HEAD
        elif counts[name] < _REPEATED and not wordnet.has_noun(name):
            weight *= _PASSING_PHRASE
        votes[row, name] = max(weight, votes.get((row, name), 0))
    return votes


class DefinitionScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._definitions = Definitions(self.corpus, tables.read(loading.run.folder, "FROM definitions"))
        self._classes = tables.read(loading.run.folder, "FROM classes")
        # The classes of the definition in row r lie between _class_starts[r] and _class_starts[r + 1].
        self._class_starts = np.searchsorted(self._classes["definition_row"], np.arange(len(self._definitions) + 1))

    def score(self, term: str) -> Scores:
        readings = self._readings(term)
        scores: dict[int, float] = {}
        for reading in readings:
            for row, score in self._class_scores(reading.term).items():
                scores[row] = _either(scores.get(row, 0), reading.factor * score)
        return Scores(self.loading.candidates.dense(list(scores), list(scores.values())), scored_as=readings[0].term)

    def explain(self, term: str, row: int) -> Evidence:
        quotes: dict[str, list[tuple[float, Quote]]] = {}
        count = 0
        for reading in self._readings(term):
            votes = self._votes(reading.term).get(row, [])
            count += len(votes)
            for vote in sorted(votes, key=lambda vote: -vote.weight)[:_QUOTED]:
                definition = self._definitions[vote.definition]
                most = _ALL_ENTRIES if definition.kind == "entry" else _ALL_SENTENCES
                quotes.setdefault(reading.heading, []).append((reading.factor * most * vote.weight, definition.quote))

        candidate = self.loading.candidates.candidate[row]
        summary = f"Definitions that lead to “{candidate}”: {count:,}. Each figure is the score that one gives alone."
        return Evidence(summary, quotes)

    def _readings(self, term: str) -> list[Reading]:
        """Those of the term, its nearest defined head and its best class whose definitions name a class."""
        if not self.corpus.english:
            raise UnanswerableError("Definitions are read only in English text.")
        readings = []
        if self._votes(term):
            readings.append(Reading("Definitions of the term", term, 1))
        heads = [head for head in suffixes(up_to_head(term)) if head != term and self._votes(head)]
        if heads:
            readings.append(Reading("Definitions of its head", heads[0], _OF_HEAD))
        if not readings:
            has_definition = bool(self._definitions.of(term))
            raise UnanswerableError(
                "Its definition names no class." if has_definition else "The text defines neither it nor its head."
            )

        scores = self._class_scores(readings[0].term)
        best_first = sorted(scores, key=lambda row: -scores[row])
        for row in best_first:
            name = self.loading.candidates.candidate[row]
            if name != term and name not in heads and self._definitions.of(name):
                factor = readings[0].factor * scores[row] * _OF_CLASS
                return [*readings, Reading("Definitions of its class", name, factor)]
        return readings

    def _class_scores(self, term: str) -> dict[int, float]:
        """The score of each class that the term's own definitions name, by its row among the candidates."""
        kinds = self._definitions.columns["kind"]
        scores = {}
        for row, votes in self._votes(term).items():
            from_entries = _either(*(vote.weight for vote in votes if kinds[vote.definition] == "entry"))
            from_sentences = _either(*(vote.weight for vote in votes if kinds[vote.definition] != "entry"))
            scores[row] = _either(_ALL_ENTRIES * from_entries, _ALL_SENTENCES * from_sentences)
        return scores

    def _votes(self, term: str) -> dict[int, list[Vote]]:
        """The votes of the term's definitions, by the candidate's row."""
        columns = self._definitions.columns
        votes = defaultdict(list)
        for row in self._definitions.rows_of(term):
            for place in range(self._class_starts[row], self._class_starts[row + 1]):
                weight = float(columns["strength"][row] * self._classes["weight"][place])
                votes[int(self._classes["candidate_row"][place])].append(Vote(row, weight))
        return votes


def _either(*chances: float) -> float:
    """The chance that at least one of several independent signs is right."""
    return 1 - math.prod(1 - chance for chance in chances)


METHOD = Method(
    name="definitions",
    title="Definitions",
    explanation="The class that the text's own glossary entries and defining sentences give the term.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=DefinitionScorer,
    scale=(0, 1),
    needs_english=True,
    seconds=lambda corpus, settings: {"definitions": 2 + corpus.size / 5e6},
)
