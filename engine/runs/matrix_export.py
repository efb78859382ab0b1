"""Write a low-rank run's dense matrix of raw scores, or a block of it, a few rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kindof.engine.arrays import Floats, Ints
from kindof.engine.errors import KindofError
from kindof.engine.methods.base import Factors
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.run import Run
from kindof.engine.store import disk
from kindof.engine.text.tokens import normalise

Subset = slice | Sequence[str]  # places, where the most frequent come first, or names
Names = NDArray[Any]
_CELLS = 4_000_000  # at a time


def export_matrix(run: Run, path: Path, terms: Subset, candidates: Subset, report: Report) -> tuple[int, int]:
    """Returns the numbers of terms and candidates."""
    if path.suffix not in _WRITERS:
        raise KindofError(f"The file's name must end in .parquet or .npy, not {path.name}.")
    factors = run.scorer.factors()
    if factors is None:
        raise KindofError(f"{run.title} has no matrix to export. The LM-Measure methods have.")
    rows = _chosen(factors.terms, terms, "term")
    columns = _chosen(run.candidates.candidate, candidates, "candidate")
    labels = (factors.terms[rows], run.candidates.candidate[columns])

    with disk.replacing(path) as draft:
        write = _WRITERS[path.suffix]
        write(draft, *labels, _blocks(factors, rows, columns, report))
    return len(rows), len(columns)


def files_of(path: Path) -> list[Path]:
    """All that an export to `path` writes. An array's labels go in two text files beside it."""
    if path.suffix == ".npy":
        return [path, path.with_suffix(".terms.txt"), path.with_suffix(".candidates.txt")]
    return [path]


def _blocks(factors: Factors, rows: Ints, columns: Ints, report: Report) -> Iterator[Floats]:
    embeddings = factors.embeddings[columns]
    biases = factors.biases[columns]
    height = _CELLS // len(columns) + 1
    for first in range(0, len(rows), height):
        report(Progress("Writing the matrix", first, len(rows)))
        block_rows = rows[first : first + height]
        logits = factors.contexts[block_rows] @ embeddings.T + biases
        yield (logits - factors.own_logits[block_rows, None]).astype("<f4")


def _chosen(names: Names, selection: Subset, noun: str) -> Ints:
    if isinstance(selection, slice):
        places = np.arange(len(names))[selection]
    else:
        index = {name: place for place, name in enumerate(names.tolist())}
        if missing := [name for name in selection if normalise(name) not in index]:
            raise KindofError(f"The matrix has no {noun} {missing[0]!r}.")
        places = np.array([index[name] for name in dict.fromkeys(map(normalise, selection))], np.int64)
    if not len(places):
        raise KindofError(f"That selects none of the matrix's {len(names):,} {noun}s.")
    return places


def _write_array(path: Path, terms: Names, candidates: Names, blocks: Iterator[Floats]) -> None:
    header = {"descr": "<f4", "fortran_order": False, "shape": (len(terms), len(candidates))}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        file.writelines(block.data for block in blocks)
    _, terms_file, candidates_file = files_of(path)
    terms_file.write_text("".join(f"{term}\n" for term in terms), "utf-8")
    candidates_file.write_text("".join(f"{candidate}\n" for candidate in candidates), "utf-8")


def _write_parquet(path: Path, terms: Names, candidates: Names, blocks: Iterator[Floats]) -> None:
    from pyarrow import parquet

    label = pa.dictionary(pa.int32(), pa.string())
    schema = pa.schema({"term": label, "candidate": label, "score": pa.float32()})
    first = 0
    with parquet.ParquetWriter(path, schema, use_dictionary=["term", "candidate"], store_schema=False) as writer:
        for block in blocks:
            rows, columns = np.indices(block.shape, np.int32).reshape(2, -1)
            term_column = pa.DictionaryArray.from_arrays(rows, terms[first : first + len(block)])
            candidate_column = pa.DictionaryArray.from_arrays(columns, candidates)
            writer.write_table(pa.table([term_column, candidate_column, block.ravel()], schema), block.size)
            first += len(block)


_WRITERS: dict[str, Callable[[Path, Names, Names, Iterator[Floats]], None]] = {
    ".npy": _write_array,
    ".parquet": _write_parquet,
}
