"""The calls of `workspace.taxonomies` that read, add, show and export term lists."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kindof.app import list_wording
from kindof.app.api import frames
from kindof.app.api.base import File, WorkspaceBase
from kindof.app.api.data import table_choices
from kindof.app.api.data.table_choices import Columns
from kindof.app.export import tables
from kindof.app.export import taxonomy as taxonomy_files
from kindof.app.export.vocabularies.naming import checked_base_uri
from kindof.engine.errors import KindofError
from kindof.engine.reading.roles import LISTS
from kindof.engine.store.artifacts import Facts
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.taxonomy.lists.contents import ListContents
from kindof.engine.taxonomy.lists.reading import list_of, read_list
from kindof.engine.taxonomy.lists.versions import Difference
from kindof.engine.taxonomy.term_lists import TermList, list_spec
from kindof.engine.workspace import term_lists
from kindof.engine.workspace.names import MAX_NAME_LENGTH
from kindof.engine.workspace.taxonomies import Taxonomy

Terms = File | Sequence[str] | ListContents
_ID_SUFFIX_LENGTH = 13  # a hyphen and an id


class TermLists(ABC):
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
        language: str = "",
    ) -> ListContents:
        """Read terms as `add` would, without keeping them.

        Args:
            terms, encoding, sheet, columns, header, language: As for `add`.

        Returns:
            The `concepts` by id, the `notes` on what was left out, and for a table or an outline, its `reading`.
        """
        if isinstance(terms, ListContents):
            return terms
        if isinstance(terms, str | os.PathLike):
            return read_list(Path(terms), encoding, sheet, table_choices.of_table(LISTS, columns, header), language)
        return list_of(frames.as_terms(terms), language)

    def add(
        self,
        name: str,
        terms: Terms,
        *,
        replace: bool = False,
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Columns = (),
        header: int | None = None,
        language: str = "",
    ) -> Facts:
        """Add a term list, or a new version of one.

        Args:
            name: What to call it.
            terms: A table, an outline, or a SKOS, OWL or OBO file; a list of strings, in which None and NaN are rows
                without a term; or what `read` returned.
            replace: Whether it may become the new version of a list with that name, whose verdicts it then keeps.
            encoding: Of a file without a byte order mark.
            sheet: Of a workbook.
            columns: The headings of the roles "term", "id", "definition", "parent", "synonyms", "path", "levels",
                "obsolete" and "ignore", as in {"term": "Label"}. By default known headings decide.
            header: The line of a table's header, or 0 if it has none. By default it is found.
            language: The tag of the labels and definitions to work with, such as "de".

        Returns:
            The numbers of `terms`, `links` and `obsolete` concepts, the `notes`, a table's `headings`, which `column`
            holds the terms, and under `tables`, how it was read, as for `Workspace.add_corpus`. If this call made a
            new version, `changes` counts what was `added`, `removed`, `respelled` and `moved`, and the `verdicts` that
            still apply or lie `dormant`. Otherwise it is None.
        """
        contents = self.read(terms, encoding=encoding, sheet=sheet, columns=columns, header=header, language=language)
        if len(contents.concepts) < 2:
            raise KindofError("A term list needs at least 2 different terms. This one has 1.")
        earlier_id = self._library.names("lists").get(name)
        stored = term_lists.add_list(self._library, name, contents, replace)
        return {
            "links": contents.links,  # an earlier release recorded none of these three
            "obsolete": contents.obsolete,
            "notes": contents.notes,
            **stored.facts,
            "changes": None if stored.id == earlier_id else stored.facts["changes"],
            "tables": [contents.reading] if contents.reading else [],
        }

    def name_for(
        self,
        file: File,
        *,
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Columns = (),
        header: int | None = None,
        language: str = "",
    ) -> str:
        """Find the list that has a file's content. If there is none, add it under the file's own name.

        Args:
            file: A file of terms. If a different list has its name, that one stays, and the new one gets a suffix.
            encoding, sheet, columns, header, language: As for `add`.

        Returns:
            The list's name.
        """
        contents = self.read(file, encoding=encoding, sheet=sheet, columns=columns, header=header, language=language)
        return self.keep(contents, file)

    def keep(self, table: ListContents, file: File) -> str:
        """As `name_for`, for a file that is read already.

        Args:
            table: What `read` returned.
            file: The file that it read.

        Returns:
            The list's name.
        """
        name = term_lists.name_with_content(self._library, table)
        if name is None:
            name = Path(file).stem.strip()[: MAX_NAME_LENGTH - _ID_SUFFIX_LENGTH]
            if name in self._library.names("lists"):
                name = f"{name}-{list_spec(table).id}"
        self.add(name, table)
        return name

    def show(self, name: str) -> pd.DataFrame:
        """List the concepts as they stand with the verdicts. No proposal is among them.

        Args:
            name: The list's name.

        Returns:
            A row for each concept, with its id, term, definition, synonyms and parents. The last two are lists, and
            parents are given by id.
        """
        rows = [
            (concept.id, concept.label, concept.definition, list(concept.synonyms), list(concept.parents))
            for concept in self._reviewed(name).concepts()
        ]
        return pd.DataFrame(rows, columns=["id", "term", "definition", "synonyms", "parents"])

    def report(self, name: str) -> list[str]:
        """Say what a list's import found, and how its latest version differs from the one before.

        Args:
            name: The list's name.

        Returns:
            Lines of plain text. The first gives its size.
        """
        listed = self._listed(name)
        return [list_wording.size(listed), *listed.notes, *list_wording.version(listed)]

    def changes(self, name: str) -> pd.DataFrame:
        """List how a list's latest version differs from the one before.

        Args:
            name: The list's name.

        Returns:
            A row for each `change` (added, removed, respelled or moved), with the concept's id and term, and its label
            or its parents `before` and `after`. A first version has no rows.
        """
        return pd.DataFrame(self._listed(name).differences(), columns=list(Difference._fields))

    def base_uri(self, name: str) -> str:
        """Look up how the URIs of a list's new concepts start.

        Args:
            name: The list's name.

        Returns:
            What was last set, or "" if nothing was.
        """
        return self._library.base_uri(self._listed(name))

    def set_base_uri(self, name: str, base_uri: str) -> None:
        """Set how the URIs of a list's new concepts start, for all its exports and versions.

        Args:
            name: The list's name.
            base_uri: Such as "https://example.org/terms/". "" goes back to the default.
        """
        self._library.set_base_uri(self._listed(name), checked_base_uri(base_uri))

    def export(
        self,
        name: str,
        corpus: File | None = None,
        path: File | None = None,
        *,
        anywhere: bool = False,
        wordnet: bool = True,
        changes_only: bool = False,
        base_uri: str | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Write the hierarchy to a file, in which what is unreviewed is marked.

        Args:
            name: The list's name.
            corpus: The name of the corpus that proposals draw on. It may be left out, as in `export(name, path)`.
            path: The end of its name decides the format: .xlsx, .csv, .html, or one of SKOS's or OWL's.
            anywhere: Whether a proposed parent may be a term that is not on the list.
            wordnet: Whether proposals may draw on WordNet.
            changes_only: Whether to write only what the verdicts have changed.
            base_uri: As for `set_base_uri`, and remembered in the same way.
            overwrite: Whether a file that exists may be replaced.

        Returns:
            The file.
        """
        if path is None:
            corpus, path = None, corpus
        if path is None:
            raise KindofError(f"Give the file to write, such as {taxonomy_files.file_name(name, '.xlsx')}.")
        path = Path(path)
        taxonomy_files.check_name(path, self._listed(name).kind, changes_only)
        tables.check_free([path], overwrite)
        if base_uri is not None:
            self.set_base_uri(name, base_uri)

        corpus_name = None if corpus is None else str(corpus)
        hierarchy = self._reviewed(name) if changes_only else self._hierarchy(name, corpus_name, anywhere, wordnet)
        tables.write(path, taxonomy_files.render(hierarchy, name, path.suffix, changes_only, self.base_uri(name)))
        return path

    def _listed(self, name: str) -> TermList:
        return self._library.term_list(self._library.resolve("lists", name))

    def _reviewed(self, name: str) -> Hierarchy:
        """The hierarchy for what needs no proposal, so that nothing is looked up."""
        return Taxonomy(self._library, self._library.resolve("lists", name), None).hierarchy()

    @abstractmethod
    def _hierarchy(self, name: str, corpus: str | None, anywhere: bool, wordnet: bool) -> Hierarchy:
        """The hierarchy, once every term has its proposal."""
