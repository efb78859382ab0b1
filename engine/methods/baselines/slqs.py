"""SLQS: `1 - H_v / H_w`, where H is the median entropy of a word's top N contexts by LMI (count times PPMI).

It measures only how much more general w is than v, so every term gets its candidates in the same order.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.stand_ins import stand_in_among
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
    corpus, settings = fitting.corpus, fitting.settings
    counts = ensure_counts(fitting.store, corpus, settings.contexts, fitting.report, settings)
    entropies = _word_entropies(counts, settings.top_contexts, fitting.report)
    words = np.flatnonzero(entropies > 0)[: settings.candidates]
    if not len(words):
        raise KindofError("No word of the corpus has varied contexts, so SLQS cannot compare any. Use more text.")
    fitting.tables.append("entropies", {"word": corpus.words[: len(entropies)], "entropy": entropies})
    fitting.tables.append("candidates", Candidates.of(corpus, corpus.words[words]).columns())
    return Fitted({"counts": counts}, ("corpus",), {})


def _word_entropies(counts: Artifact, top: int, report: Report) -> Floats:
    """H of each word id; NaN for one without contexts."""
    totals = context_totals(counts)
    of_contexts = np.zeros(len(totals))
    for _, band in count_bands(counts):
        shares = band.data / totals[band.indices]
        of_contexts -= np.bincount(band.indices, shares * np.log(shares), len(totals))
    of_words = np.full(counts.facts["words"], np.nan, np.float32)
    for low, band in count_bands(counts):
        report(Progress("Measuring entropies", low, len(of_words)))
        lmi = band * ppmi(band, totals)
        for row in np.flatnonzero(np.diff(lmi.indptr)).tolist():
            of_words[low + row] = np.median(of_contexts[Profile.of(lmi, row, top).contexts])
    return of_words


class Generality(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._entropies: Floats = tables.read(loading.run.folder, "SELECT entropy FROM entropies")["entropy"]
        self._usable = self._entropies > 0
        self._candidates = self._entropies[[self.corpus.ids[word] for word in loading.candidates.candidate]]

    def score(self, term: str) -> Scores:
        word = self._word(term)
        return Scores(1 - self._entropies[word] / self._candidates, self.corpus.words[word])

    def score_pair(self, term: str, candidate: str) -> float:
        return float(1 - self._entropies[self._word(term)] / self._entropies[self._word(candidate)])

    def reverse(self, row: int) -> Floats:
        return 1 - self._candidates / float(self._candidates[row])

    def _word(self, term: str) -> int:
        return stand_in_among(term, self.corpus, self._usable, NO_CONTEXTS)


METHOD = Method(
    name="slqs",
    title="SLQS",
    explanation="Words whose contexts are less telling than the term's, related or not.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=Generality,
    tier="baseline",
    seconds=partial(seconds, "SLQS"),
)
