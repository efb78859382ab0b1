"""An artifact's DuckDB file: written once, then only read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kindof.engine.store.disk import unreadable

FILE_NAME = "tables.duckdb"
MEMORY_LIMIT = "1GB"
Columns = dict[str, NDArray[Any]]
# So that a view in someone else's workspace reaches no file, no extension and no Python variable.
_SEALED: dict[str, Any] = dict.fromkeys(
    [
        "enable_external_access",
        "autoload_known_extensions",
        "autoinstall_known_extensions",
        "python_enable_replacements",
    ],
    False,
)


class TableWriter:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def append(self, table: str, columns: Mapping[str, Any]) -> None:
        """Add rows, creating the table if need be. A matrix becomes one column of `FLOAT[d]`."""
        new_rows = pa.table({name: _to_arrow(values) for name, values in columns.items()})
        self._connection.register("new_rows", new_rows)
        self.execute(f"CREATE TABLE IF NOT EXISTS {table} AS FROM new_rows LIMIT 0; INSERT INTO {table} FROM new_rows")
        self._connection.unregister("new_rows")

    def execute(self, sql: str) -> None:
        self._connection.execute(sql)

    def read(self, sql: str, *parameters: object) -> Columns:
        """Query what has been written. Beyond a gigabyte, the work spills to the draft's folder."""
        return _columns(self._connection.sql(sql, params=parameters or None).to_arrow_table())


@contextmanager
def writing(folder: Path) -> Iterator[TableWriter]:
    # The oldest storage version, so that any DuckDB client can open the file.
    config: dict[str, Any] = {"storage_compatibility_version": "v1.0.0", "memory_limit": MEMORY_LIMIT}
    with duckdb.connect(folder / FILE_NAME, config=config) as connection:
        yield TableWriter(connection)
        connection.execute("CHECKPOINT")  # closing would swallow a full disk


def read(folder: Path, sql: str, *parameters: object) -> Columns:
    """The result of a query, one array a column."""
    try:
        with duckdb.connect(folder / FILE_NAME, read_only=True, config=_SEALED) as connection:
            table = connection.sql(sql, params=parameters or None).to_arrow_table()
    except duckdb.Error as error:
        raise unreadable(folder, error) from error
    return _columns(table)


def _columns(table: pa.Table) -> Columns:
    return {name: _to_numpy(table[name].combine_chunks()) for name in table.column_names}


def _to_arrow(values: Any) -> pa.Array:
    if isinstance(values, np.ndarray) and values.ndim == 2:
        return pa.FixedSizeListArray.from_arrays(values.astype(np.float32).ravel(), values.shape[1])
    if isinstance(values, pa.Array):
        return values
    if isinstance(values, list) and not values:  # there is nothing to infer a type from
        return pa.array([], pa.string())
    return pa.array(values)


def _to_numpy(column: pa.Array) -> NDArray[Any]:
    if pa.types.is_fixed_size_list(column.type):
        return _to_numpy(column.flatten()).reshape(len(column), column.type.list_size)
    return np.asarray(column.to_numpy(zero_copy_only=False))
