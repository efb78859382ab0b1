"""SLQS: `1 - H_v / H_w`, where H is the median entropy of a word's top N contexts by LMI (count times PPMI).

It measures only how much more general w is than v, so every term gets its candidates in the same order.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.stand_ins import stand_in_among, takes_last_word
from kindof.engine.errors import KindofError
from kindof.engine.methods.base import Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.baselines.shared_contexts import NO_CONTEXTS, SpaceSettings, seconds, top_contexts
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.counts.context_index import Profile
from kindof.engine.models.counts.cooccurrences import context_totals, count_bands, ensure_counts
from kindof.engine.models.counts.ppmi import ppmi
from kindof.engine.progress import Progress, Report
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact


@dataclass(frozen=True)
class Settings(SpaceSettings):
    top_contexts: int = top_contexts(50)


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    settings = fitting.settings
    counts = ensure_counts(fitting.store, corpus, settings.contexts, fitting.report, settings)
    entropies = _word_entropies(counts, settings.top_contexts, fitting.report)

    word_ids = np.flatnonzero(entropies > 0)[: settings.candidates]
    if len(word_ids) == 0:
        raise KindofError("No word of the corpus has varied contexts, so SLQS cannot compare any. Use more text.")
    fitting.tables.append("entropies", {"word": corpus.words[: len(entropies)], "entropy": entropies})
    fitting.tables.append("candidates", Candidates.of(corpus, corpus.words[word_ids]).columns())
    return Fitted(models={"counts": counts}, learnt_from=("corpus",), facts={})


def _word_entropies(counts: Artifact, top: int, report: Report) -> Floats:
    """H for each word id. NaN for a word without contexts."""
    totals = context_totals(counts)
    context_entropies = _context_entropies(counts, totals)

    entropies = np.full(counts.facts["words"], np.nan, np.float32)
    for first_word, band in count_bands(counts):
        report(Progress("Measuring entropies", first_word, len(entropies)))
        lmi = band * ppmi(band, totals)
        rows_with_contexts = np.flatnonzero(np.diff(lmi.indptr))
        for row in rows_with_contexts.tolist():
            strongest = Profile.of(lmi, row, top).contexts
            entropies[first_word + row] = np.median(context_entropies[strongest])
    return entropies


def _context_entropies(counts: Artifact, totals: Floats) -> Floats:
    """For each context, the entropy of the words that occur with it. `totals` has each context's count."""
    entropies = np.zeros(len(totals))
    for _, band in count_bands(counts):
        shares = band.data / totals[band.indices]
        entropies -= np.bincount(band.indices, shares * np.log(shares), len(totals))
    return entropies


class SLQSScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._entropies: Floats = tables.read(loading.run.folder, "SELECT entropy FROM entropies")["entropy"]
        self._has_entropy = self._entropies > 0
        candidate_ids = [self.corpus.ids[word] for word in loading.candidates.candidate]
        self._candidate_entropies = self._entropies[candidate_ids]

    def score(self, term: str) -> Scores:
        word_id = self._word_id(term)
        raw = 1 - self._entropies[word_id] / self._candidate_entropies
        return Scores(raw, scored_as=self.corpus.words[word_id])

    def score_pair(self, term: str, candidate: str) -> float:
        term_entropy = self._entropies[self._word_id(term)]
        candidate_entropy = self._entropies[self._word_id(candidate)]
        return float(1 - term_entropy / candidate_entropy)

    def reverse(self, row: int) -> Floats:
        return 1 - self._candidate_entropies / float(self._candidate_entropies[row])

    def _word_id(self, term: str) -> int:
        return stand_in_among(term, self.corpus, self._has_entropy, NO_CONTEXTS, takes_last_word(self.loading.run))


METHOD = Method(
    name="slqs",
    title="SLQS",
    explanation="Words whose contexts are less telling than the term's, related or not.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=SLQSScorer,
    tier="baseline",
    seconds=partial(seconds, "SLQS"),
)
