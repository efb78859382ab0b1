"""Files that arrive from a browser, as `workspace.uploads`: keep them, preview them, and import them in a job.

A form previews its files again at every click. An upload never changes under its path, so the readers are cached.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from kindof.app.api.base import WorkspaceBase
from kindof.engine.corpus.importing import check_text
from kindof.engine.datasets.gold import Split, split_by_seed
from kindof.engine.datasets.gold_files import Entry, GoldFile, read_split
from kindof.engine.datasets.pair_files import LabelledFile, read_labelled_pairs
from kindof.engine.datasets.pair_sets import PAIR_SPLITS, LabelledPairs, PairSplit, split_pairs_by_seed
from kindof.engine.datasets.term_files import TermTable, read_term_table
from kindof.engine.errors import KindofError
from kindof.engine.models.vectors.vector_files import WordVectors, read_vectors
from kindof.engine.reading import preview, tables
from kindof.engine.reading.folders import files_under
from kindof.engine.reading.passages import ReadOptions
from kindof.engine.reading.preview import Offer, Preview
from kindof.engine.reading.roles import Choices, Schema
from kindof.engine.taxonomy.lists.contents import ListContents
from kindof.engine.taxonomy.lists.reading import read_list
from kindof.engine.workspace import versions
from kindof.jobs.plans import imports
from kindof.jobs.queue import uploads

_sheet_names = lru_cache(64)(tables.sheet_names)
_offer = lru_cache(16)(preview.offer)
_preview = lru_cache(16)(preview.preview)
_check_text = lru_cache(1)(check_text)
_read_split = lru_cache(4)(read_split)
_read_term_table = lru_cache(2)(read_term_table)
_read_list = lru_cache(1)(read_list)
_read_labelled_pairs = lru_cache(len(PAIR_SPLITS))(read_labelled_pairs)
_read_vectors = lru_cache(4)(read_vectors)


class Uploads:
    def __init__(self, workspace: WorkspaceBase) -> None:
        self._workspace = workspace

    # Keeping files until they are imported

    def save(self, upload_id: str, name: str, content: bytes) -> Path:
        """Write an upload where a job can read it. Saving the same upload again writes nothing.

        Args:
            upload_id: Tells this upload from every other.
            name: The file's name on the sender's machine.
            content: The file's bytes.

        Returns:
            The file's path, which the other calls take.
        """
        return uploads.stage(self._workspace.queue, upload_id, name, content)

    def save_folders(self, upload_id: str, files: Mapping[str, bytes]) -> list[Path]:
        """Write uploaded folders as `save` writes a file.

        Args:
            upload_id: Tells this upload from every other.
            files: Each file's bytes, under its path, such as "reports/2024/june.pdf".

        Returns:
            The path of each outermost folder.
        """
        return uploads.stage_folders(self._workspace.queue, upload_id, files)

    # Previews: how files would be read, with nothing imported

    def preview_corpus(self, paths: Sequence[Path], options: ReadOptions) -> Preview:
        """Read files as a corpus, for about a second at most.

        Args:
            paths: Paths from `save`.
            options: How to read them.

        Returns:
            The first passages, and counts of passages, words and repeated lines.
        """
        return _preview(tuple(paths), options)

    def extension_options(self, corpus: str, options: ReadOptions) -> ReadOptions:
        """Find how files are read when they are added to a corpus.

        Args:
            corpus: The corpus's name.
            options: What the user has chosen.

        Returns:
            The options, with the corpus's own way of treating tokens and repeats.
        """
        return versions.reading_options(self._workspace.library, corpus, options)

    def check_corpus(self, previewed: Preview, options: ReadOptions) -> None:
        """Raise the error that an import would end in, as far as the start of the text shows one.

        Args:
            previewed: The result of `preview_corpus`.
            options: Those that it was given.
        """
        left_out = 0 if options.keep_repeats else previewed.repeats
        _check_text(tuple(previewed.first), options.tokenised, left_out)

    def preview_gold(
        self, terms: Path, hypernyms: Path | None, encoding: str, sheet: str | None, choices: Choices
    ) -> GoldFile:
        """Read one split of a gold set, or the terms to divide into both.

        Args:
            terms: A table of terms and hypernyms, or SemEval's terms file.
            hypernyms: SemEval's file of hypernyms, or None for a table.
            encoding, sheet: As for `Workspace.add_gold`.
            choices: What the user has said of its header and columns.

        Returns:
            Each term with its kind and its hypernyms, and how a table was read.
        """
        return _read_split(terms, hypernyms, encoding, sheet, choices)

    def preview_gold_splits(self, entries: Sequence[Entry], seed: int) -> dict[Split, list[Entry]]:
        """Divide terms as `Workspace.add_gold` would.

        Args:
            entries: Those of `preview_gold`.
            seed: Decides which term goes where.

        Returns:
            The terms of each split.
        """
        return split_by_seed(entries, seed)

    def preview_terms(self, path: Path, encoding: str, sheet: str | None, choices: Choices) -> TermTable:
        """Read a list of terms, or a gold set's list of allowed answers.

        Args:
            path: A path from `save`.
            encoding, sheet: As for `Workspace.taxonomies.add`.
            choices: What the user has said of its header and columns.

        Returns:
            The terms with the other cells of their rows, and how the file was read.
        """
        return _read_term_table(path, encoding, sheet, choices)

    def preview_list(
        self, path: Path, encoding: str, sheet: str | None, choices: Choices, language: str = ""
    ) -> ListContents:
        """Read a term list, in any format.

        Args:
            path: A path from `save`.
            encoding, sheet, language: As for `Workspace.taxonomies.add`.
            choices: What the user has said of a table's header and columns.

        Returns:
            The concepts, and how the file was read.
        """
        return _read_list(path, encoding, sheet, choices, language)

    def preview_pairs(self, path: Path, encoding: str, sheet: str | None, choices: Choices) -> LabelledFile:
        """Read one split of a pair set, or the pairs to divide into all three.

        Args:
            path: A path from `save`.
            encoding, sheet: As for `Workspace.pairs.add`.
            choices: What the user has said of its header and columns.

        Returns:
            The pairs with their labels and relations, and how the file was read.
        """
        return _read_labelled_pairs(path, encoding, sheet, choices)

    def preview_pair_splits(self, pairs: LabelledPairs, seed: int) -> dict[PairSplit, LabelledPairs]:
        """Divide pairs as `Workspace.pairs.add` would.

        Args:
            pairs: Those of `preview_pairs`.
            seed: Decides which pair goes where.

        Returns:
            The pairs of each split.
        """
        return split_pairs_by_seed(pairs, seed)

    def preview_vectors(self, path: Path, encoding: str, words: int) -> WordVectors:
        """Read the start of a file of word vectors.

        Args:
            path: A path from `save`.
            encoding: As for `Workspace.add_vectors`.
            words: How many words to read.

        Returns:
            The first words and their vectors.
        """
        return _read_vectors(path, encoding, words)

    # Imports

    def start_corpus(self, name: str, paths: Sequence[Path], options: ReadOptions, subject: str) -> str:
        """Queue the import of a corpus. The job deletes the uploads when it is done.

        Args:
            name, subject: As for `Workspace.add_corpus`.
            paths: Paths from `save`.
            options: How to read them.

        Returns:
            The job's id.
        """
        job = imports.corpus_job(name, paths, options, subject)
        return self._workspace.start([job])[0]

    def start_extension(self, corpus: str, paths: Sequence[Path], options: ReadOptions) -> str:
        """Queue the work of `Workspace.extend_corpus`. The job deletes the uploads when it is done.

        Args:
            corpus: The corpus's name.
            paths: Paths from `save`.
            options: How to read them.

        Returns:
            The job's id.
        """
        job = imports.extension_job(corpus, paths, options)
        return self._workspace.start([job])[0]

    def start_vectors(self, name: str, path: Path, encoding: str) -> str:
        """Queue the import of word vectors. The job deletes the upload when it is done.

        Args:
            name, encoding: As for `Workspace.add_vectors`.
            path: A path from `save`.

        Returns:
            The job's id.
        """
        job = imports.vectors_job(name, path, encoding)
        return self._workspace.start([job])[0]


def discard(paths: Iterable[Path]) -> None:
    """Delete uploads that are imported or no longer wanted.

    Args:
        paths: Paths from `Uploads.save`.
    """
    uploads.discard(paths)


def offer(paths: Sequence[Path], schema: Schema, encoding: str, sheet: str | None, header: int | None) -> Offer:
    """List the lines that could be the header of some tables, and their columns.

    Args:
        paths: Paths from `Uploads.save`.
        schema: What kind of table they are.
        encoding, sheet, header: As for `Workspace.add_corpus`.

    Returns:
        The first table's first lines, and the columns of each table and of each archive's first.
    """
    return _offer(_without_folders(paths), schema, encoding, sheet, header)


def sheet_names(paths: Sequence[Path]) -> list[str]:
    """List the sheets to choose from.

    Args:
        paths: Paths from `Uploads.save`. Only workbooks have sheets.

    Returns:
        Each name once, in the order of the files.
    """
    names: list[str] = []
    for path in _without_folders(paths):
        with suppress(KindofError):  # reading it will say why, and may only leave it out
            names += _sheet_names(path)
    return list(dict.fromkeys(names))


def _without_folders(paths: Sequence[Path]) -> tuple[Path, ...]:
    """The paths, with each folder's files in its place."""
    return tuple(file.path for path in paths for file in files_under(path))
