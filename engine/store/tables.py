"""An artifact's DuckDB file: written once, then only read."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kindof.engine.errors import RetryableError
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
# What DuckDB says when the file is open elsewhere, in this process or another.
_IN_USE_SIGNS = ("different configuration", "Conflicting lock", "already open in", "file handle conflict")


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
    with _writable_path(folder) as path, duckdb.connect(path, config=config) as connection:
        yield TableWriter(connection)
        connection.execute("CHECKPOINT")  # closing would swallow a full disk


def read(folder: Path, sql: str, *parameters: object) -> Columns:
    """The result of a query, one array a column."""
    try:
        with _reading(folder / FILE_NAME) as connection:
            table = connection.sql(sql, params=parameters or None).to_arrow_table()
    except duckdb.Error as error:
        raise unreadable(folder, error) from error
    return _columns(table)


@contextmanager
def _writable_path(folder: Path) -> Iterator[Path]:
    """DuckDB takes a "?" for the start of a URL's query, and would put its log in a folder that does not exist."""
    if "?" not in str(folder):
        yield folder / FILE_NAME
        return
    with TemporaryDirectory() as elsewhere:
        yield Path(elsewhere, FILE_NAME)
        shutil.copyfile(Path(elsewhere, FILE_NAME), folder / FILE_NAME)


@contextmanager
def _reading(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """While a user has the file open in a way that DuckDB will not share, a copy is read."""
    with ExitStack() as stack:
        try:
            connection = _open_sealed(path)
        except duckdb.Error as error:
            if not any(sign in str(error) for sign in _IN_USE_SIGNS):
                raise
            copy = Path(stack.enter_context(TemporaryDirectory()), FILE_NAME)
            try:
                shutil.copyfile(path, copy)
            except PermissionError as refusal:  # Windows does not even let it be copied
                raise RetryableError(f"Another program has {path} open. Close it there, then try again.") from refusal
            connection = _open_sealed(copy)
        yield stack.enter_context(connection)


def _open_sealed(path: Path) -> duckdb.DuckDBPyConnection:
    if "?" not in str(path):
        return duckdb.connect(path, read_only=True, config=_SEALED)
    # Sealed, DuckDB may not look for its misplaced log. So the file is attached first, which takes twice as long.
    connection = duckdb.connect(config={**_SEALED, "enable_external_access": True})
    literal = str(path).replace("'", "''")
    connection.execute(f"ATTACH '{literal}' AS stored (READ_ONLY, TYPE duckdb)")
    return connection.execute("USE stored; SET enable_external_access = false")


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
