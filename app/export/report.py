"""A comparison as one HTML file that needs no server and no network."""

import html
import json
import platform
from dataclasses import replace
from datetime import date
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from string import Template

from kindof import assets
from kindof.app.api.columns import Column
from kindof.app.panels.board import SCRIPTS, Cell, Panel, board, run_label, sliders, table, text
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import leaderboard
from kindof.app.panels.slides import slides
from kindof.app.state.comparisons import Comparison
from kindof.app.state.selection import Selection
from kindof.app.wording import TOY_CORPUS
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.results import Scope
from kindof.engine.workspace.library import ChosenAlpha, Library

PLOTLY_SCRIPT = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
_PACKAGES = ("kindof", "torch", "gensim", "numpy", "duckdb", "plotly")


def to_html(library: Library, comparison: Comparison, sentences: bool) -> str:
    """Corpus sentences go in only if `sentences` asks for them."""
    view = comparison.view
    selection = Selection(library, view, sentences=sentences)
    if len(selection.picked) < len(view.runs):
        raise KindofError(
            f"A run of {comparison.name!r} was deleted. Open the comparison, pick runs and save it again."
        )
    shown = [replace(one, home=one.home and ChosenAlpha(one.alpha, "given")) for one in selection.shown]
    if selection.damage:
        raise KindofError("\n".join(selection.damage.values()))
    panels = [
        text(comparison.notes, "prose"),
        slides(selection, shown, view.pinned, view.top, charts=True, evidence=sentences),
    ]
    if selection.is_demo:
        panels.insert(0, text(TOY_CORPUS))
    if evaluated := selection.evaluated(shown):
        scope = Scope(view.split, selection.subset)
        figures = [leaderboard(evaluated, scope), FrequencyPanels(evaluated, scope).chart(view.more_alphas)]
        panels.append({"kind": "stack", "panels": [sliders([one for one, _ in evaluated]), *figures]})
    panels.append(_record(selection, shown))
    return page(comparison.name, shown, panels)


def page(title: str, shown: list[Column], panels: list[Panel]) -> str:
    return Template(assets.read("report.html")).substitute(
        title=html.escape(title),
        styles=assets.read("kindof.css"),
        scripts=assets.read(*SCRIPTS),
        plotly=PLOTLY_SCRIPT.read_text("utf-8"),
        # With no "<" in it, the data cannot close its script element.
        data=json.dumps(board(shown, panels, interactive=False), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _record(selection: Selection, shown: list[Column]) -> Panel:
    library = selection.library
    rows: list[list[Cell]] = []
    for corpus in dict.fromkeys(one.run.corpus for one in shown):
        facts, name = corpus.artifact.facts, library.name_of("corpora", corpus.id)
        rows.append(["Corpus", f"{name} ({corpus.id}): {facts['words']:,} words in {facts['sentences']:,} sentences"])
    if gold := selection.gold:
        sizes = ", ".join(f"{len(entries):,} {split} terms" for split, entries in gold.splits.items())
        rows.append(["Gold set", f"{library.name_of('golds', gold.id)} ({gold.id}): {sizes}"])
    for one in shown:
        spec = one.run.artifact.spec
        models = [one.run.model(role).facts for role in one.run.artifact.facts["models"]]
        chosen = {name: value for facts in models for name, value in facts.get("recipe", {}).items()}
        settings = {name: chosen.get(name, "auto") if value is None else value for name, value in spec.settings.items()}
        learnt = ", ".join(one.run.learnt_from)
        rows.append(
            [run_label(one), f"run {one.run.id}, version {spec.version}, learnt from {learnt}; {_pairs(settings)}"]
        )
    filters = vars(selection.filters) | {"allowed": "the gold set's candidates" if selection.filters.allowed else "any"}
    rows.append(["Filters on the lists", _pairs(filters)])
    versions = ", ".join(f"{package} {version(package)}" for package in _PACKAGES)
    rows.append(["Exported", f"{date.today()} with {versions}, Python {platform.python_version()}"])
    return table("How this was made", ["", "Record"], rows)


def _pairs(values: dict[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items() if value != "")
