"""Evaluate a run on both splits of a gold set, term by term and at every step of α."""

from dataclasses import asdict, replace

import numpy as np

from kindof.engine.arrays import Floats, Ints, nearest
from kindof.engine.datasets.gold import SPLITS, Gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.errors import UnanswerableError
from kindof.engine.evaluation.metrics import METRICS, precisions_at_ranks, term_metrics
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.runs.run import Run
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store


def gold_filters(gold: Gold) -> Filters:
    """The filters of a gold set's main evaluation, on which α is tuned."""
    return Filters(allowed=gold.candidates)


def evaluation_spec(run_id: str, gold: Gold, filters: Filters) -> Spec:
    settings = asdict(replace(filters, allowed=None)) | {"allowed": filters.allowed is not None}
    return Spec("evaluations", "official", 4, {"run": run_id, "gold": gold.id}, settings)


def ensure_evaluation(store: Store, run: Run, gold: Gold, filters: Filters, report: Report) -> Artifact:
    def make(draft: Draft) -> Facts:
        alphas = run.method.alpha.grid if run.method.alpha else np.zeros(1)
        splits, entries = zip(*((split, entry) for split in SPLITS for entry in gold.splits[split]), strict=True)
        outcomes = []
        for done, entry in enumerate(entries):
            report(Progress("Evaluating", done, len(entries)))
            outcomes.append(_outcome(run, entry, filters, alphas))
        scored_as, reasons, seen, ranks = zip(*outcomes, strict=True)
        metrics = np.stack([term_metrics(term_ranks) for term_ranks in ranks])  # (terms, alphas, metrics)
        hypernyms = [hypernym for entry in entries for hypernym in entry.hypernyms]
        numbers = np.arange(len(entries), dtype=np.int32)
        with tables.writing(draft.folder) as writer:
            terms = {
                "term_id": numbers,
                "split": splits,
                "term": [entry.term for entry in entries],
                "kind": [entry.kind for entry in entries],
                "count": run.corpus.count(entry.term for entry in entries),
                "scored_as": scored_as,
                "unanswered_because": reasons,
                "labels_seen": seen,
            }
            writer.append("terms", terms)
            steps = {"term_id": numbers.repeat(len(alphas)), "alpha": np.tile(alphas, len(entries))}
            writer.append("metrics", steps | dict(zip(METRICS, metrics.reshape(-1, len(METRICS)).T, strict=True)))
            pairs = {
                "term_id": numbers.repeat([len(entry.hypernyms) for entry in entries]),
                "hypernym": hypernyms,
                "count": run.corpus.count(hypernyms),
                # An imported system could have offered anything, so all that it does not list is a miss.
                "is_candidate": [
                    run.method.tier == "imported" or name in run.pool(filters).index for name in hypernyms
                ],
                "ranks": np.concatenate(ranks),
                "precisions": np.concatenate([precisions_at_ranks(term_ranks) for term_ranks in ranks]),
            }
            writer.append("hypernyms", pairs)
        return {
            "alphas": alphas.tolist(),
            "tuned_alpha": _tune(run, gold, alphas, metrics),
            "circular": run.is_circular(gold),
        }

    return store.ensure(evaluation_spec(run.id, gold, filters), make)


def _outcome(run: Run, entry: Entry, filters: Filters, alphas: Floats) -> tuple[str, str, bool, Ints]:
    try:
        ranking = Ranking(run, entry.term, filters)
    except UnanswerableError as error:
        return "", str(error), False, np.zeros((len(entry.hypernyms), len(alphas)), np.int64)
    seen = run.saw_labels(entry.term, ranking.scores)
    return ranking.scores.scored_as, "", seen, ranking.ranks(entry.hypernyms, alphas)


def _tune(run: Run, gold: Gold, alphas: Floats, metrics: Floats) -> float | None:
    """The α with the best MAP on the validation concepts; among equals, the nearest to the default."""
    if run.method.alpha is None:
        return None
    validation = gold.splits["validation"]  # its terms come first
    rows = [row for row, entry in enumerate(validation) if entry.kind == "concept"] or list(range(len(validation)))
    curve = metrics[rows, :, METRICS.index("MAP")].mean(axis=0).round(9)
    best = alphas[curve == curve.max()]
    return float(best[nearest(best, run.method.alpha.default)])
