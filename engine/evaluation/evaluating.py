"""Evaluates a run on both splits of a gold set, at every step of α, and stores the result.

An evaluation has three tables, which `results.Evaluation` reads back:

- `terms`: a row for each entry of the gold set, the validation split first. `term_id` is the row's number.
- `metrics`: a row for each term and α, with the metrics of the gold set's scorer.
- `hypernyms`: a row for each gold hypernym of each term, with its rank and the precision down to it at every α.

On a judged gold set, `metrics` also has the judged shares. Its metrics and precisions leave out `unknowns`.
"""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.gold import Gold, Split, entries_with_splits
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.errors import RetryableError, UnanswerableError
from kindof.engine.evaluation.metrics import precisions_at_ranks
from kindof.engine.evaluation.scorers import SCORERS
from kindof.engine.evaluation.tuning import first_outcomes, tune, tune_on_all, tuning_rows
from kindof.engine.evaluation.unknowns import SHARES, Unknowns
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.filters import NO_FILTERS, Filters
from kindof.engine.runs.ranking import Ranking, rank_terms
from kindof.engine.runs.run import Run, what_is_lacking
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

Names = dict[str, list[str]]  # a run's candidates, under `Gold.key`


@dataclass(frozen=True)
class _TermResult:
    """How a run did on one entry of the gold set."""

    split: Split
    entry: Entry
    ranks: Ints  # (hypernyms, alphas); 0 where the run does not list the hypernym
    unknowns: Unknowns
    scored_as: str = ""  # the term, or the word that stood in for it
    unanswered_because: str = ""  # empty if the run answered
    labels_seen: bool = False  # the model that answered had been told the term's hypernyms

    @property
    def scored_ranks(self) -> Ints:
        return self.unknowns.condensed(self.ranks)


def gold_filters(gold: Gold) -> Filters:
    """The filters of a gold set's main evaluation, on which α is tuned."""
    return Filters(allowed=gold.candidates)


def evaluation_spec(run_id: str, gold: Gold, filters: Filters) -> Spec:
    settings = asdict(replace(filters, allowed=None))
    # The gold set's id already stands for its candidates, so it is enough to say whether they apply.
    settings["allowed"] = filters.allowed is not None
    if not filters.hide_own_kinds:  # evaluations from before this filter lack the setting, and keep their ids
        del settings["hide_own_kinds"]
    scorer = SCORERS[gold.scorer]
    return Spec("evaluations", scorer.maker, scorer.version, {"run": run_id, "gold": gold.id}, settings)


def stored_evaluation_id(store: Store, run_id: str, gold: Gold, filters: Filters) -> str:
    """The evaluation to read under these filters.

    One from before own kinds were hidden serves, with the α tuned on it, until the run is evaluated again.
    """
    evaluation_id = evaluation_spec(run_id, gold, filters).id
    if store.has_folder("evaluations", evaluation_id):
        return evaluation_id
    return evaluation_spec(run_id, gold, replace(filters, hide_own_kinds=False)).id


def ensure_evaluation(store: Store, run: Run, gold: Gold, filters: Filters, report: Report) -> Artifact:
    """The stored evaluation of the run under these filters, made now if there is none."""

    def make(draft: Draft) -> Facts:
        scorer = SCORERS[gold.scorer]
        alphas = run.method.alpha.grid if run.method.alpha else np.zeros(1)
        names_by_key = _candidates_by_key(run, gold, filters)
        results = _rank_gold_terms(run, gold, filters, names_by_key, alphas, report)
        metrics = np.stack([scorer.term_metrics(result.scored_ranks) for result in results])
        by_name = dict(zip(scorer.metrics, np.moveaxis(metrics, 2, 0), strict=True))  # each is (terms, alphas)
        if gold.is_judged:
            shares = np.stack([result.unknowns.judged_shares() for result in results])
            by_name.update(zip(SHARES, np.moveaxis(shares, 2, 0), strict=True))

        terms_table = _terms_table(run, results)
        with tables.writing(draft.folder) as writer:
            writer.append("terms", terms_table)
            writer.append("metrics", _metrics_table(by_name, alphas))
            writer.append("hypernyms", _hypernyms_table(run, gold, names_by_key, results))

        # The tuning is kept in the record, so that a query need not read the tables.
        facts: Facts = {"alphas": alphas.tolist(), "circular": run.is_circular(gold)}
        if run.method.alpha and gold.is_judged:
            first = first_outcomes(by_name["P@1"], by_name[SHARES[0]])
            tuning, facts["held_out_steps"] = tune_on_all(first, alphas, run.method.alpha.default)
            facts["tuning"] = asdict(tuning)
        elif run.method.alpha:
            map_by_term = by_name["MAP"][tuning_rows(terms_table)]
            facts["tuning"] = asdict(tune(map_by_term, alphas, run.method.alpha.default))
        return facts

    return store.ensure(evaluation_spec(run.id, gold, filters), make)


