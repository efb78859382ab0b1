"""Time and memory of `kindof taxonomy` as a list grows, and the time of a verdict. The lists are WordNet's nouns.

Usage: python tests/benchmarks/placement/size.py [SIZE...]
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tasks

from kindof.app.api import Workspace
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace.taxonomies import Taxonomy

NEW_TERMS = 200
VERDICTS = 20


def run(label, *arguments):
    process = subprocess.Popen([Path(sys.executable).with_name("kindof"), *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    print(f"  {label}: {usage.ru_utime + usage.ru_stime:.0f} processor s, {usage.ru_maxrss / 1e6:.2f} GB", flush=True)


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def time_verdicts(workspace, name):
    """Each with the queue that follows it."""
    library = Workspace(workspace).library
    taxonomy = Taxonomy(library, library.resolve("lists", name), None)
    taken = []
    queue = taxonomy.hierarchy().next_up(14)
    for _ in range(VERDICTS):
        first = queue[0]
        verdict = Verdict("accept", first.term, first.parents[0]) if first.parents else Verdict("top", first.term)
        start = time.process_time()
        taxonomy.give([verdict])
        queue = taxonomy.hierarchy().next_up(14)
        taken.append(time.process_time() - start)
    print(f"  a verdict: {1000 * np.median(taken):.0f} ms", flush=True)


def main(sizes):
    nouns = tasks.wordnet_nouns()
    for size in sizes:
        print(f"{size:,} concepts")
        concepts = nouns[:size]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            workspace = ("--workspace", folder / "ws")
            rows = [(noun.id, noun.label, noun.definition, "|".join(noun.parents)) for noun in concepts]
            linked = write(folder / "linked.csv", ("id", "term", "definition", "parent"), rows)
            new = [(noun.label, noun.definition) for noun in nouns[size : size + NEW_TERMS]]
            new_terms = write(folder / "new.csv", ("term", "definition"), new)
            run("list add", "list", "add", "linked", linked, *workspace)
            run(f"{NEW_TERMS} terms --into it", "taxonomy", new_terms, "--into", "linked", *workspace)
            time_verdicts(folder / "ws", "linked")

            bare = write(folder / "bare.csv", ("id", "term"), [row[:2] for row in rows])
            run("all of them from their names", "taxonomy", bare, "--format", "csv", *workspace)
            time_verdicts(folder / "ws", "bare")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [300, 5000, 50_000])
