"""Import a SemEval prediction file as a run."""

from functools import partial
from pathlib import Path

from kindof.engine.datasets.answers import tidy_answers
from kindof.engine.datasets.gold import SCORER_NAMES, Split
from kindof.engine.datasets.predictions import read_predictions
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
    hypernyms = [entry.hypernyms for entry in gold.splits[split]]
    lines = read_predictions(path, encoding, hypernyms, terms, f"the {split} split")
    if not any(lines):
        raise KindofError(f"{path.name} holds no answers.")
    answers = {term: tidy_answers(line) for term, line in zip(terms, lines, strict=True)}
    settings = {"title": name, "content": imported.content_hash(answers)}
    spec = run_spec(imported.METHOD, corpus_id, None, settings)

    with library.store.naming():
        taken = [run_name(run) for run in library.runs(corpus_id) if run.id != spec.id]
        if name.lower() in METHODS or name in taken:
            raise KindofError(f"A different run is already called {name!r}. Choose another name.")
        fit = partial(imported.store_answers, answers)
        run = ensure_run(library.store, spec, library.corpus(corpus_id), silent, fit)

    for scorer in SCORER_NAMES:  # this is quick, so either scorer has figures at once
        scored = gold.scored_by(scorer)
        ensure_evaluation(library.store, library.run(run.id), scored, gold_filters(scored), silent)
    return run
