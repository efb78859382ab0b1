"""What the methods that compare two words' PPMI contexts have in common. Each adds only its formula."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import get_args

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import phrase_rule, stand_in_among, takes_last_word
from kindof.engine.errors import KindofError
from kindof.engine.methods.base import Fitted, Fitting, Loading, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.counts.context_index import ContextIndex, Profile
from kindof.engine.models.counts.cooccurrences import Contexts, CountSettings
from kindof.engine.models.counts.ppmi import ensure_space, load_space, space_seconds
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables

_KINDS = get_args(Contexts)
NO_CONTEXTS = "The corpus has no telling context for “{}”."


@dataclass(frozen=True)
class SpaceSettings(CountSettings):
    contexts: Contexts = setting("window", "nearby words, or neighbours by offset", choices=_KINDS)  # noqa: RUF009
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)
    phrase_terms: str = phrase_rule()


def top_contexts(default: int) -> int:
    """The setting of this name, for which each method has its own default."""
    field: int = setting(default, "how many of a word's strongest contexts count; 0 takes them all")
    return field


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    settings = fitting.settings
    model = ensure_space(fitting.store, corpus, settings.contexts, fitting.report, settings)

    fitting.report(Progress("Indexing the candidates' contexts"))
    space = load_space(model)  # (words, contexts)
    context_counts = np.diff(space.indptr)
    word_ids = np.flatnonzero(context_counts)[: settings.candidates]
    if len(word_ids) == 0:
        raise KindofError("No word of the corpus has a telling context. Use more varied text.")
    index = ContextIndex.of(space, word_ids, settings.top_contexts)
    index.save(fitting.folder)

    candidates = Candidates.of(corpus, corpus.words[word_ids]).columns()
    candidates["weight"] = index.sums
    candidates["contexts"] = index.sizes
    fitting.tables.append("candidates", candidates)
    return Fitted(models={"space": model}, learnt_from=("corpus",), facts={})


def seconds(title: str, corpus: Corpus, settings: SpaceSettings) -> dict[str, float]:
    return {**space_seconds(corpus, settings.contexts), title: 2 + corpus.size / 1e7}


class ContextScorer(TermByTermScorer):
    """A subclass gives the formula, as `measure` and `measure_reverse`."""

    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._space = load_space(loading.model("space"))
        self._has_contexts = np.diff(self._space.indptr) > 0
        self._top_contexts = loading.run.spec.settings["top_contexts"]

        folder = loading.run.folder
        totals = tables.read(folder, "SELECT weight, contexts FROM candidates")
        self._index = ContextIndex.load(folder, totals["weight"], totals["contexts"])

    @staticmethod
    @abstractmethod
    def measure(term: Profile, index: ContextIndex) -> Floats:
        """The term's score for each word of the index."""

    @staticmethod
    @abstractmethod
    def measure_reverse(candidate: Profile, index: ContextIndex) -> Floats:
        """The score of each word of the index, taken as a term, for the candidate."""

    def score(self, term: str) -> Scores:
        word_id = self._word_id(term)
        raw = self.measure(self._profile(word_id), self._index)
        return Scores(raw.astype(np.float32), scored_as=self.corpus.words[word_id])

    def score_pair(self, term: str, candidate: str) -> float:
        # The candidate may be outside the run's index, so it gets an index to itself.
        index = ContextIndex.of(self._space, np.array([self._word_id(candidate)]), self._top_contexts)
        term_profile = self._profile(self._word_id(term))
        return float(self.measure(term_profile, index)[0])

    def reverse(self, row: int) -> Floats:
        word_id = self.corpus.ids[self.loading.candidates.candidate[row]]
        return self.measure_reverse(self._profile(word_id), self._index)

    def _word_id(self, term: str) -> int:
        return stand_in_among(term, self.corpus, self._has_contexts, NO_CONTEXTS, takes_last_word(self.loading.run))

    def _profile(self, word_id: int) -> Profile:
        return Profile.of(self._space, word_id, self._top_contexts)
