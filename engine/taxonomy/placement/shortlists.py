"""The few dozen concepts that are weighed as each term's parent."""

import torch
from torch import Tensor

from kindof.engine.taxonomy.placement import spaces
from kindof.engine.taxonomy.placement.clues import CLUES, COLUMNS
from kindof.engine.taxonomy.placement.links import Links
from kindof.engine.taxonomy.placement.neighbours import Neighbours
from kindof.engine.taxonomy.placement.profiles import Profiles

LENGTH = 56
_PROMINENT = 6  # concepts that are on every shortlist
_JUDGED = 600  # the most prominent concepts, among which the judge picks
_JUDGES_PICKS = 6
_NAMING_CLUES = [COLUMNS["longest end"], COLUMNS["class"], COLUMNS["wordnet nearest"]]


class Shortlister:
    def __init__(self, profiles: Profiles, links: Links, is_open: Tensor) -> None:
        """A concept that is not `is_open` is shortlisted only if the term's name, definition or sense names it."""
        self._profiles = profiles
        self._links = links
        self._is_open = is_open
        self._general = profiles.prominence.topk(min(_JUDGED, profiles.size)).indices
        self._with_most_children = links.children.topk(min(_PROMINENT, profiles.size)).indices

    def draw_up(self, terms: Tensor, neighbours: Neighbours) -> tuple[Tensor, Tensor]:
        """(terms, LENGTH) rows, the likeliest first by a plain sum of votes, and those sums. A sum of 0 pads."""
        links = self._links
        above = links.two_steps
        nearness = 3 / (3 + torch.arange(neighbours.rows.shape[1]))
        votes = [
            (neighbours.rows, nearness),
            (links.parents[neighbours.rows], nearness[:, None] * links.weights[neighbours.rows]),
            (above.parents[neighbours.rows], 0.3 * nearness[:, None] * above.weights[neighbours.rows]),
            *self._prominent(terms),
        ]
        voters = [torch.arange(len(terms)).repeat_interleave(rows[0].numel()) for rows, _ in votes]
        parents = [rows.flatten() for rows, _ in votes]
        worth = [(weights * self._is_open[rows]).flatten() for rows, weights in votes]

        clued_terms, clued_parents, strengths = self._profiles.clues.of(terms)
        is_named = strengths[:, _NAMING_CLUES].amax(1) > 0.5
        voters.append(clued_terms)
        parents.append(clued_parents)
        worth.append(strengths @ torch.tensor(list(CLUES.values())) * (self._is_open[clued_parents] | is_named))
        return _best(terms, torch.cat(voters), torch.cat(parents), torch.cat(worth), self._profiles)

    def _prominent(self, terms: Tensor) -> list[tuple[Tensor, Tensor]]:
        """A list's top terms are seldom near any one term."""
        profiles = self._profiles
        shares = self._links.children[self._with_most_children] / profiles.size
        votes = [
            (self._general[:_PROMINENT].expand(len(terms), -1), torch.tensor(0.4)),
            (self._with_most_children.expand(len(terms), -1), (10 * shares).clamp(max=1)),
        ]
        if profiles.judge:
            log_odds = profiles.as_terms[terms, spaces.MEANING] @ profiles.as_classes[self._general].T
            best, picks = log_odds.topk(min(_JUDGES_PICKS, len(self._general)))
            votes.append((self._general[picks], best.sigmoid().sqrt()))
        return votes


def _best(terms: Tensor, voters: Tensor, parents: Tensor, worth: Tensor, profiles: Profiles) -> tuple[Tensor, Tensor]:
    """Add up the votes of each pair, and keep each term's best."""
    size = profiles.size
    is_namesake = profiles.label_ids[parents] == profiles.label_ids[terms[voters]]
    counts = (worth > 0) & ~is_namesake & ~profiles.is_repeat[parents]
    pairs, inverse = (voters * size + parents)[counts].unique(return_inverse=True)
    sums = torch.zeros(len(pairs)).index_add_(0, inverse, worth[counts])

    order = sums.argsort(descending=True, stable=True)
    order = order[(pairs[order] // size).argsort(stable=True)]
    places = pairs[order] // size
    ranks = torch.arange(len(order)) - torch.searchsorted(places, places)
    kept = ranks < LENGTH

    rows = terms[:, None].repeat(1, LENGTH)
    totals = torch.zeros(len(terms), LENGTH)
    rows[places[kept], ranks[kept]] = pairs[order[kept]] % size
    totals[places[kept], ranks[kept]] = sums[order[kept]]
    return rows, totals
