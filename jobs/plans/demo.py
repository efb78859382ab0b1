"""The job that builds the demo: its corpus and gold set, then each of its runs."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from kindof.engine.datasets import demo
from kindof.engine.datasets.gold import import_gold
from kindof.engine.methods import find_method
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.runs.run import voter_ids
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import actions, builds, imports
from kindof.jobs.plans.plan import Job, is_done
from kindof.jobs.plans.specs import run_specs
from kindof.jobs.stage import Stage


def build_demo(library: Library) -> list[Job]:
    """No job, if the demo is whole."""
    if _has(library, "corpora") and _has(library, "golds"):
        specs, gold_id = _specs(library)
        if all(is_done(library, spec, gold_id) for spec in specs.values()):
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
    specs, gold_id = _specs(library)
    planned = list(specs.values())
    mere_voters = builds.find_mere_voters(planned, set(demo.METHODS))
    builds.note_mere_voters(library, library.resolve("corpora", demo.NAME), planned, mere_voters)
    for name in (*voter_ids(specs[method]), method):
        actions.make_run(workspace, report, asdict(specs[name]), gold_id)


def _has(library: Library, kind: Literal["corpora", "golds"]) -> bool:
    return library.store.is_usable(kind, library.names(kind).get(demo.NAME, ""))


def _specs(library: Library) -> tuple[dict[str, Spec], str | None]:
    """The demo's runs by method, and the id of the gold set that evaluates them."""
    corpus_id = library.resolve("corpora", demo.NAME)
    specs, gold_id = run_specs(library, corpus_id, demo.METHODS, library.resolve("golds", demo.NAME), demo.SETTINGS)
    return {spec.maker: spec for spec in specs}, gold_id
