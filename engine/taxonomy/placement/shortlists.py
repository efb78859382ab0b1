"""The few dozen concepts that are weighed as each term's parent."""

import torch
from torch import Tensor

from kindof.engine.taxonomy.placement import spaces
from kindof.engine.taxonomy.placement.clues import COLUMNS
from kindof.engine.taxonomy.placement.links import Links
from kindof.engine.taxonomy.placement.neighbours import Neighbours
from kindof.engine.taxonomy.placement.profiles import Profiles

LENGTH = 48
_PROMINENT = 6  # concepts that are on every shortlist
_JUDGED = 600  # the most prominent concepts, among which the judge picks
_JUDGES_PICKS = 6
_NAMING_CLUES = [COLUMNS["longest end"], COLUMNS["class"], COLUMNS["wordnet nearest"]]


def draw_up(
    profiles: Profiles, links: Links, terms: Tensor, neighbours: Neighbours, is_open: Tensor
) -> tuple[Tensor, Tensor]:
    """(terms, LENGTH) rows, the likeliest first by a plain sum of votes, and those sums. A sum of 0 pads.

    A concept that is not `is_open` is shortlisted only for a term whose name, definition or WordNet entry names it.
    """
    places = torch.arange(len(terms))
    nearness = 3 / (3 + torch.arange(neighbours.rows.shape[1]))
    above = links.two_steps()
    votes = [
        (neighbours.rows, nearness),
        (links.parents[neighbours.rows], nearness[:, None] * links.weights[neighbours.rows]),
        (above.parents[neighbours.rows], 0.3 * nearness[:, None] * above.weights[neighbours.rows]),
        *_prominent(profiles, links, terms),
    ]
    voters = []
    parents = []
    worth = []
    for rows, weights in votes:
        voters.append(places.repeat_interleave(rows[0].numel()))
        parents.append(rows.flatten())
        worth.append((weights * is_open[rows]).flatten())

    place_of = torch.full((profiles.size,), -1)
    place_of[terms] = places
    clued_terms, clued_parents, strengths = profiles.clues.listed()
    is_wanted = (place_of[clued_terms] >= 0) & (is_open[clued_parents] | (strengths[:, _NAMING_CLUES].amax(1) > 0.5))
    voters.append(place_of[clued_terms[is_wanted]])
    parents.append(clued_parents[is_wanted])
    worth.append(profiles.clue_worth[is_wanted])
    return _best(terms, torch.cat(voters), torch.cat(parents), torch.cat(worth), profiles.size)


def _prominent(profiles: Profiles, links: Links, terms: Tensor) -> list[tuple[Tensor, Tensor]]:
    """A list's top terms are seldom near any one term."""
    children = links.summed(torch.ones(profiles.size))
    by_children = children.topk(min(_PROMINENT, profiles.size))
    general = profiles.prominence.topk(min(_JUDGED, profiles.size)).indices
    votes = [
        (general[:_PROMINENT].expand(len(terms), -1), torch.tensor(0.4)),
        (by_children.indices.expand(len(terms), -1), (10 * by_children.values / profiles.size).clamp(max=1)),
    ]
    if profiles.judge:
        log_odds = profiles.as_terms[terms, spaces.MEANING] @ profiles.as_classes[general].T
        best, picks = log_odds.topk(min(_JUDGES_PICKS, len(general)))
        votes.append((general[picks], best.sigmoid().sqrt()))
    return votes


def _best(terms: Tensor, voters: Tensor, parents: Tensor, worth: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Add up the votes of each pair, and keep each term's best."""
    counts = (worth > 0) & (parents != terms[voters])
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
