"""Pretrained measure: LM-Measure, with a pretrained masked model to fill the blanks that a term leaves.

Nothing is trained, so it needs no large corpus, and a phrase is blanked whole. The model's logits are linear in the
state that it gives its output layer. With m the mean of those states over the term's blanks, the measure is again
`(E_w - E_v) · m + b_w - b_v`.

As in the paper, a phrase has the E and b of its head, so the head scores 0. A head that the model spells in several
pieces has none. It borrows those of the candidate that fits its blanks best, and is offered to no other term.

Reading a term takes a tenth of a second, so only the commonest terms' m are stored. Any other is read when asked for.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.corpus.corpus import Corpus, frequent_words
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
    ROLE,
    ModelSettings,
    content_words,
    load_model,
    noun_lemmas,
)
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.transformer import Transformer, on_first_use
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.text.heads import head_word

_HEADS = 50_000  # the most frequent words, which can be offered as a phrase's own head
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


class TermRow(NamedTuple):
    """A row of the table `terms`."""

    term: str
    scored_as: str
    context: Floats  # m
    own_logit: float


class OutputLayer:
    """E and b of the candidates that are single tokens, which come first in the candidate table."""

    def __init__(self, words: Sequence[str], embeddings: Floats, biases: Floats) -> None:
        self.embeddings = embeddings  # (words, dim)
        self.biases = biases
        self._rows = {word: row for row, word in enumerate(words)}

    def logits(self, context: Floats) -> Floats:
        logits: Floats = self.embeddings @ context + self.biases
        return logits

    def own_row(self, term: str, context: Floats) -> int:
        """The row whose E and b are the term's."""
        head = head_word(term).lower()
        return self._rows[head] if head in self._rows else int(self.logits(context).argmax())


def read_blanks(model: Transformer, corpus: Corpus, term: str) -> Blanks:
    require_words(term.split())
    found = uses(corpus, term)
    if not found.quotes:
        raise UnanswerableError("Neither it nor its head occurs in the corpus.")
    windows = [window(quote, _WORDS_BEFORE, _WORDS_AFTER) for quote in found.quotes]
    mask = model.tokenizer.mask_token
    states = model.mask_states([f"{model.plain(before)} {mask} {model.plain(after)}" for before, after in windows])
    return Blanks(found.of, found.quotes, states)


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
    layer = OutputLayer(list(token_of), *model.output_layer(np.array(list(token_of.values()))))
    fitting.tables.append("output_layer", {"word": list(token_of), "embedding": layer.embeddings, "bias": layer.biases})
    heads = corpus.words[frequent_words(corpus, _HEADS, len(corpus.words))]
    fitting.tables.append("candidates", Candidates.of(corpus, [*token_of, *heads]).columns())

    _store_terms(fitting, model, layer)
    return Fitted(models={ROLE: artifact}, learnt_from=("corpus", "pretrained model"), facts={})


def _store_terms(fitting: Fitting, model: Transformer, layer: OutputLayer) -> None:
    corpus = fitting.corpus
    terms = dict.fromkeys([*characteristic_terms(corpus, fitting.settings.stored_terms), *fitting.gold_terms()])
    rows = []
    for done, term in enumerate(terms):
        fitting.report(Progress("Reading blanks", done, len(terms)))
        with suppress(UnanswerableError):
            rows.append(_term_row(term, read_blanks(model, corpus, term), layer))

    columns = {
        "term": [row.term for row in rows],
        "scored_as": [row.scored_as for row in rows],
        "context": np.reshape([row.context for row in rows], (len(rows), layer.embeddings.shape[1])),
        "own_logit": np.array([row.own_logit for row in rows], np.float32),
    }
    fitting.tables.append("terms", columns)


def _term_row(term: str, blanks: Blanks, layer: OutputLayer) -> TermRow:
    context = blanks.states.mean(axis=0)
    own_logit = layer.logits(context)[layer.own_row(blanks.of, context)]
    return TermRow(term, blanks.of, context, own_logit)


class PretrainedMeasureScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        layer = tables.read(loading.run.folder, "FROM output_layer")
        self._layer = OutputLayer(layer["word"].tolist(), layer["embedding"], layer["bias"])
        self._terms = tables.read(loading.run.folder, "FROM terms")
        self._stored = {row[0]: TermRow(*row) for row in zip(*self._terms.values(), strict=True)}
        self._model = on_first_use(lambda: load_model(loading.model(ROLE)))  # stored terms need none
        self._blanks = lru_cache(_CACHED_TERMS)(self._read_blanks)

    def load_models(self) -> None:
        self._model()

    def score(self, term: str) -> Scores:
        row = self._stored.get(term) or _term_row(term, self._blanks(term), self._layer)
        measures = self._layer.logits(row.context) - row.own_logit
        raw = self.loading.candidates.dense(np.arange(len(measures)), measures)
        head_row = self.loading.candidates.rows.get(head_word(row.scored_as))
        if head_row is not None:
            raw[head_row] = 0
        return Scores(raw, row.scored_as)

    def factors(self) -> Factors:
        unscored = len(self.loading.candidates) - len(self._layer.biases)
        embeddings = np.pad(self._layer.embeddings, ((0, unscored), (0, 0)))
        biases = np.pad(self._layer.biases, (0, unscored), constant_values=np.nan)
        return Factors(self._terms["term"], self._terms["context"], self._terms["own_logit"], embeddings, biases)

    def explain(self, term: str, row: int) -> Evidence:
        candidate = self.loading.candidates.candidate[row]
        layer = self._layer
        if row >= len(layer.biases):
            return Evidence(f"“{candidate}” is the head of what stands in each blank, and so scores 0.", {})

        blanks = self._blanks(term)
        own_row = layer.own_row(blanks.of, blanks.states.mean(axis=0))
        contributions = blanks.states @ (layer.embeddings[row] - layer.embeddings[own_row])
        contributions += layer.biases[row] - layer.biases[own_row]
        quoted = sorted(zip(contributions.tolist(), blanks.quotes, strict=True), key=lambda pair: -pair[0])
        return Evidence(
            f"How much better “{candidate}” fills each blank than what stands there. "
            f"The raw score is the mean of these figures: {contributions.mean():.2f}.",
            {"Sentences, the greatest contribution first": quoted},
        )

    def _read_blanks(self, term: str) -> Blanks:
        return read_blanks(self._model(), self.corpus, term)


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
    slow=True,
    seconds=lambda corpus, settings: {"Pretrained measure": 5},
)
