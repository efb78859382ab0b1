"""A comparison as an offline report, in the order in which a reader needs it.

First the recommendation and the notes, then each term's lists, the metrics and any taxonomy, and last the record of
how it was made. Wherever two parts rest on different terms, α or filters, the report says so.
"""

from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any

from kindof.app.api.choosing import Evaluated
from kindof.app.api.columns import Column
from kindof.app.api.comparisons import Comparison
from kindof.app.export import report
from kindof.app.export.record import record
from kindof.app.panels import recommendation as recommendation_panel
from kindof.app.panels.board import Cell, Panel, alpha_text, following, sliders, table, text
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import labels_left_out, leaderboard, with_sources
from kindof.app.panels.slides import slides
from kindof.app.panels.taxonomy.summary import summary
from kindof.app.state.selection import Selection
from kindof.app.wording import TOY_CORPUS, counted
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.evaluation.recommending import Recommendation
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.scorers import SCORERS
from kindof.engine.runs import preparing

if TYPE_CHECKING:  # it imports this module
    from kindof.app.api.workspace import Workspace

_ABOUT_FIGURES = (  # paper has no tooltips
    "“@1” says how often the first answer is right. "
    "MRR rewards an early right answer, and MAP a list with all the right answers early."
)


def to_html(workspace: "Workspace", comparison: Comparison, sentences: bool) -> str:
    """The report's text. It quotes the corpus only if `sentences` asks for that."""
    view = comparison.view
    selection = Selection(workspace, view, sentences=sentences)
    columns = _ready_columns(selection, comparison)
    evaluated = selection.evaluated(columns)
    recommendation = workspace.recommendation_among(columns, evaluated) if evaluated else None
    deck = slides(
        selection,
        columns,
        view.pinned,
        view.top,
        comparison.term_notes,
        charts=view.rank_charts,
        answers=True,
        evidence=sentences,
    )

    panels = [text(_introduction(selection, columns), "lede")]
    if recommendation:
        panels.append(_recommendation(recommendation, columns))
    panels.append(_notes(comparison, deck["slides"], columns, recommendation))
    panels += [{"kind": "termPage", **slide} for slide in deck["slides"]]
    panels.append(_metrics(selection, columns, evaluated, recommendation))
    panels += _taxonomy(selection)
    panels.append({"kind": "record", "title": "How this was made", "panels": [record(selection, columns)]})
    return report.page(comparison.name, columns, panels)


def _ready_columns(selection: Selection, comparison: Comparison) -> list[Column]:
    """The comparison's runs, once the slow ones have answered. Raises KindofError if a part of it is missing."""
    if selection.corpus_is_deleted:
        raise KindofError(
            f"The corpus of {comparison.name!r} was deleted. Its notes are still on the dashboard's Present page."
        )
    if selection.deleted:
        raise KindofError(
            f"Deleted since {comparison.name!r} was saved: {selection.deleted}. "
            "Open it on the dashboard's Present page, and save what is left."
        )
    columns = [column.starting_at_its_alpha() for column in selection.columns]
    if selection.unusable:  # a page can do without a run, but a report must be whole
        raise KindofError("\n".join(selection.unusable.values()))

    runs = [column.run for column in columns]
    selection.workspace.answer_long_list(runs, comparison.view.pinned, selection.filters)
    for run in runs:
        if run.method.slow:
            preparing.find_supports(run, comparison.view.pinned, selection.filters)
    return columns


def _section(title: str, panels: list[Panel], new_page: bool = False) -> Panel:
    return {"kind": "section", "title": title, "panels": panels, "newPage": new_page}


def _introduction(selection: Selection, columns: list[Column]) -> str:
    names = dict.fromkeys(selection.workspace.name_of("corpora", column.run.corpus.id) for column in columns)
    corpora = " and ".join(f"“{name}”" for name in names)
    introduction = (
        f"What is each term a kind of? This report shows the answers of {counted(len(columns), 'method')} "
        f"for the text {corpora}."
    )
    if any(column.has_alpha for column in columns):
        introduction += " The setting α makes a method's answers more specific or more general."
    if selection.is_demo:
        introduction += f" {TOY_CORPUS}"
    return f"{introduction} Made on {date.today()}."


def _recommendation(recommendation: Recommendation, columns: list[Column]) -> Panel:
    panels = [recommendation_panel.panel(recommendation)]
    moved = _other_alphas(recommendation, columns)
    if moved:
        panels.append(text(f"The rest of this report uses the author's α instead: {moved}.", "prose"))
    return _section("Recommendation", panels)


def _other_alphas(recommendation: Recommendation, columns: list[Column]) -> str:
    """Names the runs that are on show at another α than the recommendation counted them at."""
    alpha_by_run = {standing.run_id: standing.alpha for standing in recommendation.standings}
    phrases = []
    for column in columns:
        alpha = alpha_by_run.get(column.run.id)
        if alpha is not None and column.step(alpha) != column.step():
            phrases.append(f"{column.label} at {alpha_text(column.alpha)}, not {alpha_text(alpha)}")
    return "; ".join(phrases)


