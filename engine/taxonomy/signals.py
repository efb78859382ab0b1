"""What a corpus's runs say of each listed term. It is gathered once, so that reviewing needs no model.

A term's vectors make it a candidate for every other term, however rare it is. Terms that join later get a stored
batch of their own.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.methods.combined import blend
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run
from kindof.engine.runs.voters import PinnedRun
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec
from kindof.engine.workspace.library import Library

MAKER = "list signals"
SOURCES = ("lm-measure", "clogp", "patterns", "cloze", "wordnet")  # head words need no run
_BATCH = 16


@dataclass(frozen=True)
class Signal:
    count: int
    votes: dict[str, dict[str, float]]  # method -> candidate -> vote
    sides: dict[str, tuple[Floats, Floats]]  # method -> the vectors as a term and as a candidate


def sources(library: Library, corpus_id: str) -> dict[str, str]:
    """The ids of the corpus and of its current runs that have a say."""
    current = library.current_runs(corpus_id)
    if not (runs := {name: current[name].id for name in SOURCES if name in current}):
        name = library.name_of("corpora", corpus_id)
        raise KindofError(f"Proposals need a run to come from. Build the default methods or Blend on {name!r} first.")
    return {"corpus": corpus_id, **runs}


def stored(library: Library, inputs: dict[str, str]) -> list[Artifact]:
    return [one for one in library.store.all("signals") if one.spec.inputs == inputs]


def covered(batches: Sequence[Artifact]) -> set[str]:
    return {term for one in batches for term in one.spec.settings["terms"]}


def missing(library: Library, inputs: dict[str, str], terms: Sequence[str]) -> list[str]:
    have = covered(stored(library, inputs))
    return [term for term in terms if term not in have]


def gather(library: Library, inputs: dict[str, str], terms: Sequence[str], report: Report) -> None:
    """Store the signals of those terms that have none, and clear away the signals of runs that are superseded."""
    if not (terms := missing(library, inputs, terms)):
        return

    def make(draft: Draft) -> Facts:
        corpus, runs = library.corpus(inputs["corpus"]), {n: library.run(inputs[n]) for n in SOURCES if n in inputs}
        lemmas, pinned = list(map(corpus.lemma, terms)), {name: PinnedRun(run, Filters()) for name, run in runs.items()}
        rows = []
        for first in range(0, len(terms), _BATCH):
            report(Progress("Asking the methods", first, len(terms)))
            for name, run in runs.items():
                for place, lemma in enumerate(lemmas[first : first + _BATCH], first):
                    votes, sides = blend.votes(name, pinned[name], lemma), _sides(run, lemma)
                    rows.append((terms[place], name, [*votes, ""], [*votes.values(), 0.0], *sides))
        columns = ("term", "method", "candidates", "votes", "as_term", "as_candidate")
        with tables.writing(draft.folder) as writer:
            writer.append("terms", {"term": terms, "count": corpus.count_all_forms(terms)})
            writer.append("signals", dict(zip(columns, map(list, zip(*rows, strict=True)), strict=True)))
        return {}

    library.store.ensure(Spec("signals", MAKER, 1, inputs, {"terms": terms}), make)
    current = sources(library, inputs["corpus"])
    for one in library.store.all("signals"):
        if one.spec.inputs["corpus"] == inputs["corpus"] and one.spec.inputs not in (inputs, current):
            library.store.remove(one)


def load(artifact: Artifact) -> dict[str, Signal]:
    terms, counts = tables.read(artifact.folder, "FROM terms").values()
    found = {term: Signal(count, {}, {}) for term, count in zip(terms.tolist(), counts.tolist(), strict=True)}
    for term, name, candidates, votes, *sides in zip(
        *tables.read(artifact.folder, "FROM signals").values(), strict=True
    ):
        found[term].votes[name] = dict(zip(candidates[:-1].tolist(), votes[:-1].tolist(), strict=True))
        if len(sides[0]):
            found[term].sides[name] = (sides[0], sides[1])
    return found


def _sides(run: Run, term: str) -> tuple[Floats, Floats]:
    with suppress(UnanswerableError):
        if sides := run.scorer.sides(term):
            return sides[0].astype(np.float32), sides[1].astype(np.float32)
    return np.zeros(0, np.float32), np.zeros(0, np.float32)
