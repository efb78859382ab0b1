"""A comparison as an offline report: its notes, its terms' lists, its metrics, and a record of how it was made."""

import platform
from collections.abc import Mapping
from datetime import date
from importlib.metadata import version

from kindof.app.api.browsing import Browsing
from kindof.app.api.choosing import Evaluated
from kindof.app.api.columns import Column
from kindof.app.api.comparisons import Comparison
from kindof.app.api.frames import lacked
from kindof.app.export import report
from kindof.app.panels.board import Cell, Panel, run_label, sliders, table, text
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import labels_left_out, leaderboard, with_sources
from kindof.app.panels.slides import slides
from kindof.app.state.selection import Selection
from kindof.app.wording import TOY_CORPUS
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.scorers import SCORERS
from kindof.engine.runs import preparing
from kindof.engine.runs.run import Run

_PACKAGES = ("kindof", "torch", "gensim", "numpy", "duckdb", "plotly")


def to_html(workspace: Browsing, comparison: Comparison, sentences: bool) -> str:
    """The report's text. It quotes the corpus only if `sentences` asks for that."""
    view = comparison.view
    selection = Selection(workspace, view, sentences=sentences)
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
    workspace.answer_long_list(runs, view.pinned, selection.filters)
    for run in runs:
        if run.method.slow:
            preparing.find_supports(run, view.pinned, selection.filters)

    panels = []
    if selection.is_demo:
        panels.append(text(TOY_CORPUS))
    panels.append(text(comparison.notes, "prose"))
    panels.append(slides(selection, columns, view.pinned, view.top, charts=True, answers=True, evidence=sentences))
    evaluated = selection.evaluated(columns)
    panels.append(text(_about_metrics(selection, columns, evaluated)))
    if evaluated:
        panels.append(_metrics(selection, columns, evaluated))
    panels.append(_how_it_was_made(selection, columns))
    return report.page(comparison.name, columns, panels)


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


def _metrics(selection: Selection, columns: list[Column], evaluated: Evaluated) -> Panel:
    scope = Scope(selection.view.split, selection.subset)
    panels = [
        sliders([column for column, _ in evaluated]),
        with_sources(leaderboard(evaluated, scope), selection, columns, scope),
        FrequencyPanels(evaluated, scope).chart(selection.view.more_alphas),
    ]
    return {"kind": "stack", "panels": panels}


def _how_it_was_made(selection: Selection, columns: list[Column]) -> Panel:
    rows: list[list[Cell]] = []
    for corpus in dict.fromkeys(column.run.corpus for column in columns):
        name = selection.workspace.name_of("corpora", corpus.id)
        facts = corpus.artifact.facts
        rows.append(["Corpus", f"{name} ({corpus.id}): {facts['words']:,} words in {facts['sentences']:,} sentences"])

    gold = selection.gold
    if gold:
        sizes = ", ".join(f"{len(entries):,} {split} terms" for split, entries in gold.splits.items())
        rows.append(["Gold set", f"{selection.workspace.name_of('golds', gold.id)} ({gold.id}): {sizes}"])

    for column in columns:
        rows.append([run_label(column), _describe_run(column.run)])

    allowed = "the gold set's candidates" if selection.filters.allowed else "any"
    rows.append(["Filters on the lists", _as_assignments({**vars(selection.filters), "allowed": allowed})])

    versions = ", ".join(f"{package} {version(package)}" for package in _PACKAGES)
    rows.append(["Exported", f"{date.today()} with {versions}, Python {platform.python_version()}"])
    return table("How this was made", ["", "Record"], rows)


def _describe_run(run: Run) -> str:
    # A setting of None was left to the training, which records what it chose as the model's recipe.
    chosen_in_training = {}
    for role in run.artifact.facts["models"]:
        chosen_in_training.update(run.model(role).facts.get("recipe", {}))

    spec = run.artifact.spec
    settings = {}
    for name, value in spec.settings.items():
        settings[name] = chosen_in_training.get(name, "auto") if value is None else value
    parts = [f"run {run.id}, version {spec.version}, learnt from {', '.join(run.learnt_from)}"]
    if run.voters:
        parts.append(f"its voters are {', '.join(voter.title for voter in run.voters.values())}")
    parts += [_as_assignments(settings), lacked(run)]
    return "; ".join(filter(None, parts))


def _as_assignments(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items() if value != "")
