"""Term lists and their taxonomies from Python, as `workspace.taxonomies`.

workspace.taxonomies.add("glossary", "glossary.xlsx")
workspace.taxonomies.decide("glossary", "tickets", "accept", "laptop", "computer")
workspace.taxonomies.export("glossary", "tickets", "hierarchy.xlsx")
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from kindof.app.api import terminal
from kindof.app.export import tables
from kindof.app.export import taxonomy as taxonomy_files
from kindof.engine.datasets.term_files import read_term_table
from kindof.engine.datasets.term_lists import as_table, characteristic_terms, import_list
from kindof.engine.store.artifacts import Facts
from kindof.engine.taxonomy import verdicts
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.workspace import verdict_gold
from kindof.engine.workspace.library import MAX_NAME_LENGTH, Library
from kindof.engine.workspace.taxonomies import Taxonomy
from kindof.jobs.plans import taxonomy as taxonomy_jobs
from kindof.jobs.plans.builds import Plan

File = str | os.PathLike[str]


class Taxonomies:
    def __init__(self, library: Library, carry_out: Callable[[Plan], object], progress: bool) -> None:
        self._library, self._carry_out, self._progress = library, carry_out, progress

    def add(
        self, name: str, terms: File | Sequence[str], *, encoding: str = "utf-8", sheet: str | None = None
    ) -> Facts:
        """Keep a file's terms with its other columns, or a list of strings."""
        is_file = isinstance(terms, str | os.PathLike)
        table = read_term_table(Path(terms), encoding, sheet) if is_file else as_table(terms)  # type: ignore[arg-type]
        return self._library.register("lists", name, lambda: import_list(self._library.store, table)).facts

    def name_for(self, file: File, *, encoding: str = "utf-8", sheet: str | None = None) -> str:
        """The name of the list with this file's content, which is added under the file's own name if there is none."""
        library, stem = self._library, Path(file).stem.strip()[: MAX_NAME_LENGTH - 13]
        listed = import_list(library.store, read_term_table(Path(file), encoding, sheet))
        if listed.id not in library.names("lists").values():
            library.register("lists", f"{stem}-{listed.id}" if stem in library.names("lists") else stem, lambda: listed)
        return library.name_of("lists", listed.id)

    def characteristic_terms(self, corpus: str, size: int = 200) -> list[str]:
        return list(characteristic_terms(self._library.corpus(self._library.resolve("corpora", corpus)), size))

    def proposals(self, name: str, corpus: str, *, anywhere: bool = False) -> pd.DataFrame:
        """Each term's parent, path, status and confidence. With `anywhere`, a parent need not be on the list."""
        return taxonomy_files.proposals(self._hierarchy(name, corpus, anywhere))

    def decide(self, name: str, corpus: str, action: verdicts.Action, term: str, other: str = "") -> None:
        """`other` is the parent to accept or reject, or what the term is the same as."""
        self._open(name, corpus).give([verdicts.Verdict(action, term, other)])

    def undo(self, name: str) -> None:
        verdicts.undo(self._library.catalog, self._library.resolve("lists", name))

    def learn(self, name: str, corpus: str) -> str:
        """Make the verdicts the corpus's gold set, tune α on it and retrain Learned. Returns the gold set's name."""
        taxonomy = self._open(name, corpus)
        self._carry_out(taxonomy_jobs.learn(taxonomy))
        return verdict_gold.gold_name(self._library, taxonomy.list_id)

    def export(self, name: str, corpus: str, path: File, *, anywhere: bool = False, overwrite: bool = False) -> None:
        """The end of the file's name decides its format: .xlsx, .csv, .ttl (SKOS) or .html."""
        taxonomy_files.check_name(path := Path(path))
        tables.check_free([path], overwrite)
        _, render = taxonomy_files.FORMATS[path.suffix.lower()]
        tables.write(path, render(self._hierarchy(name, corpus, anywhere), name))

    def _open(self, name: str, corpus: str) -> Taxonomy:
        return Taxonomy(self._library, self._library.resolve("lists", name), self._library.resolve("corpora", corpus))

    def _hierarchy(self, name: str, corpus: str, anywhere: bool) -> Hierarchy:
        taxonomy = self._open(name, corpus)
        with terminal.reporting(name, self._progress) as show:
            taxonomy_jobs.gather(self._library.store.root, show, taxonomy.list_id, taxonomy.corpus_id)
        return taxonomy.hierarchy(anywhere)
