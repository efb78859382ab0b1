"""A table of the runs' metrics, grouped by what they learnt from, and the wording of a figure's scope."""

import math
from collections.abc import Sequence
from itertools import groupby

from kindof.app.api.choosing import Evaluated
from kindof.app.api.columns import Column
from kindof.app.panels import judged_figures
from kindof.app.panels.board import Cell, Panel, alpha_cell, following, number, numeric, run_label, table
from kindof.app.panels.sheets import compound, interval_parts
from kindof.app.state.selection import Selection
from kindof.app.wording import CIRCULAR, counted, out_of_reach, scope_sentence, share
from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.evaluation.published import PublishedResult
from kindof.engine.evaluation.results import Evaluation, Scope, why_no_figure
from kindof.engine.evaluation.scorers import TEXTBOOK, GoldScorer
from kindof.engine.evaluation.significance import interval

_DEPTHS = (1, 3, 5, 15)
_SEMEVAL_CUT = "Of a term with n gold hypernyms, only the first n answers count."
_METRIC_TOOLTIPS = {
    "semeval": {
        "MAP": f"SemEval's mean average precision: the mean of its P@1 to P@15. {_SEMEVAL_CUT}",
        "MRR": f"SemEval's mean reciprocal rank: 100 over the rank of the first right answer. {_SEMEVAL_CUT}",
        **{
            f"P@{depth}": f"Right answers among the first {depth}, over {depth} or n if that is less. {_SEMEVAL_CUT}"
            for depth in _DEPTHS
        },
        "P@1": "How often the first answer is right, spelt exactly as in the gold set.",
    },
    "textbook": {
        "MAP": "Mean average precision: the whole list's precision down to each gold hypernym, averaged over them.",
        "MRR": "Mean reciprocal rank: 100 when the first answer is right, 50 when the second is, and so on.",
        **{f"hits@{depth}": f"How often a right answer is among the first {depth}." for depth in _DEPTHS},
        "hits@1": "How often the first answer is right. Plurals, case and hyphens make no difference.",
    },
}
_OTHER_TOOLTIPS = {
    "95% interval": "Where MAP would probably lie on other terms like these, by bootstrap.",
    "Answered": "The share of terms for which the run gives any list, right or wrong. The others count as zero.",
    "Gold in reach": "The share of the gold hypernyms that the run lists at any rank. No α can find the others.",
    "Reachable MAP": "MAP if the run put its own candidates in the perfect order.",
}


def metric_tooltips(scorer: GoldScorer, is_judged: bool = False) -> dict[str, str]:
    """What each heading of a table of metrics means under this scorer."""
    tooltips = _METRIC_TOOLTIPS[scorer.name] | _OTHER_TOOLTIPS
    return tooltips | judged_figures.TOOLTIPS if is_judged else tooltips


def scope_line(evaluation: Evaluation, scope: Scope) -> str:
    """The sentence of a caption that says which terms, candidates and scorer the figures are about."""
    count = int(evaluation.rows(scope).sum())
    if evaluation.is_judged:
        return f"{counted(count, 'judged term')}, {evaluation.scorer.title}."
    return scope_sentence(scope.split, scope.only, count, evaluation.candidate_list, evaluation.scorer.title)


def scope_name(evaluation: Evaluation, scope: Scope) -> str:
    """The scope in two words, for a download's name."""
    return "judged terms" if evaluation.is_judged else f"{scope.split} split"


def scope_columns(evaluation: Evaluation, scope: Scope) -> dict[str, str]:
    """The scope as columns for each row of a download, so that no figure travels without it."""
    return {
        "split": "judged" if evaluation.is_judged else scope.split,
        "terms": scope.only,
        "candidates": evaluation.candidate_list,
        "scorer": evaluation.scorer.name,
    }


def with_figures(evaluated: Evaluated, scope: Scope) -> Evaluated:
    """The runs, less the predictions that were imported for other terms."""
    return [(column, found) for column, found in evaluated if not why_no_figure(column.run, found, scope)]


def no_figure_notes(evaluated: Evaluated, scope: Scope) -> list[str]:
    """A sentence or two for each run that `with_figures` leaves out."""
    reasons = {column.label: why_no_figure(column.run, evaluation, scope) for column, evaluation in evaluated}
    return [f"{label} has no figures here. {reason}" for label, reason in reasons.items() if reason]


