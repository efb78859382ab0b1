"""LM-Measure: the mean, over the blanks that a term v leaves in the corpus, of `log P(w | blank) - log P(v | blank)`.

The softmax's denominator cancels, and what remains is linear in the context vector. With m the mean of v's context
vectors, the measure is `(E_w - E_v) · m + b_w - b_v`, so the dense matrix is stored as its factors.

`lm_measure_fitting` writes the factors, and `lm_measure_terms` finds a term's. This module scores and explains.
"""

from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus import occurrences
from kindof.engine.corpus.quotes import quotes
from kindof.engine.corpus.stand_ins import stand_in, takes_last_word
from kindof.engine.methods.base import Alpha, Evidence, Factors, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.lm_measure_fitting import Settings, fit, seconds
from kindof.engine.methods.lm_measure_terms import TermTable
from kindof.engine.store import tables
from kindof.engine.text.markers import UNKNOWN_ID

if TYPE_CHECKING:
    from kindof.engine.models.language.measuring import ContextReader

_MAX_BLANKS_READ = 1000  # occurrences of a frequent term that are read again for evidence
_QUOTED = 4  # sentences under each heading of the evidence
_CACHED_TERMS = 16  # whose occurrences are kept, since a user asks about several candidates of the same term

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


class _Blanks(NamedTuple):
    """Those of one row of the term table."""

    positions: Ints
    contexts: Floats  # (positions, dim)
    total: int  # before sampling


