"""Ranks possible parents for some concepts of a list.

Where most concepts have links, one round does it. Otherwise each round's proposals stand in for the links in the next,
so that terms which are alike come to share a parent.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

import torch
from torch import Tensor

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.placement import neighbours
from kindof.engine.taxonomy.placement.features import Cases, FeatureReader
from kindof.engine.taxonomy.placement.links import Links
from kindof.engine.taxonomy.placement.profiles import Profiles
from kindof.engine.taxonomy.placement.ranker import Examples, Weights
from kindof.engine.taxonomy.placement.shortlist_store import Shortlist

ROUNDS = 3


class Ranked(NamedTuple):
    candidates: Tensor  # (terms, candidates) rows
    chances: Tensor
    neighbours: neighbours.Neighbours
    links: Links  # that the chances were worked out from


class Placer:
    def __init__(
        self, concepts: Sequence[Concept], profiles: Profiles, to_place: Set[str], earlier: Mapping[str, Shortlist]
    ) -> None:
        """`earlier` has the shortlists of other terms, whose proposals stand in for the links that they lack."""
        is_placed = [concept.id not in to_place and (concept.is_top or bool(concept.parents)) for concept in concepts]
        self.profiles = profiles
        self.row_of = {concept.id: row for row, concept in enumerate(concepts)}
        self._is_placed = torch.tensor(is_placed)
        self._parent_rows = [
            [self.row_of[parent] for parent in concept.parents if parent in self.row_of] if placed else []
            for concept, placed in zip(concepts, is_placed, strict=True)
        ]
        chances_by_row = [dict.fromkeys(rows, 1.0) for rows in self._parent_rows]
        for row, concept in enumerate(concepts):
            if concept.id in earlier and not is_placed[row]:
                proposed = zip(earlier[concept.id].parents, earlier[concept.id].chances, strict=True)
                chances_by_row[row] = {
                    self.row_of[parent]: chance for parent, chance in proposed if parent in self.row_of
                }
        self._links = Links.of(chances_by_row)

        # In a vocabulary that has its links, a new term is seldom the parent of another.
        linked = sum(map(bool, self._parent_rows))
        self.is_mostly_linked = linked > len(concepts) - sum(is_placed)
        self._is_open = self._is_placed if self.is_mostly_linked else torch.ones_like(self._is_placed)

    @property
    def leaves(self) -> Tensor:
        """The linked concepts with no children. They are the examples, since a new term has no children either."""
        has_children = self._links.children > 0
        return (self._is_placed & (self._links.weights[:, 0] > 0) & ~has_children).nonzero()[:, 0]

    def examples(self, leaves: Tensor) -> Examples:
        all_cases = self._reader(self._links).cases(leaves, self._neighbours(leaves))
        cases = Cases(*map(torch.cat, zip(*all_cases, strict=True)))
        shortlists = zip(leaves.tolist(), cases.candidates.tolist(), strict=True)
        is_parent = [[row in self._parent_rows[leaf] for row in shortlist] for leaf, shortlist in shortlists]
        return Examples.of(cases, torch.tensor(is_parent))

    def rank(self, terms: Tensor, weights: Weights, on_cases: Callable[[int, Cases], None], rounds: int) -> Ranked:
        """`terms` are rows. `on_cases` is told of each block of each round, with the round's number."""
        near = self._neighbours(terms)
        links = self._links
        for number in range(rounds):
            candidates = []
            chances = []
            for cases in self._reader(links).cases(terms, near):
                candidates.append(cases.candidates)
                chances.append(weights.chances(cases))
                on_cases(number, cases)
            ranked = Ranked(torch.cat(candidates), torch.cat(chances), near, links)
            links = self._links.with_proposals(terms, ranked.candidates, ranked.chances)
        return ranked

    @property
    def rounds(self) -> int:
        return 1 if self.is_mostly_linked else ROUNDS

    def _reader(self, links: Links) -> FeatureReader:
        return FeatureReader(self.profiles, links, self._is_placed, self._is_open)

    def _neighbours(self, terms: Tensor) -> neighbours.Neighbours:
        return neighbours.find(self.profiles.vectors, terms, self._is_open.nonzero()[:, 0])
