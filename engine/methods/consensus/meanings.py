"""What a sentence encoder and the judge make of a term and its shortlist."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kindof.engine.arrays import Floats

if TYPE_CHECKING:
    from kindof.engine.models.consensus.judge import Judge

Embed = Callable[[Sequence[str]], Floats]  # texts -> (texts, width), at unit length

NO_MEANINGS = 11  # columns of `Meanings.features`
_PROPOSALS = 25
_KEPT_VECTORS = 20_000
_DEFINITION_WORDS = 30


@dataclass(frozen=True)
class Meanings:
    features: Floats  # (candidates, NO_MEANINGS)
    cosines: Floats  # (candidates, leaders)
    chances: Floats  # (candidates, leaders): that the leader is a kind of the candidate


def defined_text(term: str, definition: str) -> str:
    """What the encoder reads for a defined term."""
    return f"{term}: {' '.join(definition.split()[:_DEFINITION_WORDS])}"


class KeptVectors:
    """An `Embed` that encodes each text once, since most terms have many candidates in common."""

    def __init__(self, embed: Embed, known: Mapping[str, Floats]) -> None:
        self._embed = embed
        self._known = known
        self._recent: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        recent = self._recent if len(self._recent) < _KEPT_VECTORS else {}
        self._recent = recent
        new_texts = [text for text in dict.fromkeys(texts) if text not in self._known and text not in recent]
        if new_texts:
            recent.update(zip(new_texts, self._embed(new_texts), strict=True))
        return np.array([self._known[text] if text in self._known else recent[text] for text in texts])


class MeaningReader:
    def __init__(self, judge: "Judge", embed: Embed, classes: Sequence[str], class_vectors: Floats) -> None:
        self._judge = judge
        self._embed = embed
        self._classes = classes
        self._class_outputs = judge.class_outputs(class_vectors)

    def term_vectors(self, terms: Sequence[str], definitions: Sequence[str]) -> list[Floats]:
        """Each is (2, width): of the term alone, and with its definition. Without one they are the same."""
        texts = []
        for term, definition in zip(terms, definitions, strict=True):
            texts += [term, defined_text(term, definition) if definition else term]
        vectors = self._embed(texts)
        return [vectors[start : start + 2] for start in range(0, len(texts), 2)]

    def encode(self, candidates: Sequence[str]) -> None:
        """Encode them in one go, so that `read` finds their vectors kept."""
        self._embed(list(dict.fromkeys(candidates)))

    def proposals(self, term_vectors: Floats) -> list[str]:
        """The common classes that the judge likes best for the term."""
        log_odds = self._judge.log_odds(term_vectors, self._class_outputs).mean(axis=0)
        return [self._classes[row] for row in np.argsort(-log_odds, kind="stable")[:_PROPOSALS]]

    def read(self, term_vectors: Floats, candidates: Sequence[str], leader_count: int) -> Meanings:
        vectors = self._embed(candidates)
        leaders = vectors[:leader_count]
        as_classes = self._judge.class_outputs(vectors)

        upward = self._judge.log_odds(term_vectors, as_classes).T  # (candidates, 2)
        downward = self._judge.log_odds(vectors, self._judge.class_outputs(term_vectors[:1]))
        of_leaders = self._judge.log_odds(leaders, as_classes).T
        features = [
            np.ones((len(vectors), 1)),  # tells the ranker that there is an encoder
            vectors @ term_vectors.T,
            upward,
            upward - upward.max(axis=0),
            sigmoid(upward),
            downward,
            of_leaders.mean(axis=1, keepdims=True),
        ]
        return Meanings(np.hstack(features), vectors @ leaders.T, sigmoid(of_leaders))


def sigmoid(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    return chances
