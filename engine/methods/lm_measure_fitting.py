"""Makes an LM-Measure run: trains the language model, and stores the factors of the matrix of scores.

| table | a row for each | columns |
|---|---|---|
| `terms` | word, by id, and then each phrase that is blanked whole | its mean `context`, and its `own_logit` there |
| `candidates` | word, and then each phrase, that is offered | its `embedding` and `bias` in the output layer |
| `phrases` | phrase that is blanked whole, if any is | its `embedding` and `bias` |
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus, frequent_words
from kindof.engine.corpus.noun_phrases import Spans, frequent_phrases
from kindof.engine.methods.base import Fitted, Fitting
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.language.phrase_logits import phrase_logits
from kindof.engine.models.language.settings import LanguageModelSettings, automatic_epochs
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store.tables import Columns
from kindof.engine.text.markers import UNKNOWN_ID

_MAX_PHRASE_TERMS = 100_000
_MATRIX_VIEW = """
CREATE VIEW lm_measure AS
SELECT term, candidate, array_inner_product(embedding, context) + bias - own_logit AS score FROM terms, candidates
"""

# For estimates of time, on 2 cores.
_WORK_NAMES = {"cblstm": "language model", "lstm": "LSTM", "transformer": "Transformer"}
_TRAINED_TOKENS_A_SECOND = 150_000  # by the cBLSTM, at _USUAL_DIM, with a sampled softmax
_USUAL_DIM = 128
_LSTM_COST = 0.7  # relative to the cBLSTM
_SAMPLED_SOFTMAX_WORDS = 2500  # a full softmax over this many words takes as long as a sampled one
_MEASURED_TOKENS_A_SECOND = {"cblstm": 500_000, "lstm": 500_000, "transformer": 150_000}


@dataclass(frozen=True)
class Settings(LanguageModelSettings):
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)
    terms: int = setting(200_000, "how many of the most frequent words are measured as terms", low=3)
    phrase_candidates: int = setting(10_000, "how many of the most frequent noun phrases are candidates too")
    phrase_terms: str = setting(
        "head",
        "whose blanks score a phrase: its head's, its longest frequent end's, its last word's, or all its words'",
        choices=("head", "span", "last-word", "mean"),
    )
    phrase_min_count: int = setting(10, "rarer phrases are neither candidates nor blanked whole", low=1)


@dataclass(frozen=True)
class OutputLayer:
    """Rows of the model's output layer. In a blank with the context z, a row's logit is `embedding · z + bias`."""

    names: NDArray[Any]
    embeddings: Floats  # (rows, dim)
    biases: Floats

    def take(self, rows: Ints) -> "OutputLayer":
        return OutputLayer(self.names[rows], self.embeddings[rows], self.biases[rows])


def fit(network: str, fitting: Fitting) -> Fitted:
    from kindof.engine.models.language import language_model  # imports torch, which a query does not need

    corpus = fitting.corpus
    settings = fitting.settings
    model = language_model.ensure(fitting.store, corpus, network, settings, fitting.report)
    reader = language_model.context_reader(model, corpus)
    known_words = len(reader.embeddings)
    word_layer = OutputLayer(corpus.words[:known_words], reader.embeddings, reader.biases)

    def report(done: int, total: int) -> None:
        fitting.report(Progress("Measuring contexts", done, total))

    blanks_phrases = settings.phrase_terms == "span"
    phrase_limit = max(settings.phrase_candidates, _MAX_PHRASE_TERMS if blanks_phrases else 0)
    phrases = frequent_phrases(corpus, settings.phrase_min_count, phrase_limit)
    spans = Spans.of(corpus, phrases)
    measured_words = min(len(corpus.words), settings.terms)
    word_contexts, phrase_contexts = reader.means(measured_words, spans, report)

    phrase_names = np.array([" ".join(corpus.words[list(phrase)]) for phrase in phrases], object)
    embeddings, biases = phrase_logits(corpus, spans, word_contexts, phrase_contexts, reader.embeddings, reader.biases)
    phrase_layer = OutputLayer(phrase_names, embeddings, biases)

    # A word too rare for the model is its unknown word. That shifts all of the word's scores alike.
    word_ids = np.arange(measured_words)
    model_ids = np.where(word_ids < known_words, word_ids, UNKNOWN_ID)
    word_terms = _term_columns(corpus.words[:measured_words], word_contexts, word_layer.take(model_ids))
    fitting.tables.append("terms", word_terms)
    if blanks_phrases and phrases:
        fitting.tables.append("terms", _term_columns(phrase_names, phrase_contexts, phrase_layer))
        fitting.tables.append("phrases", {"term": phrase_names, "embedding": embeddings, "bias": biases})

    offered_words = word_layer.take(frequent_words(corpus, settings.candidates, known_words))
    head_is_known = [phrase[-1] < known_words for phrase in phrases[: settings.phrase_candidates]]
    offered_phrases = phrase_layer.take(np.flatnonzero(head_is_known))
    fitting.tables.append("candidates", _candidate_columns(corpus, offered_words, offered_phrases))

    fitting.tables.execute(_MATRIX_VIEW)
    return Fitted(models={"language model": model}, learnt_from=("corpus",), facts={})


def _term_columns(terms: NDArray[Any], contexts: Floats, layer: OutputLayer) -> Columns:
    """`contexts` and `layer` have a row for each term."""
    own_logits = np.einsum("td,td->t", layer.embeddings, contexts) + layer.biases
    return {"term": terms, "context": contexts, "own_logit": own_logits}


def _candidate_columns(corpus: Corpus, words: OutputLayer, phrases: OutputLayer) -> Columns:
    columns = Candidates.of(corpus, [*words.names, *phrases.names]).columns()
    columns["embedding"] = np.concatenate([words.embeddings, phrases.embeddings])
    columns["bias"] = np.concatenate([words.biases, phrases.biases])
    return columns


def seconds(network: str, corpus: Corpus, settings: Settings) -> dict[str, float]:
    relative_dim = (settings.dim or _USUAL_DIM) / _USUAL_DIM
    per_epoch = corpus.size / _TRAINED_TOKENS_A_SECOND * relative_dim**1.5
    if network == "lstm":
        per_epoch *= _LSTM_COST
    if not settings.negatives:
        per_epoch *= corpus.vocabulary_size(settings.min_count, settings.vocabulary) / _SAMPLED_SOFTMAX_WORDS
    epochs = settings.epochs or automatic_epochs(corpus.size, network)

    name = _WORK_NAMES[network]
    return {
        name: 5 + per_epoch * epochs,
        f"measuring ({name})": corpus.size / _MEASURED_TOKENS_A_SECOND[network],
    }
