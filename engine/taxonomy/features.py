"""Why one listed term might be another's parent, as (terms, terms) matrices: a row is a child, a column a parent.

A feature of the parent alone is a single row. assets/parent_weights.json has a weight for each feature, by name, so
changing a name or a constant here means fitting those weights again (tests/benchmarks/parent_weights.py).
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Floats, Ints, softmax
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.methods.baselines.head_words import readings
from kindof.engine.methods.combined.votes import Votes, fuse
from kindof.engine.taxonomy.signals import Signal
from kindof.engine.taxonomy.wording import wording_features
from kindof.engine.text.heads import up_to_head

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Features = dict[str, NDArray[Any]]

_ANSWERS_COMPARED = ("lm-measure", "patterns", "cloze")  # two terms are alike if these methods answer them alike
_SHARPNESS = 20  # how much more a nearer neighbour counts
_MOST_RARER = 3  # in log counts: a child that is rarer still than its parent says no more

# Each of these is added to a sum before it is divided by or its logarithm is taken, so that little evidence stays weak.
_NEIGHBOUR_SMOOTHING = 0.1
_VOTE_SMOOTHING = 0.02
_BLEND_SMOOTHING = 0.1
_POPULARITY_SMOOTHING = 0.02
_GENERALITY_SMOOTHING = 0.5
_ANSWER_SMOOTHING = 0.5


class ListFeatures:
    """All that the methods and the wording say of a list's terms. None of it depends on a verdict."""

    def __init__(self, corpus: Corpus, terms: Sequence[str], signals: Mapping[str, Signal]) -> None:
        self.terms = list(terms)
        self.size = len(terms)
        self.rows = {term: row for row, term in enumerate(terms)}
        self._lemmas = [corpus.lemma(term) for term in terms]
        self._signals = [signals[term] for term in terms]
        self.counts = [signal.count for signal in self._signals]

        # For each term, the votes of each method. Head words need no run, so they are not among the stored signals.
        self.votes: list[dict[str, Votes]] = []
        for signal, lemma in zip(self._signals, self._lemmas, strict=True):
            self.votes.append({**signal.votes, "head-words": readings(lemma, corpus)})
        self.methods = list(self.votes[0])

        # The same votes as sparse (terms, candidates) matrices, for each method and fused.
        self.candidates = self._all_candidates()
        self._columns = {candidate: column for column, candidate in enumerate(self.candidates)}
        self._listed_columns = np.array([self._columns[lemma] for lemma in self._lemmas])
        self._vote_matrices = {method: self._vote_matrix(method) for method in self.methods}
        self.blended: csr_array = fuse(self._vote_matrices)

        # Terms that are alike tend to share a parent.
        likeness = self._likeness_features(corpus)
        self._similarity: Floats = np.mean(list(likeness.values()), axis=0)
        np.fill_diagonal(self._similarity, -1)  # no term is its own neighbour
        self._closeness = softmax(_SHARPNESS * self._similarity)

        self.static = _as_float32(likeness)
        self.static.update(_as_float32(wording_features(self._lemmas)))
        self.static.update(_as_float32(self._count_features()))
        self.static.update(_as_float32(self._vote_features()))
        self.static.update(_as_float32(self._structure_features()))

    def nearest(self, among: Ints) -> Floats:
        """How much each of the rows `among` counts as each term's neighbour, as (terms, among).

        A term's weights sum to nearly 1, or to much less if its close neighbours are not among those rows.
        """
        closeness = self._closeness[:, among]
        weights: Floats = closeness / (closeness.sum(axis=1, keepdims=True) + _NEIGHBOUR_SMOOTHING)
        return weights

    def blended_votes(self, row: int) -> tuple[Ints, Floats]:
        """The indices in `candidates` that got a vote as one term's parent, and their fused votes."""
        start, stop = self.blended.indptr[row : row + 2]
        return self.blended.indices[start:stop], self.blended.data[start:stop]

    def _all_candidates(self) -> list[str]:
        """The lemmas of the listed terms, then all else that got a vote."""
        candidates = list(self._lemmas)
        for votes_by_method in self.votes:
            for votes in votes_by_method.values():
                candidates.extend(votes)
        return list(dict.fromkeys(candidates))

    def _vote_matrix(self, method: str) -> "csr_array":
        from scipy.sparse import csr_array

        values: list[float] = []
        columns: list[int] = []
        row_starts = [0]
        for votes_by_method in self.votes:
            votes = votes_by_method[method]
            values.extend(votes.values())
            columns += [self._columns[candidate] for candidate in votes]
            row_starts.append(len(values))

        parts = (np.array(values, np.float32), np.array(columns, np.int64), np.array(row_starts))
        return csr_array(parts, shape=(self.size, len(self.candidates)))

    def _likeness_features(self, corpus: Corpus) -> Features:
        """How alike two terms are: in their head words, in their vectors, and in the answers that they get."""
        heads = [corpus.lemma(up_to_head(lemma).rpartition(" ")[2]) for lemma in self._lemmas]
        _, head_ids = np.unique(heads, return_inverse=True)
        features: Features = {"same head": (head_ids[:, None] == head_ids).astype(np.float32)}

        if "clogp" in self.methods:
            features["cosine"] = self._vector_products("clogp", centred=False)
        for method in _ANSWERS_COMPARED:
            if method in self.methods:
                features[f"{method} answers"] = self._answer_cosines(method)
        return features

    def _answer_cosines(self, method: str) -> Floats:
        """The cosines of the terms' votes, weighted by inverse document frequency: common answers tell little."""
        votes = self._vote_matrices[method].sqrt()
        terms_answered = (votes > 0).sum(axis=0)
        rarity = np.log(self.size / (terms_answered + _ANSWER_SMOOTHING)).clip(min=0)
        weighted = votes * rarity

        products = (weighted @ weighted.T).toarray()
        squared_norms = products.diagonal() + 1e-9
        cosines: Floats = products / np.sqrt(np.outer(squared_norms, squared_norms))
        return cosines

    def _count_features(self) -> Features:
        """A parent tends to be commoner in the corpus than its children."""
        log_counts = np.log1p(self.counts)
        return {
            "count": log_counts[None],
            "rarer": (log_counts[:, None] - log_counts).clip(0, _MOST_RARER),
            "unseen": (log_counts == 0)[None],
        }

    def _vote_features(self) -> Features:
        """What each method says of the pair."""
        features: Features = {}
        for method, matrix in self._vote_matrices.items():
            votes = self._among_listed(matrix)
            features[f"{method} vote"] = votes
            features[f"{method} share"] = votes / (votes.sum(axis=1, keepdims=True) + _VOTE_SMOOTHING)
            features[f"{method} any"] = votes > 0

        # Votes reach only a term's top candidates, whereas LM-Measure's vectors score every pair.
        if "lm-measure" in self.methods:
            scores = self._vector_products("lm-measure", centred=True)
            if scores.any():
                deviations = scores - scores.mean(axis=1, keepdims=True)
                features["lm-measure score"] = deviations / (scores.std(axis=1, keepdims=True) + 1e-6)
        return features

    def _structure_features(self) -> Features:
        """A parent is voted for by many terms, and by the term's neighbours. A grandparent is reached in two steps."""
        shares = self._among_listed(self.blended)
        shares /= shares.sum(axis=1, keepdims=True) + _BLEND_SMOOTHING
        received = shares.sum(axis=0)
        generality = np.log(received + _GENERALITY_SMOOTHING)
        neighbours = self.nearest(np.arange(self.size))
        return {
            "popular": np.log(received + _POPULARITY_SMOOTHING)[None],
            "reversed": shares.T,
            "two steps": shares @ shares,
            "neighbours": np.sqrt(neighbours @ shares),
            "less general": (generality[:, None] - generality).clip(min=0),
            "general and alike": generality * self._similarity,
        }

    def _among_listed(self, votes: "csr_array") -> Floats:
        """The votes for listed terms, as a dense (terms, terms) matrix, without a term's vote for itself."""
        dense: Floats = votes[:, self._listed_columns].toarray()
        np.fill_diagonal(dense, 0)
        return dense

    def _vector_products(self, method: str, centred: bool) -> Floats:
        """The product of each term's vector with each term's vector as a candidate.

        A term that the method has no vectors for gets 0. With `centred`, that is the mean of each row.
        """
        products = np.zeros((self.size, self.size), np.float32)
        rows = [row for row, signal in enumerate(self._signals) if method in signal.sides]
        if not rows:
            return products

        sides = [self._signals[row].sides[method] for row in rows]
        as_terms = np.array([as_term for as_term, _ in sides])
        as_candidates = np.array([as_candidate for _, as_candidate in sides])
        block = as_terms @ as_candidates.T
        if centred:
            block -= block.mean(axis=1, keepdims=True)
        products[np.ix_(rows, rows)] = block
        return products


def _as_float32(features: Features) -> dict[str, Floats]:
    return {name: np.asarray(matrix, np.float32) for name, matrix in features.items()}
