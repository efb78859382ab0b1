"""What people edit, in one SQLite file beside the artifacts: names, saved α, comparisons, verdicts and ticks."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal, NamedTuple

from kindof.engine.errors import ArtifactError, RetryableError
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
    "base_uris",  # a term list's journal id -> the base URI of its new concepts
    "vectors",  # name -> id of a model imported from a vector file
    "current_golds",  # corpus id -> gold id
    "asked",  # run id -> when a build last asked for it
    "mere_voters",  # corpus id -> the methods that are built on it only to vote
    "alphas",  # run id -> saved α
    "comparisons",  # name -> view
]
_TYPES: dict[str, Any] = {
    **dict.fromkeys(["corpora", "golds", "pairs", "lists", "base_uris", "vectors", "current_golds"], str),
    **dict.fromkeys(["asked", "alphas"], int | float),
    **dict.fromkeys(["variants", "mere_voters"], list),
    "comparisons": dict,
}
_TABLES = (
    "entries (section, name, value, PRIMARY KEY (section, name))",
    "journal (owner, number, value, PRIMARY KEY (owner, number))",
    "checksums (part PRIMARY KEY, crc)",
)
_ENTRIES = "entries"  # one part with a checksum. Each journal is another, under its owner's id
TICKS = "ticks-"  # starts the id of a corpus's journal. Any other is a term list's
WAIT_SECONDS = 30


class Bookmark(NamedTuple):
    """How far a journal has been read and verified."""

    length: int = 0
    crc: int = zlib.crc32(b"[")  # of its rows as a JSON list that is still open


class Tail(NamedTuple):
    entries: list[Any]
    end: Bookmark
    is_whole: bool  # the entries are all that the journal has


_START = Bookmark()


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
        with self._changing_entries() as connection:
            connection.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", (section, name, json.dumps(value)))

    def replace(self, section: Section, name: str, old: Any, new: Any) -> bool:
        """Change an entry only if it is still `old`, and say whether it was. None stands for no entry."""
        key = (section, name)
        with self._changing_entries() as connection:
            row = connection.execute("SELECT value FROM entries WHERE section = ? AND name = ?", key).fetchone()
            stored = _parsed(row[0]) if row else None
            if stored != json.loads(json.dumps(old)):  # JSON turns tuples into lists
                return False
            connection.execute("DELETE FROM entries WHERE section = ? AND name = ?", key)
            if new is not None:
                connection.execute("INSERT INTO entries VALUES (?, ?, ?)", (*key, json.dumps(new)))
        return True

    def remove(self, section: Section, name: str) -> None:
        with self._changing_entries() as connection:
            connection.execute("DELETE FROM entries WHERE section = ? AND name = ?", (section, name))

    def journal(self, owner: str) -> list[Any]:
        """All that was appended for an artifact, oldest first."""
        return self.journal_after(owner, _START).entries

    def journal_after(self, owner: str, bookmark: Bookmark) -> Tail:
        """What was appended after the bookmark, or all of a journal that has been replaced since."""
        if not self.path.exists():
            return Tail([], _START, is_whole=True)
        with self._transaction("DEFERRED") as connection:
            return _verified_tail(connection, owner, bookmark)

    def has_journal(self, owner: str) -> bool:
        """Whether anything was appended for an artifact, even if it can no longer be read."""
        if not self.path.exists():
            return False
        with self._transaction("DEFERRED") as connection:
            return bool(_rows(connection, owner))

    def append(self, owner: str, value: Any, check: Callable[[Tail], object], bookmark: Bookmark = _START) -> int:
        """Returns the journal's new length. Nothing else is written between `check`, which may raise, and the write."""
        with self._writing() as connection:
            tail = _verified_tail(connection, owner, bookmark)
            check(tail)
            row = (tail.end.length + 1, json.dumps(value))
            connection.execute("INSERT INTO journal VALUES (?, ?, ?)", (owner, *row))
            _store_checksum(connection, owner, _closed(_advanced(tail.end, [row])))
        return tail.end.length + 1

    def forget_journal(self, owner: str) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM journal WHERE owner = ?", (owner,))
            _update_checksum(connection, owner)

    def _read(self) -> dict[str, str]:
        """Each section as JSON text, so that no caller can change what is kept."""
        if not self.path.exists():
            return {}
        sections: dict[str, dict[str, Any]] = {}
        with self._transaction("DEFERRED") as connection:
            for section, name, text in _verified_entries(connection):
                value = _parsed(text)
                if not isinstance(name, str) or not isinstance(value, _TYPES.get(section, object)):
                    raise sqlite3.DatabaseError(f"an entry in {section} has the wrong form")
                sections.setdefault(section, {})[name] = value
        return {section: json.dumps(entries) for section, entries in sections.items()}

    @contextmanager
    def _changing_entries(self) -> Iterator[sqlite3.Connection]:
        """A transaction that changes the entries, and then their checksum."""
        with self._writing() as connection:
            _verified_entries(connection)  # or the new checksum would vouch for damage
            yield connection
            _update_checksum(connection, _ENTRIES)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self._store.create()
        with self._transaction("IMMEDIATE") as connection:
            if not _has_table(connection, "checksums"):  # it is new, or of format 1
                _add_checksums(connection)
            yield connection

    @contextmanager
    def _transaction(self, mode: Literal["DEFERRED", "IMMEDIATE"]) -> Iterator[sqlite3.Connection]:
        try:
            with (
                disk.writing_to(self._store.root),
                closing(sqlite3.connect(self.path, timeout=WAIT_SECONDS)) as connection,
                connection,
            ):
                # Someone else's catalog must not bring SQL of its own.
                connection.execute("PRAGMA trusted_schema = OFF")
                connection.execute(f"BEGIN {mode}")
                if connection.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
                    raise sqlite3.DatabaseError("it holds a trigger or a view")
                yield connection
        except sqlite3.Error as error:
            raise RetryableError(f"{self.path} cannot be used: {error}. {_remedy(error)}") from error


