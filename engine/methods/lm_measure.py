"""LM-Measure: the mean, over the blanks that a term v leaves in the corpus, of `log P(w | blank) - log P(v | blank)`.

The softmax's denominator cancels, and what remains is linear in the context vector. With m the mean of v's context
vectors, the measure is `(E_w - E_v) · m + b_w - b_v`, so the dense matrix is stored as its factors.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus import occurrences
from kindof.engine.corpus.corpus import Corpus, frequent_words
from kindof.engine.corpus.noun_phrases import Spans, frequent_phrases, suffixes
from kindof.engine.corpus.quotes import quotes
from kindof.engine.corpus.stand_ins import stand_in, stand_in_or_none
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
from kindof.engine.models.language.phrase_logits import phrase_logits
from kindof.engine.models.language.settings import LanguageModelSettings, automatic_epochs
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.text.heads import core
from kindof.engine.text.markers import UNKNOWN_ID

if TYPE_CHECKING:
    from kindof.engine.models.language.measuring import ContextReader

_SAMPLED = 1000  # occurrences of a frequent term that are read again for evidence
_QUOTED = 4
_PHRASE_TERMS = 100_000
_MATRIX_VIEW = """
CREATE VIEW lm_measure AS
SELECT term, candidate, array_inner_product(embedding, context) + bias - own_logit AS score FROM terms, candidates
"""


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


def fit(network: str, fitting: Fitting) -> Fitted:
    from kindof.engine.models.language import language_model

    corpus, settings = fitting.corpus, fitting.settings
    trained = language_model.ensure(fitting.store, corpus, network, settings, fitting.report)
    reader = language_model.context_reader(trained, corpus)
    embeddings, biases = reader.embeddings, reader.biases
    terms = min(len(corpus.words), settings.terms)
    as_terms = _PHRASE_TERMS if settings.phrase_terms == "span" else 0
    phrases = frequent_phrases(corpus, settings.phrase_min_count, max(settings.phrase_candidates, as_terms))
    spans = Spans.of(corpus, phrases)
    contexts, phrase_contexts = reader.means(
        terms, spans, lambda done, total: fitting.report(Progress("Measuring contexts", done, total))
    )
    phrase_embeddings, phrase_biases = phrase_logits(corpus, spans, contexts, phrase_contexts, embeddings, biases)
    names = np.array([" ".join(corpus.words[list(phrase)]) for phrase in phrases], object)

    def add_terms(names: NDArray[Any], means: Floats, own: Floats, own_biases: Floats) -> None:
        own_logits = np.einsum("td,td->t", own, means) + own_biases
        fitting.tables.append("terms", {"term": names, "context": means, "own_logit": own_logits})

    # A word too rare for the model is its unknown word. That shifts all of its scores alike.
    own = np.where(np.arange(terms) < len(embeddings), np.arange(terms), UNKNOWN_ID)
    add_terms(corpus.words[:terms], contexts, embeddings[own], biases[own])
    if as_terms and phrases:
        add_terms(names, phrase_contexts, phrase_embeddings, phrase_biases)
        fitting.tables.append("phrases", {"term": names, "embedding": phrase_embeddings, "bias": phrase_biases})
    ids = frequent_words(corpus, settings.candidates, len(embeddings))
    offered = np.flatnonzero([phrase[-1] < len(embeddings) for phrase in phrases[: settings.phrase_candidates]])
    factors = {
        "embedding": np.concatenate([embeddings[ids], phrase_embeddings[offered]]),
        "bias": np.concatenate([biases[ids], phrase_biases[offered]]),
    }
    candidates = Candidates.of(corpus, [*corpus.words[ids], *names[offered]])
    fitting.tables.append("candidates", candidates.columns() | factors)
    fitting.tables.execute(_MATRIX_VIEW)
    return Fitted({"language model": trained}, ("corpus",), {})


class LowRankMeasure(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        folder = loading.run.folder
        self._terms, self._own_logits = tables.read(folder, "SELECT term, own_logit FROM terms").values()
        self._asked = False
        self._rule = loading.run.spec.settings["phrase_terms"]
        self._words = min(len(self.corpus.words), loading.run.spec.settings["terms"])  # phrases follow them
        self._phrases = {phrase: row for row, phrase in enumerate(self._terms[self._words :].tolist(), self._words)}
        self._embeddings, self._biases = tables.read(folder, "SELECT embedding, bias FROM candidates").values()
        self._occurrences = lru_cache(16)(self._read_occurrences)

    def score(self, term: str) -> Scores:
        rows = self._averaged(term)
        raw = self._embeddings @ self._mean_context(rows) + self._biases - self._own_logits[rows].mean()
        return Scores(raw, " ".join(self._terms[rows]))

    def score_pair(self, term: str, candidate: str) -> float:
        return float(self._as_term(term) @ self._as_candidate(candidate))

    def sides(self, name: str) -> tuple[Floats, Floats]:
        return self._as_term(name), self._as_candidate(name)

    def factors(self) -> Factors:
        terms = np.flatnonzero(np.pad(self.corpus.is_word[: self._words], (0, len(self._phrases)), constant_values=1))
        return Factors(
            self._terms[terms], self._contexts[terms], self._own_logits[terms], self._embeddings, self._biases
        )

    def reverse(self, row: int) -> Floats:
        # Raw scores of different terms do not compare, so this takes the angle of their contexts to the candidate.
        contexts = self._contexts.take(self._word_ids, axis=0, mode="clip")
        contexts -= contexts.mean(axis=0)
        cosines: Floats = contexts @ self._embeddings[row] / np.linalg.norm(contexts, axis=1)
        return np.pad(cosines, (0, len(self._biases) - len(cosines)), constant_values=np.nan)  # phrases come last

    def explain(self, term: str, row: int) -> Evidence | None:
        if len(self._averaged(term)) > 1:  # no one set of sentences makes such a score
            return None
        positions, contributions, total = self.contributions(term, row)
        order = np.argsort(-contributions, kind="stable")
        most, least = order[:_QUOTED], order[_QUOTED:][::-1][:_QUOTED]
        chosen = np.concatenate([most, least])
        found = quotes(self.corpus, positions[chosen], len(self._ids(self._blanked(term))))
        quoted = list(zip(contributions[chosen].tolist(), found, strict=True))
        read = f"a random {len(positions):,} of the {total:,}" if len(positions) < total else f"all {total:,}"
        return Evidence(
            f"How much better “{self.loading.candidates.candidate[row]}” fills each blank than what stands there. "
            f"The raw score is the mean of these figures: {contributions.mean():.2f} over {read} blanks.",
            {"Sentences that contribute most": quoted[: len(most)], "and least": quoted[len(most) :]},
        )

    def contributions(self, term: str, row: int) -> tuple[Ints, Floats, int]:
        """Positions of the term, `(E_w - E_v) · z + b_w - b_v` at each, and how many there are before sampling."""
        blanked = self._blanked(term)
        positions, contexts, total = self._occurrences(blanked)
        reader = self._reader
        embeddings, biases = self._phrase_layer if blanked >= self._words else (reader.embeddings, reader.biases)
        own = blanked - self._words if blanked >= self._words else blanked if blanked < len(biases) else UNKNOWN_ID
        differences = contexts @ (self._embeddings[row] - embeddings[own]) + self._biases[row] - biases[own]
        return positions, differences, total

    def prepare(self) -> None:
        self._contexts  # noqa: B018
        # A whole explanation, so that the tokens and the sentences are read from disk too.
        self.explain(self.loading.candidates.candidate[0], 0)

    def _mean_context(self, rows: list[int]) -> Floats:
        """A command that asks for one term is spared reading all the others."""
        first, self._asked = not self._asked and len(rows) == 1, True
        sql = f"SELECT context FROM terms WHERE rowid = {rows[0]}"
        mean: Floats = (tables.read(self.loading.run.folder, sql)["context"] if first else self._contexts[rows]).mean(0)
        return mean

    @cached_property
    def _contexts(self) -> Floats:
        return tables.read(self.loading.run.folder, "SELECT context FROM terms")["context"]

    def _as_term(self, term: str) -> Floats:
        rows = self._averaged(term)
        return np.append(self._mean_context(rows), [1, -self._own_logits[rows].mean()])

    def _as_candidate(self, name: str) -> Floats:
        """A phrase outside the table takes its last word's."""
        if (row := self.loading.candidates.rows.get(name)) is not None:
            return np.append(self._embeddings[row], [self._biases[row], 1])
        word = stand_in(name, self.corpus, len(self._reader.biases))
        return np.append(self._reader.embeddings[word], [self._reader.biases[word], 1])

    def _averaged(self, term: str) -> list[int]:
        """The rows, among the terms, whose mean is this term's."""
        words = term.split(" ") if self._rule == "mean" else ()
        rows = [row for word in words if (row := stand_in_or_none(word, self.corpus, self._words)) is not None]
        return rows if len(rows) > 1 else [self._blanked(term)]

    def _blanked(self, term: str) -> int:
        """The row, among the terms, of the word or phrase whose blanks stand for this one."""
        for ending in suffixes(core(term))[:-1]:
            if rows := [self._phrases[form] for form in self.corpus.inflections(ending) if form in self._phrases]:
                return rows[0]
        by_head = self._rule in ("head", "span") and term.replace(" ", "-") not in self.corpus.ids  # "hiv 1" is "hiv-1"
        if by_head and (head := stand_in_or_none(core(term), self.corpus, self._words)) is not None:
            return head
        return stand_in(term, self.corpus, self._words)

    def _ids(self, blanked: int) -> list[int]:
        return [self.corpus.ids[word] for word in self._terms[blanked].split(" ")]

    @cached_property
    def _phrase_layer(self) -> tuple[Floats, Floats]:
        embeddings, biases = tables.read(self.loading.run.folder, "SELECT embedding, bias FROM phrases").values()
        return embeddings, biases

    @cached_property
    def _reader(self) -> "ContextReader":
        from kindof.engine.models.language.language_model import context_reader

        return context_reader(self.loading.model("language model"), self.corpus)

    @cached_property
    def _word_ids(self) -> list[int]:
        return [self.corpus.ids[word] for word in self.loading.candidates.candidate if " " not in word]

    def _read_occurrences(self, blanked: int) -> tuple[Ints, Floats, int]:
        ids = self._ids(blanked)
        positions = occurrences.positions(self.corpus.tokens, ids)
        if (total := len(positions)) > _SAMPLED:
            positions = np.sort(np.random.default_rng(0).choice(positions, _SAMPLED, replace=False))
        return positions, self._reader.at(positions, len(ids)), total


