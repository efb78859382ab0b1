"""Fits the ranker. Each term is seen several times, with voters left out at random, so that any subset will do."""

import random
from dataclasses import dataclass

import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from kindof.engine.methods.consensus.cases import CaseReader
from kindof.engine.methods.consensus.features import features, links
from kindof.engine.methods.consensus.shortlist import VOTERS
from kindof.engine.models.consensus.ranker import Ranker
from kindof.engine.text.heads import head_word
from kindof.engine.text.vagueness import is_informative

EPOCHS = 6
FIRST_ANSWER_WEIGHT = 3.0  # of the loss that asks only for a right first answer
BATCH = 32  # terms
PRETRAINED = {"in-context", "cloze", "pretrained-measure"}


@dataclass
class Example:
    case: object
    features: torch.Tensor
    links: torch.Tensor
    targets: torch.Tensor
    informative: torch.Tensor


def random_subset(chance):
    """Some voters, and whether there is a judge. The likelier losses are drawn more often."""
    draw = chance.random()
    if draw < 0.3:  # offline
        return [method for method in VOTERS if method not in PRETRAINED and chance.random() < 0.85], False
    if draw < 0.55:
        return [method for method in VOTERS if method != "wordnet"], True
    if draw < 0.62:  # not English
        return ["lm-measure", "clogp"], False
    return [method for method in VOTERS if chance.random() < 0.65] or ["patterns"], chance.random() < 0.7


def examples(prepared, labelled_terms, subsets, meanings):
    """An example for each term, from the voters and the judge that its subset has."""
    found = []
    for labelled, (methods, has_judge) in zip(labelled_terms, subsets, strict=True):
        voters = {method: prepared.voters[method] for method in methods}
        is_closed = prepared.allowed is not None
        reader = CaseReader(prepared.corpus, prepared.table, voters, meanings if has_judge else None, is_closed)
        (case,) = reader.cases([prepared.corpus.term(labelled.term)])
        candidates = case.shortlist.candidates
        if not candidates:
            continue
        found.append(
            Example(
                case,
                torch.from_numpy(features(case, prepared.corpus, prepared.table)).half(),
                torch.from_numpy(links(case)).half(),
                torch.tensor([_target(name, labelled.hypernyms, case) for name in candidates]),
                torch.tensor([is_closed or is_informative(case.term, name) for name in candidates]),
            )
        )
    return found


def training_examples(prepared, labelled_terms, meanings):
    chance = random.Random(0)
    complete = [(list(VOTERS), True)] * len(labelled_terms)
    partial = [random_subset(chance) for _ in labelled_terms]
    return examples(prepared, labelled_terms * 2, complete + partial, meanings)


def _target(candidate, hypernyms, case):
    """No list of labels has every true phrase. One with a true head is likely true if a definition gives it."""
    if candidate.lower() in hypernyms:
        return 1.0
    head = head_word(candidate)
    if case.is_closed or head not in hypernyms or head == head_word(case.term):
        return 0.0
    definitions = case.ballots.get("definitions")
    is_defined = definitions and definitions.scored_as == case.term and definitions.scores.get(candidate, 0) > 0.4
    return 0.75 if is_defined else 0.15


def train(training, seed):
    torch.manual_seed(seed)
    chance = random.Random(seed)
    ranker = Ranker(training[0].features.shape[1], training[0].links.shape[2])
    ranker.standardise(torch.cat([example.features for example in training[::5]]).float())
    optimizer = torch.optim.AdamW(ranker.parameters(), weight_decay=0.1, fused=True)

    steps = EPOCHS * len(training) // BATCH
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = 5e-3 * min((step + 1) / 30, 1 - step / steps)
        batch = chance.sample(training, BATCH)
        inputs, link_weights, targets, informative = (
            pad_sequence([getattr(example, field) for example in batch], batch_first=True)
            for field in ("features", "links", "targets", "informative")
        )
        is_real = pad_sequence([torch.ones(len(example.targets)) for example in batch], batch_first=True)
        first, second = ranker(inputs.float(), link_weights.float(), is_real)

        loss = 0.3 * _cross_entropy(first, targets, is_real) + _cross_entropy(second, targets, is_real)
        loss = loss + FIRST_ANSWER_WEIGHT * _first_answer_loss(second, targets, informative)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return ranker.eval()


def _cross_entropy(log_odds, targets, is_real):
    return functional.binary_cross_entropy_with_logits(log_odds, targets, is_real, reduction="sum") / len(targets)


def _first_answer_loss(log_odds, targets, informative):
    """Small if the best informative candidate is right."""
    shares = log_odds.masked_fill(~informative, -1e4).softmax(1)
    has_answer = (targets * informative).amax(1) > 0.5
    return -(((shares * targets).sum(1) + 1e-6).log() * has_answer).mean()
