"""Results as DataFrames: the one shape that Python, the command line and downloads share."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd

from kindof.engine.errors import KindofError
from kindof.engine.evaluation.frequency import by_hypernym
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.significance import interval
from kindof.engine.limits import ASKED_TERMS
from kindof.engine.methods import find_method
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.runs.run import Run, run_name
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace.graders import chosen_settings, find_system
from kindof.engine.workspace.library import EvaluatedRun, Library

_CANDIDATE_COLUMNS = [
    *("term", "method", "rank", "candidate", "score", "raw_score", "candidate_count", "alpha"),
    *("term_count", "scored_as", "thin_evidence", "unanswered_because", "corpus", "run"),
]
NOTHING_LEFT = "No candidate passes the filters."


def check_length(terms: Sequence[str]) -> None:
    if len(terms) > ASKED_TERMS:
        raise KindofError(f"The list has {len(terms):,} terms. Split it into lists of at most {ASKED_TERMS:,}.")


def candidates(
    library: Library, terms: Sequence[str], runs: Sequence[tuple[Run, float]], filters: Filters, top: int
) -> pd.DataFrame:
    terms = [term.encode(errors="replace").decode() for term in terms]  # a command line's bytes need not be Unicode
    corpora = {run.corpus: library.name_of("corpora", run.corpus.id) for run, _ in runs}
    counts = {corpus: corpus.count(map(normalise, terms)).tolist() for corpus in corpora}
    rows = []
    for number, term in enumerate(terms):
        for run, alpha in runs:
            about = {"term": term, "method": run.name, "run": run.id, "term_count": counts[run.corpus][number]}
            about |= {"alpha": alpha if run.method.alpha else None, "corpus": corpora[run.corpus]}
            rows += [about | row for row in _answers(run, term, filters, alpha, top)]
    columns = {name: [row.get(name) for row in rows] for name in _CANDIDATE_COLUMNS}
    whole = {name: pd.array(columns[name], "Int64") for name in ("rank", "candidate_count")}
    return pd.DataFrame(columns | whole)


def _answers(run: Run, term: str, filters: Filters, alpha: float, top: int) -> list[dict[str, Any]]:
    try:
        ranking = Ranking(run, term, filters)
    except KindofError as error:  # a damaged run spoils only its own rows
        return [{"unanswered_because": str(error), "thin_evidence": True}]
    about = {"scored_as": ranking.scores.scored_as, "thin_evidence": ranking.thin}
    return [
        about
        | {"rank": row.rank, "candidate": row.spelling, "score": row.score}
        | {"raw_score": row.raw, "candidate_count": row.count}
        for row in ranking.top(alpha, top)
    ] or [about | {"unanswered_because": NOTHING_LEFT}]


def metrics(judged: Sequence[EvaluatedRun], scope: Scope) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "method": one.run.name,
            **dict(zip(METRICS, one.evaluation.curves(scope)[one.step].tolist(), strict=True)),
            **dict(
                zip(("MAP_low", "MAP_high"), interval(one.evaluation.per_term(scope, "MAP")[:, one.step]), strict=True)
            ),
            "best_reachable_MAP": one.evaluation.reachable(scope, "MAP"),
            "alpha": one.alpha and one.evaluation.alphas[one.step],
            "coverage": one.evaluation.coverage(scope),
            "learnt_from": ", ".join(one.run.learnt_from),
            "terms_with_labels_seen": one.evaluation.overlap(scope),
            "circular": one.evaluation.circular,
            "split": scope.split,
            "only": scope.only,
            "terms": int(one.evaluation.rows(scope).sum()),
            "candidates": one.evaluation.candidate_list,
            "run": one.run.id,
        }
        for one in judged
    )


def precision_by_frequency(judged: Sequence[EvaluatedRun], scope: Scope) -> pd.DataFrame:
    return pd.DataFrame(
        {"method": one.run.name, "bin": place + 1, "count": label, "precision": binned.means[one.step, place]}
        | {"hypernyms": len(binned.groups[place]), "left_out": binned.left_out}
        | {"split": scope.split, "only": scope.only, "run": one.run.id}
        for one, binned in zip(judged, by_hypernym([one.evaluation for one in judged], scope), strict=True)
        for place, label in enumerate(binned.bins.labels)
    )


def runs(library: Library, artifacts: Sequence[Artifact]) -> pd.DataFrame:
    rows = [
        (
            run.id,
            run_name(run),
            library.name_of("corpora", run.spec.inputs["corpus"]),
            library.name_of("golds", run.spec.inputs.get("gold", "")),
            ", ".join(run.facts["learnt_from"]),
            changed_settings(library, run),
            f"{datetime.fromtimestamp(run.created):%Y-%m-%d %H:%M}",
        )
        for run in artifacts
    ]
    return pd.DataFrame(rows, columns=["run", "method", "corpus", "gold", "learnt_from", "settings", "built"])


def changed_settings(library: Library, run: Artifact) -> str:
    """Of a run, or of a grader."""
    if run.spec.kind == "graders":
        values, defaults = vars(chosen_settings(run.spec)), vars(find_system(run.spec.maker).settings())
    else:
        method, values = find_method(run.spec.maker), run.spec.settings
        defaults = values if method.tier == "imported" else vars(method.settings())
    changed = {name: value for name, value in values.items() if value != defaults.get(name)}
    changed |= {"vectors": library.name_of("vectors", changed["vectors"])} if "vectors" in changed else {}
    return ", ".join(f"{name}={value}" for name, value in changed.items())
