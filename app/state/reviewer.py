"""One visitor's review of one taxonomy: turns the actions that their browser sends into verdicts.

An action has one of "verdicts" (rows of action, term and other term), "skip" (a term to put off) and "undo". It may
also have "seen", the revision that the visitor was looking at, and "stay", the term to show next.
"""

import threading
from collections.abc import Sequence
from typing import Any

from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace.taxonomies import Taxonomy

Action = dict[str, Any]


class Reviewer:
    def __init__(self) -> None:
        self.confirmed: dict[str, int] = {}  # by the id of a board in the browser, the number of its latest action
        self.skipped: list[str] = []  # the terms that go to the end of the queue
        self.next_term = ""  # the term that goes to its front
        self.problem = ""  # why one of the latest actions was refused
        self._own_revisions: set[int] = set()
        self._lock = threading.Lock()  # Streamlit starts a session's next run while the last one's callback still works

    def apply(self, taxonomy: Taxonomy, action: Action) -> None:
        with self._lock:
            self._apply_all(taxonomy, [action])

    def apply_new(self, taxonomy: Taxonomy, board_id: str, actions: Sequence[Action]) -> None:
        """Apply those of a board's actions that have not been applied yet.

        A board numbers its actions, and repeats them until they are confirmed, so that quick keys lose none.
        """
        with self._lock:
            latest = self.confirmed.get(board_id, 0)
            new = [action for action in actions if action["number"] > latest]
            if new:
                self._apply_all(taxonomy, new)
                self.confirmed[board_id] = new[-1]["number"]

    def _apply_all(self, taxonomy: Taxonomy, actions: Sequence[Action]) -> None:
        self.problem = ""
        for action in actions:
            self.next_term = action.get("stay", "")
            try:
                if action.get("skip"):
                    self._skip(action["skip"])
                elif action.get("undo"):
                    self._undo(taxonomy, action.get("seen"))
                elif action.get("verdicts"):
                    self._give(taxonomy, action["verdicts"], action.get("seen"))
            except KindofError as error:
                self.problem = str(error)

    def _skip(self, term: str) -> None:
        others = [other for other in self.skipped if other != term]
        self.skipped = [*others, term]

    def _undo(self, taxonomy: Taxonomy, seen: int | None) -> None:
        batches = taxonomy.decisions().batches
        revision = taxonomy.undo(seen, frozenset(self._own_revisions))
        self._own_revisions.add(revision)
        undone = batches[max(batches)]
        self.next_term = undone[0].term

    def _give(self, taxonomy: Taxonomy, rows: Sequence[Sequence[Any]], seen: int | None) -> None:
        batch = [Verdict(*row) for row in rows]
        revision = taxonomy.give(batch, seen, frozenset(self._own_revisions))
        self._own_revisions.add(revision)
