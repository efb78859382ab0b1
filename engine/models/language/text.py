"""The text as a language model reads it: the corpus's lower-cased words or, as in the paper, their spellings."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.text.encoder import Encoder, chunked

_SENTENCES = 50_000  # at a time


@dataclass(frozen=True)
class ModelText:
    """Ids rise as counts fall, after the two markers."""

    tokens: Ints
    counts: Ints
    word_ids: Ints  # for each of the corpus's words, the id of its usual spelling

    @classmethod
    def of(cls, corpus: Corpus, keep_case: bool) -> "ModelText":
        if not keep_case:
            return cls(corpus.tokens, corpus.counts, np.arange(len(corpus.words)))
        encoder, tokens, done = Encoder(corpus.tokenised), np.empty(len(corpus.tokens), np.int32), 0
        for texts, _ in corpus.sentences(_SENTENCES):
            block = encoder.encode(chunked(texts.tolist())).tokens
            tokens[done : done + len(block)], done = block, done + len(block)
        counts = np.bincount(tokens, minlength=len(encoder.spellings))
        order = np.concatenate([[0, 1], 2 + np.argsort(-counts[2:], kind="stable")])
        new_ids = np.argsort(order).astype(np.int32)
        return cls(new_ids[tokens], counts[order], new_ids[[encoder.spellings[one] for one in corpus.spellings]])