def reach_warning(evaluated: Evaluated, scope: Scope) -> str:
    """Empty unless most of the gold is out of some run's reach. An imported list is cut short, so it is left out."""
    if any(evaluation.is_judged for _, evaluation in evaluated):
        return ""  # its hypernyms are other runs' answers, which the corpus cannot lack
    ours = [(column, evaluation) for column, evaluation in evaluated if not column.run.method.is_imported]
    return out_of_reach({column.label: evaluation.gold_in_reach(scope) for column, evaluation in ours})


def metric_cells(column: Column, evaluation: Evaluation, scope: Scope) -> list[Cell]:
    """A cell for each metric that the scorer shows, which follows the run's slider."""
    curves = [evaluation.curve(scope, metric).tolist() for metric in evaluation.scorer.shown]
    return [following(column, map(number, curve)) for curve in curves]


def leaderboard(evaluated: Evaluated, scope: Scope, quoted: Sequence[PublishedResult] = ()) -> Panel:
    """A row for each run, then the published figures in `quoted` that were measured on the task's whole corpus."""
    _, first_evaluation = evaluated[0]
    scorer = first_evaluation.scorer
    measured = with_figures(evaluated, scope)

    sentences = [scope_line(first_evaluation, scope), "In percent; higher is better."]
    if first_evaluation.is_judged:
        sentences += judged_figures.notes(measured, scope)
    if any(evaluation.circular for _, evaluation in measured):
        sentences.append(CIRCULAR)
    if scorer is TEXTBOOK and any(column.run.method.is_imported for column, _ in measured):
        sentences.append(
            f"An imported list ends after {SCORED_ANSWERS} answers, which lowers its MAP and MRR a little."
        )
    sentences += [reach_warning(measured, scope), *no_figure_notes(evaluated, scope)]
    caption = " ".join(filter(None, sentences))

    if first_evaluation.is_judged:
        main, *others = judged_figures.headings(first_evaluation)
        figures = [main, "95% interval", *others, "Answered"]
        rows = _judged_rows(measured, scope)
    else:
        others = list(scorer.shown[1:])
        figures = ["MAP", "95% interval", *others, "Answered", "Gold in reach", "Reachable MAP"]
        rows = _measured_rows(measured, scope) + _quoted_rows(quoted, others)
    headings = ["Run", *numeric(["α", *figures])]
    context = scope_columns(first_evaluation, scope)
    about = metric_tooltips(scorer, first_evaluation.is_judged)
    return table("Leaderboard", headings, rows, caption, about=about, context=context)


def with_sources(panel: Panel, selection: Selection, columns: Sequence[Column], scope: Scope) -> Panel:
    """The leaderboard of `columns`, naming in its caption and its CSV the data, and the runs that have no row."""
    assert selection.gold
    name_of = selection.workspace.name_of
    evaluated = selection.evaluated(columns)
    gold = name_of("golds", selection.gold.id)
    corpora = dict.fromkeys(name_of("corpora", column.run.corpus.id) for column, _ in evaluated)

    quoted_corpora = " and ".join(f"“{corpus}”" for corpus in corpora)
    caption = f"Gold set “{gold}”, runs on {quoted_corpora}. {panel['caption']}"
    unevaluated = labels_left_out(columns, evaluated)
    if unevaluated:
        caption += f" Not evaluated, and so left out: {unevaluated}."

    context = {"corpus": ", ".join(corpora), "gold set": gold, **panel["context"]}
    without_row = labels_left_out(columns, with_figures(evaluated, scope))
    if without_row:
        context["runs left out"] = without_row
    _, first_evaluation = evaluated[0]
    name = f"Leaderboard on {gold}, {scope_name(first_evaluation, scope)}"
    return {**panel, "name": name, "caption": caption, "context": context}


def labels_left_out(columns: Sequence[Column], evaluated: Evaluated) -> str:
    """The labels, between commas, of the columns that are not among `evaluated`."""
    evaluated_ids = {column.run.id for column, _ in evaluated}
    return ", ".join(column.label for column in columns if column.run.id not in evaluated_ids)


