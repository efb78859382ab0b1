"""SDSN's sparse distributional features (+SDF): five figures of a pair in each of two PPMI spaces.

For a term's vector v and a candidate's vector w they are, in this order: the cosine, the weighted cosine towards w,
the weighted cosine towards v, the share of v's contexts that w has, and the share of w's contexts that v has.

The weighted cosine towards w scales a context f in both vectors by `0.5 + 0.5 (1 - rank_w(f) / (|F_w| + 1))` if they
share it, and by 0.5 if not. So all five need only the shared contexts, and each vector's length.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import stand_in_or_none
from kindof.engine.models.counts import ppmi
from kindof.engine.models.counts.cooccurrences import Contexts
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Store

FEATURES = 10
SPACES: dict[str, Contexts] = {"window space": "window", "offset space": "offset"}  # by their role among the models
_EMPTY_ROW = -1  # stands for any word that a space lacks
_REVERSED = [0, 2, 1, 4, 3, 5, 7, 6, 9, 8]  # the order of the features when term and candidate swap
_UNSHARED = 0.5**2  # the squared scale of a context that only one of the two words has
_LEAST_LENGTH = 1e-9  # so that an empty vector's cosines are 0
_BLOCK = 2048  # pairs at a time


class Space:
    """Each word's strongest contexts in one PPMI space, and an empty last row for words that it lacks.

    An entry is one context of one word. The entries of all words are numbered in one sequence.
    """

    def __init__(self, matrix: sparse.csr_array, contexts: int) -> None:
        self.height = matrix.shape[0]
        row_count = self.height + 1
        ranks = _ranks_within_rows(matrix)
        kept = ranks <= contexts
        rows = _row_of_each_entry(matrix)[kept]

        # For each word.
        self._sizes = np.bincount(rows, minlength=row_count)
        self._squared_lengths = np.bincount(rows, matrix.data[kept] ** 2, row_count)

        # For each entry.
        self._values = matrix.data[kept]
        self._scales = (1 - 0.5 * ranks[kept] / (self._sizes[rows] + 1)).astype(np.float32)

        # A cell holds its entry's number, so that a sparse product says which entries two words share.
        # The numbers start at 1, since a sparse matrix drops zeros.
        numbers = np.arange(1, len(rows) + 1, dtype=np.int32)
        self._entries = sparse.csr_array((numbers, (rows, matrix.indices[kept])), (row_count, matrix.shape[1]))

    def of_pairs(self, terms: Ints, candidates: Ints) -> Floats:
        """The figures of pairs of rows: (pairs, 5)."""
        term_entries = self._entries[terms]
        candidate_entries = self._entries[candidates]
        shared_in_term = term_entries.multiply(candidate_entries.astype(bool))
        shared_in_candidate = candidate_entries.multiply(term_entries.astype(bool))
        pair_of_context = _row_of_each_entry(shared_in_term)
        return self._figures(terms, candidates, pair_of_context, shared_in_term.data - 1, shared_in_candidate.data - 1)

    def against_all(self, term: int) -> Floats:
        """The figures of one term with every row: (rows, 5). Going by context, it visits only the shared entries."""
        term_entries = self._entries[[term]]
        shared = self._entries_by_context[:, term_entries.indices]
        shared_in_term = np.repeat(term_entries.data, np.diff(shared.indptr))
        candidates = np.arange(self.height + 1)
        terms = np.full_like(candidates, term)
        return self._figures(terms, candidates, shared.indices, shared_in_term - 1, shared.data - 1)

    @cached_property
    def _entries_by_context(self) -> Any:
        return self._entries.tocsc()

    def _figures(
        self, terms: Ints, candidates: Ints, pair_of_context: Ints, term_entries: Ints, candidate_entries: Ints
    ) -> Floats:
        """The last three arguments have an item for each shared context: its pair, and its entry on either side."""
        v = self._values[term_entries]
        w = self._values[candidate_entries]

        def sum_by_pair(values: Floats) -> Any:
            return np.bincount(pair_of_context, values, len(terms))

        def cosine(squared_scales: Any) -> Floats:
            # Each length is first taken as if no context were shared, and then corrected for those that are.
            correction = squared_scales - _UNSHARED
            v_squared = _UNSHARED * self._squared_lengths[terms] + sum_by_pair(correction * v * v)
            w_squared = _UNSHARED * self._squared_lengths[candidates] + sum_by_pair(correction * w * w)
            lengths = np.maximum(np.sqrt(v_squared * w_squared), _LEAST_LENGTH)
            return np.asarray(sum_by_pair(squared_scales * v * w) / lengths)

        shared_counts = np.bincount(pair_of_context, minlength=len(terms))
        figures = [
            cosine(_UNSHARED),  # all contexts are scaled alike: the plain cosine
            cosine(self._scales[candidate_entries] ** 2),
            cosine(self._scales[term_entries] ** 2),
            shared_counts / np.maximum(self._sizes[terms], 1),
            shared_counts / np.maximum(self._sizes[candidates], 1),
        ]
        return np.stack(figures, 1).astype(np.float32)


def _row_of_each_entry(matrix: sparse.csr_array) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _ranks_within_rows(matrix: sparse.csr_array) -> Ints:
    """Each entry's rank in its row, from 1 for the largest. Among equals the lower column comes first."""
    ranks = np.empty(matrix.nnz, np.int32)
    for start, end in pairwise(matrix.indptr.tolist()):
        order = np.lexsort((matrix.indices[start:end], -matrix.data[start:end]))
        ranks[start + order] = np.arange(1, end - start + 1)
    return ranks


def ensure_spaces(store: Store, corpus: Corpus, report: Report) -> dict[str, Artifact]:
    """The corpus's two PPMI spaces, by role."""
    return {role: ppmi.ensure_space(store, corpus, contexts, report) for role, contexts in SPACES.items()}


class SparseFeatures:
    """The figures of both spaces side by side. Terms and candidates are given as the numbers that `rows` returns."""

    def __init__(self, corpus: Corpus, models: Mapping[str, Artifact], contexts: int) -> None:
        self._corpus = corpus
        self._spaces = [Space(ppmi.load_space(models[role]), contexts) for role in SPACES]
        self._height = min(space.height for space in self._spaces)

    def rows(self, texts: Sequence[str]) -> Ints:
        """The row of the word that stands for each text, or the empty row if no word does."""
        stand_ins = {text: stand_in_or_none(text, self._corpus, self._height) for text in set(texts)}
        return np.array([stand_ins[text] or _EMPTY_ROW for text in texts], np.int64)

    def of_pairs(self, terms: Ints, candidates: Ints) -> Floats:
        """(pairs, FEATURES). A pair that is repeated is worked out once."""
        distinct, places = np.unique(np.stack([terms, candidates]), axis=1, return_inverse=True)
        block_count = 1 + distinct.shape[1] // _BLOCK
        blocks = []
        for block_terms, block_candidates in np.array_split(distinct, block_count, axis=1):
            blocks.append(np.hstack([space.of_pairs(block_terms, block_candidates) for space in self._spaces]))
        return np.vstack(blocks)[places]

    def of_term(self, term: int, candidates: Ints) -> Floats:
        """(candidates, FEATURES) for one term."""
        return np.hstack([space.against_all(term)[candidates] for space in self._spaces])

    def of_candidate(self, terms: Ints, candidate: int) -> Floats:
        """(terms, FEATURES) for one candidate."""
        return self.of_term(candidate, terms)[:, _REVERSED]
