"""Term lists and their taxonomies, as `workspace.taxonomies`.

workspace.taxonomies.add("glossary", "glossary.xlsx")
workspace.taxonomies.decide("glossary", "tickets", "accept", "laptop", "computer")
workspace.taxonomies.export("glossary", "tickets", "hierarchy.xlsx")

The calls that take names wait for their work. Those that take a `Taxonomy` serve the Taxonomy page, and do not wait.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kindof.app.api import frames, terminal
from kindof.app.api.base import File, WorkspaceBase
from kindof.app.api.data import table_choices
from kindof.app.api.data.table_choices import Columns
from kindof.app.export import tables
from kindof.app.export import taxonomy as taxonomy_files
from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.datasets.term_files import TermTable, read_term_table
from kindof.engine.datasets.term_lists import TermList, as_table, check_list, import_list
from kindof.engine.reading.roles import TERMS
from kindof.engine.store.artifacts import Facts
from kindof.engine.taxonomy import verdicts
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.workspace import verdict_gold
from kindof.engine.workspace.names import MAX_NAME_LENGTH
from kindof.engine.workspace.taxonomies import Taxonomy
from kindof.jobs.plans import taxonomy as taxonomy_jobs

Terms = File | Sequence[str] | TermTable
_ID_SUFFIX_LENGTH = 13  # a hyphen and an id


class Taxonomies:
    def __init__(self, workspace: WorkspaceBase, progress: bool) -> None:
        self._workspace = workspace
        self._library = workspace.library
        self._progress = progress

    def read(
        self,
        terms: Terms,
        *,
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Columns = (),
        header: int | None = None,
    ) -> TermTable:
        """Read terms as `add` would, without keeping them.

        Args:
            terms, encoding, sheet, columns, header: As for `add`.

        Returns:
            The rows, and which column holds the terms.
        """
        if isinstance(terms, TermTable):
            table = terms
        elif isinstance(terms, str | os.PathLike):
            table = read_term_table(Path(terms), encoding, sheet, table_choices.of_table(TERMS, columns, header))
        else:
            table = as_table(frames.as_terms(terms))
        check_list(table)
        return table

    def add(
        self,
        name: str,
        terms: Terms,
        *,
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Columns = (),
        header: int | None = None,
    ) -> Facts:
        """Add a term list.

        Args:
            name: What to call it.
            terms: A file, whose other columns are kept; a list of strings, in which None and NaN are rows without a
                term; or what `read` returned.
            encoding: Of a file without a byte order mark.
            sheet: Of a workbook.
            columns: The headings of the roles "term", "id", "definition", "parent", "synonyms" and "ignore", as in
                {"term": "Label"}. By default known headings decide.
            header: The line of a table's header, or 0 if it has none. By default it is found.

        Returns:
            The number of `terms`, the table's `headings`, which `column` holds the terms, and under `tables`, how a
            file was read, as for `Workspace.add_corpus`.
        """
        table = self.read(terms, encoding=encoding, sheet=sheet, columns=columns, header=header)
        term_list = self._library.register("lists", name, lambda: import_list(self._library.store, table))
        return {**term_list.facts, "tables": [table.reading] if table.reading else []}

    def name_for(
        self,
        file: File,
        *,
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Columns = (),
        header: int | None = None,
    ) -> str:
        """Find the list that has a file's content. If there is none, add it under the file's own name.

        Args:
            file: A table or a text file of terms.
            encoding, sheet, columns, header: As for `add`.

        Returns:
            The list's name.
        """
        return self.keep(self.read(file, encoding=encoding, sheet=sheet, columns=columns, header=header), file)

    def keep(self, table: TermTable, file: File) -> str:
        """As `name_for`, for a file that is read already.

        Args:
            table: What `read` returned.
            file: The file that it read.

        Returns:
            The list's name.
        """
        term_list = import_list(self._library.store, table)
        id_by_name = self._library.names("lists")
        if term_list.id not in id_by_name.values():
            name = Path(file).stem.strip()[: MAX_NAME_LENGTH - _ID_SUFFIX_LENGTH]
            if name in id_by_name:
                name = f"{name}-{term_list.id}"
            self._library.register("lists", name, lambda: term_list)
        return self._library.name_of("lists", term_list.id)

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

    def proposals(self, name: str, corpus: str, *, anywhere: bool = False) -> pd.DataFrame:
        """Propose a parent for each term of a list, in keeping with the verdicts so far.

        Args:
            name: The list's name.
            corpus: The name of the corpus whose runs are asked.
            anywhere: Whether a parent may be a term that is not on the list.

        Returns:
            A row for each term, with its parent, path, status and confidence.
        """
        return taxonomy_files.proposals(self._hierarchy(name, corpus, anywhere))

    def decide(self, name: str, corpus: str, action: verdicts.Action, term: str, other: str = "") -> None:
        """Give a verdict on a term.

        Args:
            name: The list's name.
            corpus: The name of the corpus, which tells what forms of a term are the same term.
            action: "accept" or "reject" a parent; "same" as another term; "top" level; or "reopen".
            term: The term.
            other: The parent to accept or reject, or the term that it is the same as.
        """
        self._open(name, corpus).give([verdicts.Verdict(action, term, other)])

    def undo(self, name: str) -> None:
        """Take back the latest verdict, or all those that were given with it.

        Args:
            name: The list's name.
        """
        verdicts.undo(self._library.catalog, self._library.resolve("lists", name))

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

    def export(self, name: str, corpus: str, path: File, *, anywhere: bool = False, overwrite: bool = False) -> None:
        """Write the hierarchy to a file, in which what is unreviewed is marked.

        Args:
            name: The list's name.
            corpus: The name of the corpus whose runs are asked.
            path: The end of its name decides the format: .xlsx, .csv, .ttl (SKOS) or .html.
            anywhere: Whether a parent may be a term that is not on the list.
            overwrite: Whether a file that exists may be replaced.
        """
        path = Path(path)
        taxonomy_files.check_name(path)
        tables.check_free([path], overwrite)
        _, render = taxonomy_files.FORMATS[path.suffix.lower()]
        tables.write(path, render(self._hierarchy(name, corpus, anywhere), name))

    def choose(self, corpus_id: str, wanted: str = "") -> Taxonomy | None:
        """Choose the taxonomy to show.

        Args:
            corpus_id: The corpus whose runs are asked.
            wanted: A list's id. If the workspace lacks that list, the newest takes its place.

        Returns:
            The list's taxonomy, or None if there is no list.
        """
        list_ids = list(self._library.names("lists").values())
        if not list_ids:
            return None
        list_id = wanted if wanted in list_ids else list_ids[-1]
        return Taxonomy(self._library, list_id, corpus_id)

    def term_list(self, taxonomy: Taxonomy) -> TermList:
        """Load the list that a taxonomy is made from.

        Args:
            taxonomy: What `choose` returned.

        Returns:
            The list as it was added, without the parents that verdicts have brought in.
        """
        return self._library.term_list(taxonomy.list_id)

    def start_proposals(self, taxonomy: Taxonomy) -> None:
        """Start asking the runs about the terms that have no proposal yet.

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

    def _open(self, name: str, corpus: str) -> Taxonomy:
        list_id = self._library.resolve("lists", name)
        corpus_id = self._library.resolve("corpora", corpus)
        return Taxonomy(self._library, list_id, corpus_id)

    def _hierarchy(self, name: str, corpus: str, anywhere: bool) -> Hierarchy:
        """The hierarchy, once the runs have been asked about every term."""
        taxonomy = self._open(name, corpus)
        with terminal.reporting(name, self._progress) as report:
            taxonomy.gather_signals(report)
        return taxonomy.hierarchy(anywhere)
