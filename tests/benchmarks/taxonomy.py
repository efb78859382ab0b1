"""Parent accuracy on held-out subtrees of WordNet, with no verdicts and after simulated ones, and the time it takes.

Usage: python tests/benchmarks/taxonomy.py WORKSPACE CORPUS [--fitting]
The corpus's current runs are used. With --fitting it takes the subtrees that the weights were fitted on.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from subtrees import FOR_FITTING, HELD_OUT, subtree
from timing import kindof, seconds

from kindof.app.api import Workspace
from kindof.engine.methods.baselines.head_words import readings
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace.taxonomies import Taxonomy

STAGES = (0, 50, 100)


def by_head_words(parents, corpus):
    found = ({name: score for name, score in readings(term, corpus).items() if name in parents} for term in parents)
    return {
        term: max(names, key=lambda name: (len(name), names[name]), default=None)
        for term, names in zip(parents, found, strict=True)
    }


def proposed(hierarchy):
    return {term: next(iter(placement.parents), "") for term, placement in hierarchy.placements.items()}


def accuracy(answers, parents, terms):
    return 100 * np.mean([answers[term] == parents[term] for term in terms])


def ancestors(term, parents):
    return [parents[term], *ancestors(parents[term], parents)] if parents[term] else []


def review(taxonomy, parents):
    """An analyst takes the queue from the top, and accepts each proposal or gives the true parent."""
    answers, reviewed = {}, []
    for given in range(max(STAGES) + 1):
        hierarchy = taxonomy.hierarchy()
        if given in STAGES:
            answers[given] = proposed(hierarchy)
        if given < max(STAGES):
            reviewed.append(term := hierarchy.queue[0].term)
            taxonomy.give([Verdict("accept" if parents[term] else "top", term, parents[term])])
    return answers, [term for term in parents if term not in reviewed]


def main(folder, name, fitting=False):
    workspace = Workspace(folder, progress=False)
    library = workspace.library
    corpus = library.corpus(library.resolve("corpora", name))
    assert "wordnet" not in library.current_runs(corpus.id), "the answers would be looked up"
    for root in FOR_FITTING[::3] if fitting else HELD_OUT:
        parents = subtree(root, corpus)
        with tempfile.TemporaryDirectory() as scratch:
            (path := Path(scratch, f"{root}-{time.time_ns()}.csv")).write_text(
                "term,run\n" + "".join(f'"{term}",{path.stem}\n' for term in parents)
            )
            taken = seconds(kindof, "taxonomy", path, "--corpus", name, "--workspace", folder)
        answers, rest = review(Taxonomy(library, library.resolve("lists", path.stem), corpus.id), parents)
        heads, top = by_head_words(parents, corpus), next(term for term in parents if not parents[term])
        told_the_top = {term: head or top for term, head in heads.items()}
        above = 100 * np.mean([answers[0][term] in ancestors(term, parents) for term in parents])
        print(f"{root}: {len(parents)} terms, proposed by the command in {taken:.0f} s; a true ancestor {above:.1f}")
        print(
            "  head words, alone and told the top:",
            *(f"{accuracy(answers, parents, parents):.1f}" for answers in (heads, told_the_top)),
        )
        for label, terms in (("all terms", parents), ("those never reviewed", rest)):
            print(
                f"  {label}, after {STAGES} verdicts:", *(f"{accuracy(answers[n], parents, terms):.1f}" for n in STAGES)
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
