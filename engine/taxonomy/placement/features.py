"""What speaks for each shortlisted concept as a term's parent.

No feature of a term heeds that term's own links, so the links that a list has can serve as examples. The shipped
weights read the features by position: after any change here, fit them again (tests/benchmarks/placement/fit.py).
"""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from kindof.engine.taxonomy.placement.clues import COLUMNS
from kindof.engine.taxonomy.placement.links import Links
from kindof.engine.taxonomy.placement.neighbours import Neighbours
from kindof.engine.taxonomy.placement.profiles import Profiles
from kindof.engine.taxonomy.placement.shortlists import Shortlister
from kindof.engine.taxonomy.placement.spaces import MEANING, NAME, SPACES, products

LEADERS = 16  # the first of a shortlist, which speak for the others
_BLOCK = 32  # terms at a time, whose vectors fit the processor's cache
_SHARPNESS = (8, 25)  # of the softmaxes that weigh the neighbours
_HABITS = [COLUMNS[clue] for clue in ("longest end", "modifier", "class", "mention", "wordnet nearest")]


class Cases(NamedTuple):
    """Some terms with their shortlists, as the ranker takes them."""

    candidates: Tensor  # (terms, candidates) rows
    features: Tensor  # (terms, candidates, features)
    relations: Tensor  # (terms, candidates, LEADERS, relations): how each leader stands to each candidate
    is_real: Tensor  # (terms, candidates); false for padding