def _has_table(connection: sqlite3.Connection, name: str) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone() is not None


def _rows(connection: sqlite3.Connection, part: str, after: int = 0) -> list[tuple[Any, ...]]:
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():  # its first write is still under way
        return []
    if part == _ENTRIES:
        return connection.execute("SELECT section, name, value FROM entries ORDER BY rowid").fetchall()
    query = "SELECT number, value FROM journal WHERE owner = ? AND number > ? ORDER BY number"
    return connection.execute(query, (part, after)).fetchall()


def _has_checksum(connection: sqlite3.Connection, part: str, crc: int) -> bool:
    """SQLite notices damage to its own structure, but not to the text of a value."""
    if not _has_table(connection, "checksums"):
        return True
    stored = connection.execute("SELECT crc FROM checksums WHERE part = ?", (part,)).fetchone()
    (expected,) = stored or (_crc([]),)
    return bool(crc == expected)


def _verified_entries(connection: sqlite3.Connection) -> list[tuple[Any, ...]]:
    rows = _rows(connection, _ENTRIES)
    if not _has_checksum(connection, _ENTRIES, _crc(rows)):
        raise sqlite3.DatabaseError("its entries have changed")
    return rows


def _verified_tail(connection: sqlite3.Connection, owner: str, bookmark: Bookmark) -> Tail:
    """The checksum goes on from the bookmark's, so the rows before it are not read again."""
    rows = _rows(connection, owner, bookmark.length)
    end = _advanced(bookmark, rows)
    if _has_checksum(connection, owner, _closed(end)):
        return Tail([_parsed(text) for _, text in rows], end, is_whole=bookmark == _START)
    if bookmark != _START:
        return _verified_tail(connection, owner, _START)
    if owner.startswith(TICKS):
        raise ArtifactError(
            f"The ticks on this corpus are damaged. Put back a copy of the workspace's {CATALOG}. "
            "Without one, add the corpus under another name and judge there."
        )
    raise ArtifactError(
        f"The verdicts on this term list are damaged. Put back a copy of the workspace's {CATALOG}. "
        "Without one, delete the list on the Data page and add it again."
    )


def _add_checksums(connection: sqlite3.Connection) -> None:
    for table in _TABLES:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    owners = [owner for (owner,) in connection.execute("SELECT DISTINCT owner FROM journal")]
    for part in (_ENTRIES, *owners):
        _update_checksum(connection, part)


def _update_checksum(connection: sqlite3.Connection, part: str) -> None:
    _store_checksum(connection, part, _crc(_rows(connection, part)))


def _store_checksum(connection: sqlite3.Connection, part: str, crc: int) -> None:
    connection.execute("INSERT OR REPLACE INTO checksums VALUES (?, ?)", (part, crc))


def _crc(rows: list[tuple[Any, ...]]) -> int:
    """Of the rows as a JSON list."""
    return _closed(_advanced(_START, rows))


def _advanced(bookmark: Bookmark, rows: list[tuple[Any, ...]]) -> Bookmark:
    text = json.dumps(rows, default=repr)[1:-1]  # damage can turn a text into bytes
    separator = ", " if bookmark.length and rows else ""
    return Bookmark(bookmark.length + len(rows), zlib.crc32((separator + text).encode(), bookmark.crc))


def _closed(bookmark: Bookmark) -> int:
    return zlib.crc32(b"]", bookmark.crc)


def _remedy(error: sqlite3.Error) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_BUSY"):
        return "Close the other program that has it open, then try again."
    if name.startswith(("SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return "Check that its disk has room and that it can be written to."
    return (
        "It is damaged: put back a copy of it. Without one, move it away and add your corpora and gold sets again, "
        "which brings back their runs, but not comparisons, verdicts or ticks."
    )


def _parsed(text: Any) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a value is not JSON") from error
