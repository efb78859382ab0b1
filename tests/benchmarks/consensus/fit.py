"""Fits the weights that Consensus ships with, and prints how they do on domains that they were not fitted on.

Usage: python tests/benchmarks/consensus/fit.py DATA FOLDER
FOLDER keeps the corpora, the voters and their ballots. The first time takes about an hour on two cores.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import domains
import judge_weights
import numpy as np
import ranker_weights
import torch
from encoder import KeptEncoder
from voters import voters_of

from kindof.app.api import Workspace
from kindof.engine.evaluation.informative import first_informative, is_right
from kindof.engine.methods.consensus import answers
from kindof.engine.methods.consensus.cases import candidate_table
from kindof.engine.methods.consensus.meanings import MeaningReader
from kindof.engine.methods.consensus.shortlist import VOTERS
from kindof.engine.models.consensus.judge import Judge
from kindof.engine.models.consensus.weights import WEIGHTS_FILE, Weights

SHIPPED = Path(__file__).parents[3] / "assets" / WEIGHTS_FILE
SEEDS = 3
FITTED_SUBJECTS = ("science", "technology", "society")


@dataclass
class Prepared:
    """A domain, ready to give cases."""

    corpus: object
    voters: dict
    allowed: frozenset | None
    classes: list
    table: object


def prepare(workspace, domain, folder, classes):
    corpus, voters, allowed = voters_of(workspace, domain, folder)
    classes = [name for name in classes if allowed is None or name in allowed]
    return Prepared(corpus, voters, allowed, classes, candidate_table(corpus, voters.values(), classes))


def fit_judges(embed, classes, labelled_by_subject, withheld, folder):
    """The judge that ships, and for each subject one that has not seen it, as the shipped one has not seen a user's."""
    class_vectors = embed(classes)
    from_wordnet = judge_weights.wordnet_examples(embed, classes, withheld)

    def kept(name, make):
        path = folder / f"judge-{name}.pt"
        if not path.exists():
            torch.save(make().state_dict(), path)
        judge = Judge(class_vectors.shape[1])
        judge.load_state_dict(torch.load(path))
        return judge.eval()

    base = kept("wordnet", lambda: judge_weights.from_wordnet(from_wordnet, class_vectors))
    judges = {}
    for left_out in (None, *labelled_by_subject):
        labelled = [term for name, terms in labelled_by_subject.items() if name != left_out for term in terms]
        own = judge_weights.own_examples(embed, classes, labelled)
        judges[left_out] = kept(left_out, lambda own=own: judge_weights.tuned(base, from_wordnet, own, class_vectors))
    return judges


def report(name, weights, examples, labelled_terms, corpus):
    labels = {corpus.term(labelled.term): labelled.hypernyms for labelled in labelled_terms}
    right = []
    confidence = []
    for example in examples:
        case = example.case
        chances = answers.chances(
            case, weights.log_odds(example.features.float().numpy(), example.links.float().numpy())
        )
        chance_of = dict(zip(case.shortlist.candidates, chances.tolist(), strict=True))
        answer = first_informative(case.term, sorted(chance_of, key=lambda name: -chance_of[name]), corpus.lemma)
        right.append(is_right(answer, labels[case.term]))
        confidence.append(chance_of.get(answer, 0))

    right = np.array(right)
    is_sure = np.array(confidence) >= 0.8
    share_right = right.sum() / len(labelled_terms)
    sure_right = right[is_sure].sum() / max(is_sure.sum(), 1)
    print(f"{name}, {len(labelled_terms)} terms: first informative answer right for {share_right:.1%}", end="; ")
    print(f"at 0.8 or more for {is_sure.mean():.0%}, and right for {sure_right:.0%} of those", flush=True)


def main(data, folder):
    folder.mkdir(exist_ok=True)
    workspace = Workspace(folder / "ws", progress=False)
    embed = KeptEncoder(workspace.library.store, folder / "vectors.npz")

    astronomy_terms = domains.read_labels(domains.LABELS / "astronomy.tsv")
    subjects = [domains.subject(name, data, folder) for name in FITTED_SUBJECTS]
    fitted = [*subjects, domains.general(data, folder)]
    judged = [
        domains.astronomy(data, folder, astronomy_terms),
        domains.astronomy(data, folder, astronomy_terms, glossaries=False),
        domains.subject("economics", data, folder),
        domains.medicine(data),
    ]

    reserved = domains.reserved_terms(data)
    usable = {domain.name: [term for term in domain.terms if term.term.lower() not in reserved] for domain in fitted}
    withheld = reserved | {term.term.lower() for domain in fitted + judged for term in domain.terms}
    labelled_by_subject = {name: usable[name] for name in FITTED_SUBJECTS}
    classes = judge_weights.common_classes([term for terms in labelled_by_subject.values() for term in terms])
    judges = fit_judges(embed, classes, labelled_by_subject, withheld, folder)

    def meanings(domain, prepared):
        return MeaningReader(judges.get(domain.name, judges[None]), embed, prepared.classes, embed(prepared.classes))

    training = []
    for domain in fitted:
        prepared = prepare(workspace, domain, folder, classes)
        training += ranker_weights.training_examples(prepared, usable[domain.name], meanings(domain, prepared))
    weights = Weights(judges[None], classes, [ranker_weights.train(training, seed) for seed in range(SEEDS)])
    weights.save(SHIPPED)

    for domain in judged:
        prepared = prepare(workspace, domain, folder, classes)
        complete = [(list(VOTERS), True)] * len(domain.terms)
        examples = ranker_weights.examples(prepared, domain.terms, complete, meanings(domain, prepared))
        report(domain.name, weights, examples, domain.terms, prepared.corpus)
    embed.save()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
