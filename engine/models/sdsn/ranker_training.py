"""Train SDSN to rank: each true pair must outscore false ones with the same term.

The false pairs are of three kinds. Random candidates teach relatedness. Other terms' hypernyms stop it from
offering the commonest hypernyms for everything. The reversed pair teaches direction.

One network learns WordNet's pairs. Copies of it are then fine-tuned on the validation pairs: one on all of them, and
one for each fold without that fold's, so that every validation term has a network that never saw its answers.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from kindof.engine.arrays import Bools, Ints
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.sdsn.features import FEATURES
from kindof.engine.models.sdsn.network import SDSN
from kindof.engine.models.sdsn.ranker_inputs import RankerInputs, TruePair
from kindof.engine.models.sdsn.settings import RankerSettings
from kindof.engine.progress import Progress, Report

_BATCH = 128  # true pairs
_RANDOM_FALSE = 3  # for each true pair, false ones with a random candidate
_BORROWED_FALSE = 4  # and with another term's hypernym
_WARM_UP_PARTS = 20  # the learning rate rises over the first of this many parts of the steps
_VALIDATION_SHARE = 0.75  # of each batch in fine-tuning; WordNet's pairs fill the rest, so that they are not forgotten

# Borrowed hypernyms are drawn by a power of their frequency. At 1, being a common hypernym counts for nothing.
_LEXICON_POWER = 1
_VALIDATION_POWER = 0.5  # a gold set's common hypernyms are good guesses, which WordNet's are not

# Unless it is set, the number of steps on WordNet's pairs follows the number of pairs.
_PAIRS_PER_STEP = 40
_FEWEST_STEPS = 200
_MOST_STEPS = 4000

# The sparse features are standardised on random pairs of common words.
_SAMPLE_WORDS = 2000
_SAMPLE_PAIRS = 5000


@dataclass(frozen=True)
class _Source:
    """True pairs, and how a batch draws on them."""

    pairs: Sequence[TruePair]
    share: float  # of each batch
    frequency_power: float


class _Batches(NamedTuple):
    """Each is (steps, examples)."""

    terms: Ints
    candidates: Ints
    truth: Bools


def train_ranker(inputs: RankerInputs, settings: RankerSettings, folder: Path, report: Report) -> list[SDSN]:
    """The networks by the fold that each has not seen. The first has seen all, and is alone if there are no labels.

    `folder` is the run's draft, beside which the checkpoints are kept.
    """
    lexicon_steps = _lexicon_steps(len(inputs.lexicon_pairs), settings)
    network_count = settings.folds + 1 if inputs.validation_pairs else 0
    total_steps = lexicon_steps + network_count * settings.tuning_steps
    trainer = _Trainer(inputs, settings.seed, folder, report, total_steps)

    base = _untrained_network(inputs, settings)
    trainer.train(base, [_Source(inputs.lexicon_pairs, 1, _LEXICON_POWER)], lexicon_steps, settings.sdsn_rate)
    if not inputs.validation_pairs:
        return [base]

    networks = []
    for fold in range(network_count):
        other_folds = [pair for pair in inputs.validation_pairs if pair.fold != fold]
        sources = [
            _Source(other_folds, _VALIDATION_SHARE, _VALIDATION_POWER),
            _Source(inputs.lexicon_pairs, 1 - _VALIDATION_SHARE, _LEXICON_POWER),
        ]
        network = copy.deepcopy(base)
        trainer.train(network, sources, settings.tuning_steps, settings.sdsn_rate / 2)
        networks.append(network)
    return networks


def _lexicon_steps(pair_count: int, settings: RankerSettings) -> int:
    if not pair_count:
        return 0
    return settings.steps or int(np.clip(pair_count // _PAIRS_PER_STEP, _FEWEST_STEPS, _MOST_STEPS))


def _untrained_network(inputs: RankerInputs, settings: RankerSettings) -> SDSN:
    torch.manual_seed(settings.seed)
    dim = inputs.vectors.shape[1]
    feature_count = FEATURES if inputs.features else 0
    network = SDSN(dim, settings.mapping_dim, settings.hidden_dim, settings.dropout, settings.gating, feature_count)
    if inputs.features:
        random = np.random.default_rng(settings.seed)
        terms, candidates = random.choice(inputs.frequent_words[:_SAMPLE_WORDS], (2, _SAMPLE_PAIRS))
        network.standardise(torch.tensor(inputs.features(terms, candidates)))
    return network


class _Trainer:
    """Trains a ranker's networks one after another, and reports their steps as one count."""

    def __init__(self, inputs: RankerInputs, seed: int, folder: Path, report: Report, total_steps: int) -> None:
        self._inputs = inputs
        self._seed = seed
        self._folder = folder
        self._report = report
        self._total_steps = total_steps
        self._earlier_steps = 0  # of the networks that are finished

    def train(self, network: SDSN, sources: list[_Source], steps: int, peak_rate: float) -> None:
        """Without any pair, the network stays as it is."""
        sources = [source for source in sources if source.pairs]
        if sources:
            batches = _draw_batches(sources, self._inputs.frequent_words, steps, self._seed)
            self._fit(network, batches, peak_rate)
        self._earlier_steps += steps

    def _fit(self, network: SDSN, batches: _Batches, peak_rate: float) -> None:
        hardware = Hardware.choose()
        vectors = torch.tensor(self._inputs.vectors, device=hardware.device)
        terms = torch.from_numpy(batches.terms).to(hardware.device)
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
                figures = self._inputs.features(batches.terms[step], batches.candidates[step])
                features = torch.tensor(figures, device=hardware.device)
            with hardware.autocast():
                logits = network(vectors[terms[step]], vectors[candidates[step]], features)
            # On validation terms this ranks better than the squared error that suits graded pairs.
            loss = functional.binary_cross_entropy_with_logits(logits, truth[step].float())
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            self._report(Progress("Training SDSN", self._earlier_steps + step + 1, self._total_steps))
        network.cpu().eval()


