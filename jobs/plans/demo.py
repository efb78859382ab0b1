"""The job that builds the demo: its corpus and gold set, then each of its runs."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from kindof.engine.datasets import demo
from kindof.engine.datasets.gold import import_gold
from kindof.engine.methods import find_method
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import actions, builds, imports
from kindof.jobs.plans.plan import Job, is_done
from kindof.jobs.plans.specs import run_specs
from kindof.jobs.stage import Stage


def build_demo(library: Library) -> list[Job]:
    """No job, if the demo is whole."""
    if _has(library, "corpora") and _has(library, "golds"):
        specs, gold_id = _specs(library, demo.METHODS)
        if all(is_done(library, spec, gold_id) for spec in specs):
            return []

    stages = [Stage.calling("Corpus and gold set", make_demo_data, [demo.NAME])]
    for method in demo.METHODS:
        stages.append(Stage.calling(find_method(method).title, make_demo_run, [], method=method))
    return [Job("The demo", stages)]


def make_demo_data(workspace: Path, report: Report) -> None:
    library = Library(workspace)
    if not _has(library, "corpora"):
        report(Progress("Writing out WordNet's definitions"))
        with tempfile.TemporaryDirectory() as folder:
            text_file = Path(folder, "WordNet 3.0")  # evidence shows this name
            text_file.write_text("\n".join(demo.sentences()), "utf-8")
            passages = Passages([text_file], ReadOptions())
            imports.register_corpus(library, demo.NAME, passages, "", report)

    corpus = library.corpus(library.resolve("corpora", demo.NAME))
    if not _has(library, "golds"):
        report(Progress("Choosing everyday nouns"))
        splits = demo.gold_splits(corpus)
        library.register("golds", demo.NAME, lambda: import_gold(library.store, splits, from_wordnet=True))
    library.offer_current_gold(corpus.id, library.resolve("golds", demo.NAME))


def make_demo_run(workspace: Path, report: Report, method: str) -> None:
    """This stage plans its own runs, because it is queued before the demo's data exist."""
    library = Library(workspace)
    specs, gold_id = _specs(library, demo.METHODS[: demo.METHODS.index(method) + 1])
    builds.note_mere_voters(library, specs[0].inputs["corpus"], specs, builds.find_mere_voters(specs, {*demo.METHODS}))
    for spec in specs:
        actions.make_run(workspace, report, asdict(spec), gold_id)


def _has(library: Library, kind: Literal["corpora", "golds"]) -> bool:
    return library.store.is_usable(kind, library.names(kind).get(demo.NAME, ""))


def _specs(library: Library, methods: Sequence[str]) -> tuple[list[Spec], str | None]:
    corpus_id = library.resolve("corpora", demo.NAME)
    gold_id = library.resolve("golds", demo.NAME)
    values = {f"{method}.{name}": value for method in methods for name, value in demo.SETTINGS.get(method, {}).items()}
    return run_specs(library, corpus_id, methods, gold_id, values)
