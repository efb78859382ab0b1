"""`Workspace`'s calls that say which run to trust. They read stored evaluations, and start no job."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kindof.app.api.base import Names
from kindof.app.api.choosing import Evaluated
from kindof.app.api.columns import Column
from kindof.app.api.querying import Querying
from kindof.engine.datasets.gold import SPLITS
from kindof.engine.evaluation.results import Evaluation, Scope, why_no_figure

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    from kindof.engine.evaluation.recommending import Outcomes, Recommendation


class Recommendations(Querying):
    def recommendation(self, corpus: str, gold: str | None = None, methods: Names = ()) -> "Recommendation | None":
        """Say which run and α to use, how often its first answer is right, and whether its lead is real.

        Args:
            corpus: The name of the corpus that the runs were built on.
            gold: A gold set's name or id, judged or imported. By default, the one that Evaluate shows.
            methods: Method names or run ids. By default, as for `query`.

        Returns:
            The recommendation, from the terms of both splits, or None if there is no gold set. A run that has yet to
            be evaluated is set aside.
        """
        chooser = self.chooser(judging=True)
        corpus_id = self.id_of("corpora", corpus)
        if gold and gold not in self.names("golds").values():
            gold = self.id_of("golds", gold)
        gold_id = chooser.gold_id(corpus_id, gold or "")
        if gold_id is None:
            return None

        columns = chooser.columns(chooser.named_runs(corpus, methods, gold_id), gold_id, {})
        return self.recommendation_among(columns, chooser.evaluated_columns(columns, gold_id))

    def recommendation_among(self, columns: list[Column], evaluated: Evaluated) -> "Recommendation":
        """Recommend one of the runs on show.

        Args:
            columns: The runs. Of two that do equally well, the earlier is preferred.
            evaluated: Those of them that one gold set has judged, each with its evaluation.

        Returns:
            The recommendation. The runs' present α play no part in it.
        """
        from kindof.engine.evaluation.recommending import recommend

        evaluation_by_run = {column.run.id: evaluation for column, evaluation in evaluated}
        outcomes = {column.run.id: _outcomes(column, evaluation_by_run.get(column.run.id)) for column in columns}
        scorers = [evaluation.scorer.title for _, evaluation in evaluated if not evaluation.is_judged]
        return replace(recommend(outcomes), scorer=scorers[0] if scorers else "")


def _outcomes(column: Column, evaluation: Evaluation | None) -> "Outcomes":
    from kindof.engine.evaluation.recommending import Outcomes, later_credit

    if evaluation is None:
        return Outcomes(
            np.zeros((0, 1)), np.zeros(1), None, label=column.label, barred_because="it is not evaluated yet"
        )

    first = evaluation.first_answers
    alpha = column.run.method.alpha
    return Outcomes(
        first=first,
        alphas=evaluation.alphas,
        default_alpha=alpha.default if alpha else None,
        later=later_credit(evaluation.hypernyms["ranks"], evaluation.hypernyms["term_id"], len(first)),
        labels_seen=np.asarray(evaluation.terms["labels_seen"], bool),
        label=column.label,
        barred_because=_why_barred(column, evaluation),
    )


def _why_barred(column: Column, evaluation: Evaluation) -> str:
    if evaluation.circular:
        return "it looks its answers up in WordNet, from which this gold set is made"
    if any(why_no_figure(column.run, evaluation, Scope(split)) for split in SPLITS):
        return "its file does not answer all of these terms"
    return ""