def _draw_batches(sources: list[_Source], frequent_words: Ints, steps: int, seed: int) -> _Batches:
    """The examples of every step, drawn ahead so that resumed training meets the same ones."""
    random = np.random.default_rng(seed)
    parts = [_draw_from(source, frequent_words, steps, random) for source in sources]
    return _Batches(
        terms=np.hstack([part.terms for part in parts]),
        candidates=np.hstack([part.candidates for part in parts]),
        truth=np.hstack([part.truth for part in parts]),
    )


def _draw_from(source: _Source, frequent_words: Ints, steps: int, random: np.random.Generator) -> _Batches:
    """One source's share of every batch: true pairs, each followed by its false ones."""
    all_terms = np.array([pair.term for pair in source.pairs], np.int64)
    all_hypernyms = np.array([pair.hypernym for pair in source.pairs], np.int64)
    weights = np.array([pair.weight for pair in source.pairs])
    pair_chances = weights / weights.sum()
    hypernym_weights = np.bincount(all_hypernyms, pair_chances) ** source.frequency_power
    hypernym_chances = hypernym_weights / hypernym_weights.sum()

    # From here on, arrays are (steps, true pairs in a step, examples for each).
    size = round(source.share * _BATCH)
    drawn = random.choice(len(source.pairs), (steps, size, 1), p=pair_chances)
    term = all_terms[drawn]
    hypernym = all_hypernyms[drawn]
    random_words = random.choice(frequent_words, (steps, size, _RANDOM_FALSE))
    borrowed = random.choice(len(hypernym_chances), (steps, size, _BORROWED_FALSE), p=hypernym_chances)

    # The term meets its hypernym and the false candidates. The last example is the reversed pair.
    repeated_term = term.repeat(1 + _RANDOM_FALSE + _BORROWED_FALSE, axis=2)
    terms = np.concatenate([repeated_term, hypernym], axis=2)
    candidates = np.concatenate([hypernym, random_words, borrowed, term], axis=2)

    # A pair that was drawn as false may happen to be a true one.
    truth = np.isin(_pair_keys(terms, candidates), _pair_keys(all_terms, all_hypernyms))
    return _Batches(terms.reshape(steps, -1), candidates.reshape(steps, -1), truth.reshape(steps, -1))


def _pair_keys(terms: Ints, candidates: Ints) -> Ints:
    """One integer for each pair of rows."""
    return (terms.astype(np.int64) << 32) | candidates
