"""Look up the results that a workspace has on a pair set. Their figures are worked out in `evaluation/grading`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Bools, Floats
from kindof.engine.datasets.pair_sets import MIDDLE_GRADE, Pair, PairSet, PairSplit, texts_of
from kindof.engine.evaluation.grading.results import Result, candidate_only, run_result
from kindof.engine.evaluation.grading.scores import read_scores, run_scores_spec
from kindof.engine.methods.scored_as import averaged_words, is_same_word
from kindof.engine.models.vectors.word_vectors import load_vectors
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace.graders import chosen_settings, find_system, grade
from kindof.engine.workspace.library import Library


class Grades(NamedTuple):
    """A variant's grades for some pairs."""

    scores: Floats  # (seeds, pairs); NaN for a pair that it cannot read, or reads as one word twice
    scored_as: list[Pair]  # each pair, or the words that stood in for its sides
    same_word: Bools


def results(library: Library, pair_set: PairSet, split: PairSplit) -> list[Result]:
    """All that is finished: the trained variants, then the runs, then the baseline of a yes/no pair set."""
    finished = []
    for name, graders in library.variants(pair_set.id).items():
        finished.append(trained_result(library, name, graders, pair_set, split))

    for run in library.runs():
        scores = stored_run_scores(library, run.id, pair_set.id)
        # Scores of version 1 are shown, marked as outdated, until the run is evaluated again.
        scores = scores or _stored(library, run_scores_spec(run.id, pair_set.id, version=1))
        if scores:
            finished.append(run_result(run, scores, _current_alpha(library, run), pair_set, split))

    if not pair_set.graded:
        finished.append(candidate_only(pair_set, split))
    return finished


def trained_result(library: Library, name: str, graders: list[Artifact], pair_set: PairSet, split: PairSplit) -> Result:
    """`graders` are the variant's finished seeds."""
    first = graders[0]
    stored_scores = np.stack([read_scores(grader, split)["score"] for grader in graders])
    grades = _as_read(library, first, pair_set.splits[split].pairs, stored_scores)
    return Result(
        name=name,
        kind="trained",
        split=pair_set.splits[split],
        scores=grades.scores,
        threshold=MIDDLE_GRADE,
        learnt_from=find_system(first.spec.maker).learns_from(chosen_settings(first.spec)),
        scored_as=grades.scored_as,
        artifact=first,
        training_pairs=first.facts["training_pairs"],
    )


def grade_pairs(library: Library, graders: Sequence[Artifact], pairs: Sequence[Pair]) -> Grades:
    """What the seeds of one variant say of any pairs."""
    return _as_read(library, graders[0], pairs, grade(library, graders, pairs))


def stored_run_scores(library: Library, run_id: str, pair_set_id: str) -> Artifact | None:
    """None if the run has yet to be evaluated on the pair set."""
    return _stored(library, run_scores_spec(run_id, pair_set_id))


def _stored(library: Library, spec: Spec) -> Artifact | None:
    if not library.store.is_usable("evaluations", spec.id):
        return None
    return library.store.get("evaluations", spec.id)


def _as_read(library: Library, grader: Artifact, pairs: Sequence[Pair], scores: Floats) -> Grades:
    """A variant's scores with the words that it read. An encoder reads any text whole; word vectors may lack some."""
    models = grader.facts["models"]
    corpus = None if "encoder" in models else library.corpus(grader.spec.inputs["corpus"])
    scored_as = list(pairs)
    phrases = [text for text in texts_of(pairs) if " " in text]
    if corpus and phrases:
        vectors = load_vectors(library.store.get("models", models["vectors"]))
        words = {phrase: averaged_words(phrase, corpus, vectors) for phrase in phrases}
        scored_as = [(words.get(term, term), words.get(candidate, candidate)) for term, candidate in pairs]

    same_word = np.array([is_same_word(term, candidate, corpus) for term, candidate in scored_as])
    return Grades(np.where(same_word, np.nan, scores), scored_as, same_word)


def _current_alpha(library: Library, run: Artifact) -> float:
    """The α that the run has everywhere else, or 0 if its method has none."""
    gold_id = library.current_gold(run.spec.inputs["corpus"])
    alpha = library.alpha(library.run(run.id), gold_id)
    return alpha.value if alpha else 0
