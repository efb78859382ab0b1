"""Term lists and their taxonomies, as `workspace.taxonomies`.

workspace.taxonomies.add("glossary", "glossary.xlsx")
workspace.taxonomies.place(["laptop", "router"], into="glossary", corpus="tickets")
workspace.taxonomies.decide("glossary", "tickets", "accept", "laptop", "computer")
workspace.taxonomies.export("glossary", "tickets", "hierarchy.xlsx")

The calls that take names wait for their work. Those that take a `Taxonomy` serve the Taxonomy page, and do not wait.
A concept may be named by its id, its label, a synonym or a plural.
"""

from collections.abc import Sequence

import pandas as pd

from kindof.app.api import placements, terminal
from kindof.app.api.corpus_terms import corpus_terms
from kindof.app.api.term_lists import TermLists, Terms
from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.taxonomy.term_lists import TermList
from kindof.engine.taxonomy.verdicts import Action, Verdict
from kindof.engine.workspace import verdict_gold
from kindof.engine.workspace.taxonomies import Taxonomy
from kindof.jobs.plans import taxonomy as taxonomy_jobs


class Taxonomies(TermLists):
    def characteristic_terms(self, corpus: str, size: int = 200) -> list[str]:
        """Find terms to start a list from, for someone who has no glossary.

        Args:
            corpus: The corpus's name.
            size: How many terms to give at most.

        Returns:
            The nouns and noun phrases that set the corpus apart from everyday English, the most telling first.
        """
        corpus_id = self._library.resolve("corpora", corpus)
        return list(characteristic_terms(self._library.corpus(corpus_id), size))

    def proposals(
        self, name: str, corpus: str | None = None, *, anywhere: bool = False, wordnet: bool = True
    ) -> pd.DataFrame:
        """Propose a parent for each term of a list that has no place, in keeping with the verdicts so far.

        Args:
            name: The list's name.
            corpus: The name of a corpus that gives evidence.
            anywhere: Whether a parent may be any term of the corpus.
            wordnet: Whether proposals may draw on WordNet.

        Returns:
            A row for each concept, those that wait first: `term`, `parent`, `path`, `status`, the `confidence` in a
            proposed parent, `id`, `parent_id`, `same_as` and `same_as_id` for a term that is another concept or seems
            to be, and `alternatives`, the labels of its five best parents. `attrs["notes"]` says what they lacked.
        """
        return placements.of_list(self._hierarchy(name, corpus, anywhere, wordnet))

    def place(
        self, terms: Terms, into: str, corpus: str | None = None, *, anywhere: bool = False, wordnet: bool = True
    ) -> pd.DataFrame:
        """Add the terms that a list lacks to its queue, as one step to undo, and propose a parent for each.

        Args:
            terms: A file, strings, or what `read` returned. Definitions, synonyms and other columns are kept.
            into: The list's name.
            corpus, anywhere, wordnet: As for `proposals`.

        Returns:
            A row for each of the terms, as for `proposals`. One that the list has already is not added, and has the
            status "already there". So has one that only seems to be there, but that waits in the queue.
        """
        taxonomy = self._open(into, corpus, wordnet)
        contents = self.read(terms)
        arrivals = taxonomy.add_terms(contents.concepts.values(), contents.other_cells)
        with terminal.reporting(into, self._progress) as report:
            taxonomy.gather(report, only=[arrival.id for arrival in arrivals])
        rows = placements.of_arrivals(taxonomy.hierarchy(anywhere), arrivals)
        if contents.links:
            rows.attrs["notes"].append(f"The terms' own parents were not used: each is placed in {into} afresh.")
        return rows

    def decide(
        self, name: str, corpus: str | None, action: Action, term: str, other: str = "", *, instead_of: str = ""
    ) -> None:
        """Give a verdict on a term.

        Args:
            name: The list's name.
            corpus: The name of a corpus, which spells a new parent that is typed in lower case; or None.
            action: "accept", "reject" or "unreject" a parent; "move" to one; "same" as another term; "top" level; or
                "reopen". A parent that the list lacks joins its queue.
            term: The term.
            other: The parent, or the term that it is the same as.
            instead_of: For "move", the parent that is replaced. By default all are.
        """
        self._open(name, corpus).give([Verdict(action, term, other, instead_of=instead_of)])

    def add_term(
        self, name: str, term: str, *, parent: str = "", definition: str = "", synonyms: Sequence[str] = ()
    ) -> None:
        """Add a concept by hand, or bring back one that was dropped.

        Args:
            name: The list's name.
            term: Its label.
            parent: A concept of the list. Without one, the term waits in the queue.
            definition: Its definition.
            synonyms: Its other names.
        """
        taxonomy = self._open(name, None)
        parent_id = taxonomy.concept_id(parent) if parent else ""
        names = [synonyms] if isinstance(synonyms, str) else synonyms
        taxonomy.give([Verdict("add", term, parent_id, definition=definition, synonyms=names)])

    def rename_term(self, name: str, term: str, label: str) -> None:
        """Give a concept another label. It keeps its id, its links and its verdicts.

        Args:
            name: The list's name.
            term: The concept.
            label: Its new label.
        """
        self._open(name, None).give([Verdict("rename", term, label)])

    def drop_term(self, name: str, term: str) -> None:
        """Take a concept off a list. Its children move up to its parents.

        Args:
            name: The list's name.
            term: The concept.
        """
        self._open(name, None).give([Verdict("drop", term)])

    def rejections(self, name: str) -> pd.DataFrame:
        """List the rejected parents. `decide` with "unreject" takes one back.

        Args:
            name: The list's name.

        Returns:
            A row for each, with `term`, `parent`, `id` and `parent_id`.
        """
        hierarchy = self._open(name, None).hierarchy()
        rows = [(*map(hierarchy.label, pair), *pair) for pair in hierarchy.rejections()]
        return pd.DataFrame(rows, columns=["term", "parent", "id", "parent_id"])

    def undo(self, name: str) -> None:
        """Take back the latest verdict, or all those that were given with it.

        Args:
            name: The list's name.
        """
        self._open(name, None).undo()

    def learn(self, name: str, corpus: str) -> str:
        """Make the verdicts the corpus's gold set, tune α on it and retrain Learned.

        Args:
            name: The list's name.
            corpus: The corpus's name.

        Returns:
            The gold set's name.
        """
        taxonomy = self._open(name, corpus)
        self._workspace.carry_out(taxonomy_jobs.learn(taxonomy))
        return verdict_gold.gold_name(self._library, taxonomy.list_id)

    def choose(self, corpus_id: str | None, wanted: str = "") -> Taxonomy | None:
        """Choose the taxonomy to show.

        Args:
            corpus_id: The corpus that gives evidence, if there is one.
            wanted: The id of any version of a list. If the workspace lacks that list, the newest takes its place.

        Returns:
            The list's taxonomy, or None if there is no list.
        """
        list_ids = list(self._library.names("lists").values())
        if not list_ids:
            return None
        wanted = self.current_id(wanted)
        list_id = wanted if wanted in list_ids else list_ids[-1]
        return Taxonomy(self._library, list_id, corpus_id)

    def current_id(self, list_id: str) -> str:
        """Follow a list to its newest version.

        Args:
            list_id: The id of any version of a list.

        Returns:
            The id of the version that now has the list's name. An unknown id comes back as it is.
        """
        return self._library.current_list_id(list_id)

    def term_list(self, taxonomy: Taxonomy) -> TermList:
        """Load the list that a taxonomy is made from.

        Args:
            taxonomy: What `choose` returned.

        Returns:
            The list as it was added, without the parents that verdicts have brought in.
        """
        return self._library.term_list(taxonomy.list_id)

    def start_proposals(self, taxonomy: Taxonomy) -> None:
        """Start looking up the terms that have no proposal yet.

        Args:
            taxonomy: What `choose` returned.
        """
        self._workspace.start(taxonomy_jobs.look_up(taxonomy))

    def start_learning(self, taxonomy: Taxonomy) -> None:
        """Start what `learn` does.

        Args:
            taxonomy: What `choose` returned.
        """
        self._workspace.start(taxonomy_jobs.learn(taxonomy).jobs)

    def missing_terms(self, taxonomy: Taxonomy, top: int | None, defined: bool, sentences: bool) -> pd.DataFrame:
        """Find the terms of a taxonomy's corpus that its list lacks.

        Args:
            taxonomy: What `choose` returned for a corpus.
            top, defined, sentences: As for `Workspace.terms_of`.

        Returns:
            The same rows as `Workspace.terms`.
        """
        return corpus_terms(taxonomy.needed_corpus(), top, defined, sentences, taxonomy.matcher().lacks)

    def add_missing(self, taxonomy: Taxonomy, terms: Sequence[str]) -> int:
        """Put terms of the corpus in the list's queue, with the corpus's definitions, as one step to undo.

        Args:
            taxonomy: What `choose` returned for a corpus.
            terms: Some of those that `missing_terms` gave.

        Returns:
            How many were new to the list.
        """
        definitions = definitions_of(taxonomy.needed_corpus())
        concepts = []
        for term in dict.fromkeys(terms):
            best = next(iter(definitions.of(term)), None)
            concepts.append(Concept(term, term, definition=best.text if best else ""))
        return sum(arrival.outcome == "added" for arrival in taxonomy.add_terms(concepts))

    def _open(self, name: str, corpus: str | None, wordnet: bool = True) -> Taxonomy:
        list_id = self._library.resolve("lists", name)
        corpus_id = None if corpus is None else self._library.resolve("corpora", corpus)
        return Taxonomy(self._library, list_id, corpus_id, wordnet)

    def _hierarchy(self, name: str, corpus: str | None, anywhere: bool, wordnet: bool = True) -> Hierarchy:
        """The hierarchy, once every term that waits has been looked up."""
        taxonomy = self._open(name, corpus, wordnet)
        with terminal.reporting(name, self._progress) as report:
            taxonomy.gather(report)
        return taxonomy.hierarchy(anywhere)