def as_text(panel: Panel, columns: list[Column]) -> tuple[list[str], list[list[str]]]:
    """Any table's headings and rows as strings, at each run's present α. Short rows are padded."""
    step_by_run = {column.run.id: column.step() for column in columns}
    headings = [heading["text"] for heading in panel["headings"]]
    rows = []
    for cells in panel["rows"]:
        texts = [_cell_text(cell, step_by_run) for cell in cells]
        padding = [""] * (len(headings) - len(cells))
        rows.append(texts + padding)
    return headings, rows


def _cell_text(cell: Cell, step_by_run: dict[str, int]) -> str:
    if isinstance(cell, str):
        return cell
    if "frames" in cell:
        return str(cell["frames"][step_by_run[cell["run"]]])
    return str(cell["text"])


def _measured_rows(evaluated: Evaluated, scope: Scope) -> list[list[Cell]]:
    """Groups that learnt from less come first, and imported runs last. Within a group, the best MAP leads."""

    def order(pair: tuple[Column, Evaluation]) -> tuple[object, ...]:
        column, evaluation = pair
        sources = column.run.learnt_from
        mean_precision = evaluation.curve(scope, "MAP")[column.step()]
        return "unknown" in sources, "labels" in sources, len(sources), sources, -mean_precision

    rows: list[list[Cell]] = []
    for sources, group in groupby(sorted(evaluated, key=order), key=lambda pair: pair[0].run.learnt_from):
        rows.append(["Imported" if "unknown" in sources else f"Learnt from: {', '.join(sources)}"])
        rows += [_run_row(column, evaluation, scope) for column, evaluation in group]
    return rows


def _run_row(column: Column, evaluation: Evaluation, scope: Scope) -> list[Cell]:
    map_cell, *other_cells = metric_cells(column, evaluation, scope)
    bounds = interval(evaluation.per_term(scope, "MAP")).T.tolist()  # (alphas, 2)
    return [
        run_label(column, _warnings(evaluation, scope)),
        alpha_cell(column),
        map_cell,
        following(column, (_map_interval(low, high) for low, high in bounds)),
        *other_cells,
        share(evaluation.coverage(scope)),
        share(evaluation.gold_in_reach(scope)),
        number(evaluation.reachable(scope, "MAP"), 1),
    ]


def _judged_rows(evaluated: Evaluated, scope: Scope) -> list[list[Cell]]:
    """In one group, and as in the recommendation: by the first answers that are known to be right."""

    def order(pair: tuple[Column, Evaluation]) -> tuple[float, float]:
        column, evaluation = pair
        right, _ = judged_figures.first_counts(evaluation, scope)
        return -right[column.step()], -evaluation.curve(scope, "MRR")[column.step()]

    rows = []
    for column, evaluation in sorted(evaluated, key=order):
        label = run_label(column, _warnings(evaluation, scope))
        main, *others = judged_figures.cells(column, evaluation, scope)
        bounds = judged_figures.interval_cell(column, evaluation, scope)
        rows.append([label, alpha_cell(column), main, bounds, *others, share(evaluation.coverage(scope))])
    return rows


def _map_interval(low: float, high: float) -> str:
    return compound(f"{number(low, 1)}–{number(high, 1)}", interval_parts("MAP", number(low), number(high)))


def _warnings(evaluation: Evaluation, scope: Scope) -> str:
    """Reasons why a run's figures may be too good."""
    warnings = ""
    overlap = evaluation.overlap(scope)
    if overlap:
        warnings += f" ⚠ saw labels for {counted(overlap, 'term')}"
    if evaluation.circular:
        warnings += " ⚠ circular"
    return warnings


def _quoted_rows(quoted: Sequence[PublishedResult], other_metrics: Sequence[str]) -> list[list[Cell]]:
    on_whole_corpus = [result for result in quoted if result.percent == 100]
    rows: list[list[Cell]] = []
    for source, results in groupby(on_whole_corpus, key=lambda result: result.source):
        rows.append([f"Quoted from {source}: not measured here, and learnt from the task's own corpus"])
        for result in sorted(results, key=lambda result: -result.figures["MAP"]):
            others = [number(result.figures.get(metric, math.nan)) for metric in other_metrics]
            rows.append([f"{result.system} (quoted)", "", number(result.figures["MAP"]), "", *others, "", "", ""])
    return rows