def _candidates_by_key(run: Run, gold: Gold, filters: Filters) -> Names:
    """The names that the run can list, grouped where the scorer takes them for one hypernym."""
    names_by_key: Names = {}
    for name in run.pool(NO_FILTERS if run.method.is_imported else filters).index:
        names_by_key.setdefault(gold.key(name), []).append(name)
    return names_by_key


def _scored_entries(gold: Gold) -> list[tuple[Split, Entry]]:
    """Every entry, with one spelling throughout for what the scorer takes for one hypernym."""
    spelling_by_key: dict[str, str] = {}
    entries = []
    for split, entry in entries_with_splits(gold.splits):
        spellings = [spelling_by_key.setdefault(gold.key(hypernym), hypernym) for hypernym in entry.hypernyms]
        entries.append((split, replace(entry, hypernyms=tuple(dict.fromkeys(spellings)))))
    return entries


def _rank_gold_terms(
    run: Run, gold: Gold, filters: Filters, names_by_key: Names, alphas: Floats, report: Report
) -> list[_TermResult]:
    entries = _scored_entries(gold)
    # A ranking has a score for every candidate, so each is taken in turn and only its gold ranks are kept.
    rankings = rank_terms(run, [entry.term for _, entry in entries], filters)
    results = []
    for done, (split, entry) in enumerate(entries):
        report(Progress("Evaluating", done, len(entries)))
        spellings = [names_by_key.get(gold.key(hypernym), []) for hypernym in entry.hypernyms]
        results.append(_term_result(run, gold, split, entry, spellings, next(rankings), alphas))
    return results


def _term_result(
    run: Run,
    gold: Gold,
    split: Split,
    entry: Entry,
    spellings: list[list[str]],
    ranking: Ranking | UnanswerableError,
    alphas: Floats,
) -> _TermResult:
    """`spellings` are the run's names for each of the entry's hypernyms."""
    lacking = what_is_lacking(ranking.scores if isinstance(ranking, Ranking) else ranking)
    if lacking:  # the figures would count a failed request as a wrong answer, for good
        raise RetryableError(lacking)

    ranks = np.zeros((len(entry.hypernyms), len(alphas)), np.int64)
    if isinstance(ranking, UnanswerableError):
        return _TermResult(split, entry, ranks, Unknowns.none(alphas), unanswered_because=str(ranking))

    for row, names in enumerate(spellings):
        listed = [name for name in names if ranking.place(name) is not None]
        if listed:
            ranks[row] = ranking.ranks(listed, alphas).min(axis=0)
    labels_seen = run.saw_labels(ranking.term, ranking.scores)
    unknowns = Unknowns.of(ranking, entry, gold, alphas) if gold.is_judged else Unknowns.none(alphas)
    return _TermResult(split, entry, ranks, unknowns, scored_as=ranking.scores.scored_as, labels_seen=labels_seen)


def _terms_table(run: Run, results: list[_TermResult]) -> dict[str, Any]:
    terms = [result.entry.term for result in results]
    return {
        "term_id": _term_ids(len(results)),
        "split": [result.split for result in results],
        "term": terms,
        "kind": [result.entry.kind for result in results],
        "count": run.corpus.count_all_forms(terms),
        "scored_as": [result.scored_as for result in results],
        "unanswered_because": [result.unanswered_because for result in results],
        "labels_seen": [result.labels_seen for result in results],
    }


def _metrics_table(by_name: dict[str, Floats], alphas: Floats) -> dict[str, Any]:
    term_count = len(by_name["MAP"])
    columns: dict[str, Any] = {
        "term_id": _term_ids(term_count).repeat(len(alphas)),
        "alpha": np.tile(alphas, term_count),
    }
    for name, values in by_name.items():
        columns[name] = values.ravel()
    return columns


def _hypernyms_table(run: Run, gold: Gold, names_by_key: Names, results: list[_TermResult]) -> dict[str, Any]:
    hypernyms: list[str] = []
    for result in results:
        hypernyms += result.entry.hypernyms
    hypernyms_per_term = [len(result.entry.hypernyms) for result in results]
    spelling_of = gold.as_listed_by_runs(set(hypernyms), run.corpus)
    # Where the plural matches too, it counts towards the hypernym's frequency.
    count = run.corpus.count_all_forms if gold.scorer == "textbook" else run.corpus.count
    return {
        "term_id": _term_ids(len(results)).repeat(hypernyms_per_term),
        "hypernym": hypernyms,
        "count": count([spelling_of[hypernym] for hypernym in hypernyms]),
        # An imported system could have offered anything, so all that it does not list is a miss.
        "is_candidate": [run.method.is_imported or gold.key(hypernym) in names_by_key for hypernym in hypernyms],
        "ranks": np.concatenate([result.ranks for result in results]),
        "precisions": np.concatenate([precisions_at_ranks(result.scored_ranks) for result in results]),
    }


def _term_ids(term_count: int) -> Ints:
    return np.arange(term_count, dtype=np.int32)
