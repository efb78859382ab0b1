"""How far a recommendation from 30 judged terms can be trusted, with a SemEval gold set as the judge.

Each trial draws 30 terms of a split, pools their candidates as the Judge page does, ticks those that the gold set has,
and checks the recommendation against the split's other terms. The runs must be evaluated already; nothing is trained.

Usage: python tests/benchmarks/recommendation.py CACHE validation|test WORKSPACE...
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from top_lists import top_lists

from kindof.app.api import Workspace
from kindof.engine.arrays import nearest
from kindof.engine.datasets.matching import match_key
from kindof.engine.evaluation.recommending import Outcomes, later_credit, recommend
from kindof.engine.judging import pooling

JUDGED = 30
TRIALS = 1000
NEAR = 3  # points


def line_ups(methods):
    """Learned is left out, since it needs a gold set. Patterns stands in for SDSN where that is not built."""
    default = ["lm-measure", "clogp", "sdsn" if "sdsn" in methods else "patterns"]
    others = [method for method in methods if method not in ("consensus", "learned")]
    return {
        "default": ["consensus", *default],
        "default, no Consensus": default,
        "all": ["consensus", *others],
        "all, no Consensus": others,
    }


def judged_outcomes(lists_by_run, rows):
    """What each run is known to have done, once the pools of these terms are judged."""
    is_pooled = {method: [] for method in lists_by_run}
    for row in rows:
        offers = [offer(lists, row) for lists in lists_by_run.values()]
        keys = set(map(match_key, pooling.pool(str(row), offers))) | {""}  # no answer needs no judge
        for method, lists in lists_by_run.items():
            names = lists.names[row]
            pooled = {name for name in set(names.flat) if match_key(name) in keys}
            is_pooled[method].append([[name in pooled for name in listed] for listed in names.tolist()])
    return {method: outcomes(lists, rows, np.array(is_pooled[method])) for method, lists in lists_by_run.items()}


def offer(lists, row):
    by_step = [[name for name in listed if name] for listed in lists.names[row].tolist()]
    return pooling.TopLists(by_step, nearest(lists.alphas, lists.default_alpha or 0))


def outcomes(lists, rows, is_pooled):
    is_ticked = lists.is_true[rows] & is_pooled  # (terms, alphas, ranks)
    first = np.where(is_pooled[:, :, 0], is_ticked[:, :, 0], np.nan)
    term_count, step_count, depth = is_ticked.shape
    ranks = (is_ticked * np.arange(1, depth + 1)).transpose(0, 2, 1).reshape(-1, step_count)
    later = later_credit(ranks, np.arange(term_count).repeat(depth), term_count)
    return Outcomes(first, lists.alphas, lists.default_alpha, later)


def recommend_on(runs, rows):
    return recommend({name: replace(run, first=run.first[rows], later=run.later[rows]) for name, run in runs.items()})


def trial(runs, truths, random):
    """`truths` are each run's (terms, alphas) true first answers. A figure that does not apply is left out."""
    drawn, others = np.split(random.permutation(len(next(iter(truths.values())))), [JUDGED])
    found = recommend_on(runs, drawn)
    curves = {method: 100 * truth[others].mean(axis=0) for method, truth in truths.items()}
    at_default = {method: curves[method][run.default_step] for method, run in runs.items()}
    as_chosen = [curves[run.run_id][nearest(runs[run.run_id].alphas, run.alpha or 0)] for run in found.standings]
    true_figure = as_chosen[0]
    by_count = max(runs, key=lambda method: np.nansum(runs[method].first[drawn, runs[method].default_step]))

    figures = {
        "near best": 100 * (true_figure >= max(at_default.values()) - NEAR),
        "by count alone": 100 * (at_default[by_count] >= max(at_default.values()) - NEAR),
        "near best at any α": 100 * (true_figure >= max(map(max, curves.values())) - NEAR),
        "points lost": max(at_default.values()) - true_figure,
        "covered": 100 * (found.low <= true_figure <= found.high),
        "count's bias": 100 * found.best.right / JUDGED - true_figure,
        "bias": found.expected - true_figure,
        "α moved": 100 * (found.best.alpha != found.best.default_alpha),
        "unjudged": 100 * (found.verdict == "unjudged"),
        "real": 100 * (found.verdict == "real"),
        "real, but wrong": 100 * (found.verdict == "real" and true_figure <= max(as_chosen[1:])),
        "gives N": 100 * (found.more_terms is not None),
    }
    if found.more_terms:
        figures["N"] = found.more_terms
        figures["N settles"] = 100 * is_settled(runs, found, np.append(drawn, random.choice(others, found.more_terms)))
    return figures


def is_settled(runs, found, rows):
    """Whether these terms settle the lead that the words spoke of. More terms are drawn with replacement."""
    pair = {standing.run_id: runs[standing.run_id] for standing in (found.best, found.rival)}
    return recommend_on(pair, rows).verdict in ("real", "close")


def simulate(folder, split, cache):
    workspace = Workspace(folder, progress=False)
    (corpus_id,) = workspace.names("corpora").values()
    (gold_id,) = workspace.names("golds").values()
    gold = workspace.library.gold(gold_id)
    artifacts = workspace.chooser(judging=True).current_runs(corpus_id, gold_id)
    lists = {method: top_lists(workspace, gold, artifact, cache) for method, artifact in artifacts.items()}
    rows = np.flatnonzero(lists["consensus"].splits == split)

    means = {}
    for name, methods in line_ups(list(lists)).items():
        runs = judged_outcomes({method: lists[method] for method in methods}, rows)
        truths = {method: lists[method].is_true[rows, :, 0] for method in methods}
        random = np.random.default_rng(0)
        trials = pd.DataFrame([trial(runs, truths, random) for _ in range(TRIALS)])
        means[name] = trials.mean()
        means[name]["N"] = trials["N"].median()
    print(f"\n{workspace.name_of('golds', gold_id)}, {split} split")
    print(pd.DataFrame(means).round(1).to_string(), flush=True)


def main(cache, split, *folders):
    Path(cache).mkdir(exist_ok=True)
    for folder in folders:
        simulate(folder, split, Path(cache))


if __name__ == "__main__":
    main(*sys.argv[1:])