class FeatureReader:
    def __init__(self, profiles: Profiles, links: Links, is_placed: Tensor, is_open: Tensor) -> None:
        """`is_placed` is true of the concepts whose place is known, and not merely proposed."""
        self._profiles = profiles
        self._links = links
        self._is_placed = is_placed
        self._shortlister = Shortlister(profiles, links, is_open)
        self._above = links.two_steps
        self._children = links.children
        self._grandchildren = links.summed(self._children)
        self._depths = links.depths()
        self._centres = torch.empty_like(profiles.vectors)  # the sum of each concept's children
        for space in range(SPACES):
            self._centres[:, space] = links.summed(profiles.vectors[:, space])
        self._centre_lengths = torch.cat([block.float().norm(dim=-1) for block in self._centres.split(_BLOCK)])

        # Whether a concept's children tend to name it, as "dwarf planet" names "planet".
        rows = torch.arange(profiles.size)
        link_clues = profiles.clues.between(rows[:, None], links.parents)[..., _HABITS] * links.weights[..., None]
        self._habits = torch.zeros(profiles.size, len(_HABITS))
        self._habits.index_add_(0, links.parents.flatten(), link_clues.flatten(0, 1))
        linked_share = links.weights.sum(1).clamp(max=1).mean()
        shares = torch.stack([is_placed.float().mean(), linked_share])
        self._of_list = torch.cat([profiles.sources, shares, profiles.clued_shares[_HABITS]])

    def cases(self, terms: Tensor, neighbours: Neighbours) -> Iterator[Cases]:
        for start in range(0, len(terms), _BLOCK):
            block = slice(start, start + _BLOCK)
            near = neighbours.of(block)
            yield self._cases(terms[block, None], near, *self._shortlister.draw_up(terms[block], near))

    def _cases(self, terms: Tensor, neighbours: Neighbours, candidates: Tensor, votes: Tensor) -> Cases:
        """`terms` is a column, which broadcasts against `candidates`."""
        profiles = self._profiles
        is_real = votes > 0
        own = self._links.between(terms, candidates)
        vectors = profiles.vectors[candidates].float()
        clues = profiles.clues.between(terms, candidates)

        compared = torch.cat(
            [
                self._likeness(terms, candidates, vectors, own),
                self._judged(terms, candidates),
                self._neighbours_votes(terms, neighbours, candidates),
                votes.log1p()[..., None],
            ],
            -1,
        )
        best = compared.masked_fill(~is_real[..., None], -1).amax(1, keepdim=True)
        of_term = [profiles.traits[terms], profiles.has_said[terms], self._children[terms, None].log1p()]
        features = [
            compared,
            compared - best,
            clues,
            clues.amax(1, keepdim=True),
            profiles.clues.between(candidates, terms)[..., _HABITS],
            self._shared_words(terms, candidates),
            self._standing(terms, candidates, own, clues),
            profiles.traits[candidates],
            *of_term,
            self._of_list,
        ]
        columns = [feature.expand(*candidates.shape, -1) for feature in features]
        return Cases(candidates, torch.cat(columns, -1).half(), self._relations(candidates, vectors).half(), is_real)

    def _likeness(self, terms: Tensor, candidates: Tensor, vectors: Tensor, own: Tensor) -> Tensor:
        """Cosines with the candidate, with the centre of its other children, and with its parent."""
        term_vectors = self._profiles.vectors[terms[:, 0]].float()
        own = own[..., None]
        others = self._children[candidates, None] - own

        # The term's own share of the centre is taken out of the products, which is quicker than out of the vectors.
        squared_lengths = (term_vectors**2).sum(-1)[:, None]
        with_own = products(self._centres[candidates].float(), term_vectors)
        to_centres = (with_own - own * squared_lengths) * (others > 0.01)
        squared = self._centre_lengths[candidates] ** 2 - 2 * own * with_own + own**2 * squared_lengths
        lengths = squared.clamp(min=0).sqrt() * (others > 0.01)

        parents = self._profiles.vectors[self._links.parents[candidates, 0], MEANING].float()
        meaning = term_vectors[:, MEANING, :, None]
        features = [
            products(vectors, term_vectors),
            to_centres / (lengths + 0.1),
            to_centres / (others + 0.3),
            vectors[:, :, NAME] @ meaning,
            vectors[:, :, MEANING] @ term_vectors[:, NAME, :, None],
            parents @ meaning * self._links.weights[candidates, :1],
            lengths.mean(-1, keepdim=True) / (others + 0.3),
        ]
        return torch.cat(features, -1)

    def _judged(self, terms: Tensor, candidates: Tensor) -> Tensor:
        judgement = self._profiles.judgement
        upward = [judgement(terms, candidates, NAME), judgement(terms, candidates, MEANING)]
        return torch.stack([*upward, judgement(candidates, terms, NAME)], -1)

    def _neighbours_votes(self, terms: Tensor, neighbours: Neighbours, candidates: Tensor) -> Tensor:
        """How the term's neighbours weigh the candidate: as their parent, as their grandparent, and as one of them."""
        near = neighbours.rows[:, None]
        is_parent = self._links.between(near, candidates[..., None])  # (terms, candidates, neighbours)
        is_grandparent = self._above.between(near, candidates[..., None])
        is_itself = (near == candidates[..., None]).float()

        cosines = neighbours.cosines
        mean_cosines = cosines.mean(-1, keepdim=True)
        shares_word = (self._profiles.word_ids[neighbours.rows] == self._profiles.word_ids[terms]).float()
        overall = [neighbours.weights[..., None], *[(sharpness * mean_cosines).softmax(1) for sharpness in _SHARPNESS]]
        weights = torch.cat(
            [*overall, (_SHARPNESS[0] * 2 * cosines).softmax(1), shares_word / (shares_word.sum(1, keepdim=True) + 1)],
            -1,
        )
        likeness = torch.cat([cosines, mean_cosines], -1)
        padded = torch.nn.functional.pad(is_parent[..., None] * likeness[:, None], (0, 0, 0, 1))  # a list may be tiny
        votes = [
            is_parent @ weights,
            padded.amax(2),
            is_parent.sum(-1, keepdim=True).log1p(),
            is_grandparent @ weights[..., :3],
            is_itself @ weights[..., :3],
        ]
        return torch.cat(votes, -1)

    def _shared_words(self, terms: Tensor, candidates: Tensor) -> Tensor:
        """Of each one's head, first word and defined class, which are the same."""
        word_ids = self._profiles.word_ids
        return (word_ids[terms][..., :, None] == word_ids[candidates][..., None, :]).flatten(-2).float()

    def _standing(self, terms: Tensor, candidates: Tensor, own: Tensor, clues: Tensor) -> Tensor:
        """The candidate's place in the hierarchy."""
        children = (self._children[candidates] - own).clamp(min=0)
        own_grandchildren = own * self._children[terms] + self._above.between(terms, candidates)
        grandchildren = (self._grandchildren[candidates] - own_grandchildren).clamp(min=0)
        habits = (self._habits[candidates] - own[..., None] * clues[..., _HABITS]) / (children[..., None] + 0.5)
        parents = self._links.parents[candidates, 0]
        parent_weights = self._links.weights[candidates, 0]
        single = [
            children.log1p(),
            children.clamp(max=1),
            children / (self._children.max() + 1),
            grandchildren.log1p(),
            self._depths[candidates].log1p(),
            self._is_placed[candidates].float(),
            parent_weights,
            self._links.between(candidates, terms),  # the link would close a cycle
            self._above.between(candidates, terms),
        ]
        clues_of_parent = self._profiles.clues.between(terms, parents)[..., _HABITS] * parent_weights[..., None]
        return torch.cat([torch.stack(single, -1), habits, clues_of_parent], -1)

    def _relations(self, candidates: Tensor, vectors: Tensor) -> Tensor:
        leaders = candidates[:, None, :LEADERS]
        column = candidates[..., None]
        first_parents = self._links.parents[column, 0]
        meanings = vectors[:, :, MEANING]
        relations = [
            self._links.between(leaders, column),
            self._above.between(leaders, column),
            self._links.between(column, leaders),
            self._links.between(leaders, first_parents) * self._links.weights[column, 0],
            (meanings @ meanings[:, :LEADERS].mT).clamp(min=0) ** 2,
        ]
        return torch.stack(relations, -1) * (column != leaders)[..., None]
