"""The text as a language model reads it: the corpus's lower-cased words or, as in the paper, their spellings."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.text.encoder import Encoder, chunked

MARKER_COUNT = 2  # every vocabulary starts with the end of a sentence and the unknown word
_SENTENCES_A_BATCH = 50_000


@dataclass(frozen=True)
class ModelText:
    """A text in the model's ids. After the two markers, ids rise as counts fall."""

    tokens: Ints
    counts: Ints  # by id
    word_ids: Ints  # for each of the corpus's words, the id of its usual spelling

    @classmethod
    def of(cls, corpus: Corpus, keep_case: bool) -> "ModelText":
        if not keep_case:
            return cls(corpus.tokens, corpus.counts, np.arange(len(corpus.words)))

        encoder = Encoder(corpus.tokenised, exact_case=True)
        tokens = _encode_sentences(corpus, encoder)
        counts = np.bincount(tokens, minlength=len(encoder.spellings))
        # A word that only headings have is in lower case in the vocabulary.
        any_spelling = {spelling.lower(): number for spelling, number in encoder.spellings.items()}
        usual_spellings = [encoder.spellings.get(word, any_spelling[word.lower()]) for word in corpus.spellings]

        # The encoder's ids are in no order of frequency, so number them again.
        by_frequency = MARKER_COUNT + np.argsort(-counts[MARKER_COUNT:], kind="stable")
        old_ids = np.concatenate([np.arange(MARKER_COUNT), by_frequency])
        new_ids = np.argsort(old_ids).astype(np.int32)
        return cls(new_ids[tokens], counts[old_ids], new_ids[usual_spellings])


def _encode_sentences(corpus: Corpus, encoder: Encoder) -> Ints:
    """The corpus's text in the encoder's ids, which tell spellings apart."""
    tokens = np.empty(len(corpus.tokens), np.int32)
    done = 0
    for sentences, _ in corpus.sentences(_SENTENCES_A_BATCH):
        batch = encoder.encode(chunked(sentences.tolist())).tokens
        tokens[done : done + len(batch)] = batch
        done += len(batch)
    return tokens
