"""MAP on SemEval-2018 Task 9's test concepts, with default settings.

Usage: python tests/benchmarks/quality.py DATA WORKSPACE [CORPUS...]
"""

import sys
from pathlib import Path

from kindof.app.api import Workspace

CORPORA = {
    "medical-small": ("2A.medical", "medicine"),
    "medical-abstracts": ("2A.medical", "medicine"),
    "music": ("2B.music", "music"),
}
BUILDS = [("lm-measure", {}), ("clogp", {}), ("sdsn", {"validation_pairs": False}), ("sdsn", {})]


def add_task(workspace, data, corpus, with_vocabulary=False):
    task, subject = CORPORA[corpus]
    stem, gold = data / "semeval" / task, task + ("+vocabulary" if with_vocabulary else "")
    if corpus not in workspace.library.names("corpora"):
        workspace.add_corpus(corpus, data / "corpora" / f"{corpus}.txt.gz", subject=subject)
    workspace.add_gold(
        gold,
        validation=f"{stem}.training.data.txt",
        validation_gold=f"{stem}.training.gold.txt",
        test=f"{stem}.test.data.txt",
        test_gold=f"{stem}.test.gold.txt",
        candidates=f"{stem}.vocabulary.txt" if with_vocabulary else None,
    )
    return gold


def main(data, folder, *corpora):
    workspace = Workspace(folder, progress=False)
    for corpus in corpora or CORPORA:
        gold = add_task(workspace, Path(data), corpus)
        for method, settings in BUILDS:
            workspace.build(corpus, method, gold=gold, settings=settings)
            row = workspace.evaluate(corpus, gold, method, only="concepts").iloc[0]
            print(f"{corpus} {method} ({row['learnt_from']}): MAP {row['MAP']:.2f}, MRR {row['MRR']:.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
