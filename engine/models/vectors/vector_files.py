"""Word vectors from a user's file: word2vec's text or binary format, GloVe, or fastText's .vec. Never a pickle."""

import hashlib
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.errors import KindofError
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.files import File, lines, open_file, reading
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store
from kindof.engine.text.tokens import normalise

MAKER = "import"
_SAVED_MODELS = {".model", ".kv", ".wordvectors", ".pkl", ".pickle", ".pt", ".npy"}  # only to word a refusal
_FORMATS = "Give word2vec's text format or its binary one (named .bin), a GloVe file, or fastText's .vec file."
_FIELD = re.compile(r"[^ \t]+")  # not split(): a word may hold a no-break space
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?")
_BLOCK = 50_000  # rows written at once


@dataclass(frozen=True)
class WordVectors:
    words: list[str]  # normalised, each once
    vectors: Floats  # (words, dim), as in the file


def read_vectors(path: Path, encoding: str = "utf-8", limit: int | None = None) -> WordVectors:
    """Of a word's spellings the first counts, since these files start with the commonest."""
    from gensim.models import KeyedVectors

    with open_file(path) as file, tempfile.TemporaryDirectory() as folder:
        if file.suffix in _SAVED_MODELS:
            raise KindofError(f"{file.name} is a saved model, and loading one can run code. {_FORMATS}")
        binary = file.suffix == ".bin"
        source = path.absolute() if binary and not file.packing else Path(folder, "vectors")
        if not binary:
            with source.open("w", encoding="utf-8") as tidy:
                tidy.writelines(islice(_checked_lines(file, encoding), limit))
        else:
            if file.packing:  # gensim would unpack it without any limit. A chunk holds at least one vector.
                with source.open("wb") as unpacked:
                    unpacked.writelines(islice(file.chunks(), limit))
            _check_binary(file.name, source, limit)
        try:
            with reading(file.name):
                found = KeyedVectors.load_word2vec_format(source, binary=binary, no_header=not binary, limit=limit)
        except ValueError as error:
            raise KindofError(f"{file.name} cannot be read as word vectors ({error}). {_FORMATS}") from None
    rows: dict[str, int] = {}
    for row, word in enumerate(found.index_to_key[: len(found.vectors)]):
        if not np.isfinite(found.vectors[row]).all():
            raise KindofError(f'{path.name}: the vector of "{word}" is not all numbers. Export the file again.')
        if found.vectors[row].any() and (plain := normalise(word)):
            rows.setdefault(plain, row)
    if not rows:
        raise KindofError(f"{path.name} holds no vectors. {_FORMATS}")
    return WordVectors(list(rows), found.vectors[list(rows.values())])


def import_vectors(store: Store, path: Path, encoding: str, report: Report) -> Artifact:
    def make(draft: Draft) -> tuple[Spec, Facts]:
        report(Progress("Reading the vectors"))
        found = read_vectors(path, encoding)
        digest = hashlib.sha256("\n".join(found.words).encode())
        with tables.writing(draft.folder) as writer:
            for start in range(0, len(found.words), _BLOCK):
                report(Progress("Storing the vectors", start, len(found.words)))
                block = found.vectors[start : start + _BLOCK]
                digest.update(block.tobytes())
                writer.append("vectors", {"word": found.words[start : start + _BLOCK], "vector": block})
        facts = {"words": len(found.words), "dim": found.vectors.shape[1]}
        return Spec("models", MAKER, 1, settings={"content": digest.hexdigest()}), facts

    return store.add(make)


def _check_binary(name: str, path: Path, limit: int | None) -> None:
    """gensim would take text for binary numbers, and reserves whatever room the first line asks for."""
    with path.open("rb") as file:
        counts, first = file.readline(100).split(), file.readline(100_000).decode("latin-1").split()
    if len(counts) != 2 or not all(map(bytes.isdigit, counts)):
        raise KindofError(f"{name} cannot be read as word vectors: it does not start with two counts. {_FORMATS}")
    words, dim = map(int, counts)
    if len(first) == dim + 1 and all(map(_NUMBER.fullmatch, first[1:])):
        raise KindofError(f"{name} holds text, not word2vec's binary format. End its name in .txt.")
    if min(words, limit or words) * (4 * dim + 2) > path.stat().st_size:
        raise KindofError(f"{name} is cut off: it is too short for {words:,} vectors of {dim:,}. Copy it again.")


def _checked_lines(file: File, encoding: str) -> Iterator[str]:
    """The rows as gensim needs them. It names no line, and would silently spread a lone number over a whole vector."""
    promised, dim, count = None, 0, 0
    for number, line in enumerate(lines(file, encoding), 1):
        fields = _FIELD.findall(line)
        if not fields:
            continue
        if not dim and len(fields) == 2 and all(map(str.isdecimal, fields)):
            promised, dim = map(int, fields)
            continue
        dim = dim or len(fields) - 1
        word, values = fields[:-dim], fields[-dim:]
        if dim < 2 or not word or not _NUMBER.fullmatch(values[0]) or any(map(_NUMBER.fullmatch, word[1:][-1:])):
            amount = f"{dim} numbers" if count or promised else "its numbers"
            raise KindofError(
                f'{file.name}, line {number}: "{line[:40]}" is not a word and {amount}, parted by spaces. {_FORMATS}'
            )
        count += 1
        yield f"{'_'.join(word)} {' '.join(values)}\n"  # some of GloVe's words hold spaces
    if not count:
        raise KindofError(f"{file.name} holds no vectors. {_FORMATS}")
    if promised not in (None, count):
        raise KindofError(
            f"{file.name} has {count:,} vectors, but its first line says {promised:,}. "
            "Copy the file again, or delete that line if you changed it on purpose."
        )