class MeasureScorer(TermByTermScorer):
    """A term's scores need only the stored factors. Evidence loads the language model, and reads the blanks again."""

    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._terms = TermTable(loading.run, self.corpus)
        factors = tables.read(loading.run.folder, "SELECT embedding, bias FROM candidates")
        self._embeddings = factors["embedding"]  # (candidates, dim)
        self._biases = factors["bias"]
        self._blanks = lru_cache(_CACHED_TERMS)(self._read_blanks)

    def score(self, term: str) -> Scores:
        rows = self._terms.rows(term)
        logits = self._embeddings @ self._terms.mean_context(rows) + self._biases
        own_logit = self._terms.mean_own_logit(rows)
        return Scores(logits - own_logit, scored_as=self._words(rows))

    def score_pair(self, term: str, candidate: str) -> float:
        return float(self._as_term(term) @ self._as_candidate(candidate))

    def read_term(self, term: str) -> Scores:
        return Scores.empty(self._words(self._terms.rows(term)))

    def candidate_scored_as(self, candidate: str) -> str:
        if candidate in self.loading.candidates.rows:
            return candidate
        return str(self.corpus.words[self._candidate_stand_in(candidate)])

    def factors(self) -> Factors:
        terms = self._terms
        word_rows = np.flatnonzero(self.corpus.is_word[: terms.word_count])  # no punctuation or numbers
        phrase_rows = np.arange(terms.word_count, len(terms.names))
        rows = np.concatenate([word_rows, phrase_rows])
        return Factors(terms.names[rows], terms.contexts[rows], terms.own_logits[rows], self._embeddings, self._biases)

    def reverse(self, row: int) -> Floats:
        # Raw scores of different terms do not compare, so this takes the angle of their contexts to the candidate.
        contexts = self._terms.contexts.take(self._candidate_word_ids, axis=0, mode="clip")
        contexts -= contexts.mean(axis=0)
        cosines: Floats = contexts @ self._embeddings[row] / np.linalg.norm(contexts, axis=1)
        phrase_count = len(self._biases) - len(cosines)  # phrases end the candidate table, and stay unscored
        return np.pad(cosines, (0, phrase_count), constant_values=np.nan)

    def explain(self, term: str, row: int) -> Evidence | None:
        term_rows = self._terms.rows(term)
        if self._terms.averages_words and len(term_rows) > 1:  # no single set of sentences is behind such a mean
            return None
        positions, contributions, total = self.contributions(term, row)

        order = np.argsort(-contributions, kind="stable")
        most = order[:_QUOTED]
        least = order[_QUOTED:][::-1][:_QUOTED]
        chosen = np.concatenate([most, least])
        blank_lengths = [len(self._terms.word_ids(term_row)) for term_row in term_rows]
        lengths = np.repeat(blank_lengths, [len(blanks.positions) for blanks in self._blanks(tuple(term_rows))])
        sentences = quotes(self.corpus, positions[chosen], lengths[chosen])
        quoted = list(zip(contributions[chosen].tolist(), sentences, strict=True))

        extent = f"a random {len(positions):,} of the {total:,}" if len(positions) < total else f"all {total:,}"
        return Evidence(
            f"How much better “{self.loading.candidates.candidate[row]}” fills each blank than what stands there. "
            f"The raw score is the mean of these figures: {contributions.mean():.2f} over {extent} blanks.",
            {"Sentences that contribute most": quoted[: len(most)], "and least": quoted[len(most) :]},
        )

    def contributions(self, term: str, row: int) -> tuple[Ints, Floats, int]:
        """Positions of the term, `(E_w - E_v) · z + b_w - b_v` at each, and how many there are before sampling."""
        term_rows = self._terms.rows(term)
        all_blanks = self._blanks(tuple(term_rows))
        contributions = []
        for term_row, blanks in zip(term_rows, all_blanks, strict=True):
            embedding, bias = self._embedding_and_bias(term_row)
            contributions.append(blanks.contexts @ (self._embeddings[row] - embedding) + self._biases[row] - bias)
        positions = np.concatenate([blanks.positions for blanks in all_blanks])
        return positions, np.concatenate(contributions), sum(blanks.total for blanks in all_blanks)

    def prepare(self) -> None:
        self._terms.contexts  # noqa: B018 (reading the property loads it)
        # A whole explanation, so that the tokens and the sentences are read from disk too.
        self.explain(self.loading.candidates.candidate[0], 0)

    def _as_term(self, term: str) -> Floats:
        """`[m, 1, -own logit]`, whose product with `_as_candidate` is the raw score."""
        rows = self._terms.rows(term)
        return np.append(self._terms.mean_context(rows), [1, -self._terms.mean_own_logit(rows)])

    def _as_candidate(self, name: str) -> Floats:
        """`[E_w, b_w, 1]`. A phrase outside the candidate table is represented by its stand-in."""
        row = self.loading.candidates.rows.get(name)
        if row is not None:
            return np.append(self._embeddings[row], [self._biases[row], 1])
        word_id = self._candidate_stand_in(name)
        return np.append(self._reader.embeddings[word_id], [self._reader.biases[word_id], 1])

    def _candidate_stand_in(self, name: str) -> int:
        return stand_in(name, self.corpus, len(self._reader.biases), takes_last_word(self.loading.run))

    def _words(self, term_rows: list[int]) -> str:
        return " ".join(self._terms.names[term_rows if self._terms.averages_words else term_rows[:1]])

    def _embedding_and_bias(self, term_row: int) -> tuple[Floats, float]:
        """`E_v` and `b_v` for a row of the term table."""
        if term_row >= self._terms.word_count:
            phrase = term_row - self._terms.word_count
            return self._phrase_layer["embedding"][phrase], self._phrase_layer["bias"][phrase]
        word_id = term_row if term_row < len(self._reader.biases) else UNKNOWN_ID
        return self._reader.embeddings[word_id], self._reader.biases[word_id]

    def _read_blanks(self, term_rows: tuple[int, ...]) -> list[_Blanks]:
        """Each row's blanks. Of a frequent term, the same share is read for each."""
        phrases = [self._terms.word_ids(term_row) for term_row in term_rows]
        all_positions = [occurrences.positions(self.corpus.tokens, phrase) for phrase in phrases]
        grand_total = sum(map(len, all_positions))

        all_blanks = []
        for phrase, positions in zip(phrases, all_positions, strict=True):
            total = len(positions)
            if grand_total > _MAX_BLANKS_READ:
                size = max(total * _MAX_BLANKS_READ // grand_total, 1)
                positions = np.sort(np.random.default_rng(0).choice(positions, size, replace=False))
            all_blanks.append(_Blanks(positions, self._reader.at(positions, len(phrase)), total))
        return all_blanks

    @cached_property
    def _phrase_layer(self) -> tables.Columns:
        return tables.read(self.loading.run.folder, "SELECT embedding, bias FROM phrases")

    @cached_property
    def _reader(self) -> "ContextReader":
        from kindof.engine.models.language.language_model import context_reader  # imports torch

        return context_reader(self.loading.model("language model"), self.corpus)

    @cached_property
    def _candidate_word_ids(self) -> list[int]:
        return [self.corpus.ids[name] for name in self.loading.candidates.candidate if " " not in name]


def _method(network: str, name: str, title: str, explanation: str) -> Method:
    return Method(
        name=name,
        title=title,
        explanation=explanation,
        version=4,
        settings=Settings,
        network=network,
        fit=partial(fit, network),
        scorer=MeasureScorer,
        seconds=partial(seconds, network),
        alpha=Alpha(sign=-1, low=-1, high=1, step=0.02, default=0),
        tier="main" if network == "cblstm" else "baseline",
        presets={} if network == "transformer" else {"paper": PAPER},
    )


METHOD = _method(
    network="cblstm",
    name="lm-measure",
    title="LM-Measure",
    explanation="Words that a language model would put in the term's place.",
)
WITH_LSTM = _method(
    network="lstm",
    name="lstm-measure",
    title="LSTM-Measure",
    explanation="LM-Measure from a language model that sees only the words before the term.",
)
WITH_TRANSFORMER = _method(
    network="transformer",
    name="transformer-measure",
    title="Transformer-Measure",
    explanation="LM-Measure from a Transformer that learns to fill masked words.",
)
