"""Look up the results that a workspace has on a pair set. Their figures are worked out in `evaluation/grading`."""

import numpy as np

from kindof.engine.datasets.pair_sets import MIDDLE_GRADE, PairSet, PairSplit
from kindof.engine.evaluation.grading.results import Result, candidate_only, run_result
from kindof.engine.evaluation.grading.scores import read_scores, run_scores_spec
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.graders import chosen_settings, find_system
from kindof.engine.workspace.library import Library


def results(library: Library, pair_set: PairSet, split: PairSplit) -> list[Result]:
    """All that is finished: the trained variants, then the runs, then the baseline of a yes/no pair set."""
    finished = []
    for name, graders in library.variants(pair_set.id).items():
        finished.append(variant_result(name, graders, pair_set, split))

    for run in library.runs():
        scores = stored_run_scores(library, run.id, pair_set.id)
        if scores:
            finished.append(run_result(run, scores, _current_alpha(library, run), pair_set, split))

    if not pair_set.graded:
        finished.append(candidate_only(pair_set, split))
    return finished


def variant_result(name: str, graders: list[Artifact], pair_set: PairSet, split: PairSplit) -> Result:
    """`graders` are the variant's finished seeds."""
    spec = graders[0].spec
    return Result(
        name=name,
        kind="trained",
        split=pair_set.splits[split],
        scores=np.stack([read_scores(grader, split)["score"] for grader in graders]),
        threshold=MIDDLE_GRADE,
        learnt_from=find_system(spec.maker).learns_from(chosen_settings(spec)),
        artifact=graders[0],
    )


def stored_run_scores(library: Library, run_id: str, pair_set_id: str) -> Artifact | None:
    """None if the run has yet to be evaluated on the pair set."""
    scores_id = run_scores_spec(run_id, pair_set_id).id
    if not library.store.is_usable("evaluations", scores_id):
        return None
    return library.store.get("evaluations", scores_id)


def _current_alpha(library: Library, run: Artifact) -> float:
    """The α that the run has everywhere else, or 0 if its method has none."""
    gold_id = library.current_gold(run.spec.inputs["corpus"])
    alpha = library.alpha(library.run(run.id), gold_id)
    return alpha.value if alpha else 0
