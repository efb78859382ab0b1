"""The stored scores of a grader or a run for a pair set's validation and test pairs."""

from pathlib import Path
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import JUDGED_SPLITS, PairSet, PairSplit
from kindof.engine.methods.base import Scores
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.inspection import alpha_slopes, pair_score
from kindof.engine.runs.run import Run
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store


def write_scores(folder: Path, pair_set: PairSet, scores: Floats, **more: Any) -> None:
    """The values are in the order of `judged_pairs`."""
    splits = [split for split in JUDGED_SPLITS for _ in pair_set.splits[split].pairs]
    terms, candidates = map(list, zip(*pair_set.judged_pairs, strict=True))
    with tables.writing(folder) as writer:
        writer.append("scores", {"split": splits, "term": terms, "candidate": candidates, "score": scores} | more)


def read_scores(artifact: Artifact, split: PairSplit) -> tables.Columns:
    return tables.read(artifact.folder, "FROM scores WHERE split = ? ORDER BY rowid", split)


def run_scores_spec(run_id: str, pairs_id: str) -> Spec:
    return Spec("evaluations", "pairs", 1, {"run": run_id, "pairs": pairs_id})


def ensure_run_scores(store: Store, run: Run, pair_set: PairSet, report: Report) -> Artifact:
    """Raw scores, with what a unit of α adds to each, so that they can be read at any α."""

    def make(draft: Draft) -> Facts:
        pairs = pair_set.judged_pairs
        scores, saw_labels = np.zeros(len(pairs), np.float32), np.zeros(len(pairs), bool)
        # A run remembers its last few terms, so a term's pairs go together.
        for done, place in enumerate(sorted(range(len(pairs)), key=pairs.__getitem__)):
            report(Progress("Scoring pairs", done, len(pairs)))
            term, candidate = pairs[place]
            scores[place] = pair_score(run, term, candidate)
            saw_labels[place] = run.saw_labels(term, Scores(scores[:0], term))
        slopes = alpha_slopes(run, [candidate for _, candidate in pairs])
        write_scores(draft.folder, pair_set, scores, slope=slopes, saw_labels=saw_labels)
        return {}

    return store.ensure(run_scores_spec(run.id, pair_set.id), make)
