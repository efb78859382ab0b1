"""LM-Measure: the mean, over the blanks that a term v leaves in the corpus, of `log P(w | blank) - log P(v | blank)`.

The softmax's denominator cancels, and what remains is linear in the context vector. With m the mean of v's context
vectors, the measure is `(E_w - E_v) · m + b_w - b_v`, so the dense matrix is stored as its factors.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.candidates import Candidates, frequent_words
from kindof.engine.methods.base import Alpha, Evidence, Fitted, Fitting, Loading, Method, Scorer, Scores
from kindof.engine.models.lm_settings import LanguageModelSettings, automatic_epochs
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.text import occurrences
from kindof.engine.text.corpus import Corpus
from kindof.engine.text.quotes import quotes
from kindof.engine.text.stand_ins import stand_in
from kindof.engine.text.tokens import UNKNOWN_ID

if TYPE_CHECKING:
    from kindof.engine.models.measuring import ContextReader

_SAMPLED = 1000  # occurrences of a frequent term that are read again for evidence
_QUOTED = 4
_MATRIX_VIEW = """
CREATE VIEW lm_measure AS
SELECT term, candidate, array_inner_product(embedding, context) + bias - own_logit AS score FROM terms, candidates
"""


@dataclass(frozen=True)
class Settings(LanguageModelSettings):
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)
    terms: int = setting(200_000, "how many of the most frequent words are measured as terms", low=3)


def fit(fitting: Fitting) -> Fitted:
    from kindof.engine.models import language_model
    from kindof.engine.models.lm_training import limit_vocabulary

    corpus, settings = fitting.corpus, fitting.settings
    trained = language_model.ensure(fitting.store, corpus, settings, fitting.report)
    reader = language_model.context_reader(trained, corpus)
    embeddings, biases = reader.output_layer()
    terms = min(len(corpus.words), settings.terms)
    contexts = reader.means(terms, lambda done, total: fitting.report(Progress("Measuring contexts", done, total)))
    # A word too rare for the model is its unknown word. That shifts all of its scores alike.
    own = limit_vocabulary(np.arange(terms), len(embeddings))
    own_logits = np.einsum("td,td->t", embeddings[own], contexts) + biases[own]
    fitting.tables.append("terms", {"term": corpus.words[:terms], "context": contexts, "own_logit": own_logits})
    ids = frequent_words(corpus, settings.candidates, len(embeddings))
    factors = {"embedding": embeddings[ids], "bias": biases[ids]}
    fitting.tables.append("candidates", Candidates.of(corpus, corpus.words[ids]).columns() | factors)
    fitting.tables.execute(_MATRIX_VIEW)
    return Fitted({"language model": trained}, ("corpus",), {})


class LowRankMeasure(Scorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        folder = loading.run.folder
        self._contexts, self._own_logits = tables.read(folder, "SELECT context, own_logit FROM terms").values()
        self._embeddings, self._biases = tables.read(folder, "SELECT embedding, bias FROM candidates").values()
        self._occurrences = lru_cache(16)(self._read_occurrences)

    def score(self, term: str) -> Scores:
        word = stand_in(term, self.corpus, len(self._contexts))
        raw = self._embeddings @ self._contexts[word] + self._biases - self._own_logits[word]
        return Scores(raw, self.corpus.words[word])

    def reverse(self, row: int) -> Floats:
        # Raw scores of different terms do not compare, so this takes the angle of their contexts to the candidate.
        contexts = self._contexts.take(self._word_ids, axis=0, mode="clip")
        contexts -= contexts.mean(axis=0)
        cosines: Floats = contexts @ self._embeddings[row] / np.linalg.norm(contexts, axis=1)
        return cosines

    def explain(self, term: str, row: int) -> Evidence:
        positions, contributions, total = self.contributions(term, row)
        order = np.argsort(-contributions, kind="stable")
        most, least = order[:_QUOTED], order[_QUOTED:][::-1][:_QUOTED]
        chosen = np.concatenate([most, least])
        quoted = list(zip(contributions[chosen].tolist(), quotes(self.corpus, positions[chosen]), strict=True))
        read = f"a random {len(positions):,} of the {total:,}" if len(positions) < total else f"all {total:,}"
        return Evidence(
            f"How much better “{self.loading.candidates.candidate[row]}” fills each blank than the word there. "
            f"The raw score is the mean of these figures: {contributions.mean():.2f} over {read} blanks.",
            {"Sentences that contribute most": quoted[: len(most)], "and least": quoted[len(most) :]},
        )

    def contributions(self, term: str, row: int) -> tuple[Ints, Floats, int]:
        """Positions of the term, `(E_w - E_v) · z + b_w - b_v` at each, and how many there are before sampling."""
        word = stand_in(term, self.corpus, len(self._contexts))
        positions, contexts = self._occurrences(word)
        embeddings, biases = self._reader.output_layer()
        own = word if word < len(biases) else UNKNOWN_ID
        differences = contexts @ (self._embeddings[row] - embeddings[own]) + self._biases[row] - biases[own]
        return positions, differences, int(self.corpus.counts[word])

    def prepare(self) -> None:
        self._reader.at(np.zeros(1, np.int64))

    @cached_property
    def _reader(self) -> "ContextReader":
        from kindof.engine.models.language_model import context_reader

        return context_reader(self.loading.model("language model"), self.corpus)

    @cached_property
    def _word_ids(self) -> list[int]:
        return [self.corpus.ids[word] for word in self.loading.candidates.candidate]

    def _read_occurrences(self, word: int) -> tuple[Ints, Floats]:
        positions = occurrences.positions(self.corpus.tokens, [word])
        if len(positions) > _SAMPLED:
            positions = np.sort(np.random.default_rng(0).choice(positions, _SAMPLED, replace=False))
        return positions, self._reader.at(positions)


def seconds(corpus: Corpus, settings: Settings) -> dict[str, float]:
    per_pass = corpus.size / 150_000 * ((settings.dim or 128) / 128) ** 1.5
    return {
        "language model": 5 + per_pass * (settings.epochs or automatic_epochs(corpus.size)),
        "measuring": per_pass / 4,
    }


METHOD = Method(
    name="lm-measure",
    title="LM-Measure",
    explanation="Words that a language model would put in the term's place.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=LowRankMeasure,
    seconds=seconds,
    alpha=Alpha(sign=-1, low=-1, high=1, step=0.02, default=0),
)
