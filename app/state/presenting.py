"""The runs and terms that a comparison starts with, so that someone who has picked neither gets a telling one."""

import numpy as np

from kindof.app.api.columns import Column
from kindof.app.state.session import Session
from kindof.engine.evaluation.recommending import Standing
from kindof.engine.evaluation.results import Evaluation

_TELLING_TERMS = 5


def recommended(session: Session, columns: list[Column]) -> Standing | None:
    """The run to trust among these, if the gold set can tell."""
    if session.gold is None:
        return None
    return session.workspace.recommendation_among(columns, session.evaluated(columns)).best


def opening_columns(session: Session) -> list[Column]:
    """The picked runs. If none is picked, the default few, led by the recommended run where they lack it."""
    if session.picked_runs or session.gold is None:
        return session.columns
    best = recommended(session, session.leaderboard_columns)
    if best is None or best.run_id in (column.run.id for column in session.columns):
        return session.columns
    runs = session.chooser.existing_runs([best.run_id]) + session.default_runs
    return session.chooser.columns(runs, session.gold_id, session.view.alphas)


def opening_terms(session: Session, telling: list[str]) -> list[str]:
    """The pinned terms. If none is pinned, the one being explored and the telling ones, or else some examples."""
    view = session.view
    explored = [view.term] if view.term else []
    return view.pinned or list(dict.fromkeys(explored + telling)) or session.examples


def telling_terms(session: Session, best: Standing | None) -> list[str]:
    """Terms of the gold set on which the recommended run is right, and some on which it is not."""
    for column, evaluation in session.evaluated(session.columns):
        if best and column.run.id == best.run_id:
            return _fair_sample(column, evaluation, best.alpha or 0)
    return []


def _fair_sample(column: Column, evaluation: Evaluation, alpha: float) -> list[str]:
    """Hits and misses in the run's own proportion, so as not to flatter it, from frequent terms to rare ones."""
    corpus = column.run.corpus
    terms = evaluation.terms["term"]
    is_right = evaluation.metrics[:, evaluation.step(alpha), evaluation.scorer.metrics.index("P@1")] > 0
    frequent_first = np.argsort(-corpus.count_all_forms(list(terms)), kind="stable")
    hits = [terms[place] for place in frequent_first if is_right[place]]
    misses = [terms[place] for place in frequent_first if not is_right[place]]

    hit_count = max(round(_TELLING_TERMS * float(is_right.mean())), 1)
    chosen = _spread(hits, hit_count) + _spread(misses, _TELLING_TERMS - hit_count)
    return list(dict.fromkeys(corpus.spelling(term) for term in chosen))


def _spread(terms: list[str], count: int) -> list[str]:
    """The middle term of each of `count` equal stretches."""
    count = min(count, len(terms))
    return [terms[int((stretch + 0.5) * len(terms) / count)] for stretch in range(count)]
