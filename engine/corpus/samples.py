"""A seeded fraction of a corpus's sentences, as a corpus of its own. One seed gives nested samples."""

from collections.abc import Iterator

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.importing import import_corpus
from kindof.engine.errors import KindofError
from kindof.engine.progress import Report
from kindof.engine.reading.passages import Passage
from kindof.engine.store.artifacts import Artifact, Store

_SENTENCES = 100_000  # at a time


class _Sample:
    def __init__(self, corpus: Corpus, fraction: float, seed: int) -> None:
        self._corpus, self._fraction, self._seed, self.tokenised = corpus, fraction, seed, corpus.tokenised
        self.done = self.repeats = 0
        self.total: int = corpus.artifact.facts["sentences"]

    def __iter__(self) -> Iterator[Passage]:
        random = np.random.default_rng(self._seed)
        for texts, sources in self._corpus.sentences(_SENTENCES):
            kept = random.random(len(texts)) < self._fraction
            self.done += len(texts)
            yield from map(Passage, texts[kept], sources[kept])


def ensure_sample(store: Store, corpus: Corpus, fraction: float, seed: int, report: Report) -> Artifact:
    if not 0 < fraction < 1 or seed < 0:
        raise KindofError(f"A sample needs a fraction between 0 and 1 and a seed from 0, not {fraction:g} and {seed}.")
    origin = {"sample_of": corpus.id, "fraction": fraction, "seed": seed}
    made = (one for one in store.all("corpora") if origin.items() <= one.spec.settings.items())
    return next(made, None) or import_corpus(store, _Sample(corpus, fraction, seed), corpus.subject, report, **origin)


def sample_name(name: str, fraction: float, seed: int) -> str:
    return f"{name[:55]}-{100 * fraction:g}%" + (f"-seed{seed}" if seed else "")


def family(store: Store, corpus: Corpus) -> list[Artifact]:
    """The whole corpus and all its samples, smallest first."""
    whole = corpus.artifact.spec.settings.get("sample_of", corpus.id)
    found = (one for one in store.all("corpora") if whole in (one.id, one.spec.settings.get("sample_of")))
    return sorted(found, key=lambda one: one.facts["words"])
