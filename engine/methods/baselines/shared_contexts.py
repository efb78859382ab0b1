"""What the methods that compare two words' PPMI contexts have in common. Each adds only its formula."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import get_args

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import stand_in_among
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


def top_contexts(default: int) -> int:
    field: int = setting(default, "how many of a word's strongest contexts count; 0 takes them all")
    return field


def fit(fitting: Fitting) -> Fitted:
    corpus, settings = fitting.corpus, fitting.settings
    model = ensure_space(fitting.store, corpus, settings.contexts, fitting.report, settings)
    fitting.report(Progress("Indexing the candidates' contexts"))
    space = load_space(model)
    words = np.flatnonzero(np.diff(space.indptr))[: settings.candidates]
    if not len(words):
        raise KindofError("No word of the corpus has a telling context. Use more varied text.")
    index = ContextIndex.of(space, words, settings.top_contexts)
    index.save(fitting.folder)
    totals = {"weight": index.sums, "contexts": index.sizes}
    fitting.tables.append("candidates", Candidates.of(corpus, corpus.words[words]).columns() | totals)
    return Fitted({"space": model}, ("corpus",), {})


def seconds(title: str, corpus: Corpus, settings: SpaceSettings) -> dict[str, float]:
    return space_seconds(corpus, settings.contexts) | {title: 2 + corpus.size / 1e7}


class ContextScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        folder = loading.run.folder
        self._space, self._top = load_space(loading.model("space")), loading.run.spec.settings["top_contexts"]
        self._has_contexts = np.diff(self._space.indptr) > 0
        self._index = ContextIndex.load(
            folder, *tables.read(folder, "SELECT weight, contexts FROM candidates").values()
        )

    @staticmethod
    @abstractmethod
    def measure(term: Profile, index: ContextIndex) -> Floats:
        """The term's score for each word of the index."""

    @staticmethod
    @abstractmethod
    def measure_reverse(candidate: Profile, index: ContextIndex) -> Floats:
        """The score of each word of the index, taken as a term, for the candidate."""

    def score(self, term: str) -> Scores:
        word = self._word(term)
        return Scores(self.measure(self._profile(word), self._index).astype(np.float32), self.corpus.words[word])

    def score_pair(self, term: str, candidate: str) -> float:
        index = ContextIndex.of(self._space, np.array([self._word(candidate)]), self._top)
        return float(self.measure(self._profile(self._word(term)), index)[0])

    def reverse(self, row: int) -> Floats:
        return self.measure_reverse(self._profile(self.corpus.ids[self.loading.candidates.candidate[row]]), self._index)

    def _word(self, term: str) -> int:
        return stand_in_among(term, self.corpus, self._has_contexts, NO_CONTEXTS)

    def _profile(self, word: int) -> Profile:
        return Profile.of(self._space, word, self._top)
