"""The stored scores of a grader or a run for a pair set's validation and test pairs."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import JUDGED_SPLITS, Pair, PairSet, PairSplit
from kindof.engine.methods.base import Scores
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.inspection import ScoredPair, alpha_slopes, scored_pairs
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


def run_scores_spec(run_id: str, pair_set_id: str, version: int = 2) -> Spec:
    """Version 1 does not say what was scored. It grades a word against itself, and misjudges `saw_labels`."""
    return Spec("evaluations", "pairs", version, {"run": run_id, "pairs": pair_set_id})


def ensure_run_scores(store: Store, run: Run, pair_set: PairSet, report: Report) -> Artifact:
    """Store a run's raw scores with what a unit of α adds to each, so that they can be read at any α."""

    def make(draft: Draft) -> Facts:
        pairs = pair_set.judged_pairs
        by_pair = _score_in_batches(run, pairs, report)
        scored = [by_pair[pair] for pair in pairs]
        write_scores(
            draft.folder,
            pair_set,
            np.array([pair.grade for pair in scored], np.float32),
            slope=alpha_slopes(run, pairs, scored),
            saw_labels=[_saw_labels(run, term, by_pair[term, candidate]) for term, candidate in pairs],
            scored_as=[pair.scored_as[0] for pair in scored],
            candidate_scored_as=[pair.scored_as[1] for pair in scored],
        )
        return {}

    return store.ensure(run_scores_spec(run.id, pair_set.id), make)


def _score_in_batches(run: Run, pairs: list[Pair], report: Report) -> dict[Pair, ScoredPair]:
    # Much of a run's work is done once for each term, so a term's pairs go together.
    in_order = sorted(set(pairs))
    scored: dict[Pair, ScoredPair] = {}
    for start in range(0, len(in_order), _BATCH):
        report(Progress("Scoring pairs", start, len(in_order)))
        batch = in_order[start : start + _BATCH]
        scored.update(zip(batch, scored_pairs(run, batch), strict=True))
    return scored


def _saw_labels(run: Run, term: str, scored: ScoredPair) -> bool:
    """Whether the pair's score comes from a model that had been told the term's hypernyms."""
    if math.isnan(scored.grade):
        return False
    term_scored_as, _ = scored.scored_as
    return run.saw_labels(term, Scores.empty(term_scored_as, scored.held_out))
