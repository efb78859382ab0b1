"""Opens a list's hierarchy, with or without a corpus, keeping what does not change from one verdict to the next."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError
from kindof.engine.progress import Report
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy import additions, changes
from kindof.engine.taxonomy.additions import Arrival
from kindof.engine.taxonomy.decisions import Decisions
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.taxonomy.journal import Journal
from kindof.engine.taxonomy.matching import Matcher, NameIndex
from kindof.engine.taxonomy.naming import Naming
from kindof.engine.taxonomy.term_lists import TermList
from kindof.engine.taxonomy.verdicts import Batch, Origin
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.proposals import Proposals

_OPENING = threading.Lock()  # visitors who open a list together share its journal and its index


@dataclass(frozen=True)
class Taxonomy:
    library: Library
    list_id: str
    corpus_id: str | None
    wordnet: bool = True  # whether proposals may draw on WordNet

    @property
    def name(self) -> str:
        return self.library.name_of("lists", self.list_id)

    def hierarchy(self, anywhere: bool = False) -> Hierarchy:
        """The links that stand, and the proposals gathered so far. With `anywhere`, a parent need not be listed."""
        decisions = self.decisions()
        proposer = self._proposals().proposer()
        return Hierarchy(decisions, self.matcher(decisions), self._corpus(), proposer, anywhere)

    def decisions(self) -> Decisions:
        return self._kept().journal.read(self.library.catalog)

    def matcher(self, decisions: Decisions | None = None) -> Matcher:
        """Finds the list's concepts by name."""
        return Matcher(self._kept().index, decisions or self.decisions(), self._corpus())

    def known_as(self, decisions: Decisions, *typed: str) -> list[str]:
        """For each typed name, the id of a concept that has it, or else the id that it would get."""
        naming = self._naming(decisions)
        matcher = self.matcher(decisions)
        return [next(iter(matcher.named(name)), None) or naming.id_of(name) for name in typed]

    def concept_id(self, typed: str) -> str:
        """The id of the one concept with this name, or a KindofError that says what may have been meant."""
        return self._naming(self.decisions()).existing_id(typed)

    def needed_corpus(self) -> Corpus:
        corpus = self._corpus()
        if corpus is None:
            raise KindofError("That needs a corpus. Add one first.")
        return corpus

    def give(self, batch: Batch, origin: Origin | None = None) -> None:
        """Store verdicts as one step. They may name a concept by its id, its label, a synonym or a plural."""
        origin = origin or Origin()
        decisions = self.decisions()
        if origin.id in decisions.revisions:  # its names may mean something else by now
            return
        naming = self._naming(decisions)
        resolved = [on_ids for verdict in batch for on_ids in naming.resolve(verdict)]
        self._kept().journal.give(self.library.catalog, resolved, origin)

    def add_terms(
        self, concepts: Iterable[Concept], cells_of: Callable[[str], Mapping[str, str]] = lambda _: {}
    ) -> list[Arrival]:
        """Put the concepts that the list lacks in its queue, as one step. `cells_of` gives their other columns."""
        decisions = self.decisions()
        matcher = self.matcher(decisions)
        arrivals, batch = additions.sort_out(concepts, cells_of, decisions, matcher, self._naming(decisions))
        if batch:
            self._kept().journal.give(self.library.catalog, batch, Origin())
        return arrivals

    def undo(self, batch_id: str = "", author: str = "") -> None:
        """Take back the latest step. Given its id, it takes back no other."""
        self._kept().journal.undo(self.library.catalog, batch_id, author)

    def wanted(self) -> tuple[dict[str, str], list[str]]:
        """The ids of what proposals come from, and the waiting terms that have not been looked up."""
        proposals = self._proposals()
        return proposals.inputs(), list(filterfalse(proposals.covered().__contains__, self.decisions().waiting))

    def gather(self, report: Report, only: Sequence[str] | None = None) -> None:
        """Look up the waiting terms that have no proposals yet, or `only` some of them."""
        asked: set[str] = set()
        while True:  # verdicts may add terms meanwhile
            wanted = set(self.wanted()[1]) - asked
            decisions = self.decisions()
            terms = [term for term in dict.fromkeys(decisions.waiting if only is None else only) if term in wanted]
            if not terms:
                return
            concepts = [changes.standing(decisions, term) for term in decisions.all_ids() if term not in decisions.same]
            self._proposals().gather(concepts, [term for term in terms if term in decisions.waiting], report)
            asked.update(terms)

    def _proposals(self) -> Proposals:
        return Proposals(self.library, self.list_id, self.corpus_id, self.wordnet)

    def _corpus(self) -> Corpus | None:
        return self.library.corpus(self.corpus_id) if self.corpus_id else None

    def _naming(self, decisions: Decisions) -> Naming:
        matcher = self.matcher(decisions)
        return Naming(Hierarchy(decisions, matcher, self._corpus(), None, anywhere=False), matcher)

    def _kept(self) -> "_Kept":
        listed = self.library.term_list(self.list_id)
        with _OPENING:
            return _keep(listed)


@dataclass(frozen=True)
class _Kept:
    journal: Journal
    index: NameIndex


@lru_cache(4)
def _keep(listed: TermList) -> _Kept:
    return _Kept(Journal(listed), NameIndex(listed))
