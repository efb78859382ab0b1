"""A report's record of how it was made: its data, its runs' settings, its filters and the libraries' versions."""

import platform
from collections.abc import Mapping
from datetime import date
from importlib.metadata import version

from kindof.app.api.columns import Column
from kindof.app.api.frames import lacked
from kindof.app.panels.board import Cell, Panel, run_label, table
from kindof.app.state.selection import Selection
from kindof.engine.runs.run import Run

_PACKAGES = ("kindof", "torch", "gensim", "numpy", "duckdb", "plotly")


def record(selection: Selection, columns: list[Column]) -> Panel:
    rows: list[list[Cell]] = []
    for corpus in dict.fromkeys(column.run.corpus for column in columns):
        name = selection.workspace.name_of("corpora", corpus.id)
        facts = corpus.artifact.facts
        rows.append(["Corpus", f"{name} ({corpus.id}): {facts['words']:,} words in {facts['sentences']:,} sentences"])

    gold = selection.gold
    if gold:
        sizes = ", ".join(dict.fromkeys(map(gold.terms_label, gold.splits)))
        rows.append(["Gold set", f"{selection.workspace.name_of('golds', gold.id)} ({gold.id}): {sizes}"])

    for column in columns:
        rows.append([run_label(column), _describe_run(column.run)])

    allowed = "the gold set's candidates" if selection.filters.allowed else "any"
    rows.append(["Filters on the lists", _as_assignments({**vars(selection.filters), "allowed": allowed})])

    versions = ", ".join(f"{package} {version(package)}" for package in _PACKAGES)
    rows.append(["Exported", f"{date.today()} with {versions}, Python {platform.python_version()}"])
    return table("Record", ["Of", "Record"], rows, bare=True)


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
