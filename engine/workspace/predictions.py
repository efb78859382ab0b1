"""Import a SemEval prediction file as a run."""

from functools import partial
from pathlib import Path

from kindof.engine.datasets.gold import Split
from kindof.engine.datasets.gold_files import read_semeval_lines
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import ensure_evaluation, gold_filters
from kindof.engine.methods import METHODS, imported
from kindof.engine.progress import silent
from kindof.engine.runs.run import ensure_run, run_name, run_spec
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import check_name


def import_predictions(
    library: Library, name: str, path: Path, corpus_id: str, gold_id: str, split: Split, encoding: str
) -> Artifact:
    """The corpus supplies the candidates' counts, and the gold set's split the term of each line."""
    check_name(name)
    gold = library.gold(gold_id)
    terms = [entry.term for entry in gold.splits[split]]
    answers = imported.pair_up(terms, read_semeval_lines(path, encoding), path.name)
    settings = {"title": name, "content": imported.content_hash(answers)}
    spec = run_spec(imported.METHOD, corpus_id, None, settings)

    with library.store.naming():
        taken = [run_name(run) for run in library.runs(corpus_id) if run.id != spec.id]
        if name.lower() in METHODS or name in taken:
            raise KindofError(f"A different run is already called {name!r}. Choose another name.")
        fit = partial(imported.store_answers, answers)
        run = ensure_run(library.store, spec, library.corpus(corpus_id), silent, fit)

    ensure_evaluation(library.store, library.run(run.id), gold, gold_filters(gold), silent)
    library.offer_current_gold(corpus_id, gold_id)
    return run
