"""A list's hierarchy as it stands: the links that were accepted, and a proposal for every other term."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.taxonomy import proposals
from kindof.engine.taxonomy.features import ListFeatures
from kindof.engine.taxonomy.proposals import Option
from kindof.engine.taxonomy.term_lists import TermList
from kindof.engine.taxonomy.verdicts import Decisions, ancestors, direct_parents

Status = Literal["accepted", "top level", "same as", "unreviewed"]
OPTIONS = 5  # possible parents offered for each term
_ROOT = ""


@dataclass(frozen=True)
class Placement:
    term: str
    status: Status
    parents: tuple[str, ...] = ()  # without any that another of them implies; for "same as", the preferred term
    confidence: float | None = None  # the chance that an unreviewed parent is right


class Hierarchy:
    """Where each term stands at one revision of the verdicts. `placements` has every term of `terms`."""

    def __init__(
        self, listed: TermList, corpus: Corpus, decisions: Decisions, features: ListFeatures | None, anywhere: bool
    ) -> None:
        """Terms that `features` lacks are still being looked up, and get no proposal.

        With `anywhere`, a proposed parent need not be on the list.
        """
        self.listed = listed
        self.corpus = corpus
        self.decisions = decisions
        self.terms = terms_of(listed, decisions)
        self._features = features
        self._accepted = decisions.links()

        self._options = proposals.rank_options(features, corpus, self.terms, decisions, anywhere) if features else {}
        proposed = proposals.choose(self._options, self._accepted)
        self.placements = {term: self._place(term, proposed.get(term)) for term in self.terms}

    @property
    def placed(self) -> int:
        """How many terms have been reviewed."""
        return sum(placement.status != "unreviewed" for placement in self.placements.values())

    @cached_property
    def queue(self) -> list[Placement]:
        """The terms that are still to review, the most confident first."""
        unreviewed = [placement for placement in self.placements.values() if placement.status == "unreviewed"]
        return sorted(unreviewed, key=lambda placement: -(placement.confidence or 0))

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The terms under each parent. Only a term's first parent counts, which makes this a tree.

        The roots are under "". A proposed parent that the list lacks is a root too.
        """
        children: dict[str, list[str]] = {_ROOT: []}
        for placement in self.placements.values():
            if placement.status != "same as":
                parent = placement.parents[0] if placement.parents else _ROOT
                children.setdefault(parent, []).append(placement.term)

        unlisted_parents = [parent for parent in children if parent != _ROOT and parent not in self.placements]
        children[_ROOT] += unlisted_parents
        return {parent: sorted(terms) for parent, terms in children.items()}

    @cached_property
    def synonyms(self) -> dict[str, list[str]]:
        """The synonyms of each preferred term that has any."""
        synonyms: dict[str, list[str]] = {}
        for term in self.decisions.same:
            synonyms.setdefault(self.decisions.preferred(term), []).append(term)
        return synonyms

    def placement(self, term: str) -> Placement:
        """Where the term stands. A proposed parent that the list lacks is an unreviewed root."""
        return self.placements.get(term, Placement(term, "unreviewed"))

    def options(self, term: str) -> list[Option]:
        """The term's proposal, then its next best parents that would make no cycle with the accepted links."""
        ranked = self._options.get(term, [])
        possible = [option for option in ranked if term not in ancestors(self._accepted, option.parent)]
        proposed = self.placement(term).parents
        proposal_first = sorted(possible, key=lambda option: option.parent not in proposed)
        return proposal_first[:OPTIONS]

    def path(self, term: str) -> list[Placement]:
        """The placements from the top down to the term, by first parents."""
        step = self.placement(self.decisions.preferred(term))
        upwards = [step]
        while step.parents:
            step = self.placement(step.parents[0])
            upwards.append(step)
        return upwards[::-1]

    def label(self, term: str) -> str:
        """The term as the list writes it, else as the analyst typed it, else as the corpus spells it."""
        return self.listed.written.get(term) or self.decisions.spellings.get(term) or self.corpus.spelling(term)

    def count(self, term: str) -> int | None:
        """How often the corpus has the term. None while the term is still being looked up."""
        if not self._features or term not in self._features.rows:
            return None
        return self._features.counts[self._features.rows[term]]

    def voter_ranks(self, term: str, parent: str) -> dict[str, int]:
        """The methods that vote for the parent, each with the parent's rank among its answers."""
        if not self._features or term not in self._features.rows:
            return {}
        votes_by_method = self._features.votes[self._features.rows[term]]
        lemma = self.corpus.lemma(parent)

        ranks = {}
        for method, votes in votes_by_method.items():
            if lemma in votes:
                ranks[method] = 1 + sum(vote > votes[lemma] for vote in votes.values())
        return ranks

    def _place(self, term: str, proposal: Option | None) -> Placement:
        if term in self.decisions.same:
            return Placement(term, "same as", (self.decisions.preferred(term),))
        if term in self._accepted:
            # Only accepted links may hide an accepted parent. A proposal that implies it may yet be rejected.
            return Placement(term, "accepted", direct_parents(self._accepted, term))
        if term in self.decisions.top:
            return Placement(term, "top level")
        if proposal:
            return Placement(term, "unreviewed", (proposal.parent,), proposal.chance)
        return Placement(term, "unreviewed")


def terms_of(listed: TermList, decisions: Decisions) -> list[str]:
    """The list's terms, then the terms that verdicts have added."""
    return list(dict.fromkeys([*listed.written, *decisions.mentioned()]))
