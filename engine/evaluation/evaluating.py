"""Evaluates a run on both splits of a gold set, at every step of α, and stores the result.

An evaluation has three tables, which `results.Evaluation` reads back:

- `terms`: a row for each entry of the gold set, the validation split first. `term_id` is the row's number.
- `metrics`: a row for each term and α, with the official metrics.
- `hypernyms`: a row for each gold hypernym of each term, with its rank and the precision down to it at every α.
"""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats, Ints, nearest
from kindof.engine.datasets.gold import Gold, Split, entries_with_splits
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.errors import UnanswerableError
from kindof.engine.evaluation.metrics import METRICS, precisions_at_ranks, term_metrics
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking, rank_terms
from kindof.engine.runs.run import Run
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

_TIE_DECIMALS = 9  # in tuning, two values of MAP that agree to so many decimals are equal


@dataclass(frozen=True)
class _TermResult:
    """How a run did on one entry of the gold set."""

    split: Split
    entry: Entry
    ranks: Ints  # (hypernyms, alphas); 0 where the run does not list the hypernym
    scored_as: str = ""  # the term, or the word that stood in for it
    unanswered_because: str = ""  # empty if the run answered
    labels_seen: bool = False  # the model that answered had been told the term's hypernyms


def gold_filters(gold: Gold) -> Filters:
    """The filters of a gold set's main evaluation, on which α is tuned."""
    return Filters(allowed=gold.candidates)


def evaluation_spec(run_id: str, gold: Gold, filters: Filters) -> Spec:
    settings = asdict(replace(filters, allowed=None))
    # The gold set's id already stands for its candidates, so it is enough to say whether they apply.
    settings["allowed"] = filters.allowed is not None
    return Spec("evaluations", "official", 4, {"run": run_id, "gold": gold.id}, settings)


def ensure_evaluation(store: Store, run: Run, gold: Gold, filters: Filters, report: Report) -> Artifact:
    """The stored evaluation of the run under these filters, made now if there is none."""

    def make(draft: Draft) -> Facts:
        alphas = run.method.alpha.grid if run.method.alpha else np.zeros(1)
        results = _rank_gold_terms(run, gold, filters, alphas, report)
        metrics = np.stack([term_metrics(result.ranks) for result in results])  # (terms, alphas, METRICS)

        with tables.writing(draft.folder) as writer:
            writer.append("terms", _terms_table(run, results))
            writer.append("metrics", _metrics_table(metrics, alphas))
            writer.append("hypernyms", _hypernyms_table(run, filters, results))
        return {
            "alphas": alphas.tolist(),
            "tuned_alpha": _tuned_alpha(run, gold, alphas, metrics),
            "circular": run.is_circular(gold),
        }

    return store.ensure(evaluation_spec(run.id, gold, filters), make)


def _rank_gold_terms(run: Run, gold: Gold, filters: Filters, alphas: Floats, report: Report) -> list[_TermResult]:
    entries = entries_with_splits(gold.splits)
    # A ranking has a score for every candidate, so each is taken in turn and only its gold ranks are kept.
    rankings = rank_terms(run, [entry.term for _, entry in entries], filters)
    results = []
    for done, (split, entry) in enumerate(entries):
        report(Progress("Evaluating", done, len(entries)))
        results.append(_term_result(run, split, entry, next(rankings), alphas))
    return results


def _term_result(
    run: Run, split: Split, entry: Entry, ranking: Ranking | UnanswerableError, alphas: Floats
) -> _TermResult:
    if isinstance(ranking, UnanswerableError):
        unranked = np.zeros((len(entry.hypernyms), len(alphas)), np.int64)
        return _TermResult(split, entry, unranked, unanswered_because=str(ranking))
    return _TermResult(
        split,
        entry,
        ranking.ranks(entry.hypernyms, alphas),
        scored_as=ranking.scores.scored_as,
        labels_seen=run.saw_labels(entry.term, ranking.scores),
    )


def _terms_table(run: Run, results: list[_TermResult]) -> dict[str, Any]:
    terms = [result.entry.term for result in results]
    return {
        "term_id": _term_ids(len(results)),
        "split": [result.split for result in results],
        "term": terms,
        "kind": [result.entry.kind for result in results],
        "count": run.corpus.count(terms),
        "scored_as": [result.scored_as for result in results],
        "unanswered_because": [result.unanswered_because for result in results],
        "labels_seen": [result.labels_seen for result in results],
    }


def _metrics_table(metrics: Floats, alphas: Floats) -> dict[str, Any]:
    term_count = len(metrics)
    columns: dict[str, Any] = {
        "term_id": _term_ids(term_count).repeat(len(alphas)),
        "alpha": np.tile(alphas, term_count),
    }
    for index, metric in enumerate(METRICS):
        columns[metric] = metrics[:, :, index].ravel()
    return columns


def _hypernyms_table(run: Run, filters: Filters, results: list[_TermResult]) -> dict[str, Any]:
    hypernyms: list[str] = []
    for result in results:
        hypernyms += result.entry.hypernyms
    hypernyms_per_term = [len(result.entry.hypernyms) for result in results]
    return {
        "term_id": _term_ids(len(results)).repeat(hypernyms_per_term),
        "hypernym": hypernyms,
        "count": run.corpus.count(hypernyms),
        "is_candidate": _are_candidates(run, filters, hypernyms),
        "ranks": np.concatenate([result.ranks for result in results]),
        "precisions": np.concatenate([precisions_at_ranks(result.ranks) for result in results]),
    }


def _term_ids(term_count: int) -> Ints:
    return np.arange(term_count, dtype=np.int32)


def _are_candidates(run: Run, filters: Filters, hypernyms: list[str]) -> list[bool]:
    """Whether the run could have offered each hypernym at all."""
    if run.method.is_imported:
        # An imported system could have offered anything, so all that it does not list is a miss.
        return [True] * len(hypernyms)
    pool = run.pool(filters)
    return [hypernym in pool.index for hypernym in hypernyms]


def _tuned_alpha(run: Run, gold: Gold, alphas: Floats, metrics: Floats) -> float | None:
    """The α with the best MAP on the validation concepts; among equals, the nearest to the method's default."""
    if run.method.alpha is None:
        return None

    validation = gold.splits["validation"]  # its terms are the first rows of `metrics`
    rows = [row for row, entry in enumerate(validation) if entry.kind == "concept"]
    if not rows:  # a gold set of entities alone
        rows = list(range(len(validation)))

    map_by_alpha = metrics[rows, :, METRICS.index("MAP")].mean(axis=0).round(_TIE_DECIMALS)
    best_alphas = alphas[map_by_alpha == map_by_alpha.max()]
    return float(best_alphas[nearest(best_alphas, run.method.alpha.default)])
