"""Patterns: what sentences like "Y such as X" say of a term, of its head, and of the terms that are used like it.

Few terms are ever defined in so many words, and one match is often wrong. So each phrase that a pattern matched
votes for its own hypernyms, the more strongly the closer it is to the term, and an SVD smooths the votes.
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus import hearst
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import suffixes
from kindof.engine.corpus.quotes import quotes
from kindof.engine.corpus.stand_ins import stand_in_or_none
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Alpha, Evidence, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.counts.pattern_counts import PairCounts
from kindof.engine.models.vectors.word_vectors import (
    VectorSettings,
    ensure_vectors,
    load_vectors,
    vector_seconds,
    vector_sources,
)
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.text.heads import core

_WITH_VECTORS = 50_000  # the most often matched phrases, which can be siblings
_HEAD_WEIGHT = 1.5  # in a phrase's vector, against 1 for each modifier
_DAMPING = 0.7  # counts are raised to this power, since texts repeat themselves
_DOUBT = 10  # added to a phrase's total count, so that a single match is a weak vote
_TEMPERATURE = 0.12  # a sibling whose cosine is lower by this counts e times less
_LEAST_COSINE = 0.3
_OWN, _ENDING = 0.25, 0.12  # the votes of the term and of each shorter end of it; its siblings share 1
_SMOOTHING = 0.4  # the weight of the votes as the SVD rebuilds them, against 1 for the votes themselves
_PHRASE_BONUS = 2.5  # a phrase's matches all count for its head too, which would always beat it
_SUPPORT_DOUBT = 2  # a hypernym of only this many phrases has its votes halved
_SUPPORT_POWER = 0.05  # and one of very many gains a little
_QUOTED = 4


@dataclass(frozen=True)
class Settings(VectorSettings):
    candidates: int = setting(20_000, "how many of the most often matched hypernyms are candidates", low=1)
    siblings: int = setting(300, "how many similar terms lend their matches; 0 needs no word vectors")
    svd_rank: int = setting(100, "dimensions kept by the SVD that smooths the counts; 0 for no smoothing")


def fit(fitting: Fitting) -> Fitted:
    corpus, settings = fitting.corpus, fitting.settings
    pairs = PairCounts.of(fitting.tables, hearst.matches(corpus, fitting.report), settings.candidates)
    fitting.report(Progress("Smoothing the counts"))
    topics = {"support": pairs.support, "topics": pairs.topics(settings.svd_rank)}
    candidates = Candidates.of(corpus, pairs.hypernyms).columns()
    fitting.tables.append("candidates", candidates | topics)
    fitting.tables.append("terms", {"term": pairs.terms})
    fitting.tables.append("pairs", {"term_row": pairs.rows, "candidate_row": pairs.columns, "count": pairs.counts})
    facts = {"matches": int(fitting.tables.read("SELECT count(*) AS n FROM matches")["n"][0])}
    if not (settings.siblings and pairs.terms):
        return Fitted({}, ("corpus",), facts)
    model = ensure_vectors(fitting.store, corpus, settings, fitting.report)
    fitting.tables.append("siblings", {"vector": _embed(pairs.terms[:_WITH_VECTORS], corpus, load_vectors(model))})
    return Fitted({"vectors": model}, vector_sources(settings), facts)


def _embed(phrases: list[str], corpus: Corpus, vectors: Floats) -> Floats:
    """Unit vectors; zeros for a phrase none of whose words has one."""
    split = [phrase.split(" ") for phrase in phrases]
    ids = {word: stand_in_or_none(word, corpus, len(vectors)) for word in set().union(*split)}
    sums = np.zeros((len(phrases), vectors.shape[1]), np.float32)
    for total, words in zip(sums, split, strict=True):
        for place, word in enumerate(words, 1):
            if (id_ := ids[word]) is not None:
                total += vectors[id_] * (_HEAD_WEIGHT if place == len(words) else 1)
    units: Floats = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-9)
    return units


class Votes(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        folder = loading.run.folder
        self._terms = tables.read(folder, "FROM terms")["term"]
        self._rows = {term: row for row, term in enumerate(self._terms.tolist())}
        if not self._rows:
            return
        rows, self._columns, counts = tables.read(folder, "FROM pairs").values()
        self._starts = np.searchsorted(rows, np.arange(len(self._terms) + 1))
        self._totals = np.bincount(rows, counts**_DAMPING)
        self._shares = counts**_DAMPING / (self._totals[rows] + _DOUBT)
        support, self._topics = tables.read(folder, "SELECT support, topics FROM candidates").values()
        bonus = np.array([_PHRASE_BONUS if " " in name else 1 for name in loading.candidates.candidate])
        self._priors = bonus * support ** (1 + _SUPPORT_POWER) / (support + _SUPPORT_DOUBT)
        self._sibling_count = loading.run.spec.settings["siblings"]
        if self._sibling_count:
            self._vectors = load_vectors(loading.model("vectors"))
            self._siblings = tables.read(folder, "FROM siblings")["vector"]

    def score(self, term: str) -> Scores:
        _, columns, votes = self._votes(term)
        totals = np.bincount(columns, votes)
        voted = np.flatnonzero(totals)  # smoothing only reorders these, so every answer has a sentence behind it
        topics, totals = self._topics[voted], totals[voted]
        smoothed = totals + _SMOOTHING * (topics @ (totals @ topics)).clip(min=0)
        raw = np.full(len(self._priors), np.nan, np.float32)
        raw[voted] = np.log(smoothed * self._priors[voted])
        return Scores(raw, term)

    def explain(self, term: str, row: int) -> Evidence:
        rows, columns, votes = self._votes(term)
        voters, votes = self._terms[rows[columns == row]], votes[columns == row]
        shares = dict(sorted(zip(voters, (votes / votes.sum()).tolist(), strict=True), key=lambda vote: -vote[1]))
        candidate, (whole, *endings) = self.loading.candidates.candidate[row], self._readings(term)
        sql = "SELECT hyponym, start, length FROM matches WHERE suffix(' ' || hypernym, ?) ORDER BY weight DESC, start"
        hyponyms, starts, lengths = tables.read(self.loading.run.folder, sql, f" {candidate}").values()
        places: dict[str, list[int]] = {}
        for place in sorted(range(len(hyponyms)), key=lambda place: len(hyponyms[place])):
            for voter in suffixes(hyponyms[place]):
                places.setdefault(voter, []).append(place)
        groups = {
            "Said of the term": [(whole, place) for place in places.get(whole, ())],
            "Said of its head": [(voter, places[voter][0]) for voter in endings if voter in shares],
            "Said of similar terms": [(voter, places[voter][0]) for voter in shares if voter not in (whole, *endings)],
        }
        quoted, shown = {}, set[int]()
        for heading, group in groups.items():
            chosen: dict[int, float] = {}
            for voter, place in group:
                if len(chosen) < _QUOTED and place not in shown:
                    chosen[place] = shares[voter]
                    shown.add(place)
            if chosen:
                found = quotes(self.corpus, starts[list(chosen)], lengths[list(chosen)])
                quoted[heading] = list(zip(chosen.values(), found, strict=True))
        return Evidence(
            f"Sentences that call something a kind of “{candidate}”: {len(places.get(whole, ())):,} for the term "
            f"itself, and others for {len(shares) - (whole in shares):,} related terms. Each figure is the share of "
            "the votes that came from the sentence's term.",
            quoted,
        )

    def _readings(self, term: str) -> list[str]:
        """The term, then its shorter ends down to its head."""
        phrase = self.corpus.lemma(core(term))
        last_part = self.corpus.lemma(phrase.rpartition(" ")[2].rpartition("-")[2])
        return list(dict.fromkeys([self.corpus.lemma(term), *suffixes(phrase), last_part]))

    def _votes(self, term: str) -> tuple[Ints, Ints, Floats]:
        """For each vote, the row of the phrase that casts it, the candidate's row, and its weight."""
        if not self._rows:
            raise UnanswerableError("The corpus has no pattern like “Y such as X”. Patterns need English prose.")
        weights = self._sibling_weights(term) if self._sibling_count else {}
        for place, reading in enumerate(self._readings(term)):
            if (row := self._rows.get(reading)) is not None:
                weights[row] = weights.get(row, 0) + (_ENDING if place else _OWN)
        if not weights:
            raise UnanswerableError("No pattern mentions it, its head or a similar term.")
        rows = np.array(list(weights))
        sizes = self._starts[rows + 1] - self._starts[rows]
        pairs = np.arange(sizes.sum()) + np.repeat(self._starts[rows] - (sizes.cumsum() - sizes), sizes)
        return rows.repeat(sizes), self._columns[pairs], np.repeat(list(weights.values()), sizes) * self._shares[pairs]

    def _sibling_weights(self, term: str) -> dict[int, float]:
        cosines = self._siblings @ _embed([core(term)], self.corpus, self._vectors)[0]
        rows = np.flatnonzero(cosines > _LEAST_COSINE)
        if len(rows) > self._sibling_count:
            rows = rows[np.argpartition(-cosines[rows], self._sibling_count)[: self._sibling_count]]
        weights = np.exp(cosines[rows] / _TEMPERATURE) * np.sqrt(self._totals[rows])
        return dict(zip(rows.tolist(), (weights / weights.sum()).tolist(), strict=True))


def seconds(corpus: Corpus, settings: Settings) -> dict[str, float]:
    return (vector_seconds(corpus, settings) if settings.siblings else {}) | {"patterns": 3 + corpus.size / 2e6}


METHOD = Method(
    name="patterns",
    title="Patterns",
    explanation="What sentences like “Y such as X” say of the term and of similar terms.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=Votes,
    alpha=Alpha(sign=1, low=-0.5, high=0.5, step=0.02, default=0),
    seconds=seconds,
    learns_from=("corpus", "pretrained model"),
)
