"""What the stages of a build do. Each skips finished work, so it can be repeated after a crash."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kindof.engine.corpus.samples import ensure_sample, sample_name
from kindof.engine.datasets.gold import Gold, ScorerName
from kindof.engine.evaluation.evaluating import ensure_evaluation, evaluation_spec, gold_filters
from kindof.engine.methods import find_method
from kindof.engine.methods.base import Fitted, Fitting
from kindof.engine.models.pretrained import model_copies
from kindof.engine.progress import Progress, Report
from kindof.engine.runs import preparing
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run, ensure_run, voter_ids
from kindof.engine.store.artifacts import Facts, Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import fallbacks, searches

SpecAsJSON = dict[str, Any]


def make_run(
    workspace: Path,
    report: Report,
    spec: SpecAsJSON,
    gold_id: str | None,
    first: Sequence[SpecAsJSON] = (),
    lack: Facts | None = None,
    fall_back: bool = False,
    offline: bool = False,
) -> str | None:
    """Make a run, and evaluate it if there is a gold set. Returns what the run lacks, in sentences.

    Args:
        first: Voters that were planned with it. It makes them itself, or waits if other workers are doing so.
        lack: What the run is known to lack, as the one that it is a twin or a repair of did.
        fall_back: Whether to make the nearest run that can be made, if this one cannot.
        offline: With `fall_back`: download nothing.
    """
    library = Library(workspace)
    run_spec = Spec(**spec)
    voters = [Spec(**voter) for voter in first]
    if fall_back:
        run_spec = _make_nearest(library, run_spec, voters, offline, report)
    else:
        for voter in voters:
            ensure_with_voters(library, voter, report)
        ensure_with_voters(library, run_spec, report, lack)

    if gold_id:
        gold = library.gold(gold_id)
        evaluated = [run_spec.id]
        if fall_back and find_method(run_spec.maker).can_lack_voters:  # its voters have no jobs of their own
            evaluated += voter_ids(run_spec).values()
        for run in map(library.run, evaluated):
            its_report = report if run.id == run_spec.id else under_title(run.title, report)
            _evaluate(library, run, gold, gold_filters(gold), its_report)
    return library.store.get("runs", run_spec.id).facts.get(fallbacks.LACKED)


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
    _evaluate(library, library.run(run_id), gold, replace(gold_filters(gold), **filters), report)


def _evaluate(library: Library, run: Run, gold: Gold, filters: Filters, report: Report) -> None:
    """A slow combined run's answers are stored first. They then serve other filters, and the runs that it votes in."""
    is_evaluated = library.store.is_usable("evaluations", evaluation_spec(run.id, gold, filters).id)
    if run.method.slow and run.voters and not is_evaluated:
        terms = [entry.term for entries in gold.splits.values() for entry in entries]
        preparing.store_answers(run, terms, filters, report, with_supports=False)
    ensure_evaluation(library.store, run, gold, filters, report)


def choose_run(
    workspace: Path, report: Report, specs: Sequence[SpecAsJSON], gold_id: str, offline: bool = False
) -> None:
    """End a search by making its best run the current one."""
    library = Library(workspace)
    run_ids = []
    for spec in specs:  # waits for those that other workers are making
        made = _make_nearest(library, Spec(**spec), [], offline, report)
        make_run(workspace, report, asdict(made), gold_id)
        run_ids.append(made.id)
    trials = searches.choose(library, run_ids, gold_id)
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


def _make_nearest(library: Library, spec: Spec, voters: Sequence[Spec], offline: bool, report: Report) -> Spec:
    """Make a run with the models that can be fetched and the voters that succeed, and return its spec."""

    def fetch(model: str) -> None:
        model_copies.ensure(library.store, model, report)

    def make(planned: Spec, nearest: Spec, lack: Facts) -> None:
        if nearest != planned:
            library.put_in_place_of(nearest.id, planned.id)
        its_report = report if planned == spec else under_title(find_method(planned.maker).title, report)
        ensure_with_voters(library, nearest, its_report, lack)

    return fallbacks.Fallbacks(library, [*voters, spec], offline, fetch, make).nearest(spec)


def under_title(title: str, report: Report) -> Report:
    """A voter's progress within another run's stage. Its losses would be taken for that run's."""
    return lambda progress: report(Progress(f"{title}: {progress.phase}", progress.done, progress.total))


def ensure_with_voters(library: Library, spec: Spec, report: Report, lack: Facts | None = None) -> None:
    """A stored voter that has become unusable is made again first, from its own record."""
    stored = {run.id: run for run in library.runs(spec.inputs["corpus"])}
    for voter_id in voter_ids(spec).values():
        if voter_id in stored:
            ensure_with_voters(library, stored[voter_id].spec, report, fallbacks.lack_of(stored[voter_id]))
    if library.store.is_usable("runs", spec.id):
        return

    def fit(fitting: Fitting) -> Fitted:
        fitted = find_method(spec.maker).fit(fitting)
        return replace(fitted, facts=fitted.facts | (lack or {}))

    corpus = library.corpus(spec.inputs["corpus"])
    report(Progress("Building"))  # this stands while another job makes the same run
    ensure_run(library.store, spec, corpus, report, fit, library.voters(spec))
