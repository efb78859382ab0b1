"""The calls of `workspace.taxonomies` that read, add and show term lists."""

import os
from collections.abc import Sequence
from pathlib import Path

from kindof.app.api import frames
from kindof.app.api.base import File, WorkspaceBase
from kindof.app.api.data import table_choices
from kindof.app.api.data.table_choices import Columns
from kindof.engine.reading.roles import LISTS
from kindof.engine.store.artifacts import Facts
from kindof.engine.taxonomy.lists.contents import ListContents
from kindof.engine.taxonomy.lists.reading import list_of, read_list
from kindof.engine.taxonomy.term_lists import import_list
from kindof.engine.workspace.names import MAX_NAME_LENGTH

Terms = File | Sequence[str] | ListContents
_ID_SUFFIX_LENGTH = 13  # a hyphen and an id


class TermLists:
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
    ) -> ListContents:
        """Read terms as `add` would, without keeping them.

        Args:
            terms, encoding, sheet, columns, header: As for `add`.

        Returns:
            The rows, and which column holds the terms.
        """
        if isinstance(terms, ListContents):
            table = terms
        elif isinstance(terms, str | os.PathLike):
            table = read_list(Path(terms), encoding, sheet, table_choices.of_table(LISTS, columns, header))
        else:
            table = list_of(frames.as_terms(terms))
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

    def keep(self, table: ListContents, file: File) -> str:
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
