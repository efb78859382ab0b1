"""The stored scores of a grader or a run for a pair set's validation and test pairs."""

from pathlib import Path
from typing import Any

import numpy as np

from kindof.engine.arrays import Bools, Floats
from kindof.engine.datasets.pair_sets import JUDGED_SPLITS, Pair, PairSet, PairSplit
from kindof.engine.methods.base import Scores
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.inspection import alpha_slopes, pair_scores
from kindof.engine.runs.run import Run
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

_BATCH = 128  # pairs between two reports of progress


def write_scores(folder: Path, pair_set: PairSet, scores: Floats, **more_columns: Any) -> None:
    """Write the table `scores`. The values are in the order of `pair_set.judged_pairs`."""
    splits = []
    for split in JUDGED_SPLITS:
        splits += [split] * len(pair_set.splits[split])
    pairs = pair_set.judged_pairs
    columns = {
        "split": splits,
        "term": [term for term, _ in pairs],
        "candidate": [candidate for _, candidate in pairs],
        "score": scores,
        **more_columns,
    }
    with tables.writing(folder) as writer:
        writer.append("scores", columns)


def read_scores(artifact: Artifact, split: PairSplit) -> tables.Columns:
    """One split's rows of the table `scores`, in the order of the split's pairs."""
    return tables.read(artifact.folder, "FROM scores WHERE split = ? ORDER BY rowid", split)


def run_scores_spec(run_id: str, pair_set_id: str) -> Spec:
    return Spec("evaluations", "pairs", 1, {"run": run_id, "pairs": pair_set_id})


def ensure_run_scores(store: Store, run: Run, pair_set: PairSet, report: Report) -> Artifact:
    """Store a run's raw scores with what a unit of α adds to each, so that they can be read at any α."""

    def make(draft: Draft) -> Facts:
        pairs = pair_set.judged_pairs
        scores, saw_labels = _score_in_batches(run, pairs, report)
        slopes = alpha_slopes(run, [candidate for _, candidate in pairs])
        write_scores(draft.folder, pair_set, scores, slope=slopes, saw_labels=saw_labels)
        return {}

    return store.ensure(run_scores_spec(run.id, pair_set.id), make)


def _score_in_batches(run: Run, pairs: list[Pair], report: Report) -> tuple[Floats, Bools]:
    """Each pair's raw score, and whether the run was told its term's hypernyms."""
    scores = np.zeros(len(pairs), np.float32)
    saw_labels = np.zeros(len(pairs), bool)
    # Much of a run's work is done once for each term, so a term's pairs go together.
    order = sorted(range(len(pairs)), key=lambda place: pairs[place])
    for start in range(0, len(pairs), _BATCH):
        report(Progress("Scoring pairs", start, len(pairs)))
        places = order[start : start + _BATCH]
        batch = [pairs[place] for place in places]
        scores[places] = pair_scores(run, batch)
        saw_labels[places] = [_saw_labels(run, term) for term, _ in batch]
    return scores, saw_labels


def _saw_labels(run: Run, term: str) -> bool:
    """Judged by the term alone, as if no word stood in for it and no fold held it out."""
    return run.saw_labels(term, Scores(np.empty(0, np.float32), term))
