"""What people edit, in one SQLite file beside the artifacts: names, saved α, comparisons and verdicts."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal

from kindof.engine.store.artifacts import Store
from kindof.engine.store.freshness import Fresh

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


class Catalog:
    """Named JSON values in sections, and journals that only grow."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.path = store.root / "catalog.sqlite"
        self._sections = Fresh(self.path, self._read)

    def entries(self, section: Section) -> dict[str, Any]:
        """Oldest first."""
        entries: dict[str, Any] = json.loads(self._sections().get(section, "{}"))
        return entries

    def add(self, section: Section, name: str, value: Any) -> bool:
        """False, with nothing changed, if the name already stands for something else."""
        with self._transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", (section, name, json.dumps(value)))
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
            if (json.loads(row[0]) if row else None) != json.loads(json.dumps(old)):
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
            check(earlier := _journal(connection, owner))
            connection.execute("INSERT INTO journal VALUES (?, ?, ?)", (owner, len(earlier) + 1, json.dumps(value)))
        return len(earlier) + 1

    def forget_journal(self, owner: str) -> None:
        with self._transaction() as connection:
            connection.execute("DELETE FROM journal WHERE owner = ?", (owner,))

    def _read(self) -> dict[str, str]:
        """Each section as JSON text, so that no caller can change what is kept."""
        sections: dict[str, dict[str, Any]] = {}
        if self.path.exists():
            with self._transaction() as connection:
                for section, name, value in connection.execute("SELECT * FROM entries ORDER BY rowid"):
                    sections.setdefault(section, {})[name] = json.loads(value)
        return {section: json.dumps(entries) for section, entries in sections.items()}

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self._store.create()
        with closing(sqlite3.connect(self.path, timeout=30)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS entries (section, name, value, PRIMARY KEY (section, name))")
            connection.execute("CREATE TABLE IF NOT EXISTS journal (owner, number, value, PRIMARY KEY (owner, number))")
            yield connection


def _journal(connection: sqlite3.Connection, owner: str) -> list[Any]:
    rows = connection.execute("SELECT value FROM journal WHERE owner = ? ORDER BY number", (owner,))
    return [json.loads(value) for (value,) in rows]
