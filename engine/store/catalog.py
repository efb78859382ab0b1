"""What people edit, in one SQLite file beside the artifacts: names, saved α, comparisons and verdicts."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal

from kindof.engine.errors import KindofError
from kindof.engine.store import disk
from kindof.engine.store.freshness import Fresh
from kindof.engine.store.layout import CATALOG
from kindof.engine.store.store import Store

Section = Literal[
    "corpora",  # name -> id
    "golds",  # name -> id
    "pairs",  # name -> id
    "variants",  # "pair set id/name" -> ids of its graders, one a seed
    "lists",  # name -> id of a term list
    "vectors",  # name -> id of a model imported from a vector file
    "current_golds",  # corpus id -> gold id
    "asked",  # run id -> when a build last asked for it
    "alphas",  # run id -> saved α
    "comparisons",  # name -> view
]
_TYPES: dict[str, Any] = {
    **dict.fromkeys(["corpora", "golds", "pairs", "lists", "vectors", "current_golds"], str),
    **dict.fromkeys(["asked", "alphas"], int | float),
    "variants": list,
    "comparisons": dict,
}
_TABLES = (
    "entries (section, name, value, PRIMARY KEY (section, name))",
    "journal (owner, number, value, PRIMARY KEY (owner, number))",
)
WAIT_SECONDS = 30


class Catalog:
    """Named JSON values in sections, and journals that only grow."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.path = store.root / CATALOG
        self._sections = Fresh(self.path, self._read)

    def entries(self, section: Section) -> dict[str, Any]:
        """A section's values by name, oldest first."""
        entries: dict[str, Any] = json.loads(self._sections().get(section, "{}"))
        return entries

    def add(self, section: Section, name: str, value: Any) -> bool:
        """Add an entry. Returns False, with nothing changed, if the name already stands for something else."""
        if self.replace(section, name, None, value):
            return True
        return bool(self.entries(section).get(name) == value)

    def put(self, section: Section, name: str, value: Any) -> None:
        with self._transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", (section, name, json.dumps(value)))

    def replace(self, section: Section, name: str, old: Any, new: Any) -> bool:
        """Change an entry only if it is still `old`, and say whether it was. None stands for no entry."""
        with self._transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            key = (section, name)
            row = connection.execute("SELECT value FROM entries WHERE section = ? AND name = ?", key).fetchone()
            stored = _parsed(row[0]) if row else None
            if stored != json.loads(json.dumps(old)):  # JSON turns tuples into lists
                return False
            connection.execute("DELETE FROM entries WHERE section = ? AND name = ?", key)
            if new is not None:
                connection.execute("INSERT INTO entries VALUES (?, ?, ?)", (*key, json.dumps(new)))
        return True

    def remove(self, section: Section, name: str) -> None:
        with self._transaction() as connection:
            connection.execute("DELETE FROM entries WHERE section = ? AND name = ?", (section, name))

    def journal(self, owner: str) -> list[Any]:
        """All that was appended for an artifact, oldest first."""
        if not self.path.exists():
            return []
        with self._transaction() as connection:
            return _journal(connection, owner)

    def append(self, owner: str, value: Any, check: Callable[[list[Any]], None]) -> int:
        """Returns the journal's new length. Nothing else is written between `check`, which may raise, and the write."""
        with self._transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            earlier = _journal(connection, owner)
            check(earlier)
            connection.execute("INSERT INTO journal VALUES (?, ?, ?)", (owner, len(earlier) + 1, json.dumps(value)))
        return len(earlier) + 1

    def forget_journal(self, owner: str) -> None:
        with self._transaction() as connection:
            connection.execute("DELETE FROM journal WHERE owner = ?", (owner,))

    def _read(self) -> dict[str, str]:
        """Each section as JSON text, so that no caller can change what is kept."""
        if not self.path.exists():
            return {}
        sections: dict[str, dict[str, Any]] = {}
        with self._transaction() as connection:
            rows = connection.execute("SELECT section, name, value FROM entries ORDER BY rowid")
            for section, name, text in rows:
                value = _parsed(text)
                if not isinstance(name, str) or not isinstance(value, _TYPES.get(section, object)):
                    raise sqlite3.DatabaseError(f"an entry in {section} has the wrong form")
                sections.setdefault(section, {})[name] = value
        return {section: json.dumps(entries) for section, entries in sections.items()}

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        if not self.path.exists():
            self._store.create()
        try:
            with (
                disk.writing_to(self._store.root),
                closing(sqlite3.connect(self.path, timeout=WAIT_SECONDS)) as connection,
                connection,
            ):
                # Someone else's catalog must not bring SQL of its own.
                connection.execute("PRAGMA trusted_schema = OFF")
                if connection.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
                    raise sqlite3.DatabaseError("it holds a trigger or a view")
                for table in _TABLES:
                    connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                yield connection
        except sqlite3.Error as error:
            raise KindofError(f"{self.path} cannot be used: {error}. {_remedy(error)}") from error


def _remedy(error: sqlite3.Error) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_BUSY"):
        return "Close the other program that has it open, then try again."
    if name.startswith(("SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return "Check that its disk has room and that it can be written to."
    return (
        "It is damaged: put back a copy of it. Without one, move it away and add your corpora and gold sets again, "
        "which brings back their runs, but not comparisons or verdicts."
    )


def _parsed(text: Any) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a value is not JSON") from error


def _journal(connection: sqlite3.Connection, owner: str) -> list[Any]:
    rows = connection.execute("SELECT value FROM journal WHERE owner = ? ORDER BY number", (owner,))
    return [_parsed(value) for (value,) in rows]
