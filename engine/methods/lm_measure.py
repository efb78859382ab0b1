"""LM-Measure: the mean, over the blanks that a term v leaves in the corpus, of `log P(w | blank) - log P(v | blank)`.

The softmax's denominator cancels, and what remains is linear in the context vector. With m the mean of v's context
vectors, the measure is `(E_w - E_v) · m + b_w - b_v`, so the dense matrix is stored as its factors.
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.candidates import Candidates, frequent_words
from kindof.engine.methods.base import Alpha, Fitted, Fitting, Loading, Method, Scorer, Scores
from kindof.engine.models.lm_settings import LanguageModelSettings
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.text.stand_ins import stand_in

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

    def score(self, term: str) -> Scores:
        word = stand_in(term, self.corpus, len(self._contexts))
        raw = self._embeddings @ self._contexts[word] + self._biases - self._own_logits[word]
        return Scores(raw, self.corpus.words[word])


METHOD = Method(
    name="lm-measure",
    title="LM-Measure",
    explanation="Words that a language model would put in the term's place.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=LowRankMeasure,
    alpha=Alpha(sign=-1, low=-1, high=1, step=0.02, default=0),
)
