"""The verdicts on a term list, kept in the catalog's journal. All of a list's versions share one.

The journal is only ever appended to: an undo is an entry too, so it loses nothing. An entry's revision is its place
in the journal, from 1. Several people may review a list at once, so each says which revision they were looking at,
and nobody overwrites a verdict that they have not seen. A batch that is given twice is stored once.

An entry is {"verdicts": rows} or {"undo": revision}, maybe with "author" and "id". A process replays each only once.
"""

import threading
from contextlib import suppress
from typing import Any

from kindof.engine.errors import KindofError
from kindof.engine.store.catalog import Bookmark, Catalog, Tail
from kindof.engine.taxonomy import ruling
from kindof.engine.taxonomy.decisions import Decisions, Step
from kindof.engine.taxonomy.term_lists import TermList
from kindof.engine.taxonomy.verdicts import Batch, Origin, Verdict


class _NothingNewError(Exception):
    """Ends a write that would only repeat what the journal has."""


class Journal:
    """Threads share one. Each call takes its caller's catalog, which may be one that refuses writes."""

    def __init__(self, listed: TermList) -> None:
        self._listed = listed
        self._decisions = Decisions(listed)
        self._bookmark = Bookmark()
        self._changed = 0  # the catalog's time of change at the latest read
        self._lock = threading.RLock()

    def read(self, catalog: Catalog) -> Decisions:
        """The decisions as they stand. Later verdicts leave the result as it is."""
        with self._lock:
            changed = catalog.path.stat().st_mtime_ns if catalog.path.exists() else 0
            tail = catalog.journal_after(self._listed.journal_id, self._bookmark)
            if changed != self._changed and not tail.entries:  # no verdict changed the file, so it may be damage
                catalog.journal(self._listed.journal_id)
            self._changed = changed
            return self._catch_up(tail)

    def give(self, catalog: Catalog, batch: Batch, origin: Origin) -> None:
        """Save the batch, unless it holds already, or refuse all of it with a KindofError."""

        def check(tail: Tail) -> None:
            decisions = self._catch_up(tail)
            if origin.id in decisions.revisions or not ruling.apply(decisions.copy(), batch):
                raise _NothingNewError
            _check_seen(decisions, batch, origin)

        entry = {"verdicts": [verdict.row() for verdict in batch], "author": origin.author, "id": origin.id}
        with self._lock, suppress(_NothingNewError):
            catalog.append(self._listed.journal_id, entry, check, self._bookmark)

    def undo(self, catalog: Catalog, batch_id: str = "", author: str = "") -> None:
        """Take back the latest batch. Given its id, it takes back no other, and does nothing if that one is gone."""
        decisions = self.read(catalog)
        if not batch_id and not decisions.batches:
            raise KindofError("There is no verdict to undo.")
        revision = decisions.revisions.get(batch_id) if batch_id else next(reversed(decisions.batches))

        def check(tail: Tail) -> None:
            batches = self._catch_up(tail).batches
            if revision not in batches:
                raise _NothingNewError
            if revision != next(reversed(batches)):
                raise KindofError("Someone else has given a verdict meanwhile. Look at what Undo would take back now.")

        with self._lock, suppress(_NothingNewError):
            catalog.append(self._listed.journal_id, {"undo": revision, "author": author}, check, self._bookmark)

    def _catch_up(self, tail: Tail) -> Decisions:
        if tail.end == self._bookmark:
            return self._decisions
        decisions = Decisions(self._listed) if tail.is_whole else self._decisions.copy()
        for entry in tail.entries:
            _replay(decisions, entry)
        self._decisions = decisions
        self._bookmark = tail.end
        return decisions


def _replay(decisions: Decisions, entry: dict[str, Any]) -> None:
    revision = decisions.revision + 1
    if "undo" in entry:  # always of the latest batch that stands
        batch = decisions.batches.pop(entry["undo"])
        ruling.restore(decisions, decisions.steps[entry["undo"] - 1].overwritten)
        overwritten = []
    else:
        batch = [Verdict.from_row(row).under(decisions.listed.aliases) for row in entry["verdicts"]]
        decisions.batches[revision] = batch
        overwritten = ruling.replay(decisions, batch)

    decisions.steps.append(Step(entry.get("author", ""), batch, overwritten))
    decisions.ids[revision] = entry.get("id") or str(revision)
    decisions.revisions[decisions.ids[revision]] = revision


def _check_seen(decisions: Decisions, batch: Batch, origin: Origin) -> None:
    """Refuse a verdict on a term that someone else has decided on since the revision that its author saw.

    Synonyms share their links, so a verdict on one of them is a verdict on all. "Same as" is a verdict on both terms.
    """
    if origin.seen is None:
        return
    decided_meanwhile = {}  # preferred term -> the term that the other person named
    for step in decisions.steps[origin.seen :]:
        if not origin.author or step.author != origin.author:
            decided_meanwhile.update({decisions.preferred(verdict.term): verdict.term for verdict in step.batch})

    for verdict in batch:
        for term in verdict.concepts if verdict.action == "same" else [verdict.term]:
            their_term = decided_meanwhile.get(decisions.preferred(term))
            if their_term:
                raise KindofError(
                    f"Someone else has just decided on “{decisions.label(their_term)}”, so yours was not saved. "
                    "Look at theirs first."
                )
