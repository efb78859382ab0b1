"""One visitor's work on one taxonomy: turns what their browser sends into verdicts."""

import threading
from typing import Any

from kindof.engine.errors import KindofError
from kindof.engine.taxonomy import verdicts
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace.taxonomies import Taxonomy


class Reviewer:
    def __init__(self) -> None:
        self.heard: dict[str, int] = {}  # for each mounted page, the number of its last order
        self.skipped: list[str] = []
        self.first = ""  # the term to stay on
        self.problem = ""
        self._own: set[int] = set()  # the revisions that this visitor wrote
        self._lock = threading.Lock()  # Streamlit starts a session's next run while the last one's callback still works

    def hear(self, taxonomy: Taxonomy, page: str, orders: list[dict[str, Any]]) -> None:
        """A browser repeats its orders until they are confirmed, so that quick keys lose none."""
        with self._lock:
            if new := [order for order in orders if order["number"] > self.heard.get(page, 0)]:
                self._carry_out(taxonomy, new)
                self.heard[page] = new[-1]["number"]

    def obey(self, taxonomy: Taxonomy, order: dict[str, Any]) -> None:
        with self._lock:
            self._carry_out(taxonomy, [order])

    def _carry_out(self, taxonomy: Taxonomy, orders: list[dict[str, Any]]) -> None:
        self.problem = ""
        for order in orders:
            seen, self.first = order.get("seen"), order.get("stay", "")
            try:
                if skipped := order.get("skip"):
                    self.skipped = [*(term for term in self.skipped if term != skipped), skipped]
                elif order.get("undo"):
                    batches = taxonomy.decisions().batches
                    self._own.add(verdicts.undo(taxonomy.library.catalog, taxonomy.list_id, seen, self._own))
                    self.first = batches[max(batches)][0].term
                elif batch := [Verdict(*row) for row in order.get("verdicts", ())]:
                    self._own.add(taxonomy.give(batch, seen, frozenset(self._own)))
            except KindofError as error:
                self.problem = str(error)
