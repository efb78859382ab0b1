"""Train SDSN to rank: each true pair must outscore false ones with the same term.

One network learns WordNet's pairs. Copies of it are then fine-tuned on the validation pairs: one on all of them, and
one for each fold without that fold's, so that every validation term has a network that never saw its answers.
"""

import copy
import math
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.hardware import Hardware, reuse_freed_memory
from kindof.engine.models.sdsn.features import FEATURES
from kindof.engine.models.sdsn.network import SDSN
from kindof.engine.models.sdsn.ranker_examples import Batches, Examples, Source
from kindof.engine.models.sdsn.ranker_inputs import RankerInputs
from kindof.engine.models.sdsn.settings import RankerSettings
from kindof.engine.progress import Progress, Report

_WARM_UP_PARTS = 20  # the learning rate rises over the first of this many parts of the steps
_TUNING_RATE = 1.5  # times the rate on WordNet's pairs; at 0.5, the same MAP takes two thirds more steps
_VALIDATION_SHARE = 0.75  # of each batch in fine-tuning; WordNet's pairs fill the rest, so that they are not forgotten

# Borrowed hypernyms are drawn by a power of their frequency. At 1, being a common hypernym counts for nothing.
_LEXICON_POWER = 0.7
_VALIDATION_POWER = 0.1  # a gold set's common hypernyms are good guesses, WordNet's less so

# Unless it is set, the number of steps on WordNet's pairs follows the number of pairs.
_PAIRS_PER_STEP = 60
_FEWEST_STEPS = 200
_MOST_STEPS = 2000

# The sparse features are standardised on random pairs of common words.
_SAMPLE_WORDS = 2000
_SAMPLE_PAIRS = 5000


def train_ranker(inputs: RankerInputs, settings: RankerSettings, folder: Path, report: Report) -> list[SDSN]:
    """The networks by the fold that each has not seen. The first has seen all, and is alone if there are no labels.

    `folder` is the run's draft, beside which the checkpoints are kept.
    """
    reuse_freed_memory()
    lexicon_steps = _lexicon_steps(len(inputs.lexicon_pairs), settings)
    tuning_steps = _tuning_steps(settings) if inputs.validation_pairs else []
    total_steps = lexicon_steps + sum(tuning_steps)
    trainer = _Trainer(inputs, settings.seed, folder, report, total_steps)

    base = _untrained_network(inputs, settings)
    trainer.train(base, [Source(inputs.lexicon_pairs, 1, _LEXICON_POWER)], lexicon_steps, settings.sdsn_rate)
    if not inputs.validation_pairs:
        return [base]

    networks = []
    for fold, steps in enumerate(tuning_steps):
        other_folds = [pair for pair in inputs.validation_pairs if pair.fold != fold]
        sources = [
            Source(other_folds, _VALIDATION_SHARE, _VALIDATION_POWER),
            Source(inputs.lexicon_pairs, 1 - _VALIDATION_SHARE, _LEXICON_POWER),
        ]
        network = copy.deepcopy(base)
        trainer.train(network, sources, steps, settings.sdsn_rate * _TUNING_RATE)
        networks.append(network)
    return networks


