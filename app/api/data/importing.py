"""`Workspace`'s calls that bring files in."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from kindof.app.api import terminal
from kindof.app.api.base import File, WorkspaceBase
from kindof.app.api.data import table_choices
from kindof.app.api.data.table_choices import CANDIDATES, Columns, ColumnsByPart, HeaderByPart, NamesByPart
from kindof.engine import advice
from kindof.engine.corpus.importing import left_out
from kindof.engine.datasets.gold import Split, import_gold, in_both_splits, split_by_seed
from kindof.engine.datasets.gold_files import Entry, read_split
from kindof.engine.datasets.term_files import TermTable, read_term_table
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.results import Scope
from kindof.engine.reading.passages import LeftOut, Passages, ReadOptions
from kindof.engine.reading.roles import GOLD, TERMS, Choices, Reading, TableQuestion
from kindof.engine.store.artifacts import Facts
from kindof.engine.workspace import versions
from kindof.engine.workspace.predictions import import_predictions
from kindof.jobs.plans import actions, imports

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    from kindof.app.api.data.uploads import Uploads


class Importing(WorkspaceBase):
    @cached_property
    def uploads(self) -> "Uploads":
        """Files that arrive from a browser: keeping them, previewing them and importing them in the background."""
        from kindof.app.api.data.uploads import Uploads

        return Uploads(self)

    def add_corpus(
        self,
        name: str,
        *paths: File,
        subject: str = "",
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Columns = (),
        header: int | None = None,
        id_column: str | None = None,
        keep_repeats: bool = False,
        tokenised: bool = False,
    ) -> Facts:
        """Import text as a corpus.

        Args:
            name: What to call it.
            *paths: Documents, text files, tables or archives, or folders of them.
            subject: What the text is about, such as "medicine".
            encoding: The encoding of files that have no byte order mark.
            sheet: Which sheet of a workbook to read.
            columns: The columns of a table that hold the text, or {"text": ..., "id": ...}. By default the text's
                column is detected.
            header: The line of a table's header, or 0 if it has none. By default it is found.
            id_column: The column that names a row, shown beside each sentence that is quoted as evidence.
            keep_repeats: Count a repeated line each time, instead of once.
            tokenised: Spaces alone part the tokens, and each line is a sentence.

        Returns:
            The corpus's sizes, among them `words`, `sentences` and `repeats` (the lines left out); under
            `left_out`, the `name` and `reason` of each file that could not be read; and under `tables`, how each table
            was read: its `file`, `header`, `columns` by role, `other_columns` and `notes`.
        """
        options = ReadOptions(
            encoding=encoding,
            sheet=sheet,
            columns=tuple(table_choices.column_texts(columns)),
            header=header,
            id_column=id_column,
            keep_repeats=keep_repeats,
            tokenised=tokenised,
        )
        passages = Passages([Path(path) for path in paths], options)
        with terminal.reporting(name, self._progress) as report:
            corpus = imports.register_corpus(self.library, name, passages, subject, report, keep_repeats)
        return {**corpus.facts, "left_out": _as_dicts(passages.left_out), "tables": passages.readings}

    def extend_corpus(
        self,
        name: str,
        *paths: File,
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Columns = (),
        header: int | None = None,
        id_column: str | None = None,
        keep_repeats: bool = False,
    ) -> Facts:
        """Add text to a corpus, as a new version under the same name. The old files are not needed.

        The version before it keeps its runs, under a name such as "notes-v1". `rebuild` builds them on the new one.

        Args:
            name: The corpus's name.
            *paths, encoding, sheet, columns, header, id_column: As for `add_corpus`.
            keep_repeats: Count repeated lines each time, even if the corpus did not.

        Returns:
            As from `add_corpus`, with the sizes of the whole corpus, and `left_out` and `tables` for the new files.
            Also its `version`, the number of `new_passages`, and a `summary` in words. If there are no new passages,
            no version has been made.
        """
        if not paths:
            raise KindofError(f"Give the files or folders to add to {name!r}.")
        options = ReadOptions(
            encoding=encoding,
            sheet=sheet,
            columns=tuple(table_choices.column_texts(columns)),
            header=header,
            id_column=id_column,
            keep_repeats=keep_repeats,
        )
        files = [Path(path) for path in paths]
        with terminal.reporting(name, self._progress) as report:
            extension, passages = imports.register_version(self.library, name, files, options, report)
        return {
            **extension.corpus.facts,
            "left_out": _as_dicts(extension.left_out),
            "tables": passages.readings,
            "version": versions.number(extension.corpus),
            "new_passages": extension.new_passages,
            "summary": imports.describe_extension(self.library, name, extension),
        }

    def left_out(self, corpus: str) -> pd.DataFrame:
        """List the files that could not be read when a corpus was imported or extended.

        Args:
            corpus: The corpus's name.

        Returns:
            One row a file: its `name` and the `reason`.
        """
        stored = self.library.store.get("corpora", self.id_of("corpora", corpus))
        return pd.DataFrame(left_out(stored), columns=LeftOut._fields)

    def sample_corpus(self, corpus: str, fraction: float, seed: int = 0) -> str:
        """Keep a random share of a corpus's sentences as a corpus of its own.

        Args:
            corpus: The corpus's name.
            fraction: The share to keep, above 0 and at most 1.
            seed: Decides which sentences are kept.

        Returns:
            The sample's name, which for a fraction of 1 is the corpus's own.
        """
        corpus_id = self.id_of("corpora", corpus)
        if fraction == 1:
            return corpus
        with terminal.reporting(corpus, self._progress) as report:
            return actions.make_sample(self.library, corpus_id, fraction, seed, report)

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
        sheet: str | Mapping[str, str | None] | None = None,
        columns: ColumnsByPart = (),
        header: HeaderByPart = None,
        true: NamesByPart = (),
        scorer: str | None = None,
    ) -> Facts:
        """Import terms with known hypernyms as a gold set. Give `validation` and `test`, or one file to `split`.

        Args:
            name: What to call it.
            validation: The terms to tune on: a table of terms and hypernyms, or SemEval's terms file.
            test: The terms to judge by, in the same form.
            validation_gold: SemEval's file of hypernyms for the validation terms.
            test_gold: SemEval's file of hypernyms for the test terms.
            split: One file to divide into validation and test, about half each.
            split_gold: SemEval's file of hypernyms for the terms to divide.
            seed: Decides how `split` is divided.
            candidates: A file of the only answers allowed, one a line.
            from_wordnet: The hypernyms come from WordNet, so runs that look them up there are flagged as circular.
            encoding: The encoding of files that have no byte order mark.
            sheet: Which sheet of a workbook to read.
            columns: The headings of the roles "term", "hypernyms", "kind", "verdict" and "ignore", as in
                {"term": "Disease"}. By default known headings decide.
            header: The line of a table's header, or 0 if it has none. By default it is found.
            true: The values of the verdict column that mark a pair as true, if they are not yes or true.
            scorer: "semeval" or "textbook". By default "semeval" for SemEval's files, else "textbook".

            Each of `sheet`, `columns`, `header` and `true` can also be a dict with a value for each of "validation",
            "test", "split" and "candidates". Only then does it apply to the candidates.

        Returns:
            The numbers of `validation` terms, `test` terms and `candidates`; the terms `in_both_splits`, under any
            spelling; the `scorer`; and how the `tables` were read, as for `add_corpus`.
        """
        readings: list[Reading | None] = []

        def read(part: str, terms: File, hypernyms: File | None) -> list[Entry]:
            part_sheet = sheet.get(part) if isinstance(sheet, Mapping) else sheet
            choices = table_choices.of_part(part, GOLD, columns, header, true)
            file = read_split(Path(terms), Path(hypernyms) if hypernyms else None, encoding, part_sheet, choices)
            readings.append(file.reading)
            return file.entries

        if split and not (validation or test or validation_gold or test_gold):
            splits = split_by_seed(read("split", split, split_gold), seed)
        elif validation and test and not (split or split_gold):
            splits = {
                "validation": read("validation", validation, validation_gold),
                "test": read("test", test, test_gold),
            }
        else:
            raise KindofError(advice.GIVE_GOLD_SPLITS())
        if scorer is None and name in self.names("golds"):  # adding the same set again must do no harm
            scorer = self.library.gold(self.id_of("golds", name)).own_scorer
        elif scorer is None:
            scorer = "textbook" if any(readings) else "semeval"

        allowed = []
        if candidates:
            candidates_sheet = sheet.get(CANDIDATES) if isinstance(sheet, Mapping) else None
            choices = table_choices.of_part(CANDIDATES, TERMS, columns, header)
            listed = _read_candidates(Path(candidates), encoding, candidates_sheet, choices)
            readings.append(listed.reading)
            allowed = listed.given_terms

        store = self.library.store
        gold = self.library.register("golds", name, lambda: import_gold(store, splits, allowed, from_wordnet, scorer))
        tables = [reading for reading in readings if reading]
        return {**gold.facts, "in_both_splits": in_both_splits(splits), "scorer": scorer, "tables": tables}

    def add_vectors(self, name: str, file: File, *, encoding: str = "utf-8") -> Facts:
        """Import pretrained word vectors.

        Args:
            name: What to call them. A build uses them through the setting `vectors=name`.
            file: word2vec's text or binary format, a GloVe file or fastText's .vec, plain or compressed.
            encoding: The encoding of the words.

        Returns:
            The number of `words`, and their dimensions as `dim`.
        """
        with terminal.reporting(name, self._progress) as report:
            return imports.register_vectors(self.library, name, Path(file), encoding, report).facts

    def add_predictions(
        self, name: str, path: File, *, corpus: str, gold: str, split: Split = "test", encoding: str = "utf-8"
    ) -> None:
        """Import another system's answers as a run, to compare them like any method's.

        Args:
            name: What to call the system.
            path: A SemEval prediction file: a line of tab-separated answers for each term of the split.
            corpus: The name of the corpus whose runs it is compared with.
            gold: The name of the gold set whose terms it answers.
            split: Which of the gold set's splits it answers.
            encoding: The file's encoding, if it has no byte order mark.
        """
        corpus_id = self.id_of("corpora", corpus)
        gold_id = self.id_of("golds", gold)
        checked_split = Scope(split).split  # Scope refuses an unknown split
        import_predictions(self.library, name, Path(path), corpus_id, gold_id, checked_split, encoding)


def _as_dicts(files: Sequence[LeftOut]) -> list[dict[str, str]]:
    return [file._asdict() for file in files]


def _read_candidates(path: Path, encoding: str, sheet: str | None, choices: Choices) -> TermTable:
    """As any list is read. Its questions name the options that are for the candidates, and not for the splits."""
    try:
        return read_term_table(path, encoding, sheet, choices)
    except TableQuestion as question:
        options = question.options.replace("--", "--candidates-")
        raise TableQuestion(question.problem, options, question.choices) from None
