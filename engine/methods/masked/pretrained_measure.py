"""Pretrained measure: LM-Measure, with a pretrained masked model to fill the blanks that a term leaves.

Nothing is trained, so it needs no large corpus, and a phrase is blanked whole. The model's logits are linear in the
state that it gives its output layer. With m the mean of those states over the term's blanks, the measure is again
`(E_w - E_v) · m + b_w - b_v`. A term of several tokens takes the mean E and b of its head's.

Reading a term takes a tenth of a second, so only the commonest terms' m are stored. Any other is read when asked for.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.quotes import Quote
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.corpus.uses import uses, window
from kindof.engine.errors import UnanswerableError
from kindof.engine.lexicon.wordnet import parts_of_speech
from kindof.engine.methods.base import (
    Alpha,
    Evidence,
    Factors,
    Fitted,
    Fitting,
    Loading,
    Method,
    Scores,
    TermByTermScorer,
)
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.masked.model import (
    DOWNLOAD,
    ROLE,
    ModelSettings,
    content_words,
    gold_terms,
    load_model,
    noun_lemmas,
)
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.text.heads import head_word

_WORDS_BEFORE = 10
_WORDS_AFTER = 7
_CACHED_TERMS = 16  # since a user asks about several candidates of the same term


@dataclass(frozen=True)
class Settings(ModelSettings):
    stored_terms: int = setting(25, "how many characteristic terms get a stored row of the matrix", low=1)


class Blanks(NamedTuple):
    """A term's blanks, as the model read them."""

    of: str  # the term, or the end of it that stood in
    quotes: list[Quote]
    states: Floats  # (blanks, dim)
    own_logits: Floats  # (blanks,)


def read_blanks(model: Transformer, corpus: Corpus, term: str) -> Blanks:
    require_words(term.split())
    found = uses(corpus, term)
    if not found.quotes:
        raise UnanswerableError("Neither it nor its head occurs in the corpus.")
    windows = [window(quote, _WORDS_BEFORE, _WORDS_AFTER) for quote in found.quotes]
    mask = model.tokenizer.mask_token
    states = model.mask_states([f"{model.plain(before)} {mask} {model.plain(after)}" for before, after in windows])

    embeddings, biases = model.output_layer(model.tokens(head_word(found.of)))
    return Blanks(found.of, found.quotes, states, states @ embeddings.mean(axis=0) + biases.mean())


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    artifact = model_copies.ensure(fitting.store, fitting.settings.model, fitting.report)
    fitting.report(Progress("Loading the model"))
    model = load_model(artifact)

    # The model's other words are mostly names, which the corpus's own subject seldom needs.
    words = content_words(model)
    nouns = parts_of_speech().nouns
    token_of = {
        words[token]: token
        for token, lemma in noun_lemmas(words).items()
        if words[token] in corpus.ids or (words[token] == lemma and lemma in nouns)
    }
    embeddings, biases = model.output_layer(np.array(list(token_of.values())))
    columns = Candidates.of(corpus, token_of).columns()
    fitting.tables.append("candidates", {**columns, "embedding": embeddings, "bias": biases})

    terms = dict.fromkeys([*characteristic_terms(corpus, fitting.settings.stored_terms), *gold_terms(fitting)])
    read: dict[str, Blanks] = {}
    for done, term in enumerate(terms):
        fitting.report(Progress("Reading blanks", done, len(terms)))
        with suppress(UnanswerableError):
            read[term] = read_blanks(model, corpus, term)
    contexts = np.reshape([blanks.states.mean(axis=0) for blanks in read.values()], (len(read), embeddings.shape[1]))
    stored = {
        "term": list(read),
        "scored_as": [blanks.of for blanks in read.values()],
        "context": contexts,
        "own_logit": np.array([blanks.own_logits.mean() for blanks in read.values()], np.float32),
    }
    fitting.tables.append("terms", stored)
    return Fitted(models={ROLE: artifact}, learnt_from=("corpus", "pretrained model"), facts={})


class PretrainedMeasureScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        factors = tables.read(loading.run.folder, "SELECT embedding, bias FROM candidates")
        self._embeddings = factors["embedding"]  # (candidates, dim)
        self._biases = factors["bias"]
        self._terms = tables.read(loading.run.folder, "FROM terms")
        self._term_rows = {term: row for row, term in enumerate(self._terms["term"].tolist())}
        self._blanks = lru_cache(_CACHED_TERMS)(partial(read_blanks, load_model(loading.model(ROLE)), self.corpus))

    def score(self, term: str) -> Scores:
        if term in self._term_rows:
            row = self._term_rows[term]
            scored_as = self._terms["scored_as"][row]
            context = self._terms["context"][row]
            own_logit = self._terms["own_logit"][row]
        else:
            blanks = self._blanks(term)
            scored_as = blanks.of
            context = blanks.states.mean(axis=0)
            own_logit = blanks.own_logits.mean()
        return Scores(self._embeddings @ context + self._biases - own_logit, scored_as)

    def factors(self) -> Factors:
        terms = self._terms
        return Factors(terms["term"], terms["context"], terms["own_logit"], self._embeddings, self._biases)

    def explain(self, term: str, row: int) -> Evidence:
        blanks = self._blanks(term)
        contributions = blanks.states @ self._embeddings[row] + self._biases[row] - blanks.own_logits
        quoted = sorted(zip(contributions.tolist(), blanks.quotes, strict=True), key=lambda pair: -pair[0])
        return Evidence(
            f"How much better “{self.loading.candidates.candidate[row]}” fills each blank than what stands there. "
            f"The raw score is the mean of these figures: {contributions.mean():.2f}.",
            {"Sentences, the greatest contribution first": quoted},
        )


METHOD = Method(
    name="pretrained-measure",
    title="Pretrained measure",
    explanation="Words that a pretrained model would put in the term's place.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=PretrainedMeasureScorer,
    alpha=Alpha(sign=-1, low=-1, high=1, step=0.02, default=0),
    learns_from=("corpus", "pretrained model"),
    reads_gold=True,
    download=DOWNLOAD,
    seconds=lambda corpus, settings: {"Pretrained measure": 15},
)
