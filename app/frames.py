"""Results as DataFrames: the one shape that Python, the command line and downloads share."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd

from kindof.engine.errors import UnanswerableError
from kindof.engine.evaluation.frequency import hypernym_bins, hypernym_precision
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.results import Scope
from kindof.engine.filters import Filters
from kindof.engine.library import ChosenAlpha, Judged, Library
from kindof.engine.methods import find_method
from kindof.engine.ranking import Ranking
from kindof.engine.runs import Run
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text.stand_ins import THIN_EVIDENCE
from kindof.engine.text.tokens import normalise

_CANDIDATE_COLUMNS = [
    *("term", "method", "rank", "candidate", "score", "raw_score", "candidate_count", "alpha"),
    *("term_count", "scored_as", "thin_evidence", "unanswered_because", "run"),
]
NOTHING_LEFT = "No candidate passes the filters."


def candidates(
    terms: Sequence[str], runs: Sequence[tuple[Run, ChosenAlpha | None]], filters: Filters, top: int
) -> pd.DataFrame:
    corpora = {run.corpus for run, _ in runs}
    counts = {corpus: corpus.count(map(normalise, terms)).tolist() for corpus in corpora}
    rows = []
    for number, term in enumerate(terms):
        for run, alpha in runs:
            about = {"term": term, "method": run.method.name, "run": run.id, "term_count": counts[run.corpus][number]}
            about["alpha"] = alpha and alpha.value
            rows += [about | row for row in _answers(run, term, filters, alpha.value if alpha else 0, top)]
    columns = {name: [row.get(name) for row in rows] for name in _CANDIDATE_COLUMNS}
    whole = {name: pd.array(columns[name], "Int64") for name in ("rank", "candidate_count")}
    return pd.DataFrame(columns | whole)


def _answers(run: Run, term: str, filters: Filters, alpha: float, top: int) -> list[dict[str, Any]]:
    try:
        ranking = Ranking(run, term, filters)
    except UnanswerableError as error:
        return [{"unanswered_because": str(error), "thin_evidence": True}]
    about = {"scored_as": ranking.scores.scored_as, "thin_evidence": ranking.evidence < THIN_EVIDENCE}
    return [
        about
        | {"rank": row.rank, "candidate": row.spelling, "score": row.score}
        | {"raw_score": row.raw, "candidate_count": row.count}
        for row in ranking.top(alpha, top)
    ] or [about | {"unanswered_because": NOTHING_LEFT}]


def metrics(judged: Sequence[Judged], scope: Scope) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "method": one.run.method.name,
            **dict(zip(METRICS, one.evaluation.curves(scope)[one.step].tolist(), strict=True)),
            "alpha": one.alpha and one.evaluation.alphas[one.step],
            "coverage": one.evaluation.coverage(scope),
            "learnt_from": ", ".join(one.run.learnt_from),
            "terms_with_labels_seen": one.evaluation.overlap(scope),
            "split": scope.split,
            "only": scope.only,
            "terms": int(one.evaluation.rows(scope).sum()),
            "candidates": one.evaluation.candidate_list,
            "run": one.run.id,
        }
        for one in judged
    )


def precision_by_frequency(judged: Sequence[Judged], scope: Scope) -> pd.DataFrame:
    bins = hypernym_bins(one.evaluation for one in judged)
    results = [(one, hypernym_precision(one.evaluation, scope, bins)) for one in judged]
    return pd.DataFrame(
        {"method": one.run.method.name, "bin": number, "count": label, "precision": precision, "hypernyms": size}
        | {"left_out": result.left_out, "split": scope.split, "only": scope.only, "run": one.run.id}
        for one, result in results
        for number, (label, precision, size) in enumerate(
            zip(bins.labels, result.precision[one.step], result.hypernyms, strict=True), 1
        )
    )


def runs(library: Library, artifacts: Sequence[Artifact]) -> pd.DataFrame:
    rows = [
        (
            run.id,
            run.spec.maker,
            library.name_of("corpora", run.spec.inputs["corpus"]),
            library.name_of("golds", run.spec.inputs.get("gold", "")),
            ", ".join(run.facts["learnt_from"]),
            changed_settings(run),
            f"{datetime.fromtimestamp(run.created):%Y-%m-%d %H:%M}",
        )
        for run in artifacts
    ]
    return pd.DataFrame(rows, columns=["run", "method", "corpus", "gold", "learnt_from", "settings", "built"])


def changed_settings(run: Artifact) -> str:
    defaults = vars(find_method(run.spec.maker).settings())
    return ", ".join(f"{name}={value}" for name, value in run.spec.settings.items() if value != defaults.get(name))


def to_csv(frame: pd.DataFrame) -> str:
    """A text that a spreadsheet would run as a formula gets an apostrophe in front."""
    inert = frame.map(lambda cell: f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell)
    return str(inert.astype(frame.dtypes).to_csv(index=False, lineterminator="\n"))
