"""Patterns: what sentences like "Y such as X" say of a term, of its head, and of the terms that are used like it.

Few terms are ever defined in so many words, and one match is often wrong. So each phrase that a pattern matched
votes for its own hypernyms, the more strongly the closer it is to the term, and an SVD smooths the votes.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus import hearst
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import suffixes
from kindof.engine.corpus.quotes import Quote, quotes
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
from kindof.engine.text.heads import up_to_head

# Which phrases vote on a term, and how strongly. The term's siblings share a weight of 1.
_TERM_WEIGHT = 0.25  # of the term itself
_ENDING_WEIGHT = 0.12  # of each shorter end of it
_MAX_SIBLINGS = 50_000  # only the most often matched phrases get a vector, and can be siblings
_HEAD_WEIGHT = 1.5  # in a phrase's vector, against 1 for each modifier
_LEAST_COSINE = 0.3  # of a sibling with the term
_TEMPERATURE = 0.12  # a sibling whose cosine is lower by this counts e times less

# How a phrase shares its weight among its hypernyms.
_DAMPING = 0.7  # counts are raised to this power, since texts repeat themselves
_DOUBT = 10  # added to a phrase's total count, so that a single match is a weak vote

# How a candidate's votes become its score.
_SMOOTHING = 0.4  # the weight of the votes as the SVD rebuilds them, against 1 for the votes themselves
_PHRASE_BONUS = 2.5  # a phrase's matches all count for its head too, which would otherwise always beat it
_SUPPORT_DOUBT = 2  # a hypernym of only this many phrases has its votes halved
_SUPPORT_POWER = 0.05  # a hypernym of very many phrases gains a little

_STATED = 1.0  # the count, by the patterns' weights, at which the text has said it of the term itself

_QUOTED = 4  # sentences under each heading of the evidence
_MATCHES_OF_HYPERNYM = """
SELECT hyponym, start, length FROM matches WHERE suffix(' ' || hypernym, ?) ORDER BY weight DESC, start
"""


@dataclass(frozen=True)
class Settings(VectorSettings):
    candidates: int = setting(20_000, "how many of the most often matched hypernyms are candidates", low=1)
    siblings: int = setting(300, "how many similar terms lend their matches; 0 needs no word vectors")
    svd_rank: int = setting(100, "dimensions kept by the SVD that smooths the counts; 0 for no smoothing")


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    settings = fitting.settings
    pairs = PairCounts.of(fitting.tables, hearst.matches(corpus, fitting.report), settings.candidates)
    facts = {"matches": int(fitting.tables.read("SELECT count(*) AS n FROM matches")["n"][0])}

    fitting.report(Progress("Smoothing the counts"))
    candidates = Candidates.of(corpus, pairs.hypernyms).columns()
    candidates["support"] = pairs.support
    candidates["topics"] = pairs.topics(settings.svd_rank)
    fitting.tables.append("candidates", candidates)
    fitting.tables.append("terms", {"term": pairs.terms})
    fitting.tables.append("pairs", {"term_row": pairs.rows, "candidate_row": pairs.columns, "count": pairs.counts})
    if not settings.siblings or not pairs.terms:
        return Fitted(models={}, learnt_from=("corpus",), facts=facts)

    model = ensure_vectors(fitting.store, corpus, settings, fitting.report)
    sibling_vectors = _embed(pairs.terms[:_MAX_SIBLINGS], corpus, load_vectors(model))
    fitting.tables.append("siblings", {"vector": sibling_vectors})
    return Fitted(models={"vectors": model}, learnt_from=vector_sources(settings), facts=facts)


def _embed(phrases: list[str], corpus: Corpus, word_vectors: Floats) -> Floats:
    """(phrases, dim), of unit length. Zeros for a phrase none of whose words has a vector."""
    split_phrases = [phrase.split(" ") for phrase in phrases]
    distinct_words = {word for words in split_phrases for word in words}
    word_ids = {word: stand_in_or_none(word, corpus, len(word_vectors)) for word in distinct_words}

    sums = np.zeros((len(phrases), word_vectors.shape[1]), np.float32)
    for total, words in zip(sums, split_phrases, strict=True):
        for place, word in enumerate(words, 1):
            word_id = word_ids[word]
            if word_id is not None:
                weight = _HEAD_WEIGHT if place == len(words) else 1
                total += word_vectors[word_id] * weight
    units: Floats = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-9)
    return units


class PhraseVotes(NamedTuple):
    """All the votes on a term. Each array has an entry for each vote."""

    phrase_rows: Ints  # of the phrase that casts it, in the table `terms`
    candidate_rows: Ints
    weights: Floats


class PatternScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        folder = loading.run.folder
        self._phrases = tables.read(folder, "FROM terms")["term"]
        self._phrase_rows = {phrase: row for row, phrase in enumerate(self._phrases.tolist())}
        if not self._phrase_rows:  # no pattern matched, so `_votes` refuses every term
            return

        # Pairs are sorted by phrase: those of the phrase in row r lie between _pair_starts[r] and _pair_starts[r + 1].
        pairs = tables.read(folder, "FROM pairs")
        self._pair_starts = np.searchsorted(pairs["term_row"], np.arange(len(self._phrases) + 1))
        self._pair_candidates = pairs["candidate_row"]
        self._pair_counts = pairs["count"]
        damped_counts = pairs["count"] ** _DAMPING
        self._phrase_totals = np.bincount(pairs["term_row"], damped_counts)
        self._pair_shares = damped_counts / (self._phrase_totals[pairs["term_row"]] + _DOUBT)

        candidates = tables.read(folder, "SELECT support, topics FROM candidates")
        self._topics = candidates["topics"]  # (candidates, SVD rank)
        support = candidates["support"]
        bonus = np.array([_PHRASE_BONUS if " " in name else 1 for name in loading.candidates.candidate])
        self._priors = bonus * support ** (1 + _SUPPORT_POWER) / (support + _SUPPORT_DOUBT)

        self._sibling_count = loading.run.spec.settings["siblings"]
        if self._sibling_count:
            self._word_vectors = load_vectors(loading.model("vectors"))
            self._sibling_vectors = tables.read(folder, "FROM siblings")["vector"]

    def score(self, term: str) -> Scores:
        votes = self._votes(term)
        totals = np.bincount(votes.candidate_rows, votes.weights)

        # Smoothing only reorders the candidates that got a vote, so every answer has a sentence behind it.
        voted = np.flatnonzero(totals)
        topics = self._topics[voted]
        rebuilt = topics @ (totals[voted] @ topics)
        smoothed = totals[voted] + _SMOOTHING * rebuilt.clip(min=0)
        strengths = smoothed * self._priors[voted]

        # What the text says of the term itself comes before all that is only inferred from other phrases.
        is_stated = np.isin(voted, self._stated_rows(term))
        strengths[is_stated] += strengths[~is_stated].max(initial=0)
        return Scores(self.loading.candidates.dense(voted, np.log(strengths)), scored_as=term)

    def _stated_rows(self, term: str) -> Ints:
        """The candidates that the text gives for the term itself, by one sure pattern or several doubtful ones."""
        counts = np.zeros(len(self._priors))
        for row in self._rows_of(self._names(term)):
            pairs = slice(self._pair_starts[row], self._pair_starts[row + 1])
            counts[self._pair_candidates[pairs]] += self._pair_counts[pairs]
        return np.flatnonzero(counts >= _STATED)

    def explain(self, term: str, row: int) -> Evidence:
        shares = self._vote_shares(term, row)
        candidate = self.loading.candidates.candidate[row]
        matches = tables.read(self.loading.run.folder, _MATCHES_OF_HYPERNYM, f" {candidate}")
        matches_of = _matches_by_phrase(matches["hyponym"].tolist())

        # The term itself may be quoted several times, and each other phrase once.
        names = self._names(term)
        endings = self._endings(term)
        direct_matches = [(name, match) for name in names if name in shares for match in matches_of[name]]
        heads = [phrase for phrase in endings if phrase in shares]
        siblings = [phrase for phrase in shares if phrase not in (*names, *endings)]
        groups = {
            "Said of the term": direct_matches,
            "Said of its head": [(phrase, matches_of[phrase][0]) for phrase in heads],
            "Said of similar terms": [(phrase, matches_of[phrase][0]) for phrase in siblings],
        }

        related_count = len(shares.keys() - set(names))
        return Evidence(
            f"Sentences that call something a kind of “{candidate}”: {len(direct_matches):,} for the term "
            f"itself, and others for {related_count:,} related terms. Each figure is the share of "
            "the votes that came from the sentence's term.",
            self._quote(groups, matches, shares),
        )

    def _vote_shares(self, term: str, row: int) -> dict[str, float]:
        """Each phrase's share of the votes for the candidate in `row`, the largest first."""
        votes = self._votes(term)
        for_candidate = votes.candidate_rows == row
        phrases = self._phrases[votes.phrase_rows[for_candidate]]
        weights = votes.weights[for_candidate]
        shares = dict(zip(phrases, (weights / weights.sum()).tolist(), strict=True))
        return dict(sorted(shares.items(), key=lambda item: -item[1]))

    def _quote(
        self, groups: dict[str, list[tuple[str, int]]], matches: tables.Columns, shares: dict[str, float]
    ) -> dict[str, list[tuple[float, Quote]]]:
        """The first few sentences of each group, none twice. A group lists phrases, each with a row of `matches`."""
        quoted = {}
        already_quoted: set[int] = set()
        for heading, group in groups.items():
            share_by_match: dict[int, float] = {}
            for phrase, match in group:
                if len(share_by_match) < _QUOTED and match not in already_quoted:
                    share_by_match[match] = shares[phrase]
                    already_quoted.add(match)
            if share_by_match:
                chosen = list(share_by_match)
                sentences = quotes(self.corpus, matches["start"][chosen], matches["length"][chosen])
                quoted[heading] = list(zip(share_by_match.values(), sentences, strict=True))
        return quoted

    def _names(self, term: str) -> list[str]:
        """The term in the singular, with its long form and its acronyms."""
        return list(dict.fromkeys([self.corpus.lemma(term), *self.corpus.synonyms(term)]))

    def _endings(self, term: str) -> list[str]:
        """The term's shorter ends down to its head, then the last part of a hyphenated head."""
        head_phrase = self.corpus.lemma(up_to_head(term))
        head = head_phrase.rpartition(" ")[2]
        last_part = self.corpus.lemma(head.rpartition("-")[2])
        names = self._names(term)
        return [ending for ending in dict.fromkeys([*suffixes(head_phrase), last_part]) if ending not in names]

    def _rows_of(self, phrases: list[str]) -> list[int]:
        """The rows of those that a pattern matched."""
        return [self._phrase_rows[phrase] for phrase in phrases if phrase in self._phrase_rows]

    def _votes(self, term: str) -> PhraseVotes:
        if not self._phrase_rows:
            raise UnanswerableError("The corpus has no pattern like “Y such as X”. Patterns need English prose.")
        weight_by_row = self._phrase_weights(term)
        if not weight_by_row:
            raise UnanswerableError("No pattern mentions it, its head or a similar term.")

        # Each phrase casts a vote for each of its pairs. This joins their ranges of pairs without a Python loop.
        rows = np.array(list(weight_by_row))
        first_pairs = self._pair_starts[rows]
        sizes = self._pair_starts[rows + 1] - first_pairs
        first_votes = sizes.cumsum() - sizes
        pairs = np.arange(sizes.sum()) + np.repeat(first_pairs - first_votes, sizes)

        weights = np.repeat(list(weight_by_row.values()), sizes) * self._pair_shares[pairs]
        return PhraseVotes(rows.repeat(sizes), self._pair_candidates[pairs], weights)

    def _phrase_weights(self, term: str) -> dict[int, float]:
        """The row and weight of each phrase that votes on the term."""
        weights = self._sibling_weights(term) if self._sibling_count else {}
        for phrases, weight in ((self._names(term), _TERM_WEIGHT), (self._endings(term), _ENDING_WEIGHT)):
            for row in self._rows_of(phrases):
                weights[row] = weights.get(row, 0) + weight
        return weights

    def _sibling_weights(self, term: str) -> dict[int, float]:
        """The row and weight of each of the phrases that are most like the term. The weights sum to 1."""
        term_vector = _embed([up_to_head(term)], self.corpus, self._word_vectors)[0]
        cosines = self._sibling_vectors @ term_vector
        rows = np.flatnonzero(cosines > _LEAST_COSINE)
        if len(rows) > self._sibling_count:
            nearest = np.argpartition(-cosines[rows], self._sibling_count)[: self._sibling_count]
            rows = rows[nearest]
        weights = np.exp(cosines[rows] / _TEMPERATURE) * np.sqrt(self._phrase_totals[rows])
        return dict(zip(rows.tolist(), (weights / weights.sum()).tolist(), strict=True))


def _matches_by_phrase(hyponyms: list[str]) -> dict[str, list[int]]:
    """For each phrase, the places of the hyponyms that end with it. The shortest, which fit it best, come first."""
    places: dict[str, list[int]] = {}
    for place in sorted(range(len(hyponyms)), key=lambda place: len(hyponyms[place])):
        for phrase in suffixes(hyponyms[place]):
            places.setdefault(phrase, []).append(place)
    return places


def seconds(corpus: Corpus, settings: Settings) -> dict[str, float]:
    training = vector_seconds(corpus, settings) if settings.siblings else {}
    return {**training, "patterns": 3 + corpus.size / 2e6}


METHOD = Method(
    name="patterns",
    title="Patterns",
    explanation="What sentences like “Y such as X” say of the term and of similar terms.",
    version=3,
    settings=Settings,
    fit=fit,
    needs_english=True,
    scorer=PatternScorer,
    alpha=Alpha(sign=1, low=-0.5, high=0.5, step=0.02, default=0),
    seconds=seconds,
    learns_from=("corpus", "pretrained model"),
)
