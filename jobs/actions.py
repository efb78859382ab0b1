"""What stages do. Each skips finished work, so it can be repeated after a crash."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from kindof.engine.datasets import demo
from kindof.engine.datasets.gold import import_gold
from kindof.engine.evaluation.evaluating import ensure_evaluation, gold_filters
from kindof.engine.library import Library
from kindof.engine.methods import find_method
from kindof.engine.progress import Progress, Report
from kindof.engine.runs import ensure_run, run_spec
from kindof.engine.store.artifacts import Spec
from kindof.engine.text.importing import import_corpus
from kindof.engine.text.passages import Passages, ReadOptions


def make_run(workspace: Path, report: Report, spec: dict[str, Any], gold_id: str | None) -> None:
    _fit_and_evaluate(Library(workspace), Spec(**spec), gold_id, report)


def evaluate_run(workspace: Path, report: Report, run_id: str, gold_id: str, filters: dict[str, Any]) -> None:
    library = Library(workspace)
    gold = library.gold(gold_id)
    chosen = replace(gold_filters(gold), **filters)
    ensure_evaluation(library.store, library.run(run_id), gold, chosen, report)


def make_demo_data(workspace: Path, report: Report) -> None:
    library = Library(workspace)
    if demo.NAME not in library.names("corpora"):
        report(Progress("Writing out WordNet's definitions"))
        with tempfile.TemporaryDirectory() as folder:
            text = Path(folder, "WordNet 3.0")
            text.write_text("\n".join(demo.sentences()), "utf-8")
            passages = Passages([text], ReadOptions())
            library.register("corpora", demo.NAME, lambda: import_corpus(library.store, passages, "", report))
    corpus = library.corpus(library.resolve("corpora", demo.NAME))
    if demo.NAME not in library.names("golds"):
        report(Progress("Choosing everyday nouns"))
        splits = demo.gold_splits(corpus)
        library.register("golds", demo.NAME, lambda: import_gold(library.store, splits, from_wordnet=True))
    library.catalog.add("current_golds", corpus.id, library.resolve("golds", demo.NAME))


def make_demo_run(workspace: Path, report: Report, method: str) -> None:
    """Takes names, not ids, because it is queued before the demo's data exist."""
    library = Library(workspace)
    _fit_and_evaluate(library, demo_spec(library, method), library.resolve("golds", demo.NAME), report)


def demo_spec(library: Library, method: str) -> Spec:
    corpus_id, gold_id = library.resolve("corpora", demo.NAME), library.resolve("golds", demo.NAME)
    return run_spec(find_method(method), corpus_id, gold_id, {})


def _fit_and_evaluate(library: Library, spec: Spec, gold_id: str | None, report: Report) -> None:
    run = ensure_run(library.store, spec, library.corpus(spec.inputs["corpus"]), report)
    if gold_id:
        gold = library.gold(gold_id)
        ensure_evaluation(library.store, library.run(run.id), gold, gold_filters(gold), report)
