"""What a corpus's runs say of each listed term. It is gathered once and stored, so that reviewing needs no model.

A term's vectors make it a candidate for every other term, however rare it is. Terms that join a list later get a
stored batch of their own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.combined.votes import Votes
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import BATCH
from kindof.engine.runs.run import Run
from kindof.engine.runs.voters import VotingRun
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

MAKER = "list signals"
METHODS_ASKED = ("lm-measure", "clogp", "patterns", "cloze", "wordnet")  # head words need no run
_COLUMNS = ("term", "method", "candidates", "votes", "as_term", "as_candidate")


@dataclass(frozen=True)
class Signal:
    count: int
    votes: dict[str, Votes]  # by method
    sides: dict[str, tuple[Floats, Floats]]  # method -> the vectors as a term and as a candidate


def ensure_signals(
    store: Store, corpus: Corpus, runs: Mapping[str, Run], terms: Sequence[str], report: Report
) -> Artifact:
    """Ask the runs, which are given by method, about the terms, and store their answers as one batch."""

    def make(draft: Draft) -> Facts:
        rows = []
        for start in range(0, len(terms), BATCH):
            report(Progress("Asking the methods", start, len(terms)))
            for method, run in runs.items():
                rows += _ask(method, run, terms[start : start + BATCH])
        with tables.writing(draft.folder) as writer:
            writer.append("terms", {"term": terms, "count": corpus.count_all_forms(terms)})
            writer.append("signals", {column: [row[column] for row in rows] for column in _COLUMNS})
        return {}

    inputs = {"corpus": corpus.id, **{method: run.id for method, run in runs.items()}}
    return store.ensure(Spec("signals", MAKER, 1, inputs, {"terms": terms}), make)


def terms_covered(batches: Sequence[Artifact]) -> set[str]:
    return {term for batch in batches for term in batch.spec.settings["terms"]}


def load(batch: Artifact) -> dict[str, Signal]:
    """A stored batch's signals, by term."""
    counted = tables.read(batch.folder, "FROM terms")
    signals = {term: Signal(int(count), {}, {}) for term, count in zip(counted["term"], counted["count"], strict=True)}

    stored = tables.read(batch.folder, "FROM signals")
    for row, (term, method) in enumerate(zip(stored["term"], stored["method"], strict=True)):
        candidates = stored["candidates"][row][:-1].tolist()
        votes = stored["votes"][row][:-1].tolist()
        signals[term].votes[method] = dict(zip(candidates, votes, strict=True))
        if len(stored["as_term"][row]):
            signals[term].sides[method] = (stored["as_term"][row], stored["as_candidate"][row])
    return signals


def _ask(method: str, run: Run, terms: Sequence[str]) -> list[dict[str, Any]]:
    """A row of the table `signals` for each term."""
    lemmas = [run.corpus.lemma(term) for term in terms]
    all_votes = VotingRun(run, Filters()).votes(lemmas)
    rows = []
    for term, lemma, votes in zip(terms, lemmas, all_votes, strict=True):
        as_term, as_candidate = _sides(run, lemma)
        # Each list ends in a blank, so that its column has a type even if nothing got a vote.
        cells = (term, method, [*votes, ""], [*votes.values(), 0.0], as_term, as_candidate)
        rows.append(dict(zip(_COLUMNS, cells, strict=True)))
    return rows


def _sides(run: Run, term: str) -> tuple[Floats, Floats]:
    """The term's vectors as a term and as a candidate. Both are empty if the run has none for it."""
    try:
        sides = run.scorer.sides(term)
    except UnanswerableError:
        sides = None
    as_term, as_candidate = sides or (np.zeros(0), np.zeros(0))
    return as_term.astype(np.float32), as_candidate.astype(np.float32)
