"""The possible parents of each term, from its stored shortlist and the verdicts so far.

A term tends to have the parent that its reviewed neighbours have, or that many reviewed terms have. How far that holds
differs from list to list, so its weights are fitted to the latest verdicts, which takes milliseconds.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats, softmax
from kindof.engine.taxonomy.placement import reasons
from kindof.engine.taxonomy.placement.shortlist_store import Shortlist

LEAST_CHANCE = 0.15  # a term whose best parent is less likely is left unplaced

_NONE = ""  # stands for "no concept on the list"
_UNLISTED_CHANCE = 0.002  # of a parent that the shortlist lacks
_LATEST = 200  # verdicts, which the weights are fitted to
_COMMONEST = 4  # of their parents, which are weighed for every term
# The weights of: the stored log chance, the neighbours' parents, a parent's share of the verdicts, and "none".
_START = np.array([1.0, 0.5, 0.0, 0.0])
_STIFFNESS = np.array([5.0, 3.0, 1.0, 200.0])  # how hard each is pulled back to its start, in verdicts' worth
_LEAST_KEPT = 0.75  # of the first weight, by each verdict
_LEAST_WEIGHT = 0.1  # below 0, the first would put the least likely parents first


class Option(NamedTuple):
    parent: str  # a concept's id, or else the name of a group that the list lacks
    chance: float
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reviewed:
    """What the analyst has decided. Imported links are not among it, since the shortlists know them."""

    parents: Mapping[str, Sequence[str]]  # by id, in the order of the verdicts; empty for the top level
    rejected: Collection[tuple[str, str]]  # (id, parent)
    resolve: Callable[[str], str | None]  # an id or a group's name -> what stands for it now; None if it was dropped


class _Weighed(NamedTuple):
    parents: list[str]  # the last is _NONE
    features: list[tuple[float, float, float, float]]
    bits: list[int]


class _Learnt(NamedTuple):
    uses: Counter[str]  # of each parent, in the latest verdicts
    commonest: list[str]
    weights: Floats


class Proposer:
    def __init__(self, shortlists: Sequence[Shortlist], notes: Sequence[str] = ()) -> None:
        self.shortlists = {shortlist.term: shortlist for shortlist in shortlists}
        self.terms = sorted(self.shortlists, key=lambda term: -_confidence(self.shortlists[term]))
        self.notes = list(notes)
        self._last: tuple[Reviewed, bool, _Learnt] | None = None

    def count(self, term: str) -> int | None:
        """How often the corpus has the term. None without a corpus, or a shortlist."""
        shortlist = self.shortlists.get(term)
        return int(shortlist.occurrences) if shortlist and shortlist.occurrences >= 0 else None

    def options(self, terms: Sequence[str], reviewed: Reviewed, anywhere: bool) -> dict[str, list[Option]]:
        """For each term that has a shortlist, the likeliest first. With `anywhere`, a group may have one term."""
        uses, commonest, weights = self._learnt(reviewed, anywhere)
        covered = [term for term in terms if term in self.shortlists]
        weighed = [_weigh(self.shortlists[term], reviewed, uses, commonest, anywhere) for term in covered]
        features, is_real = _padded(weighed)
        all_chances = softmax(np.where(is_real, features @ weights, -np.inf)).tolist()
        options = {}
        for term, found, chances in zip(covered, weighed, all_chances, strict=True):
            listed = zip(found.parents[:-1], chances, map(reasons.in_words, found.bits), strict=False)
            options[term] = sorted(map(Option._make, listed), key=lambda option: (-option.chance, option.parent))
        return options

    def _learnt(self, reviewed: Reviewed, anywhere: bool) -> _Learnt:
        """One draw of a page asks several times about the same verdicts."""
        last = self._last
        if last and last[0] is reviewed and last[1] == anywhere:
            return last[2]
        latest = [term for term in islice(reversed(list(reviewed.parents)), _LATEST) if term in self.shortlists]
        uses = Counter(parent for term in latest for parent in reviewed.parents[term])
        commonest = [parent for parent, _ in uses.most_common(_COMMONEST)]
        weighed = [_weigh(self.shortlists[term], reviewed, uses, commonest, anywhere) for term in latest]
        weights = _fit(weighed, [reviewed.parents[term] for term in latest]) if latest else _START

        learnt = _Learnt(uses, commonest, weights)
        self._last = (reviewed, anywhere, learnt)
        return learnt


def _stored_chances(shortlist: Shortlist, anywhere: bool) -> list[tuple[str, float, int]]:
    """Each parent with its chance and its reasons' bits. Groups share the chance that the parent is not listed."""
    found = list(zip(shortlist.parents, map(float, shortlist.chances), map(int, shortlist.reasons), strict=True))
    left = float(shortlist.unlisted)
    for name, chance in zip(shortlist.groups, shortlist.group_chances, strict=True):
        if anywhere or name == shortlist.group:
            found.append((name, left * chance, 0))
            left *= 1 - chance
    return found