def seconds(network: str, corpus: Corpus, settings: Settings) -> dict[str, float]:
    per_pass = corpus.size / 150_000 * ((settings.dim or 128) / 128) ** 1.5 * (0.7 if network == "lstm" else 1)
    per_pass *= 1 if settings.negatives else corpus.vocabulary_size(settings.min_count, settings.vocabulary) / 2500
    name = {"cblstm": "language model", "lstm": "LSTM", "transformer": "Transformer"}[network]
    return {
        name: 5 + per_pass * (settings.epochs or automatic_epochs(corpus.size, network)),
        f"measuring ({name})": corpus.size / (150_000 if network == "transformer" else 500_000),
    }


PAPER = {
    "dim": 300,
    "negatives": 0,
    "epochs": 20,
    "annealing": "steps",
    "learning_rate": 2e-3,  # the paper gives neither its rate nor its optimiser
    "carry_state": True,
    "keep_case": True,
    "min_count": 1,
    "terms": 80_000,
    "phrase_terms": "last-word",
    "phrase_candidates": 0,
}


def _measure(network: str, name: str, title: str, explanation: str) -> Method:
    return Method(
        name=name,
        title=title,
        explanation=explanation,
        version=3,
        settings=Settings,
        network=network,
        fit=partial(fit, network),
        scorer=LowRankMeasure,
        seconds=partial(seconds, network),
        alpha=Alpha(sign=-1, low=-1, high=1, step=0.02, default=0),
        tier="main" if network == "cblstm" else "baseline",
        presets={} if network == "transformer" else {"paper": PAPER},
    )


METHOD = _measure("cblstm", "lm-measure", "LM-Measure", "Words that a language model would put in the term's place.")
WITH_LSTM = _measure(
    "lstm", "lstm-measure", "LSTM-Measure", "LM-Measure from a language model that sees only the words before the term."
)
WITH_TRANSFORMER = _measure(
    "transformer",
    "transformer-measure",
    "Transformer-Measure",
    "LM-Measure from a Transformer that learns to fill masked words.",
)
