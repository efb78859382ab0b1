"""Fits the weights that placing ships with.

Usage: python tests/benchmarks/placement/fit.py DATA FOLDER
FOLDER is the one that consensus/fit.py has filled. With its vectors and votes kept, this takes some minutes.
The leaves and the subtrees that figures.py reports on, and the astronomy and economics glossaries, are left out.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "consensus"))

import numpy as np
import tasks
import torch
from bench import Bench
from subtrees import FOR_FITTING

from kindof.engine.evaluation.informative import is_right
from kindof.engine.lexicon.hierarchy import hierarchy
from kindof.engine.models.consensus.ranker import Ranker
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.placement import ranker
from kindof.engine.taxonomy.placement.clues import Said
from kindof.engine.taxonomy.placement.ranker import Examples, Weights

SHIPPED = Path(__file__).parents[3] / "assets" / ranker.WEIGHTS_FILE
SUBJECTS = ("science", "technology", "society")
EXAMPLES_PER_ROUND = 90  # of one list
SEEDS = 3
EPOCHS = 3
RATE = 4e-3


def generality(bench, nouns):
    """By ridge regression, the direction along which a name has more kinds. The few general names count for more."""
    all_kinds = hierarchy().kinds
    vectors = bench.embed([concept.label for concept in nouns]).astype(np.float64)
    kinds = np.log1p([all_kinds[int(concept.id)] for concept in nouns])
    weighted = vectors * (1 + kinds[:, None] ** 2)
    products = weighted.T @ vectors + 10 * np.eye(vectors.shape[1])
    return torch.from_numpy(np.linalg.solve(products, weighted.T @ (kinds - 2)) / 4).float()


def lacking_some(task, chance, wordnet_share):
    """Sources are left out at random, so that the weights do without any."""
    draw = chance.random()
    said = task.said if draw < 0.6 else {}
    if draw < 0.2:
        said = {term: Said(found.votes) for term, found in said.items()}
    has_wordnet = chance.random() < wordnet_share
    if not has_wordnet:
        said = {term: Said(found.votes) for term, found in said.items()}
    return replace(task, said=said, encoder=chance.random() < 0.87, wordnet=has_wordnet)


def training_tasks(bench, nouns, vocabularies):
    chance = random.Random(0)
    for root in FOR_FITTING:
        task = bench.subtree(root)
        yield replace(task, wordnet=False)
        yield replace(task, wordnet=False, said={})
        yield lacking_some(task, chance, 0.7)

    # Small lists, in which most terms have nothing to do with each other.
    branches = tasks.Branches(nouns)
    for _ in range(120):
        related = branches.closed(chance, 1, chance.choice([2, 4, 8]))
        strangers = [Concept(noun.id, noun.label, definition=noun.definition) for noun in chance.sample(nouns, 6)]
        listed = chance.choice([[], related, related]) + strangers[: chance.choice([0, 2, 2, 3, 6])]
        if len(listed) > 1:
            task = tasks.from_nothing("small", listed, chance.random() < 0.7)
            yield replace(lacking_some(task, chance, 0.75), encoder=chance.random() < 0.6)

    for name, concepts in {"WordNet": nouns, **vocabularies}.items():
        tops = [concept.id for concept in concepts if name == "UAT" and concept.label in tasks.UAT_HELD_OUT]
        branches = tasks.Branches(concepts, without=tops)
        is_wordnet = name == "WordNet"
        share = 0.35 if is_wordnet else 0.85
        for number in range(90 if is_wordnet else 24 if name == "UAT" else 12):
            listed = branches.closed(chance, *[(8, 40), (40, 150), (150, 400)][number % 3])
            yield lacking_some(tasks.from_nothing(name, listed, chance.random() < 0.7), chance, share)
        for size in (10, 25, 60, 120)[: 4 if is_wordnet else 3]:
            listed = branches.open(chance, size)
            yield lacking_some(tasks.from_nothing(f"{name}, open", listed, chance.random() < 0.5), chance, share)
        for _ in range(6 if is_wordnet else 10):
            yield lacking_some(tasks.from_nothing(f"{name}, glossary", branches.glossary(chance), False), chance, 0.9)
        for number in range(12):
            listed = branches.closed(chance, *[(8, 40), (40, 150), (150, 600)][number % 3])
            hidden_share = chance.choice([0.15, 0.3, 0.7])
            hidden = {concept.id for concept in chance.sample(listed, round(hidden_share * len(listed)) or 1)}
            yield lacking_some(tasks.hiding(f"{name}, partly", listed, hidden, chance.random() < 0.5), chance, share)

    for subject in SUBJECTS:
        for task, _ in bench.glossaries(subject):
            yield task
            names_only = [replace(concept, definition="") for concept in task.concepts]
            yield lacking_some(replace(task, concepts=chance.choice([task.concepts, names_only])), chance, 0.85)
            for size in (2, 3, 4, 5, 7, 10, 15, 25):
                part = tasks.part_of(task, chance.sample(chance.choice([task.concepts, names_only]), size))
                yield replace(lacking_some(part, chance, 0.85), encoder=chance.random() < 0.6)


def examples_by_round(task, placer, weights):
    """Without weights, only the first round has its cases."""
    ids = list(placer.row_of)
    terms = torch.tensor([placer.row_of[term] for term in task.truth])
    rounds = placer.rounds if weights else 1
    blocks = [[] for _ in range(rounds)]

    class Uniform:
        def chances(self, cases):
            return cases.is_real / cases.is_real.shape[1]

    placer.rank(terms, weights or Uniform(), lambda number, cases: blocks[number].append(cases), rounds)
    for number in (0, -1)[: 1 + (len(blocks) > 1)]:
        cases = type(blocks[number][0])(*map(torch.cat, zip(*blocks[number], strict=True)))
        shortlists = zip(task.truth.values(), cases.candidates.tolist(), strict=True)
        is_parent = torch.tensor([[ids[row] in truth for row in rows] for truth, rows in shortlists])
        yield sample(Examples.of(cases, is_parent), EXAMPLES_PER_ROUND)


def sample(examples, size):
    rows = torch.randperm(len(examples.features))[:size]
    return Examples(*(part[rows] for part in examples))


def fitted(examples, seed, epochs):
    torch.manual_seed(seed)
    network = Ranker(examples.features.shape[-1], examples.relations.shape[-1])
    network.standardise(examples.features[::7][examples.is_real[::7]].float())
    ranker.train(network, examples, epochs, RATE, seed)
    return network


def group_weights(bench, weights):
    """Logistic regression: whether an unlisted class is among a glossary term's labels."""
    rows = []
    targets = []
    chance = random.Random(0)
    for subject in SUBJECTS:
        for task, labels in bench.glossaries(subject):
            names_only = [replace(concept, definition="") for concept in task.concepts]
            for concepts in (task.concepts, names_only):
                variant = lacking_some(replace(task, concepts=concepts), chance, 0.85)
                finder = bench.finder(variant, bench.placer(variant, weights.generality))
                for row, concept in enumerate(concepts):
                    names, features = finder.candidates(row, variant.said.get(concept.id, Said()))
                    rows += list(features)
                    # A phrase with a right head is often too narrow to be listed among the labels.
                    hypernyms = labels[concept.id]
                    targets += [1.0 if name in hypernyms else 0.4 * is_right(name, hypernyms) for name in names]

    features = torch.tensor(np.array(rows))
    found = torch.zeros(features.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([found], max_iter=200, line_search_fn="strong_wolfe")

    def loss():
        optimizer.zero_grad()
        value = torch.nn.functional.binary_cross_entropy_with_logits(features @ found, torch.tensor(targets))
        value.backward()
        return value

    optimizer.step(loss)
    return found.detach()


def main(data, folder):
    torch.manual_seed(0)
    bench = Bench(data, folder)
    nouns = tasks.wordnet_nouns()
    vocabularies = {}
    for name in tasks.VOCABULARIES:
        concepts = tasks.vocabulary(data, name)
        concepts = tasks.without(concepts, tasks.fifth_of_leaves(concepts, seed=0))  # figures.py's
        vocabularies[name] = tasks.without(concepts, tasks.fifth_of_leaves(concepts, seed=1))  # for validation

    weights = Weights([], generality(bench, nouns), torch.zeros(0))
    of_links = []
    for name, concepts in vocabularies.items():
        whole = tasks.Task(name, concepts, {})
        names_only = [replace(concept, definition="", synonyms=()) for concept in concepts]
        for task, size in [
            (whole, 900),
            (replace(whole, concepts=names_only), 300),
            (replace(whole, encoder=False), 150),
        ]:
            placer = bench.placer(task, weights.generality)
            of_links.append(placer.examples(placer.leaves[torch.randperm(len(placer.leaves))[:size]]))
        hidden = tasks.fifth_of_leaves(concepts, seed=2)
        bare = tasks.hiding(name, concepts, hidden, names_only=True)
        of_links += examples_by_round(bare, bench.placer(bare, weights.generality), None)
    placers = [(task, bench.placer(task, weights.generality)) for task in training_tasks(bench, nouns, vocabularies)]
    bench.embed.save()

    def all_examples(ranking_with):
        found = [examples for task, placer in placers for examples in examples_by_round(task, placer, ranking_with)]
        return Examples.joined(found + of_links)

    # The later rounds' cases come from the earlier rounds' answers, so those need rough weights first.
    weights = replace(weights, networks=[fitted(all_examples(None), seed=0, epochs=2)])
    examples = all_examples(weights)
    print(f"{len(placers)} lists, {len(examples.features):,} examples", flush=True)
    networks = [fitted(examples, seed, EPOCHS) for seed in range(SEEDS)]
    replace(weights, networks=networks, groups=group_weights(bench, weights)).save(SHIPPED)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