def _confidence(shortlist: Shortlist) -> float:
    return max((chance for _, chance, _ in _stored_chances(shortlist, anywhere=False)), default=0)


def _weigh(
    shortlist: Shortlist, reviewed: Reviewed, uses: Counter[str], commonest: list[str], anywhere: bool
) -> _Weighed:
    """The term's own verdict is left out, so that weights fitted on reviewed terms hold for the others."""
    term = shortlist.term
    own_parents = reviewed.parents.get(term, ())
    chances: dict[str | None, float] = {}
    bits: dict[str | None, int] = {}
    for stored, chance, stored_bits in _stored_chances(shortlist, anywhere):
        parent = reviewed.resolve(stored)
        chances[parent] = chances.get(parent, 0) + chance
        bits[parent] = bits.get(parent, 0) | stored_bits
    none_chance = max(1 - sum(chances.values()), _UNLISTED_CHANCE)

    votes: dict[str, float] = {}
    for neighbour, nearness in zip(shortlist.neighbours, shortlist.nearness, strict=True):
        for voted in reviewed.parents.get(neighbour, ()):
            votes[voted] = votes.get(voted, 0) + nearness
    for voted in (*votes, *commonest):
        chances.setdefault(voted, 0)

    weighed = _Weighed([], [], [])
    for parent, chance in chances.items():
        if parent is not None and parent != term and (term, parent) not in reviewed.rejected:
            vote = votes.get(parent, 0)
            share = (uses[parent] - (parent in own_parents)) / (uses.total() + 10)
            weighed.parents.append(parent)
            weighed.features.append((math.log(chance + _UNLISTED_CHANCE / 10), vote**0.5, share**0.5, 0))
            weighed.bits.append(bits.get(parent, 0) | reasons.SIMILAR_TERMS * (vote > 0))
    weighed.parents.append(_NONE)
    weighed.features.append((math.log(none_chance), 0, 0, 1))
    return weighed


def _padded(weighed: Sequence[_Weighed]) -> tuple[Floats, Floats]:
    """The features as (terms, options, features), and which options are no padding."""
    longest = max((len(found.parents) for found in weighed), default=1)
    features = np.zeros((len(weighed), longest, len(_START)))
    is_real = np.zeros((len(weighed), longest))
    for row, found in enumerate(weighed):
        features[row, : len(found.parents)] = found.features
        is_real[row, : len(found.parents)] = 1
    return features, is_real


def _fit(weighed: Sequence[_Weighed], accepted: Sequence[Sequence[str]]) -> Floats:
    """The weights under which the accepted parents are likeliest, less a penalty for moving."""
    from scipy.optimize import minimize  # it is slow to import

    features, is_real = _padded(weighed)
    is_right = np.zeros(is_real.shape, bool)
    for row, (found, parents) in enumerate(zip(weighed, accepted, strict=True)):
        places = [place for place, parent in enumerate(found.parents) if parent in parents]
        is_right[row, places or len(found.parents) - 1] = True

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        scores = np.where(is_real, features @ weights, -np.inf)
        predicted = softmax(scores)
        target = softmax(np.where(is_right, scores, -np.inf))
        moved = weights - _START
        loss = _STIFFNESS @ moved**2 / 2 - np.log((predicted * is_right).sum(1)).sum()
        return loss, _STIFFNESS * moved + np.tensordot(predicted - target, features, 2)

    # Unbounded, one parent that a shortlist lacks would flatten all chances, and leave every term unplaced.
    least = max(_LEAST_KEPT ** len(weighed), _LEAST_WEIGHT)
    bounds = [(least, None), (None, None), (None, None), (None, None)]
    return np.asarray(minimize(loss_and_gradient, _START, jac=True, bounds=bounds).x)
