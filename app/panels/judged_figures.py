"""How figures on a judged gold set are shown. It has few terms, and says nothing of answers that nobody judged.

So first answers lead, as in the recommendation; figures have no decimals; and each stands beside its judged share.
"""

import numpy as np

from kindof.app.api.choosing import Evaluated
from kindof.app.api.columns import Column
from kindof.app.panels.board import Cell, alpha_text, following, number
from kindof.app.panels.sheets import compound, interval_parts
from kindof.app.wording import share
from kindof.engine.arrays import Floats, Ints
from kindof.engine.evaluation.leads import share_interval
from kindof.engine.evaluation.results import Evaluation, Scope

FIRST_JUDGED = "Judged"
TOP_JUDGED = "Top 5 judged"
TOOLTIPS = {
    "95% interval": "How often the first answer would probably be right on other terms like these.",
    FIRST_JUDGED: "The share of the first answers that were judged. Where one was not, the next judged answer counts.",
    TOP_JUDGED: "The share of the top 5 answers that were judged. The lower it is, the less MRR and MAP say.",
}


def metrics(evaluation: Evaluation) -> tuple[str, ...]:
    """Those that are worth showing, when only the top few answers are judged."""
    return evaluation.main_metric, "MRR", "MAP"


def shares(evaluation: Evaluation, scope: Scope) -> dict[str, Floats]:
    """By heading, the judged share at each step of α."""
    judged = evaluation.judged_share(scope)
    assert judged is not None
    return {FIRST_JUDGED: judged[:, 0], TOP_JUDGED: judged[:, 1]}


def share_heading(evaluation: Evaluation, metric: str) -> str:
    """The judged share that a metric rests on."""
    return FIRST_JUDGED if metric == evaluation.main_metric else TOP_JUDGED


def share_cell(column: Column, evaluation: Evaluation, scope: Scope, heading: str) -> Cell:
    return following(column, map(share, shares(evaluation, scope)[heading].tolist()))


def top_share_by_heading(evaluation: Evaluation, scope: Scope, step: int, whose: str = "") -> dict[str, float]:
    """For a download about whole lists: a column with the judged share at a step of α. An imported set has none."""
    if not evaluation.is_judged:
        return {}
    heading = f"{TOP_JUDGED}, {whose} (%)" if whose else f"{TOP_JUDGED} (%)"
    return {heading: round(float(shares(evaluation, scope)[TOP_JUDGED][step]), 1)}


def shares_sentence(evaluated: Evaluated, scope: Scope, heading: str) -> str:
    """Each run's judged share, for a caption. That does not follow the sliders, so it names each α."""
    parts = []
    for column, evaluation in evaluated:
        judged = shares(evaluation, scope)[heading][column.step()]
        at_alpha = f" at α\N{NO-BREAK SPACE}{alpha_text(column.alpha)}" if column.has_alpha else ""
        parts.append(f"{column.label} {share(judged)}{at_alpha}")
    return f"{heading}: {'; '.join(parts)}."


def headings(evaluation: Evaluation) -> list[str]:
    main, *others = metrics(evaluation)
    return [main, FIRST_JUDGED, *others, TOP_JUDGED]


def cells(column: Column, evaluation: Evaluation, scope: Scope) -> list[Cell]:
    """A cell under each of the `headings`, which follows the run's slider."""
    by_heading = {heading: share_cell(column, evaluation, scope, heading) for heading in (FIRST_JUDGED, TOP_JUDGED)}
    for metric in metrics(evaluation):
        figures = evaluation.curve(scope, metric).tolist()
        texts = [compound(number(figure, 0), {f">{metric}": number(figure)}) for figure in figures]
        by_heading[metric] = following(column, texts)
    return [by_heading[heading] for heading in headings(evaluation)]


def first_answers(evaluation: Evaluation, scope: Scope) -> Floats:
    """`Evaluation.first_answers`, for the scope's terms."""
    term_ids = np.flatnonzero(evaluation.rows(scope))
    return evaluation.held_out(evaluation.first_answers[term_ids], term_ids, scope)


def first_counts(evaluation: Evaluation, scope: Scope) -> tuple[Ints, Ints]:
    """At each step of α, how many first answers are right, and how many are unjudged."""
    first = first_answers(evaluation, scope)
    return (first == 1).sum(axis=0), np.isnan(first).sum(axis=0)


def interval_cell(column: Column, evaluation: Evaluation, scope: Scope) -> Cell:
    """The interval of the share of right first answers. It holds however the unjudged ones would be judged."""
    total = int(evaluation.rows(scope).sum())
    texts = []
    for right, unjudged in zip(*first_counts(evaluation, scope), strict=True):
        low, _ = share_interval(right, total)
        _, high = share_interval(right + unjudged, total)
        parts = interval_parts(evaluation.main_metric, number(low), number(high))
        texts.append(compound(f"{number(low, 0)}–{number(high, 0)}", parts))
    return following(column, texts)


def notes(evaluated: Evaluated, scope: Scope) -> list[str]:
    """Sentences for a leaderboard, on where its figures may differ from the recommendation's."""
    sentences = ["The runs are in the order of their right first answers. Unjudged answers are passed over."]
    for column, evaluation in evaluated:
        plain = evaluation.first_answers[evaluation.rows(scope)]
        if not np.array_equal(first_answers(evaluation, scope), plain, equal_nan=True):
            sentences.append(f"At its tuned α, {column.label} is cross-validated, since these terms chose that α.")
    return sentences
