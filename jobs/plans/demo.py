"""The jobs that build the demo. They are ordered so that lists come early, and what only Evaluate shows comes last.

Their stages plan their own runs, because they are queued before the demo's data exist.
"""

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
from kindof.jobs.stage import LANGUAGE_LANE, Stage

_FIRST_LIST = "patterns"  # the quickest voter that can answer a single word. The page shows it until Consensus is ready


def build_demo(library: Library) -> list[Job]:
    """No job, if the demo is whole."""
    if _has(library, "corpora") and _has(library, "golds"):
        specs, gold_id = _specs(library)
        if all(is_done(library, spec, gold_id) for spec in specs.values()):
            return []

    methods = [find_method(name) for name in demo.METHODS]
    stages = [Stage.calling("Corpus and patterns", make_first_list, [demo.NAME])]
    language_stages: list[Stage] = []
    for method in methods:
        stage = Stage.calling(method.title, make_demo_run, [demo.NAME], method=method.name, evaluate=not method.slow)
        (language_stages if method.network else stages).append(stage)
    for method in methods:
        if method.slow:
            stages.append(Stage.calling(f"Evaluating {method.title}", make_demo_run, [], method=method.name))
    return [Job("The demo", stages), Job("The demo's language model", language_stages, LANGUAGE_LANE)]


def make_first_list(workspace: Path, report: Report) -> None:
    """It needs no gold set, which the other job is making meanwhile."""
    library = Library(workspace)
    corpus_id = _ensure_corpus(library, report)
    planned, _ = run_specs(library, corpus_id, demo.METHODS, None, demo.SETTINGS)
    builds.note_mere_voters(library, corpus_id, planned, builds.find_mere_voters(planned, set(demo.METHODS)))
    (spec,) = [spec for spec in planned if spec.maker == _FIRST_LIST]
    actions.ensure_with_voters(library, spec, report)


def make_demo_run(workspace: Path, report: Report, method: str, evaluate: bool = True) -> None:
    """Make a run after its voters, and after the demo's data if they are missing."""
    library = Library(workspace)
    _ensure_gold(library, _ensure_corpus(library, report), report)
    specs, gold_id = _specs(library)
    for name in (*voter_ids(specs[method]), method):
        its_report = report if name == method else actions.under_title(find_method(name).title, report)
        actions.make_run(workspace, its_report, asdict(specs[name]), gold_id if evaluate else None)


def _ensure_corpus(library: Library, report: Report) -> str:
    """Returns its id."""
    library.store.create()
    with library.store.unfinished.lock("demo-corpus"):  # both jobs ask for it
        if not _has(library, "corpora"):
            report(Progress("Writing out WordNet's definitions"))
            with tempfile.TemporaryDirectory() as folder:
                text_file = Path(folder, "WordNet 3.0")  # evidence shows this name
                text_file.write_text("\n".join(demo.sentences()), "utf-8")
                imports.register_corpus(library, demo.NAME, Passages([text_file], ReadOptions()), "", report)
    return library.resolve("corpora", demo.NAME)


def _ensure_gold(library: Library, corpus_id: str, report: Report) -> None:
    with library.store.unfinished.lock("demo-gold"):
        if not _has(library, "golds"):
            report(Progress("Choosing everyday nouns"))
            splits = demo.gold_splits(library.corpus(corpus_id))
            library.register("golds", demo.NAME, lambda: import_gold(library.store, splits, from_wordnet=True))
    library.offer_current_gold(corpus_id, library.resolve("golds", demo.NAME))


def _has(library: Library, kind: Literal["corpora", "golds"]) -> bool:
    return library.store.is_usable(kind, library.names(kind).get(demo.NAME, ""))


def _specs(library: Library) -> tuple[dict[str, Spec], str | None]:
    """The demo's runs by method, and the id of the gold set that evaluates them."""
    corpus_id = library.resolve("corpora", demo.NAME)
    specs, gold_id = run_specs(library, corpus_id, demo.METHODS, library.resolve("golds", demo.NAME), demo.SETTINGS)
    return {spec.maker: spec for spec in specs}, gold_id
