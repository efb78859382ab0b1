"""Sparse matrices as flat files: written a band of rows at a time, and mapped into memory rather than read."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Ints
from kindof.engine.store.disk import unreadable

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BAND = 4_000_000  # entries that are worked on at once


def write(folder: Path, name: str, bands: Iterable["csr_array"]) -> int:
    """Stack the bands as one float32 matrix. Returns its number of entries."""
    lengths = [np.zeros(1, np.int64)]
    width = 0
    with (folder / f"{name}.columns").open("wb") as columns, (folder / f"{name}.values").open("wb") as values:
        for band in bands:
            columns.write(np.ascontiguousarray(band.indices, "<i4").data)
            values.write(np.ascontiguousarray(band.data, "<f4").data)
            lengths.append(np.diff(band.indptr))
            width = band.shape[1]
    starts = np.concatenate(lengths).cumsum()
    np.savez(folder / f"{name}.npz", starts=starts, width=width)
    return int(starts[-1])


def load(folder: Path, name: str, rows: slice | None = None) -> "csr_array":
    from scipy.sparse import csr_array

    def mapped(part: str, dtype: str) -> NDArray[Any]:
        if starts[-1] == 0:  # an empty file cannot be mapped
            return np.zeros(0, dtype)
        return np.asarray(np.memmap(folder / f"{name}.{part}", dtype, "c"))

    try:
        starts, width = _layout(folder, name)
        shape = (len(starts) - 1, width)
        matrix = csr_array((mapped("values", "<f4"), mapped("columns", "<i4"), starts), shape)
        # scipy trusts indices, and would write outside its arrays for those of a hand-made file.
        if (np.diff(starts) < 0).any():
            raise ValueError("its rows are out of order")
        if rows is not None:
            matrix = matrix[rows]
        matrix.check_format()
        return matrix
    except (OSError, ValueError) as error:
        raise unreadable(folder, error) from error


def bands(folder: Path, name: str) -> Iterator[tuple[int, "csr_array"]]:
    """Each band of a stored matrix, after the number of its first row. Only one is in memory at a time."""
    starts, _ = _layout(folder, name)
    for low, high in spans(np.diff(starts)):
        yield low, load(folder, name, slice(low, high))


def spans(lengths: Ints) -> list[tuple[int, int]]:
    """Rows with these lengths, cut into bands."""
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // BAND)) + 1
    return list(pairwise([0, *cuts.tolist(), len(lengths)]))


def row_numbers(matrix: "csr_array") -> Ints:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def _layout(folder: Path, name: str) -> tuple[Ints, int]:
    """Where each row starts among the entries, and the number of columns."""
    with np.load(folder / f"{name}.npz") as saved:
        starts = saved["starts"]
        width = int(saved["width"])
    if starts[-1] < 2**31:  # with wider row starts, scipy would copy the columns to match
        starts = starts.astype(np.int32)
    return starts, width
