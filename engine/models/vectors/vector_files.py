"""Word vectors from a user's file: word2vec's text or binary format, GloVe, or fastText's .vec. Never a pickle."""

import hashlib
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.errors import KindofError
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.files import File, lines, open_file, reading
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store
from kindof.engine.text.tokens import normalise

MAKER = "import"
_SAVED_MODEL_SUFFIXES = {".model", ".kv", ".wordvectors", ".pkl", ".pickle", ".pt", ".npy"}  # only to word a refusal
_FORMATS = "Give word2vec's text format or its binary one (named .bin), a GloVe file, or fastText's .vec file."
_FIELD = re.compile(r"[^ \t]+")  # not split(): a word may hold a no-break space
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?")
_ROWS_A_BLOCK = 50_000  # written at once
_QUOTED_CHARACTERS = 40  # of a bad line
# How much of a binary file's first two lines is read to check it
_HEADER_BYTES = 100
_FIRST_ROW_BYTES = 100_000


@dataclass(frozen=True)
class WordVectors:
    words: list[str]  # normalised, each once
    vectors: Floats  # (words, dim), as in the file


def import_vectors(store: Store, path: Path, encoding: str, report: Report) -> Artifact:
    """Store a file's vectors. Their id follows from the words and numbers, whatever the file's format."""

    def make(draft: Draft) -> tuple[Spec, Facts]:
        report(Progress("Reading the vectors"))
        content = read_vectors(path, encoding)
        word_count, dim = content.vectors.shape

        digest = hashlib.sha256("\n".join(content.words).encode())
        with tables.writing(draft.folder) as writer:
            for start in range(0, word_count, _ROWS_A_BLOCK):
                report(Progress("Storing the vectors", start, word_count))
                block = slice(start, start + _ROWS_A_BLOCK)
                digest.update(content.vectors[block].tobytes())
                writer.append("vectors", {"word": content.words[block], "vector": content.vectors[block]})

        spec = Spec("models", MAKER, 1, settings={"content": digest.hexdigest()})
        return spec, {"words": word_count, "dim": dim}

    return store.add(make)


def read_vectors(path: Path, encoding: str = "utf-8", limit: int | None = None) -> WordVectors:
    """The file's vectors, or those of its first `limit` rows. Vectors of zeros are left out.

    Of a word's spellings the first is kept, since these files start with the commonest.
    """
    loaded = _load_with_gensim(path, encoding, limit)

    row_of_word: dict[str, int] = {}
    for row, spelling in enumerate(loaded.index_to_key[: len(loaded.vectors)]):
        vector = loaded.vectors[row]
        if not np.isfinite(vector).all():
            raise KindofError(f'{path.name}: the vector of "{spelling}" is not all numbers. Export the file again.')
        if not vector.any():
            continue
        word = normalise(spelling)
        if word:
            row_of_word.setdefault(word, row)

    if not row_of_word:
        raise KindofError(f"{path.name} holds no vectors. {_FORMATS}")
    return WordVectors(list(row_of_word), loaded.vectors[list(row_of_word.values())])


def _load_with_gensim(path: Path, encoding: str, limit: int | None) -> Any:
    """The file as gensim's KeyedVectors. gensim is shown only what has been checked."""
    from gensim.models import KeyedVectors

    with open_file(path) as file, tempfile.TemporaryDirectory() as scratch:
        if file.suffix in _SAVED_MODEL_SUFFIXES:
            raise KindofError(f"{file.name} is a saved model, and loading one can run code. {_FORMATS}")

        binary = file.suffix == ".bin"
        copy = Path(scratch, "vectors")
        if binary:
            source = _unpack(file, copy, limit) if file.packing else path.absolute()
            _check_binary(file.name, source, limit)
        else:
            source = copy
            with copy.open("w", encoding="utf-8") as checked:
                checked.writelines(islice(_checked_lines(file, encoding), limit))

        try:
            with reading(file.name):
                return KeyedVectors.load_word2vec_format(source, binary=binary, no_header=not binary, limit=limit)
        except ValueError as error:
            raise KindofError(f"{file.name} cannot be read as word vectors ({error}). {_FORMATS}") from None


def _unpack(file: File, target: Path, limit: int | None) -> Path:
    """Unpack enough of a compressed file for `limit` vectors. gensim would unpack it without any bound on its size."""
    with target.open("wb") as unpacked:
        unpacked.writelines(islice(file.chunks(), limit))  # a chunk holds at least one vector
    return target


def _check_binary(name: str, path: Path, limit: int | None) -> None:
    """Refuse what gensim would not: it takes text for binary numbers, and reserves whatever room a header asks for."""
    with path.open("rb") as file:
        header = file.readline(_HEADER_BYTES).split()
        first_row = file.readline(_FIRST_ROW_BYTES).decode("latin-1").split()

    if len(header) != 2 or not all(field.isdigit() for field in header):
        raise KindofError(f"{name} cannot be read as word vectors: it does not start with two counts. {_FORMATS}")
    words, dim = map(int, header)

    if len(first_row) == dim + 1 and all(_NUMBER.fullmatch(field) for field in first_row[1:]):
        raise KindofError(f"{name} holds text, not word2vec's binary format. End its name in .txt.")

    rows_to_read = min(words, limit) if limit else words
    min_row_bytes = 2 + 4 * dim  # a letter, a space, and float32 numbers
    if rows_to_read * min_row_bytes > path.stat().st_size:
        raise KindofError(f"{name} is cut off: it is too short for {words:,} vectors of {dim:,}. Copy it again.")


def _checked_lines(file: File, encoding: str) -> Iterator[str]:
    """The rows of a text file as gensim needs them: without a header, and with single spaces.

    gensim's own errors name no line, and it would silently spread a lone number over a whole vector.
    """
    promised_rows = None
    dim = 0  # until the header or the first row gives it
    rows = 0
    for line_number, line in enumerate(lines(file, encoding), 1):
        fields = _FIELD.findall(line)
        if not fields:
            continue
        if not dim and _is_header(fields):
            promised_rows, dim = map(int, fields)
            continue

        dim = dim or len(fields) - 1
        word_parts = fields[:-dim]  # some of GloVe's words hold spaces
        numbers = fields[-dim:]
        if dim < 2 or not _is_row(word_parts, numbers):
            amount = f"{dim} numbers" if rows or promised_rows else "its numbers"
            raise KindofError(
                f'{file.name}, line {line_number}: "{line[:_QUOTED_CHARACTERS]}" is not a word and {amount}, '
                f"parted by spaces. {_FORMATS}"
            )
        rows += 1
        yield f"{'_'.join(word_parts)} {' '.join(numbers)}\n"

    if not rows:
        raise KindofError(f"{file.name} holds no vectors. {_FORMATS}")
    if promised_rows is not None and promised_rows != rows:
        raise KindofError(
            f"{file.name} has {rows:,} vectors, but its first line says {promised_rows:,}. "
            "Copy the file again, or delete that line if you changed it on purpose."
        )


def _is_header(fields: list[str]) -> bool:
    """A header has two counts: of the rows, and of the dimensions."""
    return len(fields) == 2 and all(field.isdecimal() for field in fields)


def _is_row(word_parts: list[str], numbers: list[str]) -> bool:
    """Whether a line was rightly cut into a word and its numbers. Only the fields at the cut are checked, for speed."""
    if not word_parts or not _NUMBER.fullmatch(numbers[0]):
        return False
    has_extra_number = len(word_parts) > 1 and _NUMBER.fullmatch(word_parts[-1])
    return not has_extra_number
