"""MAP of every method with the task's vocabulary as candidates, an ablation, and the time that a new term takes.

Usage: python tests/benchmarks/blends.py DATA WORKSPACE [CORPUS...]
The test split is reported. The ablation and the calibration use the validation split.
"""

import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from quality import add_task

from kindof.app.api import Workspace
from kindof.engine.evaluation.metrics import score_answers

COMBINED = ["blend-corpus", "blend", "blend-wordnet", "learned"]


def validation_map(workspace, corpus, entries, method, filters):
    frame = workspace.query([entry.term for entry in entries], corpus, method, filters=filters)
    answers = frame.dropna(subset="rank").drop_duplicates(["term", "rank"]).groupby("term")["candidate"].agg(list)
    return score_answers([entry.hypernyms for entry in entries], [answers.get(entry.term, []) for entry in entries])[
        "MAP"
    ]


def ablate(workspace, corpus, entries, filters):
    """Term by term, so that each is scored once for all the weightings."""
    run = workspace.library.run(workspace.query(entries[0].term, corpus, "blend-wordnet")["run"][0])
    variants = {"nothing": (), **{name: ((name, 0),) for name in run.method.needs}}
    figures = {name: [] for name in variants}
    for start in range(0, len(entries), 50):
        for name, weights in variants.items():
            batch = entries[start : start + 50]
            figures[name] += [
                validation_map(workspace, corpus, batch, run.id, replace(filters, weights=weights))
            ] * len(batch)
    print(
        "  blend-wordnet on validation concepts, without",
        {name: round(np.mean(f).item(), 2) for name, f in figures.items()},
    )


def calibrate(workspace, corpus, entries):
    frame = workspace.query([entry.term for entry in entries], corpus, "learned").drop_duplicates(["term", "rank"])
    gold = {entry.term: entry.hypernyms for entry in entries}
    frame["right"] = [
        answer.lower() in gold[term] for term, answer in zip(frame["term"], frame["candidate"], strict=True)
    ]
    bands = frame.groupby((frame["score"] * 5).astype(int).clip(upper=4))[["score", "right"]].mean().round(2)
    print("  learned, out of fold, (mean confidence, share right):", list(bands.itertuples(index=False, name=None)))


def time_new_terms(workspace, corpus):
    words = workspace.library.corpus(workspace.library.resolve("corpora", corpus)).words
    terms = (f"{first} {second}" for first, second in zip(words[3000:], words[5000:], strict=False) if second.isalpha())
    for method in ("blend", "learned"):
        times = []
        for _ in range(22):
            started = time.perf_counter()
            workspace.query(next(terms), corpus, method)
            times.append(1000 * (time.perf_counter() - started))
        print(f"  a new term in {method}: median {statistics.median(times[2:]):.0f} ms, worst {max(times[2:]):.0f} ms")


def main(data, folder, *corpora):
    workspace = Workspace(folder, progress=False)
    for corpus in corpora or ("medical-abstracts", "music"):
        gold = add_task(workspace, Path(data), corpus, with_vocabulary=True)
        methods = list(workspace.build(corpus, COMBINED, gold=gold)["method"])
        for only in ("concepts", "all"):
            table = workspace.evaluate(corpus, gold, methods, only=only)
            print(corpus, f"test, {only}", table[["method", "MAP", "MRR", "coverage"]].round(2), sep="\n", flush=True)
        entries = workspace.library.gold(workspace.library.resolve("golds", gold)).splits["validation"]
        ablate(workspace, corpus, [entry for entry in entries if entry.kind == "concept"], workspace.gold_filters(gold))
        calibrate(workspace, corpus, entries)
        time_new_terms(workspace, corpus)


if __name__ == "__main__":
    main(*sys.argv[1:])
