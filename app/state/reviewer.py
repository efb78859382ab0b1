"""One visitor's review of one taxonomy: turns the actions that their browser sends into verdicts.

An action has one of "verdicts" (rows of action, term and other term), "skip" (a term to put off) and "undo" (the id
of a step). "seen" is the revision that the visitor was looking at. Those from the outbox also have an "id" and
an "author", and are "pivotal" if what follows them must wait when they are refused. If the other term was "typed", it
must be neither misspelt nor ambiguous, unless it "isNew".

A row for "move" may end in the parent that it replaces. ["child", id, label] adds a concept under another.
"""

import secrets
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.taxonomy.verdicts import Origin, Verdict
from kindof.engine.workspace.taxonomies import Taxonomy

Action = dict[str, Any]


class Refusal(NamedTuple):
    action: Action
    reason: str


class Reviewer:
    def __init__(self) -> None:
        self.answers: dict[str, str] = {}  # by id, why each action of the latest message was refused; "" if it was not
        self.front: list[str] = []  # the terms that go to the front of the queue
        self.skipped: list[str] = []  # those that go to its end
        self.problem: Refusal | None = None  # of the latest `apply`
        self.bulk_steps = 0  # how often "Accept many" has been used
        self._author = secrets.token_hex(8)  # of the actions that name none
        self._all_answers: dict[str, str] = {}
        self._lock = threading.Lock()  # Streamlit starts a session's next run while the last one's callback still works

    def apply(self, taxonomy: Taxonomy, action: Action) -> None:
        """Apply an action that is sent only once."""
        with self._lock:
            reason = self._answer(taxonomy, action)
            self.problem = Refusal(action, reason) if reason else None

    def accept_many(self, taxonomy: Taxonomy, batch: list[Verdict], seen: int) -> None:
        with self._lock:
            taxonomy.give(batch, Origin(seen, self._author))
            self.bulk_steps += 1

    def apply_outbox(self, taxonomy: Taxonomy, actions: Sequence[Action], front: Sequence[str]) -> None:
        """Answer the actions that a browser repeats until it has their answers, so that quick keys lose none."""
        with self._lock:
            answers = {}
            refused_terms = []
            for action in actions:
                action_id = action["id"]
                if action_id not in self._all_answers:
                    self._all_answers[action_id] = self._answer(taxonomy, action)
                answers[action_id] = self._all_answers[action_id]
                if not answers[action_id]:
                    continue
                refused_terms += [term for _, term, *_ in action.get("verdicts", ())]
                if action.get("pivotal"):
                    break
            self.front = [*refused_terms, *front]
            self.answers = answers

    def _answer(self, taxonomy: Taxonomy, action: Action) -> str:
        """Apply the action, or return the reason why it is refused."""
        origin = Origin(action.get("seen"), action.get("author", self._author), action.get("id", ""))
        try:
            if action.get("skip"):
                self._skip(action["skip"])
            elif action.get("undo"):
                taxonomy.undo(action["undo"], origin.author)
            elif action.get("verdicts"):
                batch = [_verdict(*row) for row in action["verdicts"]]
                if action.get("typed") and not action.get("isNew"):
                    _check_typed(taxonomy.hierarchy(), batch[0])
                taxonomy.give(batch, origin)
        except KindofError as error:
            return str(error)
        return ""

    def _skip(self, term: str) -> None:
        others = [other for other in self.skipped if other != term]
        self.skipped = [*others, term]


def _verdict(action: Any, term: str, other: str = "", instead_of: str = "") -> Verdict:
    if action == "child":
        return Verdict("add", other, term)
    return Verdict(action, term, other, instead_of=instead_of)


def _check_typed(hierarchy: Hierarchy, verdict: Verdict) -> None:
    """A slip of the finger must not become a concept. The page then offers the choices."""
    if verdict.action not in ("accept", "move", "same"):
        return
    typed = verdict.other
    concepts = set(map(hierarchy.decisions.preferred, hierarchy.named(typed)))
    if len(concepts) > 1:
        raise KindofError(f"“{typed}” names {len(concepts)} concepts. Choose one by its path.")
    close = [other for other in hierarchy.close_to(typed) if other != verdict.term]
    if close:
        raise KindofError(f"“{typed}” is not on the list. Did you mean “{hierarchy.label(close[0])}”?")
