"""The examples on which SDSN learns to rank: true pairs, each followed by false ones.

Random candidates teach relatedness. Other terms' hypernyms stop it from offering the commonest hypernyms for
everything. Siblings, hyponyms and the candidates with the nearest vectors teach that being alike is not enough. The
reversed pair teaches direction.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from kindof.engine.arrays import Bools, Ints
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.sdsn.ranker_inputs import RankerInputs, TruePair

_BATCH = 128  # true pairs
_RANDOM_FALSE = 2  # for each true pair, false ones with a random candidate
_BORROWED_FALSE = 4  # with another term's hypernym
_NEAR_FALSE = 2  # with one of the term's nearest candidates, and as many with one of the hypernym's
_NEAREST = 30
_BLOCK = 1024  # terms whose nearest candidates are sought together


@dataclass(frozen=True)
class Source:
    """True pairs, and how a batch draws on them."""

    pairs: Sequence[TruePair]
    share: float  # of each batch
    frequency_power: float  # borrowed hypernyms are drawn by this power of their frequency


class Batches(NamedTuple):
    """Each is (steps, true pairs in a step, examples for each). The true pair is the first of its examples."""

    terms: Ints
    candidates: Ints
    truth: Bools


class Examples:
    def __init__(self, inputs: RankerInputs, seed: int) -> None:
        self._inputs = inputs
        self._seed = seed
        self._nearest = _nearest_candidates(inputs)

    def draw(self, sources: list[Source], steps: int) -> Batches:
        """The examples of every step, drawn ahead so that resumed training meets the same ones."""
        random = np.random.default_rng(self._seed)
        parts = [self._draw_from(source, steps, random) for source in sources]
        return Batches(
            terms=np.hstack([part.terms for part in parts]),
            candidates=np.hstack([part.candidates for part in parts]),
            truth=np.hstack([part.truth for part in parts]),
        )

    def _draw_from(self, source: Source, steps: int, random: np.random.Generator) -> Batches:
        """One source's share of every batch."""
        inputs = self._inputs
        all_terms = np.array([pair.term for pair in source.pairs], np.int64)
        all_hypernyms = np.array([pair.hypernym for pair in source.pairs], np.int64)
        weights = np.array([pair.weight for pair in source.pairs])
        pair_chances = weights / weights.sum()
        hypernym_weights = np.bincount(all_hypernyms, pair_chances) ** source.frequency_power
        hypernym_chances = hypernym_weights / hypernym_weights.sum()

        # From here on, arrays are (steps, true pairs in a step, examples for each).
        size = round(source.share * _BATCH)
        drawn = random.choice(len(source.pairs), (steps, size, 1), p=pair_chances)
        term = all_terms[drawn]
        hypernym = all_hypernyms[drawn]
        random_candidates = random.choice(inputs.corpus_candidates, (steps, size, _RANDOM_FALSE))
        borrowed = random.choice(len(hypernym_chances), (steps, size, _BORROWED_FALSE), p=hypernym_chances)
        near = self._near(np.dstack([term, hypernym]).repeat(_NEAR_FALSE, axis=2), random)
        sibling = self._relative(term, inputs.siblings, random)
        hyponym = self._relative(term, inputs.hyponyms, random)
        candidates = np.concatenate([hypernym, random_candidates, borrowed, near, sibling, hyponym], axis=2)
        terms = term.repeat(candidates.shape[2], axis=2)

        # The last example is the reversed pair, unless that would teach something of a gold set's term.
        is_withheld = inputs.is_withheld[hypernym]
        reversed_term = np.where(is_withheld, term, hypernym)
        reversed_candidate = np.where(is_withheld, self._near(term, random), term)
        terms = np.concatenate([terms, reversed_term], axis=2)
        candidates = np.concatenate([candidates, reversed_candidate], axis=2)

        # A pair that was drawn as false may happen to be a true one.
        truth = np.isin(_pair_keys(terms, candidates), _pair_keys(all_terms, all_hypernyms))
        return Batches(terms, candidates, truth)

    def _near(self, terms: Ints, random: np.random.Generator) -> Ints:
        """For each term, one of its nearest candidates."""
        places = random.integers(self._nearest.shape[1], size=terms.shape)
        return self._nearest[terms, places]

    def _relative(self, terms: Ints, relatives: Mapping[int, list[int]], random: np.random.Generator) -> Ints:
        """For each term, one of its relatives, or a near candidate if it has none."""
        lists = [relatives.get(row, []) for row in range(len(self._nearest))]
        sizes = np.array([len(rows) for rows in lists])
        starts = np.cumsum(sizes) - sizes
        joined = np.array([row for rows in lists for row in rows], np.int64)

        chosen = self._near(terms, random)
        places = starts[terms] + (random.random(terms.shape) * sizes[terms]).astype(np.int64)
        has_any = sizes[terms] > 0
        chosen[has_any] = joined[places[has_any]]
        return chosen


def _nearest_candidates(inputs: RankerInputs) -> Ints:
    """(rows, at most _NEAREST): for each row in a true pair, the corpus's candidates with the most similar vectors."""
    rows = np.unique([(pair.term, pair.hypernym) for pair in inputs.lexicon_pairs + inputs.validation_pairs])
    hardware = Hardware.choose()
    vectors = torch.tensor(inputs.vectors).to(hardware.device, hardware.dtype)
    candidates = vectors[inputs.corpus_candidates]
    count = min(_NEAREST, len(candidates))
    blocks = vectors[rows].split(_BLOCK)
    places = torch.cat([(block @ candidates.T).topk(count).indices for block in blocks])
    nearest = np.zeros((len(inputs.vectors), count), np.int64)
    nearest[rows] = inputs.corpus_candidates[places.cpu().numpy()]
    return nearest


def _pair_keys(terms: Ints, candidates: Ints) -> Ints:
    """One integer for each pair of rows."""
    return (terms.astype(np.int64) << 32) | candidates
