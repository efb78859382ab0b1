"""Fits the judge: first on WordNet's names and glosses, then on our own labels, which name classes as people do."""

import copy
import random
from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.hierarchy import hierarchy
from kindof.engine.methods.consensus.meanings import defined_text
from kindof.engine.models.consensus.judge import Judge

CLASSES = 4000
BATCH = 384
WORDNET_STEPS = 2500
TUNING_STEPS = 250
OWN_SHARE = 0.35  # of each batch in tuning
CROWDED = ("noun.plant", "noun.animal", "noun.person")  # a third of WordNet, and less of most analysts' texts
VAGUE_DEPTH = 3  # "entity" and "abstraction" lie above it


@dataclass
class Examples:
    vectors: torch.Tensor
    targets: sparse.csr_array  # (examples, classes), from 0 to 1
    chances: np.ndarray  # of being drawn

    def draw(self, size, chance):
        rows = chance.choice(len(self.chances), size, p=self.chances)
        return self.vectors[rows].float(), torch.from_numpy(self.targets[rows].toarray())


def common_classes(labelled):
    """The classes that our labels use twice, then WordNet's most general and most everyday."""
    nouns = hierarchy()
    uses = wordnet.tagged_counts(only_nouns=True)
    in_labels = Counter(hypernym for term in labelled for hypernym in term.hypernyms)
    worth = {}
    for name, senses in nouns.senses.items():
        kinds = max(nouns.kinds[sense] / (1 + nouns.names[sense].index(name)) for sense in senses)
        if min(nouns.depths[sense] for sense in senses) >= VAGUE_DEPTH:
            worth[name] = np.log1p(kinds) * (2 + np.log1p(uses[name]))
    repeated = [name for name, count in in_labels.most_common() if count > 1]
    return list(dict.fromkeys(repeated + sorted(worth, key=lambda name: -worth[name])))[:CLASSES]


def wordnet_examples(embed, classes, withheld):
    """Every name, and a sample of glosses. No sense of a withheld term is among them."""
    nouns = hierarchy()
    is_crowded = [synset.lexname() in CROWDED for synset in wordnet.reader().all_synsets("n")]
    hidden = {sense for term in withheld for sense in nouns.senses.get(term, ())}

    def weights(senses):
        return {name: found.weight**0.6 for name, found in nouns.hypernyms(senses).items()}

    rows = []
    for name, senses in nouns.senses.items():
        if hidden.isdisjoint(senses):
            rows.append((name, weights(nouns.sense_weights(name)), 0.15 if is_crowded[senses[0]] else 0.6))
    chance = random.Random(0)
    for sense, gloss in enumerate(nouns.glosses):
        if chance.random() < (0.12 if is_crowded[sense] else 0.55) and sense not in hidden:
            rows.append((defined_text(nouns.names[sense][0], gloss), weights({sense: 1}), 1))
    return _examples(rows, embed, classes)


def own_examples(embed, classes, labelled):
    rows = []
    for term in labelled:
        targets = dict.fromkeys(term.hypernyms, 1)
        rows.append((term.term, targets, 1))
        if term.definition:
            rows.append((defined_text(term.term, term.definition), targets, 1))
    return _examples(rows, embed, classes)


def _examples(rows, embed, classes):
    column_of = {name: column for column, name in enumerate(classes)}
    cells = [
        (weight, row, column_of[name])
        for row, (_, targets, _) in enumerate(rows)
        for name, weight in targets.items()
        if name in column_of
    ]
    weights, row_numbers, columns = zip(*cells, strict=True)
    targets = sparse.csr_array((weights, (row_numbers, columns)), (len(rows), len(classes)), np.float32)
    chances = np.array([chance for _, _, chance in rows], float)
    return Examples(torch.from_numpy(embed([text for text, _, _ in rows])).half(), targets, chances / chances.sum())


def from_wordnet(examples, class_vectors):
    torch.manual_seed(0)
    judge = Judge(class_vectors.shape[1])
    with torch.no_grad():
        judge.as_class[-1].bias[-1] = -6  # few classes are true of anything
    return _train(judge, [(examples, BATCH)], class_vectors, WORDNET_STEPS, rate=3e-3)


def tuned(judge, examples, own, class_vectors):
    own_size = round(OWN_SHARE * BATCH)
    sources = [(own, own_size), (examples, BATCH - own_size)]
    return _train(copy.deepcopy(judge), sources, class_vectors, TUNING_STEPS, rate=6e-4)


def _train(judge, sources, class_vectors, steps, rate):
    chance = np.random.default_rng(0)
    optimizer = torch.optim.AdamW(judge.parameters(), rate, weight_decay=0.05, fused=True)
    class_vectors = torch.from_numpy(class_vectors)
    judge.train()
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / steps)
        drawn = [examples.draw(size, chance) for examples, size in sources]
        vectors = torch.cat([vectors for vectors, _ in drawn])
        targets = torch.cat([targets for _, targets in drawn])
        with torch.autocast("cpu", torch.bfloat16):
            log_odds = judge(vectors, judge.as_class(class_vectors))
        loss = functional.binary_cross_entropy_with_logits(log_odds.float(), targets, reduction="sum") / len(vectors)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return judge.eval()
