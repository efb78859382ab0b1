"""All that is known of a list's concepts apart from their links."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from kindof.engine.lexicon.wordnet import tagged_counts
from kindof.engine.models.consensus.judge import Judge
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.placement import spaces
from kindof.engine.taxonomy.placement.clues import CLUES, COLUMNS, Clues, Said
from kindof.engine.taxonomy.placement.wording import Wording

_NAMING_CLUES = ("longest end", "modifier", "class", "mention", "wordnet", "wordnet nearest", "vote", "consensus")
_SAMPLE = 300  # terms, which the judge compares with every concept to tell the general ones
_BLOCK = 4096


class Profiles:
    """A concept is a row in all of these."""

    def __init__(
        self,
        concepts: Sequence[Concept],
        said: Mapping[int, Said],
        embed: spaces.Embed | None,
        judge: Judge | None,
        generality: Tensor,
        wordnet: bool,
    ) -> None:
        """`generality` is the direction in the encoder's space along which names get more general."""
        self.size = len(concepts)
        self.wordings = [Wording.of(concept) for concept in concepts]
        self.vectors = spaces.vectors(concepts, self.wordings, embed)
        self.clues = Clues(self.wordings, said, wordnet)
        self.judge = judge if embed else None

        # Words as numbers, so that arrays of them can be compared.
        self.word_ids = _numbered(
            [
                (wording.head, wording.name[0], wording.classes[0].head if wording.classes else "")
                for wording in self.wordings
            ]
        )
        self.label_ids = _numbered([(" ".join(wording.label),) for wording in self.wordings])[:, 0]
        self.is_repeat = _repeats(concepts, self.wordings)
        self.as_terms, self.as_classes = self._judged()
        self.sources = torch.tensor([bool(embed), bool(self.judge), wordnet], dtype=torch.float)
        self.has_said = torch.zeros(self.size, 2)
        for row, of_term in said.items():
            self.has_said[row] = torch.tensor([bool(of_term.votes), bool(of_term.consensus)])

        self.named = torch.zeros(self.size, len(CLUES))  # by all the other concepts
        self.clued_shares = torch.zeros(len(CLUES))  # few of a glossary's terms name another, and most of an ontology's
        for block in torch.arange(self.size).split(_BLOCK):
            places, parents, strengths = self.clues.of(block)
            self.named.index_add_(0, parents, strengths)
            strongest = torch.zeros(len(block), len(CLUES))
            strongest.scatter_reduce_(0, places[:, None].expand_as(strengths), strengths, "amax")
            self.clued_shares += strongest.sum(0) / self.size
        self.traits, self.prominence = self._traits(generality)

    def judgement(self, terms: Tensor, parents: Tensor, space: int) -> Tensor:
        """The judge's log odds, scaled to about 0 to 1, for rows that broadcast together. 0 without a judge."""
        log_odds = (self.as_terms[terms, space] * self.as_classes[parents]).sum(-1)
        return (log_odds.clamp(-12, 4) + 12) / 12 * bool(self.judge)

    def _judged(self) -> tuple[Tensor, Tensor]:
        """Vectors whose products are the judge's log odds: (concepts, 2, width) as terms, and as classes."""
        if self.judge is None:
            return torch.zeros(self.size, 2, 1), torch.zeros(self.size, 1)
        as_terms = []
        as_classes = []
        with torch.no_grad():
            for block in self.vectors.split(_BLOCK):
                outputs = self.judge.as_term(block[:, : spaces.MEANING + 1].float())
                as_terms.append(torch.nn.functional.pad(outputs, (0, 1), value=1))  # takes up the class's bias
                as_classes.append(self.judge.as_class(block[:, spaces.NAME].float()))
        return torch.cat(as_terms), torch.cat(as_classes)

    def _traits(self, generality: Tensor) -> tuple[Tensor, Tensor]:
        """What speaks for each concept as anything's parent, as (concepts, traits) and as one number."""
        names = self.vectors[:, spaces.NAME].float()
        centrality = _standardised(names @ normalize(names.mean(0), dim=0))
        general = names @ generality

        sample = self.as_terms[:: self.size // _SAMPLE + 1, spaces.NAME]
        judged = (self.as_classes @ sample.T).sigmoid().mean(1) * bool(self.judge)
        named = self.named[:, [COLUMNS[clue] for clue in _NAMING_CLUES]]
        uses = tagged_counts(only_nouns=True)
        plain_rows = [
            (np.log(len(wording.name)), np.log1p(uses[" ".join(wording.name)]), bool(wording.definition))
            for wording in self.wordings
        ]
        plain = torch.tensor(plain_rows).float()
        prominence = centrality + _standardised(general) + _standardised(named.sum(1).log1p())
        prominence += _standardised(judged.sqrt()) + _standardised(plain[:, 1]) / 2
        is_general_and_central = (3 * (centrality + _standardised(general))).softmax(0)
        rank = prominence.argsort(descending=True).argsort()

        columns = [centrality, general, _standardised(general), judged.sqrt(), judged / (judged.max() + 1e-6)]
        columns += [prominence, 1 / (1 + rank), prominence.softmax(0), is_general_and_central]
        traits = [torch.stack(columns, 1), named.log1p(), named / (named.amax(0) + 1), plain]
        return torch.cat(traits, 1), prominence


def _repeats(concepts: Sequence[Concept], wordings: Sequence[Wording]) -> Tensor:
    """Which concepts say no more than an earlier one, as "Dogs" after "Dog". They would split its chance."""
    first_rows: dict[object, int] = {}
    keys = [
        (wording.label, wording.definition, concept.parents)
        for concept, wording in zip(concepts, wordings, strict=True)
    ]
    return torch.tensor([first_rows.setdefault(key, row) != row for row, key in enumerate(keys)])


def _numbered(word_rows: Sequence[tuple[str, ...]]) -> Tensor:
    """A missing word gets a number that nothing else has."""
    ids: dict[str | int, int] = {}
    rows = [[ids.setdefault(word or row, len(ids)) for word in found] for row, found in enumerate(word_rows)]
    return torch.tensor(rows)


def _standardised(values: Tensor) -> Tensor:
    return (values - values.mean()) / (values.std(correction=0) + 1e-4)
