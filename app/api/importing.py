"""`Workspace`'s calls that bring files in."""

from pathlib import Path
from typing import TYPE_CHECKING

from kindof.app.api import terminal
from kindof.engine.corpus.importing import import_corpus
from kindof.engine.datasets.gold import Split, import_gold, split_by_seed
from kindof.engine.datasets.gold_files import Entry, read_split
from kindof.engine.datasets.term_files import read_terms
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.results import Scope
from kindof.engine.models.vectors.vector_files import import_vectors
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.store.artifacts import Facts
from kindof.engine.workspace.predictions import import_predictions
from kindof.jobs.plans import actions

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    pass

from kindof.app.api.base import File, Names, WorkspaceBase, as_list


class Importing(WorkspaceBase):
    def add_corpus(
        self,
        name: str,
        *paths: File,
        subject: str = "",
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Names = (),
        id_column: str | None = None,
        keep_repeats: bool = False,
        tokenised: bool = False,
    ) -> Facts:
        """Import files or folders. Returns the corpus's sizes."""
        options = ReadOptions(encoding, sheet, tuple(as_list(columns)), id_column, keep_repeats, tokenised)
        passages = Passages([Path(path) for path in paths], options)
        with terminal.reporting(name, self._progress) as on_progress:
            store = self.library.store
            return self.library.register(
                "corpora", name, lambda: import_corpus(store, passages, subject, on_progress)
            ).facts

    def sample_corpus(self, corpus: str, fraction: float, seed: int = 0) -> str:
        """Keep a random share of the sentences as a corpus of its own, and return its name."""
        corpus_id = self.library.resolve("corpora", corpus)
        if fraction == 1:
            return corpus
        with terminal.reporting(corpus, self._progress) as show:
            return actions.make_sample(self.library, corpus_id, fraction, seed, show)

    def add_gold(
        self,
        name: str,
        *,
        validation: File | None = None,
        test: File | None = None,
        validation_gold: File | None = None,
        test_gold: File | None = None,
        split: File | None = None,
        split_gold: File | None = None,
        seed: int = 0,
        candidates: File | None = None,
        from_wordnet: bool = False,
        encoding: str = "utf-8",
        sheet: str | None = None,
    ) -> Facts:
        """Give `validation` and `test`, or one file to `split` by the seed. Returns the gold set's sizes.

        Each is one table, or SemEval's terms file with its gold file.
        """

        def read(terms: File, gold: File | None) -> list[Entry]:
            return read_split(Path(terms), Path(gold) if gold else None, encoding, sheet)

        if split and not (validation or test or validation_gold or test_gold):
            splits = split_by_seed(read(split, split_gold), seed)
        elif validation and test and not (split or split_gold):
            splits = {"validation": read(validation, validation_gold), "test": read(test, test_gold)}
        else:
            raise KindofError("Give a validation file and a test file (--validation, --test), or one file to --split.")
        allowed = read_terms(Path(candidates), encoding) if candidates else []
        return self.library.register(
            "golds", name, lambda: import_gold(self.library.store, splits, allowed, from_wordnet)
        ).facts

    def add_vectors(self, name: str, file: File, *, encoding: str = "utf-8") -> Facts:
        """Import word vectors, for builds with the setting `vectors=name`. Returns their number and dimensions."""
        with terminal.reporting(name, self._progress) as show:
            store = self.library.store
            return self.library.register(
                "vectors", name, lambda: import_vectors(store, Path(file), encoding, show)
            ).facts

    def add_predictions(
        self, name: str, path: File, *, corpus: str, gold: str, split: Split = "test", encoding: str = "utf-8"
    ) -> None:
        """Import another system's SemEval prediction file, to compare it like any method."""
        corpus_id, gold_id = self.library.resolve("corpora", corpus), self.library.resolve("golds", gold)
        import_predictions(self.library, name, Path(path), corpus_id, gold_id, Scope(split).split, encoding)
