"""Two runs against each other: the paired test, what each finds alone, and where they disagree most."""

from dataclasses import dataclass

import numpy as np

from kindof.app.api.choosing import Evaluated
from kindof.app.panels import judged_figures
from kindof.app.panels.board import Cell, Panel, alpha_value, number, numeric, row, table, term_link, text
from kindof.app.panels.leaderboard import scope_columns, scope_line
from kindof.app.panels.sheets import compound, interval_parts
from kindof.app.wording import counted, share
from kindof.engine.arrays import Floats
from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.evaluation.comparing import FOUND_WITHIN, Side, disagreements, found_only_by
from kindof.engine.evaluation.leads import Lead
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.significance import SIGNIFICANCE_LEVEL, PairedTest, paired_test

_LISTED_DISAGREEMENTS = 25
_SMALLEST_P_VALUE = 0.001  # that is printed in full


@dataclass(frozen=True)
class _LabelledSide(Side):
    label: str
    alpha: float | None

    def per_term(self, scope: Scope, metric: str) -> Floats:
        return self.evaluation.per_term(scope, metric)[:, self.step]

    def judged_share(self, scope: Scope, heading: str) -> str:
        return share(judged_figures.shares(self.evaluation, scope)[heading][self.step])

    def first_answers(self, scope: Scope) -> Floats:
        return judged_figures.first_answers(self.evaluation, scope)[:, self.step]


def two_runs(pair: Evaluated, scope: Scope, metric: str) -> list[Panel]:
    """Compares two runs, each at its present α. Differences are the first run's figure less the second's."""
    first, second = (
        _LabelledSide(evaluation, column.step(), column.label, alpha_value(column)) for column, evaluation in pair
    )
    test = paired_test(first.per_term(scope, metric), second.per_term(scope, metric))
    conclusions = [_conclusion(test, first.label, second.label, f"{metric} ({first.evaluation.scorer.title})")]
    if first.evaluation.is_judged:
        on_first_answers = _first_answers_conclusion(first, second, scope)
        if metric == first.evaluation.main_metric:
            conclusions = [on_first_answers]
        else:
            conclusions.append(f"The recommendation goes by first answers. {on_first_answers}")
    return [
        text(conclusions[0], "question"),
        *map(text, conclusions[1:]),
        _test_table(test, first, second, scope, metric),
        row(_found_only_table(first, second, scope), _found_only_table(second, first, scope)),
        _disagreements_table(first, second, scope, metric),
    ]


def _context(first: _LabelledSide, second: _LabelledSide, scope: Scope, metric: str) -> dict[str, object]:
    runs = {"run": first.label, "α": first.alpha, "other run": second.label, "other run's α": second.alpha}
    return {**runs, "metric": metric, **scope_columns(first.evaluation, scope)}


def _judged_shares(first: Side, second: Side, scope: Scope) -> dict[str, float]:
    own = judged_figures.top_share_by_heading(first.evaluation, scope, first.step)
    return own | judged_figures.top_share_by_heading(second.evaluation, scope, second.step, "other run")


def _conclusion(test: PairedTest, first: str, second: str, metric: str) -> str:
    if test.p_value >= SIGNIFICANCE_LEVEL:
        return f"These terms do not show that either is better in {metric}."
    better, worse = (first, second) if test.difference > 0 else (second, first)
    return f"{better} beats {worse} by {abs(test.difference):.2f} {metric}."


def _first_answers_conclusion(first: _LabelledSide, second: _LabelledSide, scope: Scope) -> str:
    """By the recommendation's rule, so that the two agree: a lead must hold however the unjudged answers turn out."""
    leader, other = sorted([first, second], key=lambda side: -np.nansum(side.first_answers(scope)))
    leading = leader.first_answers(scope)
    trailing = other.first_answers(scope)
    counts = f"{np.nansum(leading):.0f} right first answers against {np.nansum(trailing):.0f}, of {len(leading)}"
    if Lead.between(np.nan_to_num(leading, nan=0), np.nan_to_num(trailing, nan=1)).is_real:
        return f"{leader.label} beats {other.label}: {counts}."

    unjudged = int(np.isnan(leading).sum() + np.isnan(trailing).sum())
    unknown = f", with {counted(unjudged, 'answer')} unjudged" if unjudged else ""
    return f"These terms do not show that either is better. {leader.label} has {counts}{unknown}."