def _notes(
    comparison: Comparison, deck: list[dict[str, Any]], columns: list[Column], recommendation: Recommendation | None
) -> Panel:
    """The author's notes, and each term's first answer by the recommended run, or else by the first."""
    run_ids = [column.run.id for column in columns]
    place = run_ids.index(recommendation.best.run_id) if recommendation and recommendation.best else 0
    has_term_notes = any(slide["note"] for slide in deck)
    headings = ["Term", f"is a kind of … ({columns[place].label})"]
    if has_term_notes:
        headings.append("Note")

    rows = []
    for slide in deck:
        (lists,) = [panel for panel in slide["panels"] if panel["kind"] == "lists"]
        cells = [slide["term"], _first_answer(columns[place], lists["columns"][place])]
        rows.append([*cells, slide["note"]] if has_term_notes else cells)

    panels = [text(comparison.notes, "prose")] if comparison.notes.strip() else []
    panels.append(table("Terms at a glance", headings, rows, bare=True))
    legend = "Each term's full lists follow."
    if recommendation:
        legend = f"✓ marks an answer that is known to be right. {legend}"
    panels.append(text(legend))
    return _section("Notes" if comparison.notes.strip() or has_term_notes else "Examples", panels)


def _first_answer(column: Column, candidates: dict[str, Any]) -> Cell:
    if "frames" not in candidates:
        return "No answer"
    doubt = " (not confident)" if candidates["doubt"] else ""
    firsts = [candidates["words"][frame["order"][0]] for frame in candidates["frames"]]
    return following(
        column, (word["text"] + ("\N{NO-BREAK SPACE}✓" if word["gold"] else "") + doubt for word in firsts)
    )


def _metrics(
    selection: Selection, columns: list[Column], evaluated: Evaluated, recommendation: Recommendation | None
) -> Panel:
    about = _about_metrics(selection, columns, evaluated)
    if recommendation is None:
        return _section("Metrics", [text(about, "prose")])

    scope = Scope(selection.view.split, selection.subset)
    panels = [
        text(f"{about} {_differences(selection, evaluated, scope, recommendation)}", "prose"),
        text(_ABOUT_FIGURES),
        sliders([column for column, _ in evaluated]),
        with_sources(leaderboard(evaluated, scope), selection, columns, scope),
        FrequencyPanels(evaluated, scope).chart(selection.view.more_alphas),
    ]
    return _section("Metrics", panels, new_page=True)


def _about_metrics(selection: Selection, columns: list[Column], evaluated: Evaluated) -> str:
    """Say what judged the runs, and which of them the metrics leave out."""
    if selection.gold is None:
        return "This comparison has no gold set, and so no metrics."
    name = selection.workspace.name_of("golds", selection.gold.id)
    about = f"Metrics are on the gold set “{name}”, by the {SCORERS[selection.gold.scorer].title}."

    left_out = labels_left_out(columns, evaluated)
    if left_out:
        about += f" Not evaluated on it, and so left out of the leaderboard: {left_out}."
    return about


def _differences(selection: Selection, evaluated: Evaluated, scope: Scope, recommendation: Recommendation) -> str:
    """How the leaderboard stands to what is above it."""
    assert selection.gold
    _, evaluation = evaluated[0]
    measured = int(evaluation.rows(scope).sum())
    sentences = ["Each run has the same α as in the lists above."]
    if measured != recommendation.terms:
        source = "that were judged" if evaluation.is_judged else f"of the {scope.split} split"
        sentences.append(
            f"The figures are on the {counted(measured, 'term')} {source}, and score whole lists. "
            f"The recommendation counts first answers on {counted(recommendation.terms, 'term')}, so its figures and "
            "its order can differ. To choose a method, go by the recommendation."
        )

    scored_filters = gold_filters(selection.gold)
    if selection.filters.allowed != scored_filters.allowed:
        sentences.append("Both score only the gold set's own candidates, while the lists above may show any.")
    if replace(selection.filters, allowed=scored_filters.allowed) != scored_filters:
        sentences.append("Both use the default filters and weights, while the lists above use the author's.")
    return " ".join(sentences)


def _taxonomy(selection: Selection) -> list[Panel]:
    taxonomy = selection.taxonomy if selection.view.with_taxonomy else None
    if taxonomy is None:
        return []
    wanted = selection.view.term_list
    if wanted and selection.workspace.taxonomies.current_id(wanted) != taxonomy.list_id:
        return [_section("Taxonomy", [text("The term list of this comparison was deleted.", "prose")])]
    return [_section(f"Taxonomy: {taxonomy.name}", summary(taxonomy.hierarchy()), new_page=True)]
