"""Proposes a place for the terms that wait: one parent each, without cycles, or the concept that a term already is.

Only the front of the queue is ranked after each verdict. Any other term is ranked when someone asks about it.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice

from kindof.engine.taxonomy.decisions import Decisions
from kindof.engine.taxonomy.matching import Matcher
from kindof.engine.taxonomy.placement.proposer import LEAST_CHANCE, Option, Proposer, Reviewed
from kindof.engine.taxonomy.verdicts import ancestors
from kindof.engine.text.tokens import normalise

WINDOW = 500  # terms at the front of the queue


class Proposed:
    """The proposals at one revision of the verdicts. One that has been made stays, so no two ever make a cycle."""

    def __init__(self, decisions: Decisions, matcher: Matcher, proposer: Proposer | None, anywhere: bool) -> None:
        self._decisions = decisions
        self._matcher = matcher
        self._proposer = proposer
        self._anywhere = anywhere
        self._options: dict[str, list[Option]] = {}
        self._resolved: dict[str, str | None] = {}
        self.chosen: dict[str, Option] = {}
        self.same_as: dict[str, tuple[str, ...]] = {}
        self.below: dict[str, list[str]] = {}  # the reverse of `chosen`

    @cached_property
    def window(self) -> list[str]:
        """The front of the queue, with its proposals made."""
        waiting = self._decisions.waiting
        surest_first = self._proposer.terms if self._proposer else ()
        window = dict.fromkeys(islice(filter(waiting.__contains__, surest_first), WINDOW))
        not_looked_up = (term for term in waiting if term not in window)
        terms = list(islice(chain(window, not_looked_up), WINDOW))
        self._propose(terms)
        return terms

    def include(self, terms: Iterable[str]) -> None:
        """Make proposals for those of the terms that wait, after the window's."""
        waiting = [term for term in dict.fromkeys(terms) if term in self._decisions.waiting]
        if waiting and self.window:
            self._propose([term for term in waiting if term not in self._options])

    def options(self, term: str) -> list[Option]:
        """The term's proposal, then its next best parents that would make no cycle with the links that stand."""
        self.include([term])
        decisions = self._decisions
        options = self._options.get(term, [])
        if decisions.has_children(term):
            options = [option for option in options if term not in decisions.ancestors(option.parent)]
        return sorted(options, key=lambda option: option != self.chosen.get(term))

    @property
    def terms(self) -> list[str]:
        """Those that have been ranked so far: at least the window."""
        return list(self._options) if self.window else []

    def _propose(self, terms: Sequence[str]) -> None:
        """Links are taken in order of their chances, skipping any that would close a cycle."""
        if not terms:
            return
        ranked = self._proposer.options(terms, self._reviewed, self._anywhere) if self._proposer else {}
        likeliest_first = []
        for term in terms:
            twins = self._matcher.twins(term)
            same_as = self._already_there(term, twins.ids)
            options = self._possible(term, ranked.get(term, ()), twins.ids if twins.is_sure else ())
            self._options[term] = options
            if same_as:
                self.same_as[term] = same_as
            else:
                likeliest_first += [(term, option) for option in options if option.chance >= LEAST_CHANCE]
        likeliest_first.sort(key=lambda pair: (-pair[1].chance, pair[0]))

        for term, option in likeliest_first:
            if term not in self.chosen and option.parent not in self.same_as and not self._is_above(term, option):
                self.chosen[term] = option
                self.below.setdefault(option.parent, []).append(term)

    def _possible(self, term: str, options: Iterable[Option], twins: Sequence[str]) -> list[Option]:
        """The options under their parents' present ids. What nobody has reviewed is no parent for an imported place."""
        decisions = self._decisions
        ruled_out = {term, *twins, *map(self._resolve, decisions.rejections.get(term, ()))}
        listed = decisions.listed.concepts.get(term)
        was_imported = listed is not None and (bool(listed.parents) or listed.is_top)

        possible = []
        for option in options:
            parent = self._resolve(option.parent)
            if parent is None or parent in ruled_out:
                continue
            is_unreviewed = parent in decisions.waiting or not decisions.has(parent)
            if not (was_imported and is_unreviewed):
                ruled_out.add(parent)
                possible.append(option if parent == option.parent else option._replace(parent=parent))
        return possible

    def _already_there(self, term: str, twins: Sequence[str]) -> tuple[str, ...]:
        decisions = self._decisions
        is_listed = term in decisions.listed.concepts
        if not twins or decisions.has_children(term) or (is_listed and decisions.listed.concepts[term].parents):
            return ()
        rejected = {decisions.preferred(other) for other in decisions.rejections.get(term, ())}
        others = dict.fromkeys(map(decisions.preferred, twins))
        return tuple(other for other in others if other not in rejected and self._comes_before(other, term))

    def _comes_before(self, other: str, term: str) -> bool:
        """Of two terms that both wait, only one is proposed as the same as the other."""
        decisions = self._decisions
        listed = decisions.listed.concepts
        if other not in decisions.waiting:
            return True
        if term in listed:  # the list has both, and so perhaps means both
            return False
        return other in listed or (-len(other), other) < (-len(term), term)

    def _is_above(self, term: str, option: Option) -> bool:
        if term not in self.below and not self._decisions.has_children(term):
            return False
        return term in ancestors(self._parents, option.parent)

    def _parents(self, term: str) -> Sequence[str]:
        return [self.chosen[term].parent] if term in self.chosen else self._decisions.parents_of(term)

    @cached_property
    def _reviewed(self) -> Reviewed:
        decisions = self._decisions
        placed = (term for term in decisions.placed if term in decisions.parents or term in decisions.top)
        parents = {term: decisions.parents.get(term, ()) for term in placed}
        return Reviewed(parents, decisions.rejected, self._resolve)

    def _resolve(self, name: str) -> str | None:
        """What stands for an id or a group's name now. A group that the list has under any name is that concept."""
        if name not in self._resolved:
            self._resolved[name] = self._standing_for(name)
        return self._resolved[name]

    def _standing_for(self, name: str) -> str | None:
        decisions = self._decisions
        if decisions.has(name):
            return decisions.preferred(name)
        if name in decisions.dropped or name != normalise(decisions.label(name)):  # the id of a concept that is gone
            return None
        return decisions.preferred(next(iter(self._matcher.named(name)), name))
