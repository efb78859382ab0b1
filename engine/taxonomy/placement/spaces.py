"""Four vectors for each concept: of its name's meaning and wording, and of its definition's meaning and wording."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize

from kindof.engine.arrays import Floats
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.placement.wording import Wording, opening

Embed = Callable[[Sequence[str]], Floats]  # texts -> (texts, WIDTH), at unit length

WIDTH = 384  # the sentence encoder's
NAME, MEANING, NAME_WORDS, ALL_WORDS = range(4)
SPACES = 4

_LETTERS = 4  # in each piece of a word, by which "spectroscopy" is like "spectroscopic"
_OPENING_WORDS = 8  # of a definition, whose pairs show the pattern that a concept shares with its siblings
_PLACES = 4  # of the vector, that each token is spread over


def texts_to_encode(concept: Concept) -> tuple[str, str]:
    """For the spaces NAME and MEANING."""
    name = concept.label.lower()
    about = opening(concept.definition) or ", ".join(concept.synonyms[:3])
    return name, f"{name}: {about}" if about else name


def vectors(concepts: Sequence[Concept], wordings: Sequence[Wording], embed: Embed | None) -> Tensor:
    """(concepts, SPACES, WIDTH) at unit length, in half precision. Without an encoder, its two spaces are zero."""
    found = torch.zeros(len(concepts), SPACES, WIDTH, dtype=torch.half)
    if embed:
        for space, texts in enumerate(zip(*map(texts_to_encode, concepts), strict=True)):
            found[:, space] = torch.from_numpy(embed(texts))
    found[:, NAME_WORDS] = _projected(map(_name_tokens, wordings))
    found[:, ALL_WORDS] = _projected(map(_all_tokens, wordings))
    return found


def products(others: Tensor, own: Tensor) -> Tensor:
    """(terms, others, SPACES), from (terms, others, SPACES, WIDTH) and (terms, SPACES, WIDTH)."""
    return torch.cat([others[:, :, space] @ own[:, space, :, None] for space in range(SPACES)], -1)


def _name_tokens(wording: Wording) -> dict[str, float]:
    tokens = {word: 0.5 for synonym in wording.synonyms for word in synonym}
    for word in wording.name:
        marked = f"<{word}>"
        tokens.update({f"#{marked[start : start + _LETTERS]}": 0.35 for start in range(len(marked) - _LETTERS + 1)})
    tokens.update(dict.fromkeys(wording.name, 1))
    tokens[f"head {wording.head}"] = 1
    return tokens


def _all_tokens(wording: Wording) -> dict[str, float]:
    tokens = {word: 0.7 for synonym in wording.synonyms for word in synonym}
    tokens.update({word: 0.4 + 3 / (5 + place) for place, word in reversed(list(enumerate(wording.definition)))})
    tokens.update({" ".join(pair): 0.7 for pair in pairwise(wording.definition[:_OPENING_WORDS])})
    tokens.update({f"class {phrase.head}": phrase.weight for phrase in wording.classes[:1]})
    tokens.update(dict.fromkeys(wording.name, 1.2))
    return tokens


def _projected(weighted_tokens: Iterable[dict[str, float]]) -> Tensor:
    """TF-IDF vectors, projected at random to WIDTH dimensions, which nearly keeps their cosines."""
    column_of: dict[str, int] = {}
    columns: list[int] = []
    weights: list[float] = []
    row_starts = [0]
    for tokens in weighted_tokens:
        columns += [column_of.setdefault(token, len(column_of)) for token in tokens]
        weights += tokens.values()
        row_starts.append(len(columns))
    size = len(row_starts) - 1

    uses = np.bincount(columns)
    rarity = np.log1p(size / uses)
    values = np.array(weights) * rarity[columns]
    table = sparse.csr_array((values.astype(np.float32), columns, row_starts), (size, len(uses)))
    lengths = np.sqrt(table.power(2).sum(axis=1))

    # A token that one concept has alone would add nothing but noise to any cosine.
    shared = np.repeat(np.flatnonzero(uses > 1), _PLACES)
    chance = np.random.default_rng(0)
    signs = chance.choice(np.array([-1, 1], np.float32), len(shared)) / _PLACES**0.5
    projection = sparse.csr_array((signs, (shared, chance.integers(WIDTH, size=len(shared)))), (len(uses), WIDTH))
    projected = torch.from_numpy((table @ projection).toarray()).float()
    shared_lengths = np.sqrt(table[:, uses > 1].power(2).sum(axis=1))
    kept_share = torch.from_numpy(np.sqrt(shared_lengths / lengths)).float()
    return normalize(projected, out=projected).mul_(kept_share[:, None])
