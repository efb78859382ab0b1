"""What stages do. Each skips finished work, so it can be repeated after a crash."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

from kindof.engine.corpus.importing import import_corpus
from kindof.engine.corpus.samples import ensure_sample, sample_name
from kindof.engine.datasets import demo
from kindof.engine.datasets.gold import import_gold
from kindof.engine.evaluation.evaluating import ensure_evaluation, gold_filters
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.runs.run import ensure_run
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import searches

Specs = Sequence[dict[str, Any]]


def make_run(workspace: Path, report: Report, spec: dict[str, Any], gold_id: str | None, first: Specs = ()) -> None:
    """`first` are the runs that it builds on. If other workers are still making them, it waits."""
    for needed in first:
        make_run(workspace, report, needed, None)
    library, wanted = Library(workspace), Spec(**spec)
    for used in filter(None, (library.store.find("runs", one) for one in wanted.inputs.values())):
        if library.store.damage(used, thorough=True):
            make_run(workspace, report, asdict(used.spec), None)
    run = ensure_run(
        library.store, wanted, library.corpus(wanted.inputs["corpus"]), report, inputs=library.inputs(wanted)
    )
    if gold_id:
        gold = library.gold(gold_id)
        ensure_evaluation(library.store, library.run(run.id), gold, gold_filters(gold), report)


def make_sample(library: Library, corpus_id: str, fraction: float, seed: int, report: Report) -> str:
    """Returns the sample's name."""
    name, corpus = sample_name(library.name_of("corpora", corpus_id), fraction, seed), library.corpus(corpus_id)
    library.register("corpora", name, lambda: ensure_sample(library.store, corpus, fraction, seed, report))
    return name


def make_run_on_sample(
    workspace: Path, report: Report, spec: dict[str, Any], whole_id: str, fraction: float, gold_id: str
) -> None:
    library = Library(workspace)
    sample_id = library.resolve("corpora", make_sample(library, whole_id, fraction, 0, report))
    library.catalog.add("current_golds", sample_id, gold_id)
    make_run(workspace, report, spec | {"inputs": spec["inputs"] | {"corpus": sample_id}}, gold_id)


def evaluate_run(workspace: Path, report: Report, run_id: str, gold_id: str, filters: dict[str, Any]) -> None:
    library = Library(workspace)
    gold = library.gold(gold_id)
    chosen = replace(gold_filters(gold), **filters)
    ensure_evaluation(library.store, library.run(run_id), gold, chosen, report)


def choose_run(workspace: Path, report: Report, specs: Specs, gold_id: str) -> None:
    for spec in specs:  # waits for those that other workers are making
        make_run(workspace, report, spec, gold_id)
    library, run_ids = Library(workspace), [Spec(**spec).id for spec in specs]
    report(Progress(searches.summary(library, searches.choose(library, run_ids, gold_id))))


def has_demo(library: Library, kind: Literal["corpora", "golds"]) -> bool:
    return bool(library.store.sound(kind, library.names(kind).get(demo.NAME, "")))


def make_demo_data(workspace: Path, report: Report) -> None:
    library = Library(workspace)
    if not has_demo(library, "corpora"):
        report(Progress("Writing out WordNet's definitions"))
        with tempfile.TemporaryDirectory() as folder:
            text = Path(folder, "WordNet 3.0")
            text.write_text("\n".join(demo.sentences()), "utf-8")
            passages = Passages([text], ReadOptions())
            library.register("corpora", demo.NAME, lambda: import_corpus(library.store, passages, "", report))
    corpus = library.corpus(library.resolve("corpora", demo.NAME))
    if not has_demo(library, "golds"):
        report(Progress("Choosing everyday nouns"))
        splits = demo.gold_splits(corpus)
        library.register("golds", demo.NAME, lambda: import_gold(library.store, splits, from_wordnet=True))
    library.catalog.add("current_golds", corpus.id, library.resolve("golds", demo.NAME))
