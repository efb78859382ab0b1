"""Fit assets/parent_weights.json on subtrees of WordNet that share no term with the held-out ones.

Usage: python tests/benchmarks/parent_weights.py WORKSPACE CORPUS
The corpus needs lm-measure, clogp, patterns and cloze. It prints accuracies by cross-validation over the subtrees.
"""

import json
import sys
from importlib.resources import files

import numpy as np
from subtrees import FOR_FITTING, HELD_OUT, subtree

from kindof.app.api import Workspace
from kindof.engine.progress import silent
from kindof.engine.taxonomy import ranker, signals
from kindof.engine.taxonomy.features import ListFeatures

METHOD_SETS = ("lm-measure clogp", "lm-measure clogp patterns", "lm-measure clogp patterns cloze")
OPTIONS = 100


def only(found, methods):
    def kept(by_method):
        return {name: value for name, value in by_method.items() if name in methods}

    return {
        term: signals.Signal(signal.count, kept(signal.votes), kept(signal.sides)) for term, signal in found.items()
    }


def cases(corpus, parents, found, random):
    """The list at stages of its review, the plainest terms first; and without its top, as many lists are."""
    top = {term for term, parent in parents.items() if not parent or (not parents[parent] and random.random() < 0.7)}
    for listed, shares in ((parents, (0, 0.15, 0.35)), ([term for term in parents if term not in top], (0.05,))):
        rows = {term: row for row, term in enumerate(listed)}
        right = np.zeros((len(rows), len(rows) + 1), bool)
        right[list(rows.values()), [rows.get(parents[term], -1) for term in rows]] = True
        features = ListFeatures(corpus, list(rows), found)
        plainness = features.blended[:, : len(rows)].max(axis=1).toarray() + random.random(len(rows))
        for share in shares:
            placed = (plainness > np.quantile(plainness, 1 - share))[:, None]
            yield ranker.all_features(features, ranker.Judgements(right & placed, np.zeros_like(right))), right


def fitted(lists):
    names = [*lists[0][0], ranker.NONE]
    weights = np.zeros(len(names))
    for kept, steps in (
        (60, 8),
        (OPTIONS, 5),
        (OPTIONS, 5),
    ):  # each round takes the options that the last found likeliest
        start = dict(zip(names, weights.tolist(), strict=True))
        parts = [
            ranker.examples(columns, right, _noisy(ranker.logits(columns, start)), names, kept)
            for columns, right in lists
        ]
        found = ranker.Examples(
            *(np.concatenate([getattr(case, part) for case in parts]) for part in ("features", "right", "offsets"))
        )
        weights = ranker.fit(found, np.zeros(len(names)), 3, steps, weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def _noisy(scores):
    return scores + np.random.default_rng(0).random(scores.shape) * 1e-3


def main(folder, name):
    library = Workspace(folder).library
    corpus = library.corpus(library.resolve("corpora", name))
    held_out = {term for root in HELD_OUT for term in subtree(root, corpus)}
    trees = [subtree(root, corpus, held_out) for root in FOR_FITTING]
    current = library.current_runs(corpus.id)
    runs = {method: library.run(current[method].id) for method in signals.METHODS_ASKED}
    found = signals.load(signals.ensure_signals(library.store, corpus, runs, sorted(set().union(*trees)), silent))
    weights = {}
    for methods in METHOD_SETS:
        random, own = np.random.default_rng(0), only(found, methods.split())
        lists = [list(cases(corpus, parents, own, random)) for parents in trees]
        hits = []
        for half in (0, 1):
            learnt = fitted([case for tree in lists[half::2] for case in tree])
            for (columns, right), *_ in lists[1 - half :: 2]:
                hits.append(right[np.arange(len(right)), ranker.logits(columns, learnt)[:, :-1].argmax(1)].mean())
        print(f"{methods}: {np.mean(hits):.1%} right with no verdicts", flush=True)
        weights[methods] = fitted([case for tree in lists for case in tree])
    files("kindof.assets").joinpath("parent_weights.json").write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
