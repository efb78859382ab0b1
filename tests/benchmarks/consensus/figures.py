"""Consensus as users get it, on terms and domains that it was not fitted on.

Usage: python tests/benchmarks/consensus/figures.py DATA WORKSPACE [textbook] [medical-abstracts] [music]
"""

import sys
import tempfile
from pathlib import Path

import domains
import numpy as np

from kindof.app.api import Workspace
from kindof.engine.evaluation.informative import first_informative, is_right

sys.path.insert(0, str(Path(__file__).parents[1]))
from quality import add_task

SURE = 0.8
EXCERPT_WORDS = 20_000


def first_answers(workspace, corpus_name, labelled, method):
    """For each term, whether its first informative answer is right, and that answer's score."""
    corpus = workspace.library.corpus(workspace.library.resolve("corpora", corpus_name))
    frame = workspace.query([entry.term for entry in labelled], corpus_name, method, top=30).dropna(subset="rank")
    right = []
    scores = []
    for entry in labelled:
        rows = frame[frame["term"] == entry.term]
        score_of = dict(zip(rows["candidate"].str.lower(), rows["score"], strict=True))
        answer = first_informative(entry.term, score_of, corpus.lemma)
        right.append(is_right(answer, entry.hypernyms))
        scores.append(score_of.get(answer, 0))
    return np.array(right), np.array(scores)


def textbook(workspace, data, folder):
    test = domains.read_labels(data / "labelled" / "astronomy.tsv")
    validation = domains.read_labels(domains.LABELS / "astronomy.tsv")
    for domain in (domains.astronomy(data, folder, []), domains.astronomy(data, folder, [], glossaries=False)):
        built = build(workspace, domain.name, domain.text)
        for method in built:
            right, scores = first_answers(workspace, domain.name, test, method)
            print(f"{domain.name}, {method}: right for {right.sum()} of {len(test)}", flush=True)
            if method == "consensus":
                print(f"  {(scores >= SURE).sum()} at {SURE} or more, of which {right[scores >= SURE].sum()} right")

    for start, excerpt in domains.excerpts(data, folder, EXCERPT_WORDS, count=3).items():
        name = f"excerpt-{start}"
        build(workspace, name, excerpt)
        corpus = workspace.library.corpus(workspace.library.resolve("corpora", name))
        present = [entry for entry in test + validation if corpus.count(corpus.forms(corpus.term(entry.term))).any()]
        in_excerpt, _ = first_answers(workspace, name, present, "consensus")
        in_whole, _ = first_answers(workspace, "astronomy", present, "consensus")
        print(f"{name}: of {len(present)} terms, {in_excerpt.sum()} right; {in_whole.sum()} in the whole", flush=True)


def build(workspace, name, text):
    """Returns the names of Consensus and its voters."""
    if name not in workspace.library.names("corpora"):
        workspace.add_corpus(name, text, subject="astronomy")
    built = workspace.build(name, "consensus").set_index("method")
    return ["consensus", *workspace.library.run(built["run"]["consensus"]).voters]


def task(workspace, data, corpus):
    gold = add_task(workspace, data, corpus, with_vocabulary=True)

    def show(label, methods, only):
        table = workspace.evaluate(corpus, gold, methods, only=only)
        print(f"{corpus}, {label}, {only}", table[["method", "MAP", "MRR", "alpha"]].round(2), sep="\n", flush=True)

    workspace.build(corpus, "consensus", gold=gold, settings={"voters": "-wordnet"})
    show("without WordNet", ["consensus"], "concepts")
    workspace.build(corpus, ["consensus", "learned"], gold=gold)
    show("all voters", ["consensus", "learned", "in-context", "pretrained-measure", "wordnet"], "concepts")
    show("all voters", ["consensus", "learned"], "all")


if __name__ == "__main__":
    data_folder = Path(sys.argv[1])
    opened = Workspace(sys.argv[2], progress=False)
    for part in sys.argv[3:] or ["textbook", "medical-abstracts", "music"]:
        if part == "textbook":
            with tempfile.TemporaryDirectory() as scratch:
                textbook(opened, data_folder, Path(scratch))
        else:
            task(opened, data_folder, part)
