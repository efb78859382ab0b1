"""One visitor's work on a taxonomy: turns what their browser sends into verdicts."""

from dataclasses import dataclass, field
from typing import Any

from kindof.engine.errors import KindofError
from kindof.engine.taxonomy import verdicts
from kindof.engine.taxonomy.taxonomies import Taxonomy
from kindof.engine.taxonomy.verdicts import Verdict


@dataclass
class Reviewer:
    own: set[int] = field(default_factory=set)  # the revisions that this visitor wrote
    heard: dict[str, int] = field(default_factory=dict)  # for each mounted page, the number of its last order
    skipped: list[str] = field(default_factory=list)
    first: str = ""  # the term to stay on
    problem: str = ""

    def hear(self, taxonomy: Taxonomy, page: str, orders: list[dict[str, Any]]) -> None:
        """A browser repeats its orders until they are confirmed, so that quick keys lose none."""
        self.problem = ""
        for order in orders:
            if order["number"] > self.heard.get(page, 0):
                self.heard[page] = order["number"]
                self.obey(taxonomy, order)

    def obey(self, taxonomy: Taxonomy, order: dict[str, Any]) -> None:
        seen, self.first = order.get("seen"), order.get("stay", "")
        try:
            if skipped := order.get("skip"):
                self.skipped = [*(term for term in self.skipped if term != skipped), skipped]
            elif order.get("undo"):
                undone = verdicts.read(taxonomy.library.catalog, taxonomy.list_id).batches
                self.own.add(verdicts.undo(taxonomy.library.catalog, taxonomy.list_id, seen, self.own))
                self.first = undone[max(undone)][0].term
            elif batch := [Verdict(*row) for row in order.get("verdicts", ())]:
                self.own.add(taxonomy.give(batch, seen, frozenset(self.own)))
        except KindofError as error:
            self.problem = str(error)
