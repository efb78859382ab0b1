"""Each run's top candidates for a gold set's terms, at every step of α, kept in a cache for recommendation.py.

A slow run's lists are rebuilt from its evaluation, which has the rank of every true hypernym but not the names of the
wrong answers. Each wrong answer then gets a name that no other run offers. That changes no tick, only how soon the
pool is full.
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.datasets.gold import entries_with_splits
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.runs.ranking import Ranking, rank_terms

DEPTH = 5


@dataclass(frozen=True)
class TopLists:
    names: np.ndarray  # (terms, alphas, DEPTH); empty where the list has ended
    is_true: np.ndarray  # likewise
    alphas: np.ndarray
    default_alpha: float | None
    splits: np.ndarray  # (terms,)


def top_lists(workspace, gold, artifact, cache):
    run = workspace.library.run(artifact.id)
    evaluation = workspace.library.evaluation(run.id, gold.id)
    entries = [entry for _, entry in entries_with_splits(gold.splits)]
    path = cache / f"{run.id}.npz"
    if not path.exists():
        is_slow = run.method.slow or run.looks_up_lexicon  # the look-up runs a sentence encoder
        names = _rebuilt(run, gold, evaluation) if is_slow else _ranked(run, gold, entries, evaluation.alphas)
        is_true = [
            np.isin(listed, [*map(gold.key, entry.hypernyms)]) for listed, entry in zip(names, entries, strict=True)
        ]
        vocabulary, ids = np.unique(names, return_inverse=True)
        np.savez_compressed(path, vocabulary=vocabulary, ids=ids.reshape(names.shape), is_true=is_true)

    kept = np.load(path)
    names = kept["vocabulary"].astype(object)[kept["ids"]]
    default_alpha = run.method.alpha.default if run.method.alpha else None
    return TopLists(names, kept["is_true"], evaluation.alphas, default_alpha, np.asarray(evaluation.terms["split"]))


def _ranked(run, gold, entries, alphas):
    names = np.full((len(entries), len(alphas), DEPTH), "", object)
    for row, ranking in enumerate(rank_terms(run, [entry.term for entry in entries], gold_filters(gold))):
        if isinstance(ranking, Ranking):
            places, _ = ranking.tops(alphas, DEPTH)
            names[row, :, : places.shape[1]] = ranking.pool.names[places]
    return names.astype(str)


def _rebuilt(run, gold, evaluation):
    hypernyms = evaluation.hypernyms
    ranks = hypernyms["ranks"].astype(int)
    names = np.full((len(evaluation.terms["term"]), len(evaluation.alphas), DEPTH), "", object)
    rows, steps = np.nonzero((ranks > 0) & (ranks <= DEPTH))
    true_names = np.array([gold.key(hypernym) for hypernym in hypernyms["hypernym"]], object)
    names[hypernyms["term_id"][rows], steps, ranks[rows, steps] - 1] = true_names[rows]

    is_answered = np.asarray(evaluation.terms["unanswered_because"]) == ""
    is_wrong = (names == "") & is_answered[:, None, None]
    wrong_names = np.array([f"{run.id} {number}" for number in range(DEPTH + 1)], object)
    names[is_wrong] = wrong_names[is_wrong.cumsum(axis=2)[is_wrong]]
    return names.astype(str)