def _lexicon_steps(pair_count: int, settings: RankerSettings) -> int:
    if not pair_count:
        return 0
    return settings.steps or int(np.clip(pair_count // _PAIRS_PER_STEP, _FEWEST_STEPS, _MOST_STEPS))


def _tuning_steps(settings: RankerSettings) -> list[int]:
    """By fold. A network that lacks a fold's pairs takes fewer steps, so that it sees each of the others as often."""
    without_a_fold = math.ceil(settings.tuning_steps * (1 - 1 / settings.folds))
    return [settings.tuning_steps] + [without_a_fold] * settings.folds


def _untrained_network(inputs: RankerInputs, settings: RankerSettings) -> SDSN:
    torch.manual_seed(settings.seed)
    dim = inputs.vectors.shape[1]
    feature_count = FEATURES if inputs.features else 0
    network = SDSN(dim, settings.mapping_dim, settings.hidden_dim, settings.dropout, settings.gating, feature_count)
    if inputs.features:
        random = np.random.default_rng(settings.seed)
        terms, candidates = random.choice(inputs.corpus_candidates[:_SAMPLE_WORDS], (2, _SAMPLE_PAIRS))
        network.standardise(torch.tensor(inputs.features(terms, candidates)))
    return network


class _Trainer:
    """Trains a ranker's networks one after another, and reports their steps as one count."""

    def __init__(self, inputs: RankerInputs, seed: int, folder: Path, report: Report, total_steps: int) -> None:
        self._inputs = inputs
        self._examples = Examples(inputs, seed)
        self._seed = seed
        self._folder = folder
        self._report = report
        self._total_steps = total_steps
        self._earlier_steps = 0  # of the networks that are finished

    def train(self, network: SDSN, sources: list[Source], steps: int, peak_rate: float) -> None:
        """Without any pair, the network stays as it is."""
        sources = [source for source in sources if source.pairs]
        if sources:
            batches = self._examples.draw(sources, steps)
            self._fit(network, batches, peak_rate)
        self._earlier_steps += steps

    def _fit(self, network: SDSN, batches: Batches, peak_rate: float) -> None:
        hardware = Hardware.choose()
        term_vectors = torch.tensor(self._inputs.term_vectors).to(hardware.device, hardware.dtype)
        vectors = torch.tensor(self._inputs.vectors).to(hardware.device, hardware.dtype)
        terms = torch.from_numpy(batches.terms[:, :, [0, -1]]).to(hardware.device)  # the rest repeat the first
        candidates = torch.from_numpy(batches.candidates).to(hardware.device)
        truth = torch.from_numpy(batches.truth).to(hardware.device)
        steps = len(terms)

        torch.manual_seed(self._seed)
        network.to(hardware.device).train()
        optimizer = torch.optim.AdamW(network.parameters(), peak_rate, fused=True)
        # Vectors that are built again differ, so a checkpoint holds only for the vectors that it was made with.
        checkpoint = Checkpoint.beside(self._folder, self._earlier_steps, self._inputs.models["vectors"].created)

        for step in checkpoint.steps(steps, network.state_dict(), optimizer, keep_last=True):
            optimizer.param_groups[0]["lr"] = peak_rate * min(_WARM_UP_PARTS * (step + 1) / steps, 1 - step / steps)
            features = None
            if self._inputs.features:
                figures = self._inputs.features(batches.terms[step].ravel(), batches.candidates[step].ravel())
                features = torch.tensor(figures, device=hardware.device).unflatten(0, candidates[step].shape)
            step_terms = functional.embedding(terms[step], term_vectors)  # several times quicker than indexing
            step_candidates = functional.embedding(candidates[step], vectors)
            with hardware.autocast():
                logits = _logits(network, step_terms, step_candidates, features)
            loss = _loss(logits, truth[step])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            self._report(Progress("Training SDSN", self._earlier_steps + step + 1, self._total_steps))
        network.cpu().eval()


def _logits(network: SDSN, terms: Tensor, candidates: Tensor, features: Tensor | None) -> Tensor:
    """(true pairs, examples for each). `terms` has two for each true pair: the last example's, after all others'."""
    logits = []
    for term, examples in zip(terms.split(1, dim=1), (slice(0, -1), slice(-1, None)), strict=True):
        own_features = None if features is None else features[:, examples]
        logits.append(network(term, candidates[:, examples], own_features))
    return torch.cat(logits, dim=1)


def _loss(logits: Tensor, truth: Tensor) -> Tensor:
    """The true pair must outscore its false ones, which orders a list, and each pair is judged alone, for its grade."""
    is_rival = ~truth
    is_rival[:, 0] = True
    ranking = -logits.masked_fill(~is_rival, -torch.inf).log_softmax(1)[:, 0].mean()
    return ranking + functional.binary_cross_entropy_with_logits(logits, truth.float())
