"""What the stages of a build do. Each skips finished work, so it can be repeated after a crash."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kindof.engine.corpus.samples import ensure_sample, sample_name
from kindof.engine.datasets.gold import ScorerName
from kindof.engine.evaluation.evaluating import ensure_evaluation, gold_filters
from kindof.engine.progress import Progress, Report
from kindof.engine.runs.run import ensure_run, voter_ids
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import searches

SpecAsJSON = dict[str, Any]


def make_run(
    workspace: Path, report: Report, spec: SpecAsJSON, gold_id: str | None, first: Sequence[SpecAsJSON] = ()
) -> None:
    """Make a run, and evaluate it if there is a gold set.

    `first` are voters that were planned with it. It makes them itself, or waits if other workers are doing so.
    """
    library = Library(workspace)
    for voter in first:
        _ensure_with_voters(library, Spec(**voter), report)
    run_spec = Spec(**spec)
    _ensure_with_voters(library, run_spec, report)
    if gold_id:
        gold = library.gold(gold_id)
        ensure_evaluation(library.store, library.run(run_spec.id), gold, gold_filters(gold), report)


def evaluate_run(
    workspace: Path,
    report: Report,
    run_id: str,
    gold_id: str,
    filters: dict[str, Any],
    scorer: ScorerName | None = None,
) -> None:
    """`filters` holds those that differ from the gold set's own, and `scorer` is None for its own."""
    library = Library(workspace)
    gold = library.gold(gold_id).scored_by(scorer)
    ensure_evaluation(library.store, library.run(run_id), gold, replace(gold_filters(gold), **filters), report)


def choose_run(workspace: Path, report: Report, specs: Sequence[SpecAsJSON], gold_id: str) -> None:
    """End a search by making its best run the current one."""
    for spec in specs:  # waits for those that other workers are making
        make_run(workspace, report, spec, gold_id)
    library = Library(workspace)
    trials = searches.choose(library, [Spec(**spec).id for spec in specs], gold_id)
    report(Progress(searches.summary(library, trials)))


def make_run_on_sample(
    workspace: Path,
    report: Report,
    spec: SpecAsJSON,
    whole_id: str,
    fraction: float,
    gold_id: str,
    scorer: ScorerName | None = None,
) -> None:
    library = Library(workspace)
    name = make_sample(library, whole_id, fraction, 0, report)
    sample_id = library.resolve("corpora", name)
    on_sample = Spec(**spec)
    on_sample = replace(on_sample, inputs={**on_sample.inputs, "corpus": sample_id})
    library.keep_from_becoming_current(on_sample.id)
    make_run(workspace, report, asdict(on_sample), gold_id)
    evaluate_run(workspace, report, on_sample.id, gold_id, {}, scorer)


def make_sample(library: Library, corpus_id: str, fraction: float, seed: int, report: Report) -> str:
    """Returns the sample's name."""
    name = sample_name(library.name_of("corpora", corpus_id), fraction, seed)
    corpus = library.corpus(corpus_id)
    library.register("corpora", name, lambda: ensure_sample(library.store, corpus, fraction, seed, report))
    return name


def _ensure_with_voters(library: Library, spec: Spec, report: Report) -> None:
    """A stored voter that has become unusable is made again first, from its own record."""
    stored = {run.id: run for run in library.runs(spec.inputs["corpus"])}
    for voter_id in voter_ids(spec).values():
        if voter_id in stored:
            _ensure_with_voters(library, stored[voter_id].spec, report)
    if not library.store.is_usable("runs", spec.id):
        corpus = library.corpus(spec.inputs["corpus"])
        ensure_run(library.store, spec, corpus, report, voters=library.voters(spec))
