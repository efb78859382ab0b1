"""A slow run's answers, kept so that no term is worked out twice.

They are raw scores, so they serve any filters and any α. A page's few terms stay in memory. A job stores a long
list's in batches, which count among the run's evaluations, and go when it does.
"""

import json
import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.quotes import Quote
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Answer, Scores
from kindof.engine.methods.combined.votes import Ballot
from kindof.engine.methods.consensus.evidence import VOTED, Support
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

_MAKER = "answers"
_MEMORY_BYTES = 100_000_000  # for each run
_BYTES_BESIDES_SCORES = 15_000  # roughly, for a term's ballots and sentences


@dataclass(frozen=True)
class KeptAnswer:
    """An `Answer`, without the candidates that have no score."""

    rows: Ints  # of the candidate table
    raw: Floats
    slopes: Floats  # empty if α adds ± log P(w)
    unanswered_because: str = ""
    scored_as: str = ""
    held_out: bool = False
    saw_labels: bool = False
    ballots: dict[str, dict[str, float]] = field(default_factory=dict)  # by method, the candidates that it votes for
    supports: dict[str, Support] = field(default_factory=dict)  # by candidate; it is filled as they are looked for

    @classmethod
    def of(cls, answer: Answer, saw_labels: bool) -> "KeptAnswer":
        no_scores = np.empty(0, np.float32)
        if isinstance(answer, UnanswerableError):
            return cls(np.empty(0, np.int32), no_scores, no_scores, str(answer))
        rows = np.flatnonzero(~np.isnan(answer.raw)).astype(np.int32)
        raw = answer.raw[rows].astype(np.float32)
        slopes = no_scores if answer.slopes is None else answer.slopes[rows].astype(np.float32)
        ballots = {name: dict(islice(ballot.scores.items(), VOTED)) for name, ballot in (answer.ballots or {}).items()}
        return cls(rows, raw, slopes, "", answer.scored_as, answer.held_out, saw_labels, ballots)

    def answer(self, candidate_count: int) -> Answer:
        if self.unanswered_because:
            return UnanswerableError(self.unanswered_because)
        raw = np.full(candidate_count, np.nan, np.float32)
        raw[self.rows] = self.raw
        slopes = None
        if len(self.slopes):
            slopes = np.zeros(candidate_count, np.float32)
            slopes[self.rows] = self.slopes
        ballots = {method: Ballot(scores) for method, scores in self.ballots.items()}
        return Scores(raw, self.scored_as, self.held_out, ballots=ballots or None, slopes=slopes)

    @property
    def size(self) -> int:
        return self.rows.nbytes + self.raw.nbytes + self.slopes.nbytes + _BYTES_BESIDES_SCORES


class KeptAnswers:
    """By term, as the run scores it. It may be shared between threads."""

    def __init__(self, store: Store, run_id: str) -> None:
        self._store = store
        self._run_id = run_id
        self._in_memory: OrderedDict[str, KeptAnswer] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def missing(self, terms: Sequence[str]) -> list[str]:
        """The terms that have yet to be worked out, each once. No batch is read."""
        missing = [term for term in dict.fromkeys(terms) if term not in self._in_memory]
        stored = {term for batch in self._batches(missing) for term in batch.spec.settings["terms"]}
        return [term for term in missing if term not in stored]

    def find(self, terms: Sequence[str]) -> dict[str, KeptAnswer]:
        with self._lock:
            found = {term: self._in_memory[term] for term in terms if term in self._in_memory}
        for batch in self._batches([term for term in terms if term not in found]):
            stored = _read(batch)
            self.remember(stored)
            found |= {term: stored[term] for term in terms if term in stored}
        return found

    def remember(self, answers: Mapping[str, KeptAnswer]) -> None:
        with self._lock:
            for term, answer in answers.items():
                if term not in self._in_memory:
                    self._in_memory[term] = answer
                    self._size += answer.size
            while self._size > _MEMORY_BYTES:
                _, oldest = self._in_memory.popitem(last=False)
                self._size -= oldest.size

    def store(self, terms: Sequence[str]) -> None:
        """Store the answers, which have just been worked out, as one batch."""
        answers = self.find(terms)

        def make(draft: Draft) -> Facts:
            rows = [{"term": term, **_to_row(answer)} for term, answer in answers.items()]
            with tables.writing(draft.folder) as writer:
                writer.append("answers", {column: [row[column] for row in rows] for column in rows[0]})
            return {}

        if answers:
            self._store.ensure(Spec("evaluations", _MAKER, 1, {"run": self._run_id}, {"terms": list(answers)}), make)

    def _batches(self, terms: Sequence[str]) -> list[Artifact]:
        """The sound batches that have any of the terms."""
        if not terms:
            return []
        wanted = set(terms)
        batches = []
        for batch in self._store.all("evaluations"):
            is_ours = batch.spec.maker == _MAKER and batch.spec.inputs["run"] == self._run_id
            if is_ours and not wanted.isdisjoint(batch.spec.settings["terms"]):
                batches.append(batch)
        return [batch for batch in batches if self._store.is_usable("evaluations", batch.id)]


_ARRAY_TYPES = {"rows": np.int32, "raw": np.float32, "slopes": np.float32}


def _to_row(answer: KeptAnswer) -> dict[str, Any]:
    details = asdict(answer)
    arrays = {name: details.pop(name).tobytes() for name in _ARRAY_TYPES}
    return {**arrays, "details": json.dumps(details)}


def _read(batch: Artifact) -> dict[str, KeptAnswer]:
    columns = tables.read(batch.folder, "FROM answers")
    answers = {}
    for row, term in enumerate(columns["term"]):
        fields = json.loads(columns["details"][row])
        for name, array_type in _ARRAY_TYPES.items():
            fields[name] = np.frombuffer(columns[name][row], array_type)
        for candidate, support in fields["supports"].items():
            quote = Quote(**support["quote"]) if support["quote"] else None
            fields["supports"][candidate] = Support(support["heading"], quote, support["gloss"])
        answers[term] = KeptAnswer(**fields)
    return answers
