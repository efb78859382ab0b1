"""Queries, evaluation and exports, from Python and from the command line.

Usage: python tests/benchmarks/query_speed.py WORKSPACE CORPUS
The corpus needs LM-Measure, ClogP and SDSN, built with a gold set, as quality.py leaves them.
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import kindof, seconds

from kindof.app.api import Filters, Workspace
from kindof.engine.errors import UnanswerableError
from kindof.engine.evaluation.evaluating import ensure_evaluation
from kindof.engine.evaluation.metrics import score_answers
from kindof.engine.methods import PAPER_METHODS
from kindof.engine.progress import silent
from kindof.engine.runs.ranking import Ranking
from kindof.engine.store.store import Store

AFRESH = 10  # terms that the baseline ranks; it would take minutes for all


def one_term(workspace, corpus, method, terms):
    workspace.query(terms[-2:], corpus, method)  # loads the run
    times = [1000 * seconds(workspace.query, term, corpus, method) for term in terms[1:101]]
    print(f"{corpus}, {method}: a term takes {statistics.median(times):.1f} ms, worst {max(times):.1f}", flush=True)


def some_terms(workspace, corpus):
    words = workspace.library.corpus(workspace.library.resolve("corpora", corpus)).words[100:8000]
    return random.Random(1).sample([word for word in words if word.isalpha()], 1000)


def formats(workspace, corpus):
    terms = some_terms(workspace, corpus)
    query = ("query", *terms, "-m", "lm-measure", "--corpus", corpus, "--workspace", workspace.path)
    as_csv, as_table = (min(seconds(kindof, *query, "--format", form) for _ in range(3)) for form in ("csv", "table"))
    print(f"{corpus}, 1,000 terms: CSV {as_csv:.2f} s; table {as_table:.2f} s, {as_table / as_csv:.2f}x", flush=True)


def alpha_sweep(workspace, corpus, scratch):
    library = workspace.library
    run = library.run(library.current_runs(library.resolve("corpora", corpus))["lm-measure"].id)
    gold, alphas = library.gold(library.current_gold(run.corpus.id)), run.method.alpha.grid
    terms = sum(map(len, gold.splits.values()))
    own = seconds(ensure_evaluation, Store(scratch / corpus), run, gold, Filters(), silent) * 500 / terms

    def afresh(entry):
        for alpha in alphas:
            try:
                ranking = Ranking(run, entry.term, Filters())
            except UnanswerableError:
                return
            order = np.argsort(alpha * ranking.pool.log_shares - ranking.raw)  # the per-frequency figures need it all
            score_answers([entry.hypernyms], [ranking.pool.names[order[:15]].tolist()])

    baseline = sum(seconds(afresh, entry) for entry in gold.splits["test"][:AFRESH]) * 500 / AFRESH
    print(f"{corpus}: 500 terms at {len(alphas)} α take {own:.2f} s; afresh {baseline:.0f} s, {baseline / own:.0f}x")


def main(folder, corpus, scratch):
    workspace = Workspace(folder, progress=False)
    where = ("--workspace", folder)
    print(f"kindof --help: {min(seconds(kindof, '--help') for _ in range(3)):.2f} s")
    terms = some_terms(workspace, corpus)
    for method in PAPER_METHODS:
        one_term(workspace, corpus, method, terms)
        query = ("query", "asthma", "-m", method, "--corpus", corpus, "--format=csv", *where)
        taken = statistics.median(seconds(kindof, *query) for _ in range(3))
        print(f"{corpus}, kindof query, {method}: {taken:.2f} s")
    alpha_sweep(workspace, corpus, scratch)
    formats(workspace, corpus)
    for suffix in ("npy", "parquet"):
        path = scratch / f"{corpus}.{suffix}"
        taken = seconds(kindof, "matrix", corpus, path, "--rows", "0:5000", "--columns", "0:20000", *where)
        print(f"{corpus}, kindof matrix, 5,000 rows as {suffix}: {taken:.1f} s, {path.stat().st_size / 1e6:,.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch_folder:
        main(sys.argv[1], sys.argv[2], Path(scratch_folder))
