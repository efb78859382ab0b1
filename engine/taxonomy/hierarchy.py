"""A list's hierarchy as it stands: the links that were accepted, and a proposal for every other term."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.term_lists import TermList
from kindof.engine.taxonomy import ranker
from kindof.engine.taxonomy.features import ListFeatures
from kindof.engine.taxonomy.verdicts import Decisions, ancestors

Status = Literal["accepted", "top level", "same as", "unreviewed"]
OPTIONS = 5  # candidates kept for each term
_DOUBT = 0.1  # the votes' worth of the chance that a parent is none of those voted for


@dataclass(frozen=True)
class Placement:
    term: str
    status: Status
    parents: tuple[str, ...] = ()  # without those that others imply; for "same as", the preferred term
    confidence: float | None = None  # of an unreviewed parent


class Hierarchy:
    """Terms that `features` lacks are still being looked up, and have no proposal."""

    def __init__(
        self, listed: TermList, corpus: Corpus, decisions: Decisions, features: ListFeatures | None, anywhere: bool
    ):
        self.listed, self.corpus, self.decisions = listed, corpus, decisions
        self._features, self._anywhere = features, anywhere
        self.terms = terms_of(listed, decisions)
        self._rows = {term: row for row, term in enumerate(features.terms if features else ())}
        self._accepted = decisions.links()
        self._options = self._rank(features) if features else {}
        proposed = self._propose()
        self.placements = {term: self._place(term, proposed.get(term)) for term in self.terms}

    @property
    def placed(self) -> int:
        return sum(one.status != "unreviewed" for one in self.placements.values())

    @cached_property
    def queue(self) -> list[Placement]:
        """What is still to review, the most confident first."""
        waiting = (one for one in self.placements.values() if one.status == "unreviewed")
        return sorted(waiting, key=lambda one: -(one.confidence or 0))

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """By first parent, which makes it a tree. The roots are under "", proposed new parents among them."""
        found: dict[str, list[str]] = {"": []}
        for one in self.placements.values():
            if one.status != "same as":
                found.setdefault(one.parents[0] if one.parents else "", []).append(one.term)
        found[""] += [parent for parent in found if parent and parent not in self.placements]
        return {parent: sorted(terms) for parent, terms in found.items()}

    @cached_property
    def synonyms(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for term in self.decisions.same:
            found.setdefault(self.decisions.preferred(term), []).append(term)
        return found

    def placement(self, term: str) -> Placement:
        """A proposed parent that the list lacks is an unreviewed root."""
        return self.placements.get(term, Placement(term, "unreviewed"))

    def options(self, term: str) -> list[tuple[str, float]]:
        """The term's proposal, then its next best parents that would make no cycle with the accepted links."""
        rest = (one for one in self._options.get(term, ()) if term not in ancestors(self._accepted, one[0]))
        return sorted(rest, key=lambda one: one[0] not in self.placements[term].parents)[:OPTIONS]

    def path(self, term: str) -> list[Placement]:
        """From the top down to the term, by first parents."""
        found = self.placement(self.decisions.preferred(term))
        steps = [found]
        while found.parents:
            steps.append(found := self.placement(found.parents[0]))
        return steps[::-1]

    def label(self, term: str) -> str:
        return self.listed.written.get(term) or self.decisions.spellings.get(term) or self.corpus.spelling(term)

    def count(self, term: str) -> int | None:
        return self._features.counts[self._rows[term]] if self._features and term in self._rows else None

    def backers(self, term: str, parent: str) -> dict[str, int]:
        """The methods that vote for the parent, with its rank among their answers."""
        cast, lemma = (
            self._features.cast[self._rows[term]] if self._features and term in self._rows else {},
            self.corpus.lemma(parent),
        )
        return {
            name: 1 + sum(v > votes[lemma] for v in votes.values()) for name, votes in cast.items() if lemma in votes
        }

    def _rank(self, features: ListFeatures) -> dict[str, list[tuple[str, float]]]:
        chances = ranker.chances(features, self._judgements(features.size))
        best = np.argpartition(-chances[:, :-1], min(4 * OPTIONS, features.size - 1), axis=1)[:, : 4 * OPTIONS]
        first_form = {self.corpus.lemma(term): term for term in reversed(self.terms)}  # "dog" and "dogs" are one parent
        as_parent = [self.decisions.preferred(first_form[self.corpus.lemma(term)]) for term in features.terms]
        refused = {(term, self.decisions.preferred(parent)) for term, parent in self.decisions.rejected}
        refused.update(zip(features.terms, as_parent, strict=True), zip(features.terms, features.terms, strict=True))
        lemmas, found = set(first_form), {}
        for row, term in enumerate(features.terms):
            if self.decisions.is_placed(term) or term in self._accepted:
                continue
            options: dict[str, float] = dict(self._unlisted(features, row, lemmas, chances[row]))
            for column, chance in zip(best[row].tolist(), chances[row, best[row]].tolist(), strict=True):
                options[as_parent[column]] = options.get(as_parent[column], 0) + chance
            kept = (one for one in options.items() if one[1] > 0 and (term, one[0]) not in refused)
            found[term] = sorted(kept, key=lambda one: (-one[1], one[0]))
        return found

    def _unlisted(
        self, features: ListFeatures, row: int, listed: set[str], chances: Floats
    ) -> Iterator[tuple[str, float]]:
        """They share the chance that no listed term is the parent, by their votes."""
        if self._anywhere:
            span = slice(*features.blended.indptr[row : row + 2])
            votes, columns = features.blended.data[span], features.blended.indices[span]
            best = [
                place for place in np.argsort(-votes)[: 3 * OPTIONS] if features.names[columns[place]] not in listed
            ]
            total = float((votes[best] ** 2).sum()) + _DOUBT
            yield from (
                (features.names[columns[place]], float(chances[-1] * votes[place] ** 2 / total)) for place in best
            )

    def _judgements(self, size: int) -> ranker.Judgements:
        right, wrong = np.zeros((2, size, size + 1), bool)
        for term, parents in self._accepted.items():
            if term in self._rows:
                direct = self._direct(parents, self._accepted)
                right[self._rows[term], [self._rows[one] for one in direct if one in self._rows]] = True
        right[[self._rows[term] for term in self.decisions.top if term in self._rows], -1] = True
        for term, parent in self.decisions.rejected:
            if term in self._rows and parent in self._rows:
                wrong[self._rows[term], self._rows[parent]] = True
        return ranker.Judgements(right, wrong & ~right)

    def _propose(self) -> dict[str, tuple[str, float]]:
        """Links are taken in order of their chances, skipping any that would close a cycle."""
        links, proposed = dict(self._accepted), {}
        offers = sorted(
            (-chance, term, parent) for term, options in self._options.items() for parent, chance in options
        )
        for doubt, term, parent in offers:
            if term not in proposed and term not in ancestors(links, parent):
                links[term], proposed[term] = [parent], (parent, -doubt)
        return proposed

    def _place(self, term: str, proposal: tuple[str, float] | None) -> Placement:
        if term in self.decisions.same:
            return Placement(term, "same as", (self.decisions.preferred(term),))
        if term in self._accepted:  # only what was accepted may hide an accepted link
            return Placement(term, "accepted", self._direct(self._accepted[term], self._accepted))
        if term in self.decisions.top:
            return Placement(term, "top level")
        return Placement(term, "unreviewed", proposal[:1], proposal[1]) if proposal else Placement(term, "unreviewed")

    @staticmethod
    def _direct(parents: list[str], links: dict[str, list[str]]) -> tuple[str, ...]:
        implied = {one for parent in parents for one in ancestors(links, parent)} if len(parents) > 1 else ()
        return tuple(parent for parent in parents if parent not in implied)


def terms_of(listed: TermList, decisions: Decisions) -> list[str]:
    """The list's terms, then those that verdicts have added."""
    return list(dict.fromkeys([*listed.written, *decisions.mentioned()]))
