"""The finished terms as a gold set, which takes the place of the one made from the earlier ticks."""

from kindof.engine.datasets.gold import Judged, import_judged
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.errors import KindofError, RetryableError
from kindof.engine.evaluation.evaluating import ensure_evaluation, gold_filters
from kindof.engine.judging.ticks import Ticks
from kindof.engine.progress import Progress, Report
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace import removal, superseded_golds, versions
from kindof.engine.workspace.judgements import Judgements

FEWEST = 10  # finished terms
_NAME_ENDING = " judged"


def stored_id(judgements: Judgements, ticks: Ticks) -> str | None:
    """The gold set that was last made, unless it has been deleted."""
    gold_id = judgements.library.names("golds").get(ticks.gold_name)
    return gold_id if gold_id and judgements.library.ticks_behind(gold_id) == judgements.journal else None


def is_behind(judgements: Judgements, ticks: Ticks) -> bool:
    """Whether there is a gold set to make, or a run to evaluate on it."""
    judged = _judged(judgements, ticks)
    if judged is None:
        return False
    gold_id = stored_id(judgements, ticks)
    if gold_id != judged.spec.id:
        return True
    return not all(judgements.library.is_evaluated(run_id, gold_id) for run_id in judgements.run_ids())


def update(judgements: Judgements, report: Report) -> None:
    """Make the gold set and evaluate the runs as they are. Only then is it named, so pages never lack figures."""
    library = judgements.library
    judged = _judged(judgements, judgements.ticks())
    if judged is None:
        return
    gold = library.gold(import_judged(library.store, judged).id)

    failures = []
    run_ids = judgements.run_ids()
    for done, run in enumerate(map(library.run, run_ids)):
        report(Progress(f"Evaluating {run.title}", done, len(run_ids)))
        try:
            ensure_evaluation(library.store, run, gold, gold_filters(gold), lambda _: None)
        except KindofError as error:  # the other runs still get their figures
            failures.append(f"{run.title}: {error}")

    _put_in_place(judgements, gold.id)
    if failures:
        raise RetryableError(" ".join(failures))


def clear_superseded(judgements: Judgements, busy: removal.Busy) -> None:
    """Runs that the user built with an earlier version stay, since they may be those that answer."""
    library = judgements.library
    ticks = judgements.ticks()
    if stored_id(judgements, ticks):
        golds = [gold for gold in library.store.all("golds") if library.ticks_behind(gold.id) == judgements.journal]
        superseded_golds.clear(library, ticks.gold_name, golds, busy, keep_runs=True)


def _judged(judgements: Judgements, ticks: Ticks) -> Judged | None:
    """None while too few terms are finished, or none of them has a hypernym."""
    finished = ticks.finished
    has_enough = len(finished) >= FEWEST or stored_id(judgements, ticks)
    if not has_enough or not any(term.ticked for term in finished):
        return None

    entries = []
    wrong = {}
    for term in finished:
        hypernyms = sorted(map(normalise, term.ticked.values()))
        entries.append(Entry(normalise(term.term), "concept", tuple(hypernyms)))
        wrong[normalise(term.term)] = sorted(map(normalise, term.wrong))
    return Judged(entries, wrong, judgements.journal)


def _put_in_place(judgements: Judgements, gold_id: str) -> None:
    """It gets the earlier version's name and corpora. A corpus that was built with another gold set keeps that."""
    library = judgements.library
    corpus_id = judgements.corpus_id
    with library.store.naming():
        ticks = judgements.ticks()
        earlier_id = stored_id(judgements, ticks)
        name = ticks.gold_name
        if not earlier_id:
            corpus_name = versions.newest_name(library, corpus_id) or library.name_of("corpora", corpus_id)
            name = superseded_golds.free_name(library, corpus_name, _NAME_ENDING)
            judgements.record({"gold": name})

        current_golds = library.catalog.entries("current_golds")
        corpus_ids = {served for served in current_golds if current_golds[served] == earlier_id}
        if library.current_gold(corpus_id) is None:
            corpus_ids.add(corpus_id)
        library.move_name("golds", name, gold_id)
        for served in corpus_ids:
            library.set_current_gold(served, gold_id)
