"""What people edit, in one SQLite file beside the artifacts: names, saved α and comparisons."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal

from kindof.engine.store.artifacts import Store
from kindof.engine.store.freshness import Fresh

Section = Literal[
    "corpora",  # name -> id
    "golds",  # name -> id
    "pairs",  # name -> id
    "variants",  # "pair set id/name" -> ids of its graders, one a seed
    "vectors",  # name -> id of a model imported from a vector file
    "current_golds",  # corpus id -> gold id
    "asked",  # run id -> when a build last asked for it
    "alphas",  # run id -> saved α
    "comparisons",  # name -> view
]


class Catalog:
    """Named JSON values in sections."""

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

    def remove(self, section: Section, name: str) -> None:
        with self._transaction() as connection:
            connection.execute("DELETE FROM entries WHERE section = ? AND name = ?", (section, name))

    def _read(self) -> dict[str, str]:
        """Each section as JSON text, so that no caller can change what is kept."""
        members: dict[str, list[str]] = {}
        if self.path.exists():
            with self._transaction() as connection:
                for section, name, value in connection.execute("SELECT * FROM entries ORDER BY rowid"):
                    members.setdefault(section, []).append(f"{json.dumps(name)}:{value}")
        return {section: f"{{{','.join(listed)}}}" for section, listed in members.items()}

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self._store.create()
        with closing(sqlite3.connect(self.path, timeout=30)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS entries (section, name, value, PRIMARY KEY (section, name))")
            yield connection