def _test_table(test: PairedTest, first: _LabelledSide, second: _LabelledSide, scope: Scope, metric: str) -> Panel:
    low = number(test.low)
    high = number(test.high)
    p_value = f"< {_SMALLEST_P_VALUE}" if test.p_value < _SMALLEST_P_VALUE else f"{test.p_value:.3f}"
    is_judged = first.evaluation.is_judged
    cells = {
        f"Difference in {metric}": number(test.difference, 0 if is_judged else 2, sign="+"),
        "95% interval": compound(f"{low} to {high}", interval_parts("Difference", low, high)),
        "p-value": compound(p_value, {">p-value": number(test.p_value, 6)}),
        "Wins": str(test.wins),
        "Ties": str(test.ties),
        "Losses": str(test.losses),
    }
    if is_judged:
        del cells["95% interval"]  # on so few terms the bootstrap's is too narrow, and would contradict the p-value
        heading = judged_figures.share_heading(first.evaluation, metric)
        own = first.judged_share(scope, heading)
        others = second.judged_share(scope, heading)
        cells[heading] = compound(f"{own} and {others}", {f">{heading}": own, f">{heading}, other run": others})
    title = f"Paired test: {first.label} against {second.label}"
    caption = (
        f"{scope_line(first.evaluation, scope)} Wins, ties and losses count terms, for {first.label}. "
        "The p-value is the chance of so large a difference between equally good runs."
    )
    return table(title, numeric(cells), [list(cells.values())], caption, context=_context(first, second, scope, metric))


def _found_only_table(finder: _LabelledSide, other: _LabelledSide, scope: Scope) -> Panel:
    rows = [
        [hypernym, str(len(terms)), term_link(terms[0], hypernym)]
        for hypernym, terms in found_only_by(finder, other, scope)
    ]
    title = f"Found only by {finder.label}"
    caption = f"Correct, in its top {FOUND_WITHIN}, and not in the other's top {SCORED_ANSWERS}."
    headings = ["Hypernym", ">Its terms", "For example"]
    context = _context(finder, other, scope, f"right in the top {FOUND_WITHIN}") | _judged_shares(finder, other, scope)
    return table(title, headings, rows, caption, context=context, compact=True, scrolls=True)


def _disagreements_table(first: _LabelledSide, second: _LabelledSide, scope: Scope, metric: str) -> Panel:
    rows: list[list[Cell]] = []
    for disagreement in disagreements(first, second, scope, metric, _LISTED_DISAGREEMENTS):
        figures = [number(figure, 0) for figure in disagreement.figures]
        hits = [_describe_hits(run_hits) for run_hits in disagreement.hits]
        rows.append([term_link(disagreement.term), *figures, *hits])

    labels = [first.label, second.label]
    headings = ["Term", *numeric(labels), *(f"{label} finds (rank)" for label in labels)]
    return table(
        f"Terms on which their {metric} differs most",
        headings,
        rows,
        scope_line(first.evaluation, scope),
        download=(["Term", f">{metric}", f">Other run's {metric}", "Finds (rank)", "Other run finds (rank)"], rows),
        name=f"Terms on which the {metric} of {first.label} and {second.label} differs most",
        context=_context(first, second, scope, metric) | _judged_shares(first, second, scope),
        compact=True,
    )


def _describe_hits(hits: list[tuple[str, int]]) -> str:
    return ", ".join(f"{hypernym} ({rank})" for hypernym, rank in hits) or f"nothing in the top {SCORED_ANSWERS}"
